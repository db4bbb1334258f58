"""Replaces a body's placeholder meshes with a model or an image."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from diorama.editor.assets.instantiate import AssetKeys, visual_node_json
from diorama.editor.document.property_layers import write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.selection import top_level_nodes
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import insert_node, move_under, undo_label
from diorama.editor.operations.skins import missing_skin_name
from diorama.editor.transform.colliders import COLLIDER_ADDRESS
from diorama.editor.transform.world_pose import round_for_file, set_transform_prop
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, GeneratedShapeBody
from diorama.runtime.nodes.physics.collider_fitting import attached_nodes
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.scene.json_address import as_json

_ROUND_SHAPES = ("sphere", "circle", "capsule")


def bodies_with_replaceable_visual(edited_scene: EditedScene, nodes: Sequence[Node]) -> list[Body]:
    colliders = edited_scene.physics.colliders.by_node
    bodies = [it for it in nodes if isinstance(it, Body) and not isinstance(it, GeneratedShapeBody)]
    return [it for it in bodies if it in colliders and not it.belongs_to_prefab_instance]


def replace_visuals(edited_scene: EditedScene, nodes: Sequence[Node], file: Path) -> None:
    """Keeps each body's collider, and stretches the new visual to fill it.

    A player's visual, a car's, an animated sprite and one in a round collider keep their proportions.
    """
    bodies = bodies_with_replaceable_visual(edited_scene, nodes)
    path_targets = {target for _, target in edited_scene.tree.references.links()}
    with edited_scene.document.begin(undo_label("Replace the Visual of", bodies)) as transaction:
        for body in bodies:
            _replace_visual(edited_scene, transaction, body, file, path_targets)


def _replace_visual(
    edited_scene: EditedScene, transaction: Transaction, body: Body, file: Path, path_targets: set[Node]
) -> None:
    placed, dimension = edited_scene.physics.colliders.by_node[body].placed, edited_scene.tree.dimension
    old = top_level_nodes(node for node in attached_nodes(body) if node.visual() and not node.key.inner)
    is_player = any(isinstance(child, CharacterController) for child in body.children)
    if body.auto_collider_source:
        shape = placed.shape.name if placed.shape.name in ("sphere", "capsule", "cylinder") else "box"
        write_value(
            transaction,
            body,
            COLLIDER_ADDRESS,
            as_json(type(body).collider.fitted_to(shape, placed.wireframe().fill, body), 4),
        )
    parents = {node.parent for node in old}
    pivot = parents.pop() if len(parents) == 1 else None  # such as the node that spins a coin
    raw = visual_node_json(edited_scene, AssetKeys(edited_scene, transaction), file, body)
    if len(old) == 1:
        old_raw = edited_scene.document.raw(old[0].key.handle)
        raw |= {key: old_raw[key] for key in ("groups", "script") if key in old_raw}
    for node in old:
        transaction.remove(node.key.handle)
    is_named_by_paths = len(old) == 1 and old[0] in path_targets
    if is_named_by_paths or (is_player and old and dimension == 3):
        raw["name"] = old[0].name
    elif name := missing_skin_name(body):
        raw["name"] = name
    visual_node = insert_node(edited_scene, transaction, raw, body, 0)
    visual_node.finish_loading()
    assert isinstance(visual_node, Spatial)
    if not visual_node.has_real_size or visual_node.visual() is None:
        raise EditError(" ".join(it.message for it in visual_node.check()))
    if is_player and old:
        set_transform_prop(transaction, visual_node, "rotation", round_for_file(old[0].get("rotation")))
    vehicle = next((it for it in body.children if isinstance(it, Vehicle3D)), None)
    if vehicle and isinstance(visual_node, ModelInstance3D):
        _fit_to_vehicle(transaction, visual_node, vehicle, placed.bounds)
    else:
        is_figure = is_player or isinstance(visual_node, AnimatedSprite2D)
        _fit(transaction, visual_node, placed.bounds, is_figure or placed.shape.name in _ROUND_SHAPES)
    if pivot and pivot is not body:
        move_under(transaction, [visual_node], pivot)


def _fit_to_vehicle(transaction: Transaction, node: ModelInstance3D, vehicle: Vehicle3D, bounds: Array) -> None:
    """Makes a model as long as the chassis. If it has parts named as wheels, they replace the car's own."""
    assert node.loaded and node.parent
    size = np.ptp(node.loaded.bounds, axis=0)
    height = size[1] * np.ptp(bounds[:, 2]) / max(size[2], 1e-6)
    bottom = bounds[0, 1]
    if vehicle.wheels and any("wheel" in part.name.lower() for part in node.loaded.parts):
        sag = abs(node.tree.settings["physics"]["gravity"][1]) / max(vehicle.suspension_stiffness, 1)
        sag = min(sag / len(vehicle.wheels), vehicle.max_travel)
        bottom = min(it["position"][1] - it["rest"] - it["radius"] for it in vehicle.wheels) + sag
        for wheel in [it for it in node.parent.children if re.fullmatch(r"Wheel\d+", it.name)]:
            transaction.remove(wheel.key.handle)
    target = bounds.copy()
    target[:, 1] = bottom, bottom + height
    _fit(transaction, node, target, keeps_proportions=True)


def collider_bounds_around(edited_scene: EditedScene, node: Node) -> Array | None:
    """Returns the box of the collider of a node's parent, in the parent's space, if it has one of its own."""
    if not (isinstance(body := node.parent, Body) and bodies_with_replaceable_visual(edited_scene, [body])):
        return None
    return edited_scene.physics.colliders.by_node[body].placed.bounds


def fit_to_collider(edited_scene: EditedScene, sprite: AnimatedSprite2D) -> None:
    """Makes what the sprite shows as tall as its parent's collider, and centres it there."""
    if (bounds := collider_bounds_around(edited_scene, sprite)) is not None:
        with edited_scene.document.begin(f"Fit {sprite.name} to the Collider") as transaction:
            _fit(transaction, sprite, bounds, keeps_proportions=True)


def _fit(transaction: Transaction, visual_node: Spatial, bounds: Array, keeps_proportions: bool) -> None:
    visual, dimension = visual_node.visual(), visual_node.tree.dimension
    assert visual
    mesh_bounds = visual.mesh.bounds
    scale = np.ptp(bounds, axis=0) / np.maximum(np.ptp(mesh_bounds, axis=0), 1e-6)
    if keeps_proportions:
        scale = np.full(3, scale[1])
    centre = rotations.rotate(visual_node.tree.poses.local(visual_node.pose_slot)[3:], mesh_bounds.mean(axis=0) * scale)
    set_transform_prop(transaction, visual_node, "scale", round_for_file(scale[:dimension]))
    set_transform_prop(
        transaction,
        visual_node,
        "position",
        round_for_file((bounds.mean(axis=0) - centre)[:dimension], dimension),
    )
