"""Moves the selection by small steps with the arrow keys."""

import numpy as np

from diorama.editor.document.burst import Burst
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import undo_label
from diorama.editor.transform.world_pose import translate_nodes
from diorama.editor.viewport.snap_grid import snap_grid
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View

LARGE_NUDGE = 10  # the number of steps with Shift held
_FINE_STEPS = {2: 1.0, 3: 0.1}  # in pixels and metres


def arrow_direction(view: View, arrow: tuple[int, int], is_vertical: bool = False) -> Array:
    """Returns the world axis that an arrow key, given as right and down, stands for in a view.

    In 3D the keys move along the ground, unless the view is a level orthographic one or `is_vertical` is set.
    """
    across, down = arrow
    if view.is_2d:
        return np.array([across, down, 0.0])
    right = view.camera[:3, 0]
    right = np.sign(right) * (np.arange(3) == np.abs(right).argmax())
    up = np.array([0, 1.0, 0])
    is_side_view = view.is_orthographic and abs(view.forward[1]) < 0.01
    return np.asarray(across * right - down * (up if is_vertical or is_side_view else np.cross(up, right)))


def nudge_nodes(edited_scene: EditedScene, burst: Burst, direction: Array, count: int, snaps: bool) -> None:
    """Moves the selected nodes by `count` steps, each of which is a snap step if `snaps` is set."""
    if nodes := edited_scene.transformable(edited_scene.selection.nodes):
        step = snap_grid(edited_scene).steps_along(direction) if snaps else _FINE_STEPS[edited_scene.tree.dimension]
        with burst.edit(edited_scene.document, undo_label("Nudge", nodes), edited_scene.selection.keys) as transaction:
            translate_nodes(transaction, nodes, direction * step * count)
