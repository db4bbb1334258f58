extends CharacterBody3D
## Runs and jumps as the player does in Diorama.

signal jumped
signal landed(speed: float)
signal footstep

## When off, it ignores the player.
@export var accepts_input := true
@export var max_speed := 4.0
@export var sprint_multiplier := 1.8
## How far it walks from one footstep signal to the next.
@export var stride_length := 1.3
## The share of steering that is left in the air.
@export var air_control := 0.5
## The highest ledge that it walks up.
@export var step_height := 0.35
## The mass that it pushes rigid bodies with.
@export var mass := 1.0
## Whether "up" means away from the camera, rather than along −z.
@export var steers_by_camera := true

@export_group("Jumping")
@export var jump_velocity := 4.0
@export var max_jumps := 1
@export var gravity_scale := 1.0
## Multiplies gravity on the way down.
@export var fall_gravity := 2.5
## The share of its rise that is left when jump is let go early.
@export var jump_cut_multiplier := 1.0
## How long after a ledge a jump still works.
@export var coyote_seconds := 0.1
## How long before landing a press counts.
@export var jump_buffer_seconds := 0.1

@export_group("Actions")
@export var left_action := &"move_left"
@export var right_action := &"move_right"
@export var up_action := &"move_up"
@export var down_action := &"move_down"
@export var jump_action := &"jump"
@export var sprint_action := &"sprint"

@export_group("Skin")
## The node that turns to face the way it walks.
@export var skin: NodePath
@export var hides_skin := false
## The clip for each of the states idle, walk, run, fastRun and airborne.
@export var clips := {}

var _air_seconds := INF
var _seconds_since_press := INF
var _jumps_made := 0
var _flight_seconds := 0.0
var _fall_speed := 0.0
var _strides := 0.5
var _was_jump_down := false

@onready var _skin: Node3D = get_node_or_null(skin)


func _ready() -> void:
	for carried: PhysicsBody3D in find_children("*", "PhysicsBody3D"):
		add_collision_exception_with(carried)
	if _skin and hides_skin:
		_skin.hide()


func _physics_process(delta: float) -> void:
	var wanted := _wanted_velocity()
	var walk := Vector3(velocity.x, 0, velocity.z)
	var acceleration := 10.0 * maxf(maxf(max_speed, wanted.length()), walk.length() / 4.0)
	walk = walk.move_toward(wanted, acceleration * (1.0 if is_on_floor() else air_control) * delta)
	var upward := _upward_speed(delta)
	velocity = walk + Vector3.UP * upward
	if is_on_floor() and upward <= 0.0 and _climb_step(walk * delta):
		return
	move_and_slide()
	for index in get_slide_collision_count():
		_meet(get_slide_collision(index), walk, upward)
	if _skin:
		_animate(wanted, delta)
	_signal_footfalls(is_on_floor(), delta)


func _signal_footfalls(is_grounded: bool, delta: float) -> void:
	if not is_grounded:
		_flight_seconds += delta
		_fall_speed = maxf(-velocity.y, 0.0)
		return
	if _flight_seconds >= 0.1:  # A shorter time off the ground is a bump or a stair.
		_strides = 0.0
		landed.emit(_fall_speed)
	_flight_seconds = 0.0
	var pace := velocity.length() / stride_length
	_strides = _strides + pace * delta if pace >= 0.05 else 0.5
	if _strides >= 1.0:
		_strides = fmod(_strides, 1.0)
		footstep.emit()


func _wanted_velocity() -> Vector3:
	var stick := Vector3(_strength(right_action) - _strength(left_action), 0, 0)
	if not axis_lock_linear_z:
		stick.z = _strength(down_action) - _strength(up_action)
	var camera := get_viewport().get_camera_3d()
	if camera and steers_by_camera:
		stick = stick.rotated(Vector3.UP, camera.global_rotation.y)
	return stick.limit_length() * max_speed * (sprint_multiplier if _strength(sprint_action) else 1.0)


func _upward_speed(delta: float) -> float:
	var is_jump_down := _strength(jump_action) > 0.0
	var was_let_go := _was_jump_down and not is_jump_down
	_seconds_since_press = 0.0 if is_jump_down and not _was_jump_down else _seconds_since_press + delta
	_was_jump_down = is_jump_down
	_air_seconds = 0.0 if is_on_floor() else _air_seconds + delta
	if is_on_floor():
		_jumps_made = 0
	elif _air_seconds > coyote_seconds:
		_jumps_made = maxi(_jumps_made, 1)  # Walking off a ledge spends the first jump.

	var pull := get_gravity().y * gravity_scale * delta
	if _seconds_since_press <= jump_buffer_seconds and _jumps_made < max_jumps:
		_seconds_since_press = INF
		_jumps_made += 1
		jumped.emit()
		return jump_velocity + pull
	if was_let_go and velocity.y > 0.0:
		return velocity.y * jump_cut_multiplier + pull
	return velocity.y + pull * (fall_gravity if velocity.y < 0.0 else 1.0)


## Moves the body onto a low ledge that blocks its way, and returns whether it did.
func _climb_step(motion: Vector3) -> bool:
	var hit := KinematicCollision3D.new()
	if not test_move(global_transform, motion, hit) or hit.get_angle() <= floor_max_angle:
		return false
	if not test_move(global_transform, Vector3.DOWN * 0.05, hit):
		return false
	var highest := hit.get_position().y + step_height + 0.01
	var lift := Vector3.UP * (step_height + 0.01)
	var raised := global_transform.translated(hit.get_travel() if test_move(global_transform, lift, hit) else lift)
	for extra: float in [0.0, 0.04, 0.08, 0.12]:  # A round foot must be far enough over the edge to stand on it.
		var stride := motion + motion.normalized() * extra
		if test_move(raised, stride) or not test_move(raised.translated(stride), -lift, hit):
			return false
		if hit.get_angle() <= floor_max_angle and hit.get_position().y <= highest:
			global_position = raised.origin + stride + hit.get_travel()
			return true
	return false


## Pushes a rigid body that is in the way, and bounces off a bouncy floor.
func _meet(collision: KinematicCollision3D, walk: Vector3, upward: float) -> void:
	var other := collision.get_collider()
	if collision.get_angle() <= floor_max_angle:
		var material: PhysicsMaterial = other.get("physics_material_override")
		if material and -upward * material.bounce > 2.0:
			velocity.y = -upward * material.bounce / sqrt(maxf(fall_gravity, 1.0))
	elif other is RigidBody3D:
		var normal := collision.get_normal()
		var change: Vector3 = -normal * maxf((other.linear_velocity - walk).dot(normal), 0.0) * mass / (mass + other.mass)
		velocity = velocity.slide(normal) + other.linear_velocity.project(normal) + change
		other.apply_central_impulse(change * other.mass)


func _animate(wanted: Vector3, delta: float) -> void:
	if wanted:
		var forward := _skin.global_basis.z
		var error := angle_difference(atan2(forward.x, forward.z), atan2(wanted.x, wanted.z))
		_skin.rotate_y(error * (1.0 - exp(-14.0 * delta)))
	var state := "fastRun" if _strength(sprint_action) else "run" if velocity.length() > 0.6 * max_speed else "walk"
	if not is_on_floor():
		state = "airborne"
	elif velocity.length() <= 0.05 * max_speed:
		state = "idle"
	if state in clips:
		_skin.propagate_call("play_clip", [clips[state], state != "airborne"])


func _strength(action: StringName) -> float:
	return Input.get_action_strength(action) if accepts_input and InputMap.has_action(action) else 0.0
