"""Columns of boxes, which stand and fall asleep."""

import numpy as np
import pytest

from tests.support.scenes import advance, box, node


def column(space, size, gap, scatter, seed, count=12):
    """Returns boxes with sides of `size` metres. `gap` and `scatter` are fractions of a side."""
    random = np.random.default_rng(seed)
    collider = box(*[size * space.metre] * space.dimension)
    boxes = []
    for level in range(count):
        x, z = random.uniform(-scatter, scatter, 2) * size
        position = space.vector(x, (level + 0.5 + (level + 1) * gap) * size)
        position[2:] = [z] * (space.dimension - 2)
        boxes.append(node(f"Box{level}", f"RigidBody{space.dimension}D", position=position, collider=collider))
    return boxes


def assert_stands_and_sleeps(game, space, size, seconds=8):
    boxes = [game.tree.find(f"Box{level}") for level in range(12)]
    starts = np.array([it.rigid_pose[:3] for it in boxes])
    for _ in range(2 * seconds):
        advance(game, 30)
        if all(map(game.physics.is_asleep, boxes)):
            break
    assert all(map(game.physics.is_asleep, boxes))
    drift = np.array([it.rigid_pose[:3] for it in boxes]) - starts
    assert np.abs(drift[:, ::2]).max() < 0.1 * size * space.metre
    assert space.where(boxes[-1])[1] == pytest.approx(11.5 * size, abs=0.015)


@pytest.mark.parametrize(("size", "gap", "scatter"), [(0.32, 0, 0), (0.3, 0.05, 0.03), (1, 0, 0)])
def test_a_column_of_twelve_boxes_stands_and_falls_asleep(play, space, size, gap, scatter):
    game = play(space.scene(space.floor(), *column(space, size, gap, scatter, seed=1)))
    assert_stands_and_sleeps(game, space, size)


@pytest.mark.long
@pytest.mark.parametrize("scatter", [0, 0.03])
@pytest.mark.parametrize("gap", [0, 0.01, 0.1])
@pytest.mark.parametrize("size", [0.16, 0.25, 0.3, 0.32, 0.5, 0.64, 0.75, 1, 2])
def test_columns_of_any_ordinary_size_stand(play, space, size, gap, scatter):
    game = play(space.scene(space.floor(), *column(space, size, gap, scatter, seed=round(100 * size))))
    assert_stands_and_sleeps(game, space, size)


@pytest.mark.long
def test_a_column_stands_among_many_sleeping_bodies(play, space):
    idle = [space.body(f"Idle{n}", "RigidBody", (9 + n, 9), space.ball(0.1), gravityScale=1e-9) for n in range(600)]
    game = play(space.scene(space.floor(), *idle))
    advance(game, 130)
    for it in column(space, 0.3, 0, 0.03, seed=2):
        game.spawn(it, game.tree.root)
    assert_stands_and_sleeps(game, space, 0.3)
