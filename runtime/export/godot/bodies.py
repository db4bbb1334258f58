"""Converts bodies and areas, with their collision shapes."""

import math

import numpy as np

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.transforms import set_matrix, set_pose
from diorama.runtime.export.godot.values import Resource, packed, vector
from diorama.runtime.geometry import meshes, rotations
from diorama.runtime.geometry.heightfield import HeightMap
from diorama.runtime.level.data import LevelNode, matrix_of
from diorama.runtime.scene.json_text import Json

_CLASSES = {"static": "StaticBody", "dynamic": "RigidBody", "character": "CharacterBody", "area": "Area"}
_USUAL_FRICTION = 0.5
_DAMP_MODE_REPLACE = 1
_CENTER_OF_MASS_CUSTOM = 1
_QUARTER_TURN = rotations.transform(np.zeros(3), rotations.about_axis((0, 1, 0), math.pi / 2))
_FLOOR_SNAP = {3: 0.1, 2: 1.0}  # Godot's defaults


def convert_body(node: LevelNode, context: Context) -> GodotNode:
    body = node["body"]
    converted = GodotNode(context.typed(_CLASSES[body["kind"]]))
    if "friction" in body:
        converted.set("physics_material_override", physics_material(body, context))
    if body["kind"] == "dynamic":
        _set_motion(converted, body, context.dimension)
    elif body["kind"] == "character":
        set_character_properties(converted, node["props"], context.dimension)
        context.warn_if_changed(node, ("stepHeight", "pushes"), "works in Godot only for the player")
    return converted.add(*collision_shapes(node, context))


def physics_material(body: Json, context: Context) -> Resource:
    """Returns a material by which, as in Diorama, extra grip wins over any other surface, and ice over a usual one."""
    friction, bounce = body["friction"], body["restitution"]

    def material() -> Resource:
        rough = {"rough": True} if friction > _USUAL_FRICTION else {}
        return Resource("PhysicsMaterial", {"friction": friction} | rough | ({"bounce": bounce} if bounce else {}))

    return context.cached(("physics material", friction, bounce), material)


def set_character_properties(converted: GodotNode, props: Json, dimension: int) -> None:
    snap = max(props["stepHeight"], _FLOOR_SNAP[dimension]) if props["stickToGround"] else 0.0
    converted.set("floor_max_angle", math.radians(props["slopeLimitDeg"]), math.radians(45))
    converted.set("floor_snap_length", snap, _FLOOR_SNAP[dimension])
    converted.set("velocity", vector(props["velocity"]), vector([0] * dimension))


def _set_motion(converted: GodotNode, body: Json, dimension: int) -> None:
    zero = vector([0] * dimension)
    converted.set("mass", body["mass"], 1.0)
    converted.set("gravity_scale", body["gravityScale"], 1.0)
    if any(body["centerOfMass"]):
        converted.set("center_of_mass_mode", _CENTER_OF_MASS_CUSTOM)
        converted.set("center_of_mass", vector(body["centerOfMass"]))
    converted.set("lock_rotation", body["fixedRotation"], False)
    converted.set("linear_velocity", vector(body["linearVelocity"]), zero)
    if dimension == 3:
        converted.set("angular_velocity", vector(body["angularVelocity"]), zero)
    else:
        converted.set("angular_velocity", body["angularVelocity"], 0.0)
    for kind in ("linear", "angular"):
        converted.set(f"{kind}_damp_mode", _DAMP_MODE_REPLACE)  # or the project's own damping would be added
        converted.set(f"{kind}_damp", body[f"{kind}Damping"], 0.0)


def collision_shapes(node: LevelNode, context: Context) -> list[GodotNode]:
    turns = (node["body"]["rotation"] + it["rotation"] for it in node["body"]["shapes"] if it.get("oneWay"))
    if any(math.cos(it) < math.cos(math.radians(45)) for it in turns):
        context.warn(node, "A one-way collider is turned far from level. In Godot, the side that holds turns with it.")
    found = [_collision_shape(shape, node["name"], context) for shape in node["body"]["shapes"]]
    for number, converted in enumerate(found, 1):
        converted.name += str(number) if number > 1 else ""
        converted.set("disabled", not node["body"]["enabled"], False)
    return found


def _collision_shape(shape: Json, name: str, context: Context) -> GodotNode:
    if shape["type"] == "heightfield":
        return _height_map(shape, name, context)
    if shape["type"] == "polygon":
        converted = GodotNode("CollisionPolygon2D")
        converted.set("polygon", packed("Vector2", shape["vertices"]))
    else:
        converted = GodotNode(context.typed("CollisionShape"))
        key = (shape["type"], *shape.get("size", ()), shape.get("radius"), shape.get("height"), shape.get("mesh"))
        converted.set("shape", context.cached(key, lambda: _shape_resource(shape, name, context)))
    set_pose(converted, shape)
    converted.set("one_way_collision", shape.get("oneWay", False), False)
    return converted


def _shape_resource(shape: Json, name: str, context: Context) -> Resource:
    match shape["type"]:
        case "box" | "rect":
            return Resource("BoxShape3D" if context.dimension == 3 else "RectangleShape2D", size=vector(shape["size"]))
        case "sphere" | "circle":
            return Resource("SphereShape3D" if context.dimension == 3 else "CircleShape2D", radius=shape["radius"])
        case "cylinder":
            return Resource("CylinderShape3D", height=shape["height"], radius=shape["radius"])
        case "capsule":
            height = shape["height"] + 2 * shape["radius"]
            return Resource(context.typed("CapsuleShape"), radius=shape["radius"], height=height)
    mesh = context.level["meshes"][shape["mesh"]]
    if shape["type"] == "convex":
        resource = Resource("ConvexPolygonShape3D", points=packed("Vector3", mesh["vertices"]))
    else:
        resource = _triangle_shape(np.array(mesh["vertices"]), np.array(mesh["triangles"]))
    return context.files.saved_if_large(resource, f"{name}_shape")


def _triangle_shape(vertices: rotations.Array, triangles: rotations.Array) -> Resource:
    faces = packed("Vector3", vertices[triangles[:, ::-1]])  # Godot's front faces are clockwise
    return Resource("ConcavePolygonShape3D", data=faces, backface_collision=True)


def _height_map(shape: Json, name: str, context: Context) -> GodotNode:
    """Godot's height maps have square cells of 1 m, which are split along one diagonal, and scale only evenly."""
    heights, size, matrix = np.array(shape["heights"]), shape["size"], matrix_of(shape)
    if shape["mirrored"]:
        heights, size, matrix = np.rot90(heights, -1), size[::-1], matrix @ _QUARTER_TURN
    ground = HeightMap(heights, size)
    cell, depth_of_cell = ground.cell_size.tolist()
    if math.isclose(cell, depth_of_cell, rel_tol=1e-6):
        depth, width = heights.shape
        data = packed("Float32", heights / cell)
        resource = Resource("HeightMapShape3D", map_width=width, map_depth=depth, map_data=data)
        matrix = matrix @ np.diag([cell, cell, cell, 1])
    else:
        resource = _triangle_shape(ground.points().reshape(-1, 3), meshes.grid_triangles(*heights.shape))
    converted = GodotNode("CollisionShape3D")
    set_matrix(converted, matrix, 3)
    converted.set("shape", context.files.saved_if_large(resource, f"{name}_shape"))
    return converted
