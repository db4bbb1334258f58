extends Node
## Drives a body along a sliding joint, in 2D or 3D.

@export var body: NodePath
@export var target: NodePath
## The way that it slides, in the target's own space.
@export var axis := Vector3.UP
@export var speed := 0.0
## The acceleration for each unit of speed that is lacking.
@export var strength := 20.0


func _physics_process(delta: float) -> void:
	var driven := get_node_or_null(body)
	var base := get_node_or_null(target)
	if not (driven is RigidBody2D or driven is RigidBody3D) or not base:
		return
	var direction: Variant
	if base is Node2D:
		direction = Vector2(axis.x, axis.y).rotated(base.global_rotation)
	else:
		direction = base.global_basis * axis
	var base_moves := base is RigidBody2D or base is RigidBody3D
	var lacking: float = speed - driven.linear_velocity.dot(direction)
	if base_moves:
		lacking += base.linear_velocity.dot(direction)
	var impulse: Variant = direction * driven.mass * lacking * minf(strength * delta, 1.0)
	driven.apply_central_impulse(impulse)
	if base_moves:
		base.apply_central_impulse(-impulse)
