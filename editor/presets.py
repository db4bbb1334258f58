"""Adds nodes to a scene: a single node of a type, or a preset placed where the user is looking."""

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
    """A ready-made subtree. Its position is its offset from the ground. `actions` are added if the scene lacks them."""

    label: str
    icon: str
    node: Json
    actions: Json = None


def presets_for(dimension: int) -> list[Preset]:
    return [Preset(**entry) for entry in json.loads(resources.text(f"presets/things_{dimension}d.json"))]


def types_for(workspace: Workspace) -> list[type[Node]]:
    return [it for it in workspace.project.types.values() if it.dimension in (None, workspace.tree.dimension)]


def add_type(workspace: Workspace, node_type: type[Node]) -> None:
    """Adds a node of this type under the selected node."""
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
        if node.marked:
            box = box + _reach(workspace)
        position = _clear_spot(workspace, node, box, obstacles) + in_3d(node.position)
        put(transaction, node, "position", local_position(parent, position, workspace.tree.dimension))
        add_actions(transaction, workspace.tree, preset.actions)
    workspace.selection.set([node])


def _taken_space(workspace: Workspace) -> Array:
    """Returns the bounding boxes of meshes and markers. Terrain is left out, since new nodes stand on it."""
    draw_list, marker_box = workspace.stage.draw_list, _reach(workspace)
    points = [workspace.tree.poses.matrices[rows["slot"], :3, 3] for rows in draw_list.markers.rows().values()]
    nodes = None  # all of them
    if workspace.tree.grounds:
        nodes = [node for node in workspace.tree.nodes.values() if node not in workspace.tree.grounds]
    return np.concatenate([draw_list.boxes(nodes), *(it[:, None] + marker_box for it in points)])


def _reach(workspace: Workspace) -> Array:
    return np.array([[-0.1], [0.1]]) * workspace.metre


def _clear_spot(workspace: Workspace, node: Spatial, box: Array, obstacles: Array) -> Array:
    """Returns the ground point nearest the centre of the view where `box` touches nothing that is drawn."""
    metre, dimension = node.metre, workspace.tree.dimension
    centre = np.round(workspace.camera.target / metre * 2) * metre / 2
    offsets = [np.array([x, 0, z]) * metre for x, z in itertools.product(range(6, -7, -1), range(6, -7, -1))]
    for offset in sorted((it for it in offsets if dimension == 3 or not it[2]), key=lambda it: float(it @ it)):
        position = _ground_below(workspace, node, centre + offset)
        depths = np.minimum(box[1] + position, obstacles[:, 1]) - np.maximum(box[0] + position, obstacles[:, 0])
        if not (depths[:, :dimension] > 0.01 * metre).all(axis=1).any():
            return position
    return centre


def _ground_below(workspace: Workspace, node: Spatial, point: Array) -> Array:
    up = np.array(node.up) * node.metre
    if isinstance(node, Node3D):
        point = np.array([point[0], np.fmax(point[1], node.heights_under(point[None])[0]), point[2]])
    hit = workspace.physics.cast_ray(point + 2 * up, -up, 8 * node.metre, exclude=node, static_only=True)
    return hit.point if hit else point
