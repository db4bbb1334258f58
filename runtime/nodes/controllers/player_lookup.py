"""Finds the player in a scene, and where its feet are."""

from collections.abc import Sequence

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.protocols import NodeTree, Physics


def find_player(tree: NodeTree, selected: Sequence[Node] = ()) -> CharacterController | None:
    """Returns the controller of the selected player, or else of the first player."""
    controllers = [it for it in tree.of_type(CharacterController) if isinstance(it.parent, it.body_type)]
    controllers.sort(key=lambda it: not it.enabled or it.is_template)  # such as the helm of a boat
    ancestors = {it for node in selected for it in node.self_and_ancestors()}
    return next((it for it in controllers if it.parent in ancestors), next(iter(controllers), None))


def feet_offset(physics: Physics, body: Body) -> Array:
    """Returns the offset from a body's origin to the bottom centre of its collider."""
    box, up = physics.bounds_of(body) - body.rigid_pose[:3], np.array(body.up)
    return box.mean(axis=0) - up * np.ptp(box @ up) / 2
