"""Places a level's nodes for an engine in which a body's scale, and its ancestors', would stretch its shapes.

Diorama's physics ignores those scales. So a body and its ancestors are exported unscaled, and their scale moves down to
what is drawn. Both the colliders and the picture then stay where they are.
"""

from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import LevelNode, matrix_of

_NO_SCALE = ([1.0, 1.0, 1.0], [1.0, 1.0])


class Placement(NamedTuple):
    """Where a node goes. Most need no change from their `local`, and then both matrices are None."""

    matrix: Array | None = None  # 4×4, from its exported parent, in place of `local`. It may hold shear.
    own_drawing: Array | None = None  # 4×4, from the exported node to what the node itself draws


def body_holders(nodes: list[LevelNode]) -> set[str | None]:
    """Returns the paths of the bodies and their ancestors."""
    holds_a_body: set[str | None] = set()
    for node in reversed(nodes):
        if "body" in node or node["path"] in holds_a_body:
            holds_a_body |= {node["path"], node["parent"]}
    return holds_a_body


def placements(nodes: list[LevelNode]) -> dict[str, Placement]:
    """Returns each node's placement, by its path."""
    holds_a_body = body_holders(nodes)
    placed: dict[str, Placement] = {}
    for node in nodes:
        parent = placed.get(node["parent"], Placement())
        if node["path"] in holds_a_body:
            placed[node["path"]] = _unscaled(node, parent)
        elif parent.own_drawing is not None:
            placed[node["path"]] = Placement(parent.own_drawing @ matrix_of(node["local"]))
        else:
            placed[node["path"]] = Placement()
    return placed


def _unscaled(node: LevelNode, parent: Placement) -> Placement:
    local = node["local"]
    if local["scale"] in _NO_SCALE and parent.own_drawing is None:
        return Placement()
    rigid = matrix_of({"position": local["position"], "rotation": local["rotation"]})
    drawn = matrix_of(local) if parent.own_drawing is None else parent.own_drawing @ matrix_of(local)
    return Placement(rigid, np.linalg.inv(rigid) @ drawn)
