"""Solids and their cuts: what is drawn, what collides, and walking on them."""

import math
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from diorama.runtime.geometry import shapes
from diorama.runtime.geometry.solids.specs import CUT_SHAPES, SOLID_SHAPES
from diorama.runtime.geometry.view import Ray
from diorama.runtime.nodes.solids.solid import MAX_CUTS
from diorama.runtime.tree.validation import validate
from tests.support.characters import seeds
from tests.support.scenes import advance, build, change, node, scene, walk_to
from tests.support.solids import (
    HOUSE_WALK,
    L_PLAN,
    UPPER_FLOOR,
    cut,
    distance,
    every_shape,
    ground,
    house,
    solid,
    volume,
)

ROOM = 6 * 3 * 6 - 5.6 * 2.8 * 5.6
DOWN = (0, -1, 0)


def drawn_volume(raw):
    return volume(build(scene(raw)).find("%Solid").visual().mesh)


def codes(*bodies):
    return [it.problem.code for it in validate(build(scene(*bodies)))]


@pytest.mark.parametrize(
    ("shape", "props", "wanted"),
    [
        ("box", {}, 108),
        ("wedge", {"ridge": 0.5}, 54),
        ("stairs", {"steps": 3}, 72),
        ("stairs", {}, 108 * 8 / 15),
        ("arch", {"thickness": 1}, 108 - 6 * 24 * math.sin(math.pi / 12)),
        ("cylinder", {"sides": 4}, 54),
        ("room", {}, ROOM),
        ("room", {"floor": False}, 3 * (36 - 5.6**2)),
        ("room", {"ceiling": True}, ROOM + 0.2 * 5.6**2),
        ("room", {"thickness": 9}, 108),
        ("slab", {"points": L_PLAN[::-1]}, 81),
        ("walls", {"points": L_PLAN, "floor": False}, 3 * (24 * 0.2 - 4 * 0.04)),
        ("walls", {"points": L_PLAN[:3], "closed": False}, 3 * 12 * 0.2),
    ],
)
def test_each_shape_has_its_volume(shape, props, wanted):
    assert drawn_volume(solid("It", shape, (6, 3, 6), **props)) == pytest.approx(wanted)


@pytest.mark.parametrize(
    ("opening", "removed"),
    [
        (cut(at=(1, 0, 3), size=(2, 1)), 0.4),
        (cut(at=(1, 0, 2.1), size=(2, 1)), 0.4),  # off its wall
        (cut(at=(0, -1, 3), size=(1, 2)), 0.2 * 1.3),  # reaching below the floor
        (cut(at=(3, -1.3, 0), size=(2, 1), rotation=[-90, 0, 0]), 0.2 * 0.8),  # in the floor, reaching under a wall
        (cut(at=(0, 0, 3), depth=0.05), 0.05),
        (cut(at=(0, 0, 3), visible=False), 0),
        (node("Group", "Node3D", cut(at=(0, 0, 3), scale=[2, 1, 1]), rotation=[0, 90, 0]), 0.4),
    ],
)
def test_a_cut_takes_only_from_its_own_wall(opening, removed):
    assert ROOM - drawn_volume(solid("It", "room", (6, 3, 6), opening)) == pytest.approx(removed, abs=1e-4)


@pytest.mark.parametrize("seed", range(12))
def test_a_doorway_in_any_wall_of_any_plan_is_clear_and_level_with_the_floor(seed, edit):
    random = np.random.default_rng(seed)
    count, thickness, height = random.integers(3, 8), random.uniform(0.05, 0.5), random.uniform(2.5, 4)
    angles = (np.arange(count) + random.uniform(-0.15, 0.15, count)) * math.tau / count
    points = 6 * np.column_stack([np.cos(angles), np.sin(angles)])
    x, z = points[:2].mean(axis=0)
    out = np.array([x, 0, z]) / math.hypot(x, z)
    floor = thickness - height / 2
    turn = [0, round(math.degrees(math.atan2(x, z)), 4), 0]
    door = cut(
        at=np.round([x, floor + 1, z], 4).tolist(), size=(1, 2), rotation=turn, shape=("arch", "rectangle")[seed % 2]
    )
    size = np.insert(np.ptp(points, axis=0), 1, height).tolist()
    physics = edit(scene(solid("It", "walls", size, door, points=points.tolist(), thickness=thickness))).physics
    outside = np.array([x, floor + 0.002, z]) + out
    assert 4 < distance(physics, outside, -out) < 20
    for depth in np.linspace(0.003, thickness + 0.1, 9):
        assert distance(physics, np.array([x, floor + 1, z]) - out * depth, DOWN) == pytest.approx(1, abs=1e-5)


def test_a_wide_doorway_goes_right_through_a_curved_wall(edit):
    physics = edit(scene(solid("It", "cylinder", (4, 3, 4), cut(at=(0, 0, 2), size=(2.6, 2)), hollow=True))).physics
    for x in np.linspace(-1.28, 1.28, 9):
        assert 4 < distance(physics, (x, 0, 3), (0, 0, -1)) < 5


def test_every_shape_collides_where_it_is_drawn(edit):
    edited_scene, random = edit(every_shape()), np.random.default_rng(0)
    assert not list(validate(edited_scene.tree))
    for body in edited_scene.tree.root.children:
        mesh = body.children[0].visual().mesh.transformed(body.children[0].world_matrix)
        gaps = []
        for across in random.uniform(-1.4, 1.4, (40, 2)):
            ray = Ray(body.world_matrix[:3, 3] + (*across, 6), np.array([0, 0, -1.0]))
            gaps.append(min(mesh.intersect_ray(ray), 50) - min(distance(edited_scene.physics, *ray), 50))
        assert np.mean(np.abs(gaps) < 0.01) >= (0.95 if body.is_movable_body else 1), body


def test_the_drawing_and_the_collider_follow_every_edit_of_a_cut(edit):
    windows = node("Windows", "Node3D", cut(at=(0, 0, 3)))
    edited_scene = edit(scene(solid("It", "room", (6, 3, 6), windows), node("Elsewhere", "Node3D")))
    document, find = edited_scene.document, edited_scene.tree.find

    def is_open(x=0):
        (key,) = edited_scene.stage.draw_list.meshes.rows()
        ray = Ray(np.array([x, 0, 4.0]), np.array([0, 0, -1.0]))
        assert key.mesh.intersect_ray(ray) == pytest.approx(distance(edited_scene.physics, *ray), abs=1e-3)
        return key.mesh.intersect_ray(ray) > 2

    def restructure(edit):
        with document.begin("Edit") as transaction:
            edit(transaction)

    edits = [
        lambda: change(edited_scene, "%Cut", "position", [2, 0, 3]),
        lambda: change(edited_scene, "%Cut", "visible", False),
        lambda: change(edited_scene, "%Windows", "position", [2, 0, 0]),
        lambda: change(edited_scene, "%Windows", "visible", False),
        lambda: restructure(lambda it: it.remove(find("%Cut").key.handle)),
        lambda: restructure(lambda it: it.move(find("%Windows").key.handle, find("%Elsewhere").key.handle, 0)),
    ]
    for close in edits:
        assert is_open()
        close()
        assert not is_open()
        document.history.undo()
    change(edited_scene, "%Solid", "thickness", 1)
    assert is_open() and not is_open(2)


def test_a_script_changes_a_solid_and_its_cuts_in_play(play):
    game = play(scene(solid("It", "room", (6, 3, 6), cut(at=(0, 0, 3)))))
    room, window = game.tree.find("%Solid"), game.tree.find("%Cut")
    room.size = (6, 3, 8)
    advance(game, 1)
    assert distance(game.physics, (0, 0, 5), (0, 0, -1)) == pytest.approx(8.8, abs=0.01)
    window.queue_free()
    advance(game, 1)
    assert distance(game.physics, (0, 0, 5), (0, 0, -1)) == pytest.approx(1, abs=0.01)
    room.shape, room.steps, room.size = "stairs", 10**6, (-1, 1e8, 0)
    advance(game, 1)
    assert room.step_count == 256


@pytest.mark.parametrize("is_ramp", [False, True])
@pytest.mark.parametrize("run", [3.0, pytest.param(4.0, marks=pytest.mark.long)])
def test_the_player_walks_in_and_upstairs(play, is_ramp, run):
    game = play(house(is_ramp, run))
    game.tree.find("%Controller").camera = "none"  # its boom takes most of a step
    assert isinstance(game.physics.shape_of(game.tree.find("Stairs")).shape, shapes.ConvexHullShape) == is_ramp
    for x, z in HOUSE_WALK:
        position = walk_to(game, x, z, steps=240)
    assert position == pytest.approx((0, UPPER_FLOOR + 0.85, 0), abs=0.2)


def test_a_loose_room_keeps_its_inside_and_its_openings(play):
    hatch = cut(at=(0, 1, 0), rotation=[-90, 0, 0], shape="round")
    crate = solid("Crate", "room", (2, 2, 2), hatch, at=(0, 1.2, 0), kind="RigidBody3D", ceiling=True)
    ball = node("Ball", "RigidBody3D", collider={"shape": "sphere", "radius": 0.3}, position=[0, 3, 0], mass=0.2)
    game = play(scene(ground(), crate, ball))
    advance(game, 100)
    assert [game.tree.find(it).position[1] for it in ("Crate", "Ball")] == pytest.approx([1, 0.5], abs=0.03)


def test_what_cuts_nothing_or_draws_nothing_is_reported():
    assert codes(cut()) == ["wrong-parent"]
    assert codes(solid("It", "room", (6, 3, 6), cut(at=(9, 0, 3)))) == ["cut-misses"]
    assert codes(solid("It", "wedge", (6, 3, 6), cut(at=(3, 1, 2), rotation=[0, 90, 0]))) == ["cut-misses"]
    assert codes(solid("It", "box", (6, 3, 6), cut(scale=[0, 1, 1]))) == ["cut-misses"]
    assert "empty-solid" in codes(solid("It", "box", (1, 1, 1), cut(size=(2, 2))))
    for points in ([], [[0, 0], [1, 1], [1, 0], [0, 1]]):
        assert "bad-polygon" in codes(solid("It", "slab", (1, 1, 1), points=points))
    assert "out-of-range" in codes(solid("It", "slab", (1, 1, 1), points=[[0, 0]] * 257))
    assert codes(solid("It", "box", (2, 2, 2), *(cut(f"Cut{it}") for it in range(MAX_CUTS + 1)))) == ["too-many-cuts"]


@pytest.mark.long
def test_a_scene_with_no_solid_does_not_import_manifold():
    code = (
        "import sys, diorama.runtime.game, diorama.editor.tools.blockout.block; sys.exit('manifold3d' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@seeds(4, 150)
def test_any_parameters_give_a_closed_surface_or_a_warning(seed, edit):
    random = Random(seed)

    def lengths(count):
        return [random.choice([0, 1e-4, 0.2, 1, 2, 3, 6, 1e4, 1e9, random.uniform(0, 6)]) for _ in range(count)]

    def any_cut(name):
        at = [random.choice([-1, 0.5]) * it for it in lengths(3)]
        rotation = [random.choice([0, 0, 90, -90, 180, 33.3]) for _ in range(3)]
        props = {"shape": random.choice(CUT_SHAPES), "depth": random.choice([0, 0, *lengths(1)]), "rotation": rotation}
        return cut(name, at, lengths(2), scale=random.choice([[1, 1, 1], [-1, 2, 1], lengths(3)]), **props)

    for shape in SOLID_SHAPES:
        props = {name: random.random() < 0.5 for name in ("hollow", "closed", "floor", "ceiling", "collideAsRamp")}
        props |= {"thickness": lengths(1)[0], "steps": random.choice([0, 1, 7]), "ridge": random.choice([0, 0.3, 1])}
        props |= {"sides": random.randint(3, 64), "points": [lengths(2) for _ in range(random.randint(0, 4))]}
        cuts = [any_cut(f"Cut{it}") for it in range(3)]
        kind = random.choice(["StaticBody3D", "RigidBody3D"])
        edited_scene = edit(scene(solid("It", shape, lengths(3), *cuts, kind=kind, **props)))
        visual, found = edited_scene.tree.find("%Solid").visual(), list(validate(edited_scene.tree))
        if visual:
            crossed = np.cross(*np.diff(visual.mesh.vertices[visual.mesh.triangles], axis=1).transpose(1, 0, 2))
            assert np.abs(crossed.sum(axis=0)).max() <= 1e-6 * np.abs(crossed).sum()
            assert np.isfinite(visual.mesh.normals).all()
        assert found or (visual and edited_scene.physics.has_body(edited_scene.tree.find("It")))
