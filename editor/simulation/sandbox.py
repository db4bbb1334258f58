"""Builds a temporary game in which the level is static, for simulating a few bodies against it."""

from collections.abc import Container, Sequence

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.transform.world_pose import pose_props
from diorama.runtime.game import Game
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import FORMAT, SceneFile
from diorama.runtime.tree.loading.builder import TreeBuilder

_RADIUS_METRES = 60
_COPIED_PROPS = ("friction", "restitution", "mass", "linearDamping", "angularDamping", "fixedRotation")
_COPIED_SETTINGS = ("physics", "input", "assets")


def sandbox_game(
    edited_scene: EditedScene,
    around: Array,
    excluded: Container[Node],
    dynamic: Sequence[tuple[Spatial, PlacedShape]] = (),
) -> Game:
    """Returns a game with a static copy of each solid body near the box `around`.

    The copies have the shapes that the editor's physics world holds. The `dynamic` nodes become rigid bodies, and are
    the root's first children. Raises SceneError if the scene's settings have errors.
    """
    colliders, dimension = edited_scene.physics.colliders, edited_scene.tree.dimension
    static = [
        (it.node, it.placed)
        for it in colliders
        if _is_solid(it.node)
        and it.node not in excluded
        and _is_near(edited_scene.physics.bounds_of(it.node), around, it.node)
    ]
    type_names = [f"RigidBody{dimension}D"] * len(dynamic) + [f"StaticBody{dimension}D"] * len(static)
    sources = [*dynamic, *static]
    children = [_proxy_body_json(f"B{index}", type_names[index], node) for index, (node, _) in enumerate(sources)]
    file = edited_scene.document.file
    header = {"format": FORMAT, "type": "scene", "dimension": f"{dimension}d", "autoloads": {"mode": "off"}}
    data = header | {key: file.data[key] for key in _COPIED_SETTINGS if key in file.data}
    data["root"] = {"name": "Scratch", "type": "Node", "children": children}
    tree = TreeBuilder(SceneFile(data, file.path), edited_scene.project).tree
    for body, (_, placed) in zip(tree.root.children, sources, strict=True):
        assert isinstance(body, Body)
        body.collision_shape_override = placed
    return Game(tree)


def _is_solid(body: Body) -> bool:
    return body.kind is not BodyKind.AREA and body.enabled and not body.is_template


def _is_near(box: Array, other: Array, body: Body) -> bool:
    """Returns whether two boxes are near each other horizontally. Height is ignored, since bodies fall."""
    return bool(
        np.maximum(box[0] - other[1], other[0] - box[1])[::2].max() < _RADIUS_METRES * body.scene_units_per_metre
    )


def _proxy_body_json(name: str, type_name: str, node: Spatial) -> Json:
    props = pose_props(type(node), node.rigid_matrix)
    props.update({prop: node.values[prop] for prop in _COPIED_PROPS if prop in node.values})
    if isinstance(node, Body):
        props.update(collisionLayer=node.collision_layer, collisionMask=node.collision_mask)
    if node.values.get("collider", {}).get("oneWay"):
        props["collider"] = {"shape": "circle", "radius": 1, "oneWay": True}
    return {"name": name, "type": type_name, "props": props}
