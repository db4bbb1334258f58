"""Adds nodes to a scene: a single node of a type, or a preset placed where the user is looking."""

import itertools

import numpy as np

from diorama.editor.document.property_layers import editable_ancestor, write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.arrange import default_parent
from diorama.editor.operations.extract_subtree import add_missing_actions
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.operations.preset_insertion import add_what_it_needs, insert_preset
from diorama.editor.operations.presets import Preset, preset_named
from diorama.editor.operations.skins import missing_skin_name
from diorama.editor.transform.parallax_view import drawn_shift
from diorama.editor.transform.waypoints import route_holders
from diorama.editor.transform.world_pose import local_position, set_transform_prop, translate_nodes
from diorama.runtime.geometry.free_camera import enclosing_box
from diorama.runtime.geometry.rotations import Array, Vec, in_3d
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Ground, Node2D, Node3D, Spatial
from diorama.runtime.nodes.hud.base import HudNode, UiPanel
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.nodes.physics.bodies import Area, Body
from diorama.runtime.nodes.scatter.grid_map import GridMap3D
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D
from diorama.runtime.nodes.tiles.tile_map import TileMap2D

_LARGEST_TRIGGER_METRES = 4
_VIEW_MARGIN_PIXELS = 20


def node_types_for(edited_scene: EditedScene) -> list[type[Node]]:
    return [it for it in edited_scene.project.types.values() if it.dimension in (None, edited_scene.tree.dimension)]


def add_node_of_type(edited_scene: EditedScene, node_type: type[Node], view: View | None = None) -> None:
    """Adds a node of this type under the selected node. In 2D, it goes to the view's centre if it would be unseen."""
    name, parent = node_type.__name__, editable_ancestor(edited_scene.selection.primary or edited_scene.tree.root)
    if issubclass(node_type, HudNode):
        parent = _widget_container(parent)
    with edited_scene.document.begin(f"Add {name}") as transaction:
        props = {"props": node_type.initial_editor_props} if node_type.initial_editor_props else {}
        project = edited_scene.tree.scope.project_file
        if node_type is TileMap2D and project and project.tile_sets:
            props = {"props": {"tileSet": edited_scene.document.file.url_of(project.tile_sets[0]), **props["props"]}}
        skin_name = missing_skin_name(parent) if issubclass(node_type, AnimatedSprite2D) else ""
        node = insert_node(
            edited_scene, transaction, {"name": skin_name or name, "type": name, "uid": "", **props}, parent
        )
        if isinstance(node, CharacterController):
            add_missing_actions(transaction, edited_scene.tree, preset_named("Player", node.tree.dimension).actions)
        if view and isinstance(node, Node2D):
            _bring_into_view(edited_scene, transaction, node, view)
    edited_scene.selection.set([node])


def _widget_container(selected: Node) -> Node:
    """Only a panel or a layer lays out its children, so a new widget goes beside any other widget."""
    chain = selected.hud_chain if isinstance(selected, HudNode) else []
    return next((it for it in chain if it.is_layer or isinstance(it, UiPanel)), selected)


def add_preset(
    edited_scene: EditedScene, preset: Preset, near: Array | Vec = (0, 0, 0), view: View | None = None
) -> None:
    """Adds a preset on the ground, at the free place that is nearest to a point, with what it needs to work."""
    parent, obstacles = default_parent(edited_scene), _occupied_boxes(edited_scene)
    with edited_scene.document.begin(f"Add {preset.label}") as transaction:
        node = insert_preset(edited_scene, transaction, preset, parent)
        if isinstance(node, Spatial):
            _stand_near(edited_scene, transaction, node, obstacles, np.array(near))
        if view and isinstance(node, Node2D):
            _bring_into_view(edited_scene, transaction, node, view)
        add_what_it_needs(edited_scene, transaction, preset)
    edited_scene.selection.set([node])


def _stand_near(
    edited_scene: EditedScene, transaction: Transaction, node: Spatial, obstacles: Array, near: Array
) -> None:
    boxes = edited_scene.stage.world_bounds([node]) - node.world_matrix[:3, 3] + in_3d(node.position)
    box = enclosing_box(boxes)
    if node.shows_viewport_icon:
        box = box + _marker_box(edited_scene)
    elif isinstance(node, Area) and isinstance(node, Node3D):  # it may reach into the ground, as spikes do
        box[0, 1] = max(box[0, 1], 0)
    position = _free_position(edited_scene, node, box, obstacles, near) + in_3d(node.position)
    set_transform_prop(transaction, node, "position", local_position(node.parent, position, node.tree.dimension))


def _bring_into_view(edited_scene: EditedScene, transaction: Transaction, node: Node2D, view: View) -> None:
    """Moves a node to the view's centre, unless all of it is in view.

    A part of a body stays with it. A tile map keeps its place and has its first tiles moved, so that the cells of a
    scene's maps line up.
    """
    if isinstance(node.parent, Body) and not isinstance(node.parent, TileMap2D):
        return
    view = view.shifted(drawn_shift(edited_scene.stage, node, view))
    box = enclosing_box(edited_scene.stage.world_bounds([node]))
    pixels = view.project(box)
    if ((pixels >= _VIEW_MARGIN_PIXELS) & (pixels <= np.subtract(view.size, _VIEW_MARGIN_PIXELS))).all():
        return
    centre = view.eye * (1, 1, 0)
    if isinstance(node, TileMap2D):
        shift = np.subtract(node.cell_at(centre), node.cell_at(box.mean(axis=0)))
        write_value(transaction, node, ("props", "origin"), shift.tolist())
    else:
        translate_nodes(transaction, [node], np.round(centre - box.mean(axis=0)) * (1, 1, 0))


def _occupied_boxes(edited_scene: EditedScene) -> Array:
    """Returns the bounding boxes of meshes, markers and triggers. New nodes stand on terrain and grid maps instead."""
    draw_list, marker_box = edited_scene.stage.draw_list, _marker_box(edited_scene)
    points = [edited_scene.tree.poses.matrices[rows["slot"], :3, 3] for rows in draw_list.markers.rows().values()]
    if floors := {*edited_scene.tree.of_type(Ground), *edited_scene.tree.of_type(GridMap3D)}:
        meshes = draw_list.world_bounds(it for it in edited_scene.tree.nodes.values() if it not in floors)
    else:
        meshes = draw_list.level_bounds()
    return np.concatenate([meshes, _trigger_boxes(edited_scene), *(it[:, None] + marker_box for it in points)])


def _trigger_boxes(edited_scene: EditedScene) -> Array:
    """Returns those of small areas that draw nothing. A zone around the whole level would leave no free place."""
    physics = edited_scene.physics
    areas = [it for it in edited_scene.tree.of_type(Area) if it in physics.colliders.by_node]
    triggers = [area for area in areas if not any(it.visuals() for it in area.walk())]
    boxes = np.reshape([physics.bounds_of(it) for it in triggers], (-1, 2, 3))
    small: Array = boxes[np.ptp(boxes, axis=1).max(axis=1) <= _LARGEST_TRIGGER_METRES * edited_scene.metre]
    return small


def _marker_box(edited_scene: EditedScene) -> Array:
    return np.array([[-0.1], [0.1]]) * edited_scene.metre


def _free_position(edited_scene: EditedScene, node: Spatial, box: Array, obstacles: Array, near: Array) -> Array:
    """Returns the ground point nearest to `near` where `box` touches no obstacle."""
    metre, dimension = node.scene_units_per_metre, edited_scene.tree.dimension
    centre = np.round(near / metre * 2) * metre / 2
    offsets = [np.array([x, 0, z]) * metre for x, z in itertools.product(range(6, -7, -1), range(6, -7, -1))]
    for offset in sorted((it for it in offsets if dimension == 3 or not it[2]), key=lambda it: float(it @ it)):
        position = _ground_below(edited_scene, node, centre + offset)
        depths = np.minimum(box[1] + position, obstacles[:, 1]) - np.maximum(box[0] + position, obstacles[:, 0])
        if not (depths[:, :dimension] > 0.01 * metre).all(axis=1).any():
            return position
    return centre


def _ground_below(edited_scene: EditedScene, node: Spatial, point: Array) -> Array:
    up = np.array(node.up) * node.scene_units_per_metre
    if isinstance(node, Node3D):
        point = np.array([point[0], np.fmax(point[1], node.terrain_heights_at(point[None])[0]), point[2]])
    start, reach = point + 2 * up, 8 * node.scene_units_per_metre
    skipped = frozenset(node.walk())
    while hit := edited_scene.physics.cast_ray(start, -up, reach, exclude=skipped, static_only=True):
        if not _moves_in_play(hit.node):
            return hit.point
        skipped |= {hit.node}
    return point


def _moves_in_play(body: Node) -> bool:
    return bool(route_holders(body)) or any(isinstance(it, AnimationPlayer) for it in body.children)
