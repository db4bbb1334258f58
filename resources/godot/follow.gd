extends Node
## Keeps its parent, in 2D or 3D, at one offset from a target.

@export var target: NodePath
@export var offset := Vector3.ZERO
## Whether the offset swings round as the target turns.
@export var turns_with_target := false
## The share of the way that is still left after each step. 0 is rigid, and 0.9 is lazy.
@export var smoothing := 0.85
## How far the target can stray before its parent moves.
@export var dead_zone := 0.0

var _heading := 0.0


func _ready() -> void:
	process_physics_priority = 1  # after the target has moved
	_follow.call_deferred(0.0, 0.0)


func _physics_process(_delta: float) -> void:
	_follow(smoothing, dead_zone)


func _follow(lag: float, slack: float) -> void:
	var followed := get_node_or_null(target)
	if not followed:
		return
	var here: Variant = get_parent().global_position
	var wanted: Variant = followed.global_position
	if turns_with_target:
		_heading = lerp_angle(followed.global_rotation if wanted is Vector2 else followed.global_rotation.y, _heading, lag)
	if wanted is Vector2:
		wanted += Vector2(offset.x, offset.y).rotated(_heading)
	else:
		wanted += offset.rotated(Vector3.UP, _heading)
	wanted += (here - wanted).limit_length(slack)
	get_parent().global_position = wanted.lerp(here, lag)
