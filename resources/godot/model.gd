@tool
extends Node3D
## Tints an imported model, sets whether it casts shadows, and plays one of its clips.

@export var tint := Color.WHITE
@export var casts_shadow := false
@export var clip := ""
@export var loop := true
## How long one clip takes to turn into the next.
@export var fade_seconds := 0.15
## A scene of meshes. This node draws the one that is named part_name.
@export var part_source: PackedScene
@export var part_name := ""
## Materials that take the place of the model's own, by the names of those.
@export var part_materials := {}

var _player: AnimationPlayer
var _playing := ""
var _materials: Array[Material] = []  # Godot reports an error if one is freed before its mesh instance.


func _ready() -> void:
	if part_source:
		_add_part()
	# The model's own nodes are those that it owns. An OBJ model is a single mesh, which is this node.
	for node: Node in find_children("*") + [self]:
		if node is MeshInstance3D and (node == self or node.owner == self):
			_dress(node)
		elif node is AnimationPlayer and node.owner == self:
			_player = node
	if not Engine.is_editor_hint():
		play_clip(clip, loop)


## Plays a clip, unless it is already playing.
func play_clip(clip_name: String, loops: bool) -> void:
	if not _player or clip_name == _playing:
		return
	_playing = clip_name
	for imported in _player.get_animation_list():
		if _plain_name(imported) == _plain_name(clip_name):
			_player.get_animation(imported).loop_mode = Animation.LOOP_LINEAR if loops else Animation.LOOP_NONE
			_player.play(imported, fade_seconds)


func _add_part() -> void:
	if not part_source.has_meta("meshes"):
		var meshes := {}
		var source := part_source.instantiate()
		for node: MeshInstance3D in source.find_children("*", "MeshInstance3D"):
			meshes[String(node.name)] = node.mesh
		source.free()
		part_source.set_meta("meshes", meshes)
	if part_name in part_source.get_meta("meshes"):
		var instance := MeshInstance3D.new()
		instance.mesh = part_source.get_meta("meshes")[part_name]
		add_child(instance)  # It has no owner, so the editor does not save it.
		_dress(instance)


func _dress(instance: MeshInstance3D) -> void:
	if instance == get_node(".") and Engine.is_editor_hint():
		return  # The editor would save the changes in the scene.
	if not casts_shadow:
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	var is_mirrored := instance.global_basis.determinant() < 0
	for surface in instance.mesh.get_surface_count():
		var original := instance.mesh.surface_get_material(surface) as BaseMaterial3D
		var shared: BaseMaterial3D = part_materials.get(original.resource_name) if original else null
		if tint == Color.WHITE and not is_mirrored and not shared:
			continue
		var material: BaseMaterial3D = original.duplicate() if original else StandardMaterial3D.new()
		if shared:
			material = shared.duplicate()
			material.cull_mode = original.cull_mode
		material.albedo_color *= tint
		if is_mirrored and material.cull_mode == BaseMaterial3D.CULL_DISABLED:
			# Godot lights a mirrored two-sided surface from behind, so each side gets a pass of its own.
			var back: BaseMaterial3D = material.duplicate()
			back.cull_mode = BaseMaterial3D.CULL_FRONT
			material.cull_mode = BaseMaterial3D.CULL_BACK
			material.next_pass = back
		_materials.append(material)
		instance.set_surface_override_material(surface, material)


## Returns a clip's name without the punctuation and the loop suffix that importing changes.
func _plain_name(clip_name: String) -> String:
	return RegEx.create_from_string("(*UCP)[\\W_](loop|cycle)$|[\\W_]").sub(clip_name.to_lower(), "", true)
