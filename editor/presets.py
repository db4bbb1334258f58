"""Adding nodes: bare types, and ready-made things that land where the user is looking."""

import itertools
import json
from typing import NamedTuple

import numpy as np

import resources
from editor.arranging import group_at
from editor.branches import add_actions
from editor.placement import local_position, put
from editor.structure import insert
from editor.values import own_node
from editor.workspace import Workspace
from runtime.geometry.free_camera import enclosing
from runtime.geometry.rotations import Array, in_3d
from runtime.nodes.node import Node
from runtime.nodes.spatial import Node3D, Spatial
from runtime.scene.jsontext import Json


class Preset(NamedTuple):
    """Its node's position says how far above the ground it goes. `actions` are added if the scene lacks them."""

    label: str
    icon: str
    node: Json
    actions: Json = None


def presets_for(dimension: int) -> list[Preset]:
    return [Preset(**entry) for entry in json.loads(resources.text(f"presets/things_{dimension}d.json"))]


def types_for(workspace: Workspace) -> list[type[Node]]:
    return [it for it in workspace.project.types.values() if it.dimension in (None, workspace.tree.dimension)]


def add_type(workspace: Workspace, node_type: type[Node]) -> None:
    """Under the selected node."""
    name, parent = node_type.__name__, own_node(workspace.selection.primary or workspace.tree.root)
    with workspace.document.begin(f"Add {name}") as transaction:
        props = {"props": node_type.starter_props} if node_type.starter_props else {}
        node = insert(workspace, transaction, {"name": name, "type": name, "uid": "", **props}, parent)
    workspace.selection.set([node])


def add_preset(workspace: Workspace, preset: Preset) -> None:
    parent, obstacles = group_at(workspace), _taken_space(workspace)
    with workspace.document.begin(f"Add {preset.label}") as transaction:
        node = insert(workspace, transaction, preset.node, parent)
        assert isinstance(node, Spatial)
        boxes = workspace.stage.boxes([node]) - node.world_matrix[:3, 3] + in_3d(node.position)
        box = enclosing(boxes)
        spot = _clear_spot(workspace, node, box + _reach(workspace) * node.marked, obstacles)
        put(
            transaction, node, "position", local_position(parent, spot + in_3d(node.position), workspace.tree.dimension)
        )
        add_actions(transaction, workspace.tree, preset.actions)
    workspace.selection.set([node])


def _taken_space(workspace: Workspace) -> Array:
    """Boxes around each mesh and marker. Terrain is stood on, so it takes none."""
    draw_list, reach = workspace.stage.draw_list, _reach(workspace)
    points = [workspace.tree.poses.matrices[rows["slot"], :3, 3] for rows in draw_list.markers.rows().values()]
    things = (
        [it for it in workspace.tree.nodes.values() if it not in workspace.tree.grounds]
        if workspace.tree.grounds
        else None
    )
    return np.concatenate([draw_list.boxes(things), *(it[:, None] + reach for it in points)])


def _reach(workspace: Workspace) -> Array:
    return np.array([[-0.1], [0.1]]) * workspace.metre


def _clear_spot(workspace: Workspace, node: Spatial, box: Array, obstacles: Array) -> Array:
    """The ground nearest the middle of the view where `box` touches nothing that is drawn."""
    metre, dimension = node.metre, workspace.tree.dimension
    middle = np.round(workspace.camera.target / metre * 2) * metre / 2
    steps = [np.array([x, 0, z]) * metre for x, z in itertools.product(range(6, -7, -1), range(6, -7, -1))]
    for step in sorted((it for it in steps if dimension == 3 or not it[2]), key=lambda it: float(it @ it)):
        spot = _ground_below(workspace, node, middle + step)
        depths = np.minimum(box[1] + spot, obstacles[:, 1]) - np.maximum(box[0] + spot, obstacles[:, 0])
        if not (depths[:, :dimension] > 0.01 * metre).all(axis=1).any():
            return spot
    return middle


def _ground_below(workspace: Workspace, node: Spatial, point: Array) -> Array:
    up = np.array(node.up) * node.metre
    if isinstance(node, Node3D):
        point = np.array([point[0], np.fmax(point[1], node.heights_under(point[None])[0]), point[2]])
    hit = workspace.physics.cast_ray(point + 2 * up, -up, 8 * node.metre, exclude=node, static_only=True)
    return hit.point if hit else point
