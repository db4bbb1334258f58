"""Replaces a body's placeholder meshes with a model or an image."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from editor.access import Refused
from editor.checks.colliders import COLLIDER
from editor.placement import put, tidy
from editor.placing import drawing_of
from editor.selection import outermost
from editor.structure import insert, step_label
from editor.transaction import Transaction
from editor.values import write
from editor.workspace import Workspace
from runtime.geometry import rotations
from runtime.nodes.bodies import Body
from runtime.nodes.controller import CharacterController
from runtime.nodes.fitting import carried
from runtime.nodes.node import Node
from runtime.scene.addresses import as_json


def dressable(workspace: Workspace, nodes: Sequence[Node]) -> list[Body]:
    colliders = workspace.physics.colliders.by_node
    bodies = [it for it in nodes if isinstance(it, Body) and not it.shaping_props]
    return [it for it in bodies if it in colliders and not it.has_prefab]


def dress(workspace: Workspace, nodes: Sequence[Node], file: Path) -> None:
    """Keeps each body's collider, and stretches the new visual to fill it. A player's visual keeps its proportions."""
    bodies = dressable(workspace, nodes)
    with workspace.document.begin(step_label("Dress", bodies)) as transaction:
        for body in bodies:
            _dress(workspace, transaction, body, file)


def _dress(workspace: Workspace, transaction: Transaction, body: Body, file: Path) -> None:
    placed, dimension = workspace.physics.colliders.by_node[body].placed, workspace.tree.dimension
    old = outermost(node for node in carried(body) if node.visual() and not node.key.inner)
    is_player = any(isinstance(child, CharacterController) for child in body.children)
    if body.auto_figure:
        shape = placed.shape.name if placed.shape.name in ("sphere", "capsule", "cylinder") else "box"
        write(transaction, body, COLLIDER, as_json(type(body).collider.around(shape, placed.outline().fill, body), 4))
    for node in old:
        transaction.remove(node.key.handle)
    raw = drawing_of(workspace, transaction, file)
    if is_player and old and dimension == 3:
        raw["name"] = old[0].name
    art = insert(workspace, transaction, raw, body, 0)
    art.finish_loading()
    if not art.has_real_size or (visual := art.visual()) is None:
        raise Refused(" ".join(fault.message for fault in art.check()))
    if is_player and old:
        put(transaction, art, "rotation", tidy(old[0].get("rotation")))
    mesh_bounds = visual.mesh.bounds
    scale = np.ptp(placed.bounds, axis=0) / np.maximum(np.ptp(mesh_bounds, axis=0), 1e-6)
    if is_player:
        scale = np.full(3, scale[1])
    centre = rotations.rotate(art.tree.poses.local(art.slot)[3:], mesh_bounds.mean(axis=0) * scale)
    put(transaction, art, "scale", tidy(scale[:dimension]))
    put(transaction, art, "position", tidy((placed.bounds.mean(axis=0) - centre)[:dimension], dimension))
