extends VehicleBody3D
## Drives by the player's input, and poses the children Wheel0, Wheel1… and their Hub, if it has them.

## When on, it stands with its brake on.
@export var is_parked := false
## For each driven wheel, at full throttle.
@export var max_engine_force := 1500.0
@export var max_brake := 40.0
@export_range(0, 89, 0.1, "radians_as_degrees") var max_steering := 0.56

@export_group("Actions")
@export var left_action := &"move_left"
@export var right_action := &"move_right"
@export var up_action := &"move_up"
@export var down_action := &"move_down"
@export var brake_action := &"brake"

@onready var _wheels := get_children().filter(func(child: Node) -> bool: return child is VehicleWheel3D)


func _physics_process(delta: float) -> void:
	var stick := Vector2(_strength(left_action) - _strength(right_action), _strength(up_action) - _strength(down_action))
	stick = stick.limit_length()
	brake = max_brake if is_parked or _strength(brake_action) else 0.0
	engine_force = 0.0 if brake else stick.y * max_engine_force
	steering = stick.x * max_steering
	for index in _wheels.size():
		var wheel: VehicleWheel3D = _wheels[index]
		var skin := get_node_or_null("Wheel%d" % index) as Node3D
		if skin:
			skin.position = wheel.position
			skin.rotation = Vector3(0, wheel.steering, 0)
			if skin.get_node_or_null("Hub") is Node3D:
				skin.get_node("Hub").rotate_x(linear_velocity.dot(global_basis.z) / wheel.wheel_radius * delta)


func _strength(action: StringName) -> float:
	return Input.get_action_strength(action) if not is_parked and InputMap.has_action(action) else 0.0
