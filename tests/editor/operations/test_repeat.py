"""Repeating nodes along a line and round a circle."""

import numpy as np
import pytest

from diorama.editor.operations.repeat import Circle, repeat_along_line, repeat_round_circle
from tests.support.scenes import mesh, node, scene

UP = np.array([0.0, 1, 0])


def repeated(edited_scene, repeat, *arguments):
    original = edited_scene.tree.find("%Step")
    with edited_scene.document.begin("Repeat") as transaction:
        copies = repeat(edited_scene, transaction, [original], *arguments)
    return np.array([it.world_matrix for it in (original, *copies)])


def test_a_line_steps_in_the_world_whatever_the_parent(edit):
    edited_scene = edit(scene(node("Turned", "Node3D", mesh("Step"), rotation=[0, 90, 0], scale=[2, 2, 2])))
    matrices = repeated(edited_scene, repeat_along_line, 3, np.array([1, 0.5, -2]))
    assert matrices[:, :3, 3] == pytest.approx(np.array([[0, 0, 0], [1, 0.5, -2], [2, 1, -4]]), abs=1e-3)


@pytest.mark.parametrize("turns", [True, False])
@pytest.mark.parametrize(("degrees", "angles"), [(360, [0, 90, 180, 270]), (-90, [0, -30, -60, -90])])
def test_a_whole_circle_has_no_copy_on_the_original_and_an_arc_has_one_at_each_end(edit, degrees, angles, turns):
    edited_scene = edit(scene(mesh("Step", position=[1, 0, 3])))
    circle = Circle(np.array([1.0, 5, 1]), UP, degrees, 0.25, turns)
    matrices = repeated(edited_scene, repeat_round_circle, 4, circle, np.array([1.0, 0, 3]))
    outward = np.column_stack([np.sin(np.radians(angles)), np.zeros(4), np.cos(np.radians(angles))])
    assert matrices[:, :3, 3] == pytest.approx((1, 0, 1) + 2 * outward + np.outer(range(4), UP / 4), abs=1e-3)
    assert matrices[:, :3, 2] == pytest.approx(outward if turns else np.tile([0, 0, 1], (4, 1)), abs=1e-3)
