extends Node
## Returns its parent, in 2D or 3D, to its start once it has fallen below the level.

signal respawned

## The y at which it has fallen.
@export var fallen_y := -12.0

@onready var _start: Variant = get_parent().transform


func _physics_process(_delta: float) -> void:
	var parent := get_parent()
	if parent.global_position.y > fallen_y if parent is Node2D else parent.global_position.y < fallen_y:
		parent.transform = _start
		for motion: String in ["velocity", "linear_velocity", "angular_velocity"]:
			if motion in parent:
				parent.set(motion, parent.get(motion) * 0.0)
		respawned.emit()
