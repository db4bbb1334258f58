extends CharacterBody2D
## Runs, jumps and dashes as the player does in Diorama. With a floating motion mode, it walks every way instead.

const MAX_FALL_SPEED := 2000.0

## When off, it ignores the player.
@export var accepts_input := true
@export var max_speed := 260.0
@export var sprint_multiplier := 1.8
## The share of steering that is left in the air.
@export var air_control := 0.5
## The highest ledge that it walks up.
@export var step_height := 35.0
## The mass that it pushes rigid bodies with. At 0 they stop it.
@export var push_mass := 0.0

@export_group("Jumping")
@export var jump_velocity := 560.0
@export var max_jumps := 1
## Multiplies gravity on the way down.
@export var fall_gravity := 2.5
## The share of its rise that is left when jump is let go early.
@export var jump_cut_multiplier := 1.0
## How long after a ledge a jump still works.
@export var coyote_seconds := 0.1
## How long before landing a press counts.
@export var jump_buffer_seconds := 0.1

@export_group("Dash")
## At 0 it can't dash.
@export var dash_speed := 0.0
@export var dash_seconds := 0.15
@export var dash_cooldown := 0.4

@export_group("Actions")
@export var left_action := &"move_left"
@export var right_action := &"move_right"
@export var up_action := &"move_up"
@export var down_action := &"move_down"
@export var jump_action := &"jump"
@export var sprint_action := &"sprint"
@export var dash_action := &"dash"

@export_group("Skin")
## The sprite that faces the way it walks.
@export var skin: NodePath
## The animation for each of the states idle, walk, run, fastRun and airborne.
@export var clips := {}

var _air_seconds := INF
var _seconds_since_press := INF
var _jumps_made := 0
var _seconds_since_dash := INF
var _has_dash := true
var _facing := Vector2.RIGHT
var _state := ""

@onready var _skin: Node2D = get_node_or_null(skin)


func _ready() -> void:
	for carried: PhysicsBody2D in find_children("*", "PhysicsBody2D"):
		add_collision_exception_with(carried)


func _physics_process(delta: float) -> void:
	var is_top_down := motion_mode == MOTION_MODE_FLOATING
	var is_grounded := is_on_floor() or is_top_down
	var axes := Vector2.ONE if is_top_down else Vector2.RIGHT
	var stick := Vector2(_strength(right_action) - _strength(left_action), _strength(down_action) - _strength(up_action))
	var wanted := stick.limit_length() * axes * max_speed * (sprint_multiplier if _strength(sprint_action) else 1.0)
	if not _dash(wanted, is_grounded, delta):
		var walk := velocity * axes
		var acceleration := 10.0 * maxf(maxf(max_speed, wanted.length()), walk.length() / 4.0)
		walk = walk.move_toward(wanted, acceleration * (1.0 if is_grounded else air_control) * delta)
		velocity = walk if is_top_down else Vector2(walk.x, minf(_downward_speed(delta), MAX_FALL_SPEED))
	if is_on_floor() and velocity.y >= 0.0 and _climb_step(Vector2(velocity.x * delta, 0)):
		return
	var intended := velocity
	move_and_slide()
	for index in get_slide_collision_count() if push_mass else 0:
		_push(get_slide_collision(index), intended)
	if _skin:
		_animate(wanted, is_on_floor() or is_top_down)


func _downward_speed(delta: float) -> float:
	_seconds_since_press = 0.0 if _just_pressed(jump_action) else _seconds_since_press + delta
	_air_seconds = 0.0 if is_on_floor() else _air_seconds + delta
	if is_on_floor():
		_jumps_made = 0
	elif _air_seconds > coyote_seconds:
		_jumps_made = maxi(_jumps_made, 1)  # Walking off a ledge spends the first jump.

	var pull := get_gravity().y * delta
	if _seconds_since_press <= jump_buffer_seconds and _jumps_made < max_jumps:
		_seconds_since_press = INF
		_jumps_made += 1
		return pull - jump_velocity
	if velocity.y < 0.0 and InputMap.has_action(jump_action) and Input.is_action_just_released(jump_action):
		return velocity.y * jump_cut_multiplier + pull
	return velocity.y + pull * (fall_gravity if velocity.y > 0.0 else 1.0)


## Returns whether a dash has set the velocity. There is one dash until it lands again.
func _dash(wanted: Vector2, is_grounded: bool, delta: float) -> bool:
	_seconds_since_dash += delta
	var seconds_left := dash_seconds - _seconds_since_dash - delta / 2.0
	if seconds_left > -delta:
		velocity = _facing * (dash_speed if seconds_left > 0.0 else minf(max_speed, dash_speed))
		return true
	if wanted:
		_facing = wanted.normalized()
	_has_dash = _has_dash or is_grounded
	if not (dash_speed and _has_dash and -seconds_left >= dash_cooldown and _just_pressed(dash_action)):
		return false
	_seconds_since_dash = 0.0
	_has_dash = false
	velocity = _facing * dash_speed
	return true


## Moves the body onto a low ledge that blocks its way, and returns whether it did.
func _climb_step(motion: Vector2) -> bool:
	var hit := KinematicCollision2D.new()
	if not test_move(global_transform, motion, hit) or hit.get_angle(Vector2.UP) <= floor_max_angle:
		return false
	if not test_move(global_transform, Vector2.DOWN * 4.0, hit):
		return false
	var highest := hit.get_position().y - step_height - 0.5
	var lift := Vector2.UP * (step_height + 0.5)
	var raised := global_transform.translated(hit.get_travel() if test_move(global_transform, lift, hit) else lift)
	for extra: float in [0.0, 3.0, 6.0, 9.0, 12.0]:  # A round foot must be far enough over the edge to stand on it.
		var stride := motion + motion.normalized() * extra
		if test_move(raised, stride) or not test_move(raised.translated(stride), -lift, hit):
			return false
		if hit.get_angle(Vector2.UP) <= floor_max_angle and hit.get_position().y >= highest:
			global_position = raised.origin + stride + hit.get_travel()
			return true
	return false


func _push(collision: KinematicCollision2D, intended: Vector2) -> void:
	var other := collision.get_collider() as RigidBody2D
	var normal := collision.get_normal()
	if other and (motion_mode == MOTION_MODE_FLOATING or collision.get_angle(Vector2.UP) > floor_max_angle):
		var change := -normal * maxf((other.linear_velocity - intended).dot(normal), 0.0) * push_mass / (push_mass + other.mass)
		velocity = velocity.slide(normal) + other.linear_velocity.project(normal) + change
		other.apply_central_impulse(change * other.mass)


func _animate(wanted: Vector2, is_grounded: bool) -> void:
	if wanted.x and "flip_h" in _skin:
		_skin.set("flip_h", wanted.x < 0.0)
	var state := "fastRun" if _strength(sprint_action) else "run" if velocity.length() > 0.6 * max_speed else "walk"
	if not is_grounded:
		state = "airborne"
	elif velocity.length() <= 0.05 * max_speed:
		state = "idle"
	if state != _state and state in clips:
		_state = state
		var sprites := [_skin] if _skin is AnimatedSprite2D else _skin.find_children("*", "AnimatedSprite2D")
		sprites[0].play(clips[state])


func _strength(action: StringName) -> float:
	return Input.get_action_strength(action) if accepts_input and InputMap.has_action(action) else 0.0


func _just_pressed(action: StringName) -> bool:
	return _strength(action) > 0.0 and Input.is_action_just_pressed(action)
