"""Euler angles and interpolation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import PoseTable

ANGLES = st.tuples(*[st.integers(-360, 360)] * 3)


def matrix_of(degrees):
    return rotations.to_matrix(np.array(rotations.from_euler(degrees)))


@given(ANGLES)
def test_euler_order_is_xyz(degrees):
    x, y, _ = np.radians(degrees)
    assert matrix_of(degrees)[:, 2] == pytest.approx([np.sin(y), -np.sin(x) * np.cos(y), np.cos(x) * np.cos(y)])


@given(ANGLES, ANGLES)
def test_euler_angles_round_trip(degrees, near):
    for hint in (None, near):
        assert np.allclose(matrix_of(rotations.to_euler(matrix_of(degrees), hint)), matrix_of(degrees), atol=1e-6)


def test_a_heading_past_90_degrees_reads_back_flipped_unless_there_is_a_hint():
    assert np.abs(rotations.to_euler(matrix_of((0, 120, 0)))) == pytest.approx([180, 60, 180])
    assert rotations.to_euler(matrix_of((0, 120, 0)), near=(0, 100, 0)) == pytest.approx([0, 120, 0])


def test_drawing_interpolates_between_steps_along_the_arc():
    poses = PoseTable()
    arm = poses.allocate()
    hand = poses.allocate(arm)
    poses.set_position(hand, (1, 0, 0))
    poses.reset_interpolation(hand)
    poses.begin_step()
    poses.set_position(arm, (0, 4, 0))
    poses.set_rotation(arm, rotations.from_euler((0, 0, 120)))
    assert poses.interpolated(0.25)[hand, :3, 3] == pytest.approx([np.cos(np.pi / 6), 1.5, 0])
    assert poses.matrices[arm, 1, 3] == 4
