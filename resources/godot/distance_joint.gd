extends Node
## A rope or a spring between two bodies, in 2D or 3D.

@export var body: NodePath
@export var target: NodePath
## Where it holds each body, from that body's origin. In 2D, z is not used.
@export var anchor := Vector3.ZERO
@export var target_anchor := Vector3.ZERO
@export var length := 1.0
@export var bodies_collide := true
## A spring pulls and pushes toward its length. A rope only keeps the anchors within it.
@export var is_spring := false
@export var stiffness := 0.0
@export var damping := 0.0


func _ready() -> void:
	if not bodies_collide:
		get_node(body).add_collision_exception_with(get_node(target))


func _physics_process(delta: float) -> void:
	var first := get_node_or_null(body)
	var second := get_node_or_null(target)
	if not first or not second:
		return
	var first_arm: Variant = _arm(first, anchor)
	var second_arm: Variant = _arm(second, target_anchor)
	var span: Variant = second.global_position + second_arm - first.global_position - first_arm
	var direction: Variant = span.normalized()
	var response := _response(first, first_arm, direction) + _response(second, second_arm, direction)
	if not response:
		return
	var stretch: float = span.length() - length
	var parting := _next_speed(second, second_arm, direction, delta) - _next_speed(first, first_arm, direction, delta)
	var pull := maxf(parting + (0.5 * stretch if stretch > 0.0 else stretch) / delta, 0.0) / response
	if is_spring:
		var drag := damping + stiffness * delta
		pull = (stiffness * stretch + drag * parting) * delta / (1.0 + drag * delta * response)
	if pull and _is_rigid(first):
		first.apply_impulse(direction * pull, first_arm)
	if pull and _is_rigid(second):
		second.apply_impulse(-direction * pull, second_arm)


func _arm(end: Node, point: Vector3) -> Variant:
	if end is Node2D:
		return Vector2(point.x, point.y).rotated(end.global_rotation)
	return end.global_basis * point


## Returns the speed that an anchor gains along `direction` from a unit impulse.
func _response(end: Node, arm: Variant, direction: Variant) -> float:
	if not _is_rigid(end):
		return 0.0
	var state := _state(end)
	var torque: Variant = (arm - state.center_of_mass).cross(direction)
	if end is Node2D:
		return state.inverse_mass + torque * torque * state.inverse_inertia
	return state.inverse_mass + torque.dot(state.inverse_inertia_tensor * torque)


## Returns an anchor's speed along `direction`, after the gravity of the coming step.
func _next_speed(end: Node, arm: Variant, direction: Variant, delta: float) -> float:
	if not _is_rigid(end):
		return 0.0
	var state := _state(end)
	return (state.get_velocity_at_local_position(arm) + state.total_gravity * delta).dot(direction)


func _state(end: Node) -> Object:
	if end is Node2D:
		return PhysicsServer2D.body_get_direct_state(end.get_rid())
	return PhysicsServer3D.body_get_direct_state(end.get_rid())


func _is_rigid(end: Node) -> bool:
	return end is RigidBody2D or end is RigidBody3D
