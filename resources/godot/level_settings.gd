extends Node
## Gives the level its gravity and its input actions while it is in the tree, whatever the project's settings are.
## An action that the project already has keeps the project's keys.

const STICK_DEAD_ZONE := 0.2

@export var is_2d := false
@export var gravity := Vector3(0, -9.81, 0)
## The input events of each action.
@export var actions := {}

var _added_actions: Array[String] = []
var _gravity_before: Array


func _enter_tree() -> void:
	for action: String in actions:
		if not InputMap.has_action(action):
			_added_actions.append(action)
			InputMap.add_action(action, STICK_DEAD_ZONE)
			for event: InputEvent in actions[action]:
				InputMap.action_add_event(action, event)
	var direction := gravity.normalized()
	if is_2d:
		_gravity_before = _swap_gravity(gravity.length(), Vector2(direction.x, direction.y))
	else:
		_gravity_before = _swap_gravity(gravity.length(), direction)


func _exit_tree() -> void:
	for action in _added_actions:
		InputMap.erase_action(action)
	_added_actions.clear()
	_swap_gravity(_gravity_before[0], _gravity_before[1])


## Sets the world's gravity, and returns the strength and direction that it had.
func _swap_gravity(strength: float, direction: Variant) -> Array:
	var server: Object = PhysicsServer3D
	var space := get_viewport().find_world_3d().space
	if is_2d:
		server = PhysicsServer2D
		space = get_viewport().find_world_2d().space
	var before := [
		server.call("area_get_param", space, PhysicsServer3D.AREA_PARAM_GRAVITY),
		server.call("area_get_param", space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR),
	]
	server.call("area_set_param", space, PhysicsServer3D.AREA_PARAM_GRAVITY, strength)
	server.call("area_set_param", space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR, direction)
	return before
