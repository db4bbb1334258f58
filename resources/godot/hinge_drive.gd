extends PinJoint2D
## Gives a pin limits and a motor, which measure how far node B has turned against node A since the start.
## PinJoint2D's own do not hold a body that hangs off its centre.

@export var has_limits := false
@export_range(-360, 360, 0.1, "radians_as_degrees") var lower := 0.0
@export_range(-360, 360, 0.1, "radians_as_degrees") var upper := 0.0
## In radians a second. At 0 it turns freely.
@export var speed := 0.0

var _angle := 0.0
var _load := 0.0  # the speed that outside forces take from the motor in each step

@onready var _base: PhysicsBody2D = get_node(node_a)
@onready var _body: PhysicsBody2D = get_node(node_b)
@onready var _start := _body.global_rotation - _base.global_rotation


func _physics_process(delta: float) -> void:
	if not is_instance_valid(_base) or not is_instance_valid(_body):
		return
	_angle += angle_difference(_start + _angle, _body.global_rotation - _base.global_rotation)
	var spin := _spin(_body) - _spin(_base)
	var wanted := speed + _load if speed else spin
	var allowed := clampf(wanted, (lower - _angle) * 0.5 / delta, (upper - _angle) * 0.5 / delta) if has_limits else wanted
	_load = clampf(_load + (speed - spin) * 0.3, -1.0, 1.0) if allowed == wanted else 0.0
	var response := _response(_body) + _response(_base)
	if allowed == spin or not response:
		return
	if _body is RigidBody2D:
		_body.apply_torque_impulse((allowed - spin) / response)
	if _base is RigidBody2D:
		_base.apply_torque_impulse((spin - allowed) / response)


func _spin(end: PhysicsBody2D) -> float:
	return end.angular_velocity if end is RigidBody2D else 0.0


## Returns the spin that a body gains about the pin from a unit impulse.
func _response(end: PhysicsBody2D) -> float:
	var state := PhysicsServer2D.body_get_direct_state(end.get_rid())
	if not end is RigidBody2D or not state.inverse_inertia:
		return 0.0
	var arm := end.global_position + state.center_of_mass - global_position
	var swung_mass: float = 0.0 if _base is RigidBody2D and _body is RigidBody2D else end.mass
	return 1.0 / (1.0 / state.inverse_inertia + swung_mass * arm.length_squared())
