"""A throwaway game in which the level stands still, for trying something out against it."""

from collections.abc import Container, Sequence

import numpy as np

from editor.placement import pose_props
from editor.workspace import Workspace
from runtime.game import Game
from runtime.geometry.rotations import Array
from runtime.geometry.shapes import PlacedShape
from runtime.nodes.bodies import Body, Kind
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial
from runtime.scene.jsontext import Json
from runtime.scene.scene_file import FORMAT, SceneFile
from runtime.tree.builder import Builder

_REACH_METRES = 60
_COPIED_PROPS = ("friction", "restitution", "mass", "linearDamping", "angularDamping", "fixedRotation")
_COPIED_SETTINGS = ("physics", "input", "assets")


def scratch_game(
    workspace: Workspace, around: Array, left_out: Container[Node], loose: Sequence[tuple[Spatial, PlacedShape]] = ()
) -> Game:
    """Each solid near a box becomes static, with the shape that the preview holds. The `loose` are its first nodes.

    Raises SceneError if the scene's settings have errors.
    """
    colliders, dimension = workspace.physics.colliders, workspace.tree.dimension
    fixed = [
        (it.node, it.placed)
        for it in colliders
        if _is_solid(it.node)
        and it.node not in left_out
        and _is_near(workspace.physics.bounds_of(it.node), around, it.node)
    ]
    kinds = [f"RigidBody{dimension}D"] * len(loose) + [f"StaticBody{dimension}D"] * len(fixed)
    things = [*loose, *fixed]
    children = [_stand_in(f"B{index}", kinds[index], node) for index, (node, _) in enumerate(things)]
    file, header = workspace.document.file, {"format": FORMAT, "type": "scene", "dimension": f"{dimension}d"}
    data = header | {key: file.data[key] for key in _COPIED_SETTINGS if key in file.data}
    data["root"] = {"name": "Scratch", "type": "Node", "children": children}
    tree = Builder(SceneFile(data, file.path), workspace.project).tree
    for body, (_, placed) in zip(tree.root.children, things, strict=True):
        assert isinstance(body, Body)
        body.given_shape = placed
    return Game(tree)


def _is_solid(body: Body) -> bool:
    return body.kind is not Kind.AREA and body.enabled and not body.is_template


def _is_near(box: Array, other: Array, body: Body) -> bool:
    """At any height, since things fall."""
    return bool(np.maximum(box[0] - other[1], other[0] - box[1])[::2].max() < _REACH_METRES * body.metre)


def _stand_in(name: str, kind: str, node: Spatial) -> Json:
    props = pose_props(type(node), node.rigid_matrix) | {
        it: node.values[it] for it in _COPIED_PROPS if it in node.values
    }
    if node.values.get("collider", {}).get("oneWay"):
        props["collider"] = {"shape": "circle", "radius": 1, "oneWay": True}
    return {"name": name, "type": kind, "props": props}
