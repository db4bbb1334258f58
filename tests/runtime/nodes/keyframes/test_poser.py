"""Sampling tracks, and posing a tree by them with no game."""

import random

import pytest

from diorama.runtime.nodes.keyframes.clips import clip_from_json
from diorama.runtime.nodes.keyframes.offsets import offset_between, with_offset, without_offset
from diorama.runtime.nodes.keyframes.poser import ClipPoser
from tests.support.clips import clip, player, track
from tests.support.scenes import build, mesh, node, scene


@pytest.mark.parametrize(
    ("keys", "time", "expected"),
    [
        ([(0, 0), (1, 8)], 0.25, 2),
        ([(1, 8), (0, 0)], 0.25, 2),
        ([(0, 0, "easeIn"), (1, 8)], 0.5, 2),
        ([(0, 0, "easeOut"), (1, 8)], 0.5, 6),
        ([(0, 0, "hold"), (1, 8)], 0.99, 0),
        ([(0.5, 3), (0.7, 8)], 0, 3),
        ([(0.5, 3), (0.7, 8)], 1, 8),
        ([(0, 0), (0.5, 1), (0.5, 5), (1, 7)], 0.75, 6),
        ([(0, [0, 2]), (1, [4, 0])], 0.5, (2, 1)),
        ([(0, "black"), (1, "#ff000000")], 0.2, "#330000cc"),
        ([(0, False), (1, True)], 0.99, False),
        ([], 0, None),
    ],
)
def test_a_track_is_sampled_between_its_keys(keys, time, expected):
    assert clip_from_json(clip(track("..", "x", *keys))).tracks[0].sample(time) == expected


def test_a_pose_reaches_records_and_behaviours_and_is_put_back_exactly():
    door = mesh("Door", position=[5, 0, 0], rotation=[0, 90, 0], script={"name": "Oscillate"})
    tracks = (
        track("../Door", "position", (0, [0, 0, 0]), (1, [2, 0, 0]), offset=True),
        track("../Door", "material.color", (0, "#000000"), (1, "#ffffff")),
        track("../Door", "script.period", (0, 1), (1, 5)),
        track("../Door", "visible", (0, False)),
        track("../Nowhere", "visible", (0, False)),
    )
    tree = build(scene(door, player(*tracks)))
    door, anim = tree.find("Door"), tree.find("Anim")
    before = dict(door.values), dict(door.script_values)
    poser = ClipPoser(anim)
    for time in (1, 0.5):
        poser.apply(anim.parsed_clips["Move"], time)
    assert door.position == pytest.approx((5, 0, -1))
    assert (door.get("material")["color"], door.behavior.period, door.visible) == ("#808080", 3, False)
    assert poser.rest_value(door, "position") == (5, 0, 0)
    poser.restore()
    assert (door.values, door.script_values) == before


def test_an_offset_follows_a_node_that_something_else_moves():
    bob = track("..", "position", (0, [0, 0]), (1, [0, 10]), offset=True)
    tree = build(scene(node("Coin", "Node2D", player(bob), position=[100, 0]), dimension=2))
    coin, anim = tree.find("Coin"), tree.find("Coin/Anim")
    poser = ClipPoser(anim)
    poser.apply(anim.parsed_clips["Move"], 0.5)
    coin.position = (300, 5)
    poser.apply(anim.parsed_clips["Move"], 1)
    assert coin.position == pytest.approx((300, 10))


@pytest.mark.parametrize("name", ["position", "rotation", "scale", "size"])
def test_offsets_can_be_undone(name):
    rng = random.Random(1)
    for _ in range(20):
        rest, offset, turn = (tuple(rng.uniform(1, 40) for _ in range(3)) for _ in range(3))
        value = with_offset(name, rest, offset, turn)
        assert offset_between(name, rest, value, turn) == pytest.approx(offset)
        assert without_offset(name, value, offset, turn) == pytest.approx(rest)
