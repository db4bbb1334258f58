@tool
extends Node3D
## Draws many copies of an imported model, with a MultiMesh for each of its meshes.

## A PackedScene, or the Mesh of an OBJ file.
@export var model: Resource
## Three rows of four numbers for each copy, as in MultiMesh.buffer.
@export var transforms := PackedFloat32Array()
@export var casts_shadow := true


func _ready() -> void:
	if model is Mesh:
		_add_copies(model, Transform3D.IDENTITY)
	elif model is PackedScene:
		var original: Node = model.instantiate()
		_add_meshes_of(original, Transform3D.IDENTITY)
		original.free()


func _add_meshes_of(node: Node, parent_transform: Transform3D) -> void:
	var in_model: Transform3D = parent_transform * node.transform if node is Node3D else parent_transform
	if node is MeshInstance3D and node.mesh:
		_add_copies(node.mesh, in_model)
	for child in node.get_children():
		_add_meshes_of(child, in_model)


func _add_copies(mesh: Mesh, in_model: Transform3D) -> void:
	# Godot reverses the faces of a mirrored node, but not those of a mirrored copy. So the node does the mirroring.
	var mirror := Transform3D.FLIP_X if in_model.basis.determinant() < 0 else Transform3D.IDENTITY
	var copies := MultiMesh.new()
	copies.transform_format = MultiMesh.TRANSFORM_3D
	copies.mesh = mesh
	@warning_ignore("integer_division")
	copies.instance_count = transforms.size() / 12
	for index in copies.instance_count:
		copies.set_instance_transform(index, mirror * _transform_of(index) * in_model)
	var instance := MultiMeshInstance3D.new()
	instance.multimesh = copies
	instance.transform = mirror
	if not casts_shadow:
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	add_child(instance)


func _transform_of(index: int) -> Transform3D:
	var columns: Array[Vector3] = []
	for at in range(index * 12, index * 12 + 4):
		columns.append(Vector3(transforms[at], transforms[at + 4], transforms[at + 8]))
	return Transform3D(columns[0], columns[1], columns[2], columns[3])
