# Builds a small level, and writes it as yard.glb with Godot's own GLTFDocument.
extends SceneTree
var level := Node3D.new()

func add(parent: Node, node: Node3D, title: String, position := Vector3.ZERO, degrees := Vector3.ZERO) -> Node3D:
	node.name = title
	node.position = position
	node.rotation_degrees = degrees
	parent.add_child(node)
	node.owner = level
	return node

func body(parent: Node, node: Node3D, title: String, position: Vector3, shapes: Array, mesh: Mesh) -> Node3D:
	add(parent, node, title, position, Vector3(10, 25, 0))
	for index in shapes.size():
		add(node, CollisionShape3D.new(), title + "Shape" + str(index), Vector3(2 * index, 0, 0), Vector3(0, 0, 30 * index)).shape = shapes[index]
	add(node, MeshInstance3D.new(), title + "Mesh").mesh = mesh
	return node

func _initialize():
	level.name = "Yard"
	var box := BoxShape3D.new()
	box.size = Vector3(2, 1, 3)
	var cube := BoxMesh.new()
	cube.size = box.size
	var torus := TorusMesh.new()
	torus.outer_radius = 2
	torus.rings = 12
	torus.ring_segments = 6
	var group := add(level, Node3D.new(), "Props", Vector3(0, 1, 0), Vector3(0, 40, 0))
	group.scale = Vector3.ONE * 1.5
	body(group, StaticBody3D.new(), "Several", Vector3(-5, 0, 0), [box, SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new()], cube)
	body(level, StaticBody3D.new(), "Ring", Vector3(0, 0, 7), [torus.create_trimesh_shape(), box], torus)
	var crate := body(level, RigidBody3D.new(), "Crate", Vector3(6, 2, 3), [PrismMesh.new().create_convex_shape()], PrismMesh.new())
	crate.mass = 7
	crate.set_meta("extras", {"loot": "key", "coins": 3})
	body(level, Area3D.new(), "Exit", Vector3(6, 0, -5), [box], cube).get_child(1).visible = false
	body(level, AnimatableBody3D.new(), "Lift", Vector3(-6, 3, -5), [box], cube)
	add(level, DirectionalLight3D.new(), "Sun", Vector3.ZERO, Vector3(-60, 30, 0))
	add(level, OmniLight3D.new(), "Lamp", Vector3(0, 4, 0)).light_color = Color.ORANGE
	add(level, SpotLight3D.new(), "Spot", Vector3(6, 6, 3), Vector3(-90, 0, 0)).spot_angle = 30
	add(level, Camera3D.new(), "View", Vector3(0, 8, 16), Vector3(-25, 0, 0)).fov = 50
	root.add_child(level)
	await physics_frame
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_scene(level, state)
	document.write_to_filesystem(state, "res://yard.glb")
	quit()
