extends Camera3D
## Keeps looking at a target.

@export var target: NodePath


func _process(_delta: float) -> void:
	var watched := get_node_or_null(target) as Node3D
	if watched and not (watched.global_position - global_position).cross(Vector3.UP).is_zero_approx():
		look_at(watched.global_position)
