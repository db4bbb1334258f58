extends CharacterBody2D
## Runs, jumps, dashes, climbs and stomps as the player does in Diorama. With a floating motion mode, it walks every way.

signal jumped
signal landed(speed: float)
signal footstep
signal climb_started
signal climb_ended
signal dropped_through
signal stomped(enemy: Node)
signal wall_slide_started
signal wall_slide_ended
signal wall_jumped

enum DropThrough { NEVER, DOWN_AND_JUMP, DOWN }

const MAX_FALL_SPEED := 2000.0
const STICK_THRESHOLD := 0.5
## Pixels within which its feet are level with a ladder's top.
const LADDER_TOLERANCE := 1.5
## Pixels that take its feet past the margin of a one-way platform.
const DROP_DEPTH := 3.0
const DROP_SPEED := 90.0
const REGRAB_SECONDS := 0.3
const WALL_PUSH_SECONDS := 0.15

## When off, it ignores the player.
@export var accepts_input := true
@export var max_speed := 260.0
@export var sprint_multiplier := 1.8
## How far it walks from one footstep signal to the next.
@export var stride_length := 80.0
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

@export_group("Climbing")
## How fast it climbs areas in the group "ladder", and tiles that have "ladder" in their "tags". At 0 it can't climb.
@export var climb_speed := 0.0
## What the player presses to drop through a one-way platform.
@export var drop_through := DropThrough.NEVER

@export_group("Walls")
## At 0 it does not slide.
@export var wall_slide_speed := 0.0
## How fast a jump off a wall takes it away. At 0 it can't wall-jump.
@export var wall_jump_push := 0.0

@export_group("Stomping")
## At 0 it can't stomp.
@export var stomp_bounce := 0.0
## What a stomp takes from the Health in the enemy's metadata.
@export var stomp_damage := 100.0
@export var stomp_group := &"enemy"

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
## Plays the animation for the state fall on the way down.
@export var plays_fall := false
## The animation for each of the states idle, walk, run, fastRun, airborne, fall, climb and wallSlide.
@export var clips := {}

var _air_seconds := INF
var _seconds_since_press := INF
var _jumps_made := 0
var _flight_seconds := 0.0
var _fall_speed := 0.0
var _strides := 0.5
var _seconds_since_dash := INF
var _has_dash := true
var _facing := Vector2.RIGHT
var _state := ""
var _is_climbing := false
var _is_on_ladder_top := false
var _is_wall_sliding := false
var _seconds_since_ladder_jump := INF
var _seconds_since_wall := INF
var _seconds_since_wall_jump := INF
var _wall_side := 0.0
var _ladders: Array[Rect2] = []
var _tagged_layers: Array[TileMapLayer] = []

@onready var _skin: Node2D = get_node_or_null(skin)


func _ready() -> void:
	for carried: PhysicsBody2D in find_children("*", "PhysicsBody2D"):
		add_collision_exception_with(carried)
	for layer: TileMapLayer in get_tree().root.find_children("*", "TileMapLayer", true, false):
		if layer.tile_set and layer.tile_set.has_custom_data_layer_by_name("tags"):
			_tagged_layers.append(layer)


func _physics_process(delta: float) -> void:
	var is_top_down := motion_mode == MOTION_MODE_FLOATING
	var was_climbing := _is_climbing
	var was_sliding := _is_wall_sliding
	var is_grounded := _is_standing() or is_top_down or was_climbing
	var axes := Vector2.ONE if is_top_down else Vector2.RIGHT
	var stick := Vector2(_strength(right_action) - _strength(left_action), _strength(down_action) - _strength(up_action))
	stick = stick.limit_length()
	var wanted := stick * axes * max_speed * (sprint_multiplier if _strength(sprint_action) else 1.0)
	var start := _bounds_of(self)
	if climb_speed and not is_top_down:
		_ladders = _ladders_in(start.grow(2.0 * (velocity.length() + climb_speed) * delta + step_height + 6.0))
	_is_wall_sliding = false
	_seconds_since_wall_jump += delta
	if _dash(wanted, is_grounded, delta):
		_is_climbing = false
	elif not _climb(stick, start, delta):
		var walk := velocity * axes
		var acceleration := 10.0 * maxf(maxf(max_speed, wanted.length()), walk.length() / 4.0)
		if is_grounded or _seconds_since_wall_jump >= WALL_PUSH_SECONDS:
			walk = walk.move_toward(wanted, acceleration * (1.0 if is_grounded else air_control) * delta)
		if is_top_down:
			velocity = walk
		else:
			velocity.x = walk.x
			var fall := _downward_speed(stick, is_grounded, was_climbing, delta)
			velocity.y = minf(fall, MAX_FALL_SPEED)
	if is_on_floor() and not _is_climbing and velocity.y >= 0.0 and _climb_step(Vector2(velocity.x * delta, 0)):
		return
	var intended := velocity
	var feet_before := _bounds_of(self).end.y
	move_and_slide()
	for index in get_slide_collision_count() if push_mass else 0:
		_push(get_slide_collision(index), intended)
	_is_on_ladder_top = false
	if stick.y < STICK_THRESHOLD if _is_climbing else intended.y >= 0.0:
		_land_on_ladder_top(feet_before)
	if _is_standing() and (_is_on_ladder_top or intended.y >= 0.0):
		_is_climbing = false
		_is_wall_sliding = false
	if stomp_bounce and intended.y > 0.0 and not is_grounded:
		_stomp(start)
	if _skin:
		_animate(wanted, stick, _is_standing() or is_top_down)
	if _is_climbing != was_climbing:
		(climb_started if _is_climbing else climb_ended).emit()
	if _is_wall_sliding != was_sliding:
		(wall_slide_started if _is_wall_sliding else wall_slide_ended).emit()
	if _is_climbing:
		_flight_seconds = 0.0
	else:
		_signal_footfalls(_is_standing() or is_top_down, delta)


func _signal_footfalls(is_grounded: bool, delta: float) -> void:
	if not is_grounded:
		_flight_seconds += delta
		_fall_speed = maxf(velocity.y, 0.0)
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


func _is_standing() -> bool:
	return is_on_floor() or _is_on_ladder_top


## Returns the speed after jumps, drops and gravity. A jump off a wall also sets the sideways speed.
func _downward_speed(stick: Vector2, is_grounded: bool, was_climbing: bool, delta: float) -> float:
	_seconds_since_press = 0.0 if _just_pressed(jump_action) else _seconds_since_press + delta
	_air_seconds = 0.0 if is_grounded else _air_seconds + delta
	if is_grounded:
		_jumps_made = 0
	elif _air_seconds > coyote_seconds:
		_jumps_made = maxi(_jumps_made, 1)  # Walking off a ledge spends the first jump.
	var wall := _find_wall(is_grounded, delta)

	var pull := get_gravity().y * delta
	var wants_to_jump := _seconds_since_press <= jump_buffer_seconds
	var is_drop_asked := drop_through == DropThrough.DOWN or (drop_through == DropThrough.DOWN_AND_JUMP and wants_to_jump)
	if stick.y >= STICK_THRESHOLD and wants_to_jump and was_climbing:
		_spend_jump(1)
		return pull
	if stick.y >= STICK_THRESHOLD and is_drop_asked and _is_on_one_way_floor():
		_spend_jump(1)
		global_position.y += DROP_DEPTH
		dropped_through.emit()
		return DROP_SPEED
	if wants_to_jump and wall_jump_push and _seconds_since_wall <= coyote_seconds and (_jumps_made or not max_jumps):
		_spend_jump(1)
		_seconds_since_wall = INF
		_seconds_since_wall_jump = 0.0
		velocity.x = -_wall_side * wall_jump_push
		wall_jumped.emit()
		jumped.emit()
		return pull - jump_velocity
	if wants_to_jump and _jumps_made < max_jumps:
		_spend_jump(_jumps_made + 1)
		jumped.emit()
		return pull - jump_velocity
	if velocity.y < 0.0 and InputMap.has_action(jump_action) and Input.is_action_just_released(jump_action):
		return velocity.y * jump_cut_multiplier + pull
	var speed := velocity.y + pull * (fall_gravity if velocity.y > 0.0 else 1.0)
	_is_wall_sliding = wall_slide_speed > 0.0 and velocity.y >= 0.0 and wall * stick.x > 0.0
	return minf(speed, wall_slide_speed) if _is_wall_sliding else speed


func _spend_jump(jumps_made: int) -> void:
	_seconds_since_press = INF
	_jumps_made = jumps_made


## A solid floor would push the body back out from a little way inside it, and a one-way floor would not.
func _is_on_one_way_floor() -> bool:
	var sunk := global_transform.translated(Vector2.DOWN * DROP_DEPTH)
	return _is_standing() and not test_move(sunk, Vector2.UP * 0.01, null, 0.001, true)


## Returns -1 for a wall on the left, 1 for one on the right, or else 0.
func _find_wall(is_grounded: bool, delta: float) -> float:
	_seconds_since_wall = INF if is_grounded else _seconds_since_wall + delta
	if is_grounded or not (wall_slide_speed or wall_jump_push):
		return 0.0
	var hit := KinematicCollision2D.new()
	for side: float in [-1.0, 1.0]:
		if not test_move(global_transform, Vector2(2.0 * side, 0.0), hit) or absf(hit.get_normal().x) <= 0.9:
			continue
		if hit.get_collider() is StaticBody2D or hit.get_collider() is TileMapLayer:
			if side != _wall_side or _seconds_since_wall_jump >= WALL_PUSH_SECONDS:
				_wall_side = side
				_seconds_since_wall = 0.0
			return side
	return 0.0


## Returns whether it holds a ladder, which has then set the velocity.
func _climb(stick: Vector2, box: Rect2, delta: float) -> bool:
	_seconds_since_ladder_jump += delta
	var ladder := _ladder_to_hold(stick, box)
	_is_climbing = ladder.has_area()
	if _is_climbing and _just_pressed(jump_action) and not _just_pressed(up_action):
		_is_climbing = false
		_seconds_since_ladder_jump = 0.0
	if not _is_climbing:
		return false
	_spend_jump(0)
	_air_seconds = 0.0
	velocity = Vector2(stick.x * climb_speed, 0.0)
	if absf(stick.y) >= STICK_THRESHOLD:  # It moves to the middle, so that it fits through a gap in a floor.
		var leeway := maxf(ladder.size.x / 2.0 - 0.75 * box.size.x, 0.0)
		var off_centre := ladder.get_center().x - box.get_center().x
		velocity.x = clampf(move_toward(off_centre, 0.0, leeway) / delta, -2.0 * climb_speed, 2.0 * climb_speed)
		velocity.y = maxf(signf(stick.y) * stick.length() * climb_speed, (ladder.position.y - box.end.y) / delta)
	var sunk := global_transform.translated(Vector2.DOWN * (velocity.y * delta + DROP_DEPTH))
	var goes_on_below := velocity.y > 0.0 and ladder.end.y > box.end.y + velocity.y * delta + DROP_DEPTH
	if goes_on_below and test_move(global_transform, velocity * Vector2.DOWN * delta):
		if not test_move(sunk, Vector2.UP * 0.01, null, 0.001, true):  # What is in the way is one-way.
			global_position.y += velocity.y * delta + DROP_DEPTH
	return true


## Returns an empty rectangle if there is none.
func _ladder_to_hold(stick: Vector2, box: Rect2) -> Rect2:
	if not _is_climbing and (absf(stick.y) < STICK_THRESHOLD or _seconds_since_ladder_jump < REGRAB_SECONDS):
		return Rect2()
	var nearest := Rect2()
	var least := INF
	for ladder in _ladders:
		var distance := absf(ladder.get_center().x - box.get_center().x)
		var is_level := ladder.position.y <= box.end.y + LADDER_TOLERANCE and ladder.end.y >= box.position.y + box.size.y / 4.0
		var room := box.end.y - ladder.position.y if stick.y < 0.0 else ladder.end.y - box.end.y
		var is_near := distance <= ladder.size.x / 2.0 + box.size.x / 4.0 and distance < least
		if is_level and is_near and (_is_climbing or room > LADDER_TOLERANCE):
			nearest = ladder
			least = distance
	var is_blocked := not _is_climbing and stick.y > 0.0 and _is_standing() and not _is_on_one_way_floor()
	return Rect2() if is_blocked else nearest


func _land_on_ladder_top(feet_before: float) -> void:
	var box := _bounds_of(self)
	var highest := (box.end.y if _is_climbing else feet_before) - LADDER_TOLERANCE
	var lowest := box.end.y + (-0.4 if is_on_floor() and not _is_climbing else 0.8)
	for ladder in _ladders:
		var top := ladder.position.y
		if highest <= top and top <= lowest and ladder.position.x < box.end.x and box.position.x < ladder.end.x:
			global_position.y += top - safe_margin - box.end.y
			velocity.y = 0.0
			_is_on_ladder_top = true
			return


## Returns the ladders that reach into a region, from the highest. Pieces that hang from each other are joined.
func _ladders_in(region: Rect2) -> Array[Rect2]:
	var pieces: Array[Rect2] = []
	for area in get_tree().get_nodes_in_group(&"ladder"):
		if area is Area2D and area.can_process() and _bounds_of(area).intersects(region):
			pieces.append(_bounds_of(area))
	for layer in _tagged_layers.filter(is_instance_valid):
		var local: Rect2 = layer.global_transform.affine_inverse() * region
		var first: Vector2i = layer.local_to_map(local.position)
		var last: Vector2i = layer.local_to_map(local.end)
		var size := Vector2(layer.tile_set.tile_size)
		for row in range(first.y, last.y + 1):
			for column in range(first.x, last.x + 1):
				var tile: TileData = layer.get_cell_tile_data(Vector2i(column, row))
				if tile and tile.get_custom_data("tags") and "ladder" in tile.get_custom_data("tags"):
					pieces.append(layer.global_transform * Rect2(Vector2(column, row) * size, size))
	pieces.sort_custom(func(a: Rect2, b: Rect2) -> bool: return a.position.y < b.position.y)
	var ladders: Array[Rect2] = []
	for piece in pieces:
		var joint := Vector2(piece.get_center().x, piece.position.y - 1.0)
		var index := ladders.find_custom(func(above: Rect2) -> bool: return above.has_point(joint))
		if index < 0:
			ladders.append(piece)
		else:
			ladders[index] = ladders[index].expand(Vector2(joint.x, piece.end.y))
	return ladders


## Bounces off the enemies that its feet have come down on since they were at the bottom of `start`.
func _stomp(start: Rect2) -> void:
	var swept := start.merge(_bounds_of(self)).grow(1.0)
	for enemy in get_tree().get_nodes_in_group(stomp_group):
		var parts := [enemy] if enemy is CollisionObject2D else enemy.find_children("*", "CollisionObject2D", true, false)
		for part: CollisionObject2D in parts:
			var box := _bounds_of(part)
			if part.can_process() and box.has_area() and box.intersects(swept) and start.end.y <= box.get_center().y:
				if _hurt(enemy):
					velocity.y = -maxf(stomp_bounce, jump_velocity if _strength(jump_action) else 0.0)
					_spend_jump(1)
					_has_dash = true
					stomped.emit(enemy)
				break


## Lowers the Health that an enemy's metadata holds, and frees it as that says. Returns whether it was alive.
func _hurt(enemy: Node) -> bool:
	for holder: Node in [enemy] + enemy.get_children():
		if holder.get_meta("behavior", "") == "Health":
			var props: Dictionary = holder.get_meta("behavior_props")
			var health: float = holder.get_meta("health", props.max)
			holder.set_meta("health", health - stomp_damage)
			if health <= stomp_damage and props.freeOnDeath:
				(holder.get_parent() if props.freeParent else holder).queue_free()
			return health > 0.0
	return true


## Returns the box around an object's shapes, in global coordinates.
func _bounds_of(object: CollisionObject2D) -> Rect2:
	var bounds := Rect2(object.global_position, Vector2.ZERO)
	for holder in object.get_shape_owners():
		for index in 0 if object.is_shape_owner_disabled(holder) else object.shape_owner_get_shape_count(holder):
			var placed := object.global_transform * object.shape_owner_get_transform(holder)
			var box := placed * object.shape_owner_get_shape(holder, index).get_rect()
			bounds = bounds.merge(box) if bounds.has_area() else box
	return bounds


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


func _animate(wanted: Vector2, stick: Vector2, is_grounded: bool) -> void:
	var heading := velocity.x if _seconds_since_wall_jump < WALL_PUSH_SECONDS else wanted.x
	if heading and "flip_h" in _skin:
		_skin.set("flip_h", heading < 0.0)
	var state := "fastRun" if _strength(sprint_action) else "run" if velocity.length() > 0.6 * max_speed else "walk"
	if _is_climbing or _is_wall_sliding:
		state = "climb" if _is_climbing else "wallSlide"
	elif not is_grounded:
		state = "fall" if plays_fall and velocity.y > 0.0 and "fall" in clips else "airborne"
	elif velocity.length() <= 0.05 * max_speed:
		state = "idle"
	if _is_climbing or _state == "climb" or (state != _state and state in clips):
		var sprites := [_skin] if _skin is AnimatedSprite2D else _skin.find_children("*", "AnimatedSprite2D")
		for sprite: AnimatedSprite2D in sprites.slice(0, 1):
			sprite.speed_scale = 0.0 if _is_climbing and not stick else 1.0
			if state != _state and state in clips:
				sprite.play(clips[state])
		_state = state


func _strength(action: StringName) -> float:
	return Input.get_action_strength(action) if accepts_input and InputMap.has_action(action) else 0.0


func _just_pressed(action: StringName) -> bool:
	return _strength(action) > 0.0 and Input.is_action_just_pressed(action)
