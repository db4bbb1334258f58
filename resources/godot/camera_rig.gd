extends Node
## Holds the current camera on a boom that pivots at its parent's eyes. Escape frees the mouse, and a click takes it.

const RADIANS_PER_PIXEL := 0.0028
const STICK_RADIANS_PER_SECOND := 2.6
const WALL_CLEARANCE := 0.3

@export var distance := 4.0
@export var eye_height := 0.6
## How fast the camera catches up. 0 is at once.
@export var catch_up_rate := 14.0
@export var avoids_walls := true
@export var can_orbit := true
@export var mouse_look := true
@export var yaw := 0.0
## In radians. Above 0 looks down.
@export var pitch := 0.0
@export var pitch_min := -1.2
@export var pitch_max := 1.4

@onready var _body: PhysicsBody3D = get_parent()
@onready var _pivot := _eyes()
@onready var _boom := distance


func _ready() -> void:
	if can_orbit and mouse_look:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	_place_camera.call_deferred()


func _unhandled_input(event: InputEvent) -> void:
	if not (can_orbit and mouse_look):
		return
	if event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		_turn(event.screen_relative * RADIANS_PER_PIXEL)
	elif event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed("ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _physics_process(delta: float) -> void:
	var stick := Vector2(Input.get_joy_axis(0, JOY_AXIS_RIGHT_X), Input.get_joy_axis(0, JOY_AXIS_RIGHT_Y))
	if can_orbit and stick.length() > 0.2:
		_turn(stick * STICK_RADIANS_PER_SECOND * delta)
	_pivot = _pivot.lerp(_eyes(), 1.0 - exp(-catch_up_rate * delta) if catch_up_rate else 1.0)
	var room := _room_behind() if avoids_walls and distance else distance
	_boom = minf(room, lerpf(_boom, room, 1.0 - exp(-6.0 * delta)))  # It shortens at once, and grows back smoothly.
	_place_camera()


func _place_camera() -> void:
	var camera := get_viewport().get_camera_3d()
	if camera:
		camera.global_transform = Transform3D(_basis(), _pivot + _basis().z * _boom)


func _room_behind() -> float:
	var end := _pivot + _basis().z * (distance + WALL_CLEARANCE)
	var ray := PhysicsRayQueryParameters3D.create(_pivot, end, _body.collision_mask, [_body.get_rid()])
	var hit := _body.get_world_3d().direct_space_state.intersect_ray(ray)
	if hit and hit.collider is StaticBody3D:
		return maxf(_pivot.distance_to(hit.position) - WALL_CLEARANCE, 0.05)
	return distance


func _turn(radians: Vector2) -> void:
	yaw -= radians.x
	pitch = clampf(pitch + radians.y, pitch_min, pitch_max)


func _basis() -> Basis:
	return Basis.from_euler(Vector3(-pitch, yaw, 0))


func _eyes() -> Vector3:
	return _body.global_position + Vector3.UP * eye_height
