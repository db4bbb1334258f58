"""Chains, long polygons, turned shapes and compounds of hulls, in the real engines."""

import tempfile

import numpy as np
import pytest

from diorama.runtime.geometry import mesh_colliders, meshes, polygons
from diorama.runtime.geometry.shapes import Polygon
from diorama.runtime.geometry.triangulation import triangulate
from tests.support.scenes import advance, box, build, node, scene

CUBE = meshes.box().unique_vertices
SLIDERS = {
    "rect": box(32, 32),
    "plank": box(160, 32),
    "circle": {"shape": "circle", "radius": 16},
    "capsule": {"shape": "capsule", "radius": 10, "height": 12},
}


def outline(shape, points, **keys):
    return {"shape": shape, "vertices": np.ravel(points).tolist(), **keys}


def flat_ground(shape, spacing):
    """Returns ground whose top is y = 0. The polygon's underside is a saw, which cuts it into many pieces."""
    xs = np.arange(-200, 3000, spacing)
    top = np.column_stack([xs, 0 * xs])
    underside = np.column_stack([xs, 40 + 20 * (np.arange(len(xs)) % 2)])[::-1]
    return outline(shape, top if shape == "chain" else np.vstack([top, underside]))


def level(ground, mover, **props):
    return scene(node("Ground", "StaticBody2D", collider=ground, **props), mover, dimension=2)


def slide(play, ground, slider, speed, drop, turn=0):
    """Returns how far a body slides along frictionless ground in a second."""
    direction = np.array([np.cos(np.radians(turn)), np.sin(np.radians(turn))])
    start = (16 + drop) * direction[::-1] * (1, -1)
    props = {"position": start.tolist(), "rotation": turn, "linearVelocity": (direction * speed).tolist()}
    body = node("Body", "RigidBody2D", collider=SLIDERS[slider], friction=0, fixedRotation=slider == "capsule", **props)
    game = play(level(ground, body, friction=0, rotation=turn))
    advance(game, 60)
    end = np.array(game.tree.find("Body").position)
    return end @ direction, end @ (direction[::-1] * (1, -1))


def sweep_cases():
    rng = np.random.default_rng(3)
    for index in range(160):
        case = (
            ["chain", "polygon"][index % 2],
            list(SLIDERS)[index // 2 % 4],
            *(float(rng.choice(it)) for it in ([3, 17, 64], [30, 200, 900], [0, 0, 40, 120], [0, 0, 20])),
        )
        yield pytest.param(*case, marks=[pytest.mark.long] if index >= 8 else [])


@pytest.mark.parametrize(("shape", "slider", "spacing", "speed", "drop", "turn"), list(sweep_cases()))
def test_a_body_slides_over_an_outline_as_over_one_box(play, shape, slider, spacing, speed, drop, turn):
    expected, _ = slide(play, box(8000, 60, offset=[0, 30]), slider, speed, drop, turn)
    distance, height = slide(play, flat_ground(shape, spacing), slider, speed, drop, turn)
    assert distance == pytest.approx(expected, rel=0.01, abs=0.5)
    assert height == pytest.approx(16, abs=0.6)


@pytest.mark.parametrize("spacing", [pytest.param(1, marks=pytest.mark.long), 10])
def test_a_crate_swings_through_a_valley_and_never_sinks_in(play, spacing):
    xs = np.arange(-400, 401, spacing)
    valley = outline("chain", np.column_stack([xs, -(xs**2) / 800]))
    crate = node("Body", "RigidBody2D", collider=box(32, 32), position=[-300, -140], rotation=37, friction=0)
    game = play(level(valley, crate, friction=0))
    farthest = 0
    for _ in range(140):
        game.tick()
        x, y = game.tree.find("Body").position
        farthest = max(farthest, x)
        assert y < -(x**2) / 800 - 12
    assert farthest > 270


@pytest.mark.parametrize("slider", ["rect", "capsule"])
@pytest.mark.parametrize("shape", ["chain", "polygon"])
@pytest.mark.long
def test_a_character_walks_over_hills_without_meeting_a_wall(play, shape, slider):
    xs = np.arange(-100, 900, 7)
    hills = np.column_stack([xs, 20 * np.sin(xs / 60)])
    ground = outline(shape, hills if shape == "chain" else [*hills, (900, 99), (-100, 99)])
    game = play(
        level(ground, node("Body", "CharacterBody2D", collider=SLIDERS[slider], position=[0, -23], stepHeight=0))
    )
    body = game.tree.find("Body")
    for _ in range(90):
        body.velocity = (300, 60)
        body.move_and_slide()
        game.tick()
        assert not body.is_on_wall()
    assert body.is_on_floor() and body.position[0] > 400


def test_a_fast_ball_does_not_pass_through_a_chain_from_either_side(play):
    for side in (1, -1):
        ball = node("Body", "RigidBody2D", collider=SLIDERS["circle"], position=[5, 300 * side], gravityScale=0)
        ball["props"]["linearVelocity"] = [0, -9000 * side]
        game = play(level(flat_ground("chain", 50), ball))
        advance(game, 10)
        assert game.tree.find("Body").position[1] * side > 15


def test_a_chain_can_not_move_or_repeat_a_point():
    moving = build(scene(node("Body", "RigidBody2D", collider=outline("chain", [0, 0, 9, 0])), dimension=2))
    assert [it.code for it in moving.find("Body").check()] == ["moving-chain"]
    stutter = build(scene(node("Body", "StaticBody2D", collider=outline("chain", [0, 0, 0, 0, 9, 0])), dimension=2))
    assert "twice in a row" in stutter.find("Body").collider["error"]


@pytest.mark.parametrize("seed", [0, *(pytest.param(it, marks=pytest.mark.long) for it in (1, 2))])
def test_a_polygon_of_thousands_of_corners_is_cut_up_exactly(seed):
    rng = np.random.default_rng(seed)
    angles = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
    radii = 3000 + 900 * np.sin(angles * (3 + seed)) + rng.uniform(0, 60, len(angles))
    points = (np.column_stack([np.cos(angles), np.sin(angles)]) * radii[:, None]).round()
    assert polygons.is_simple(points)
    polygon = Polygon.from_points(points)
    assert len(triangulate(points)) == len(points) - 2
    assert sum(map(polygons.signed_area, polygon.pieces)) == pytest.approx(polygon.volume)
    points[[10, 1000]] = points[[1000, 10]]
    assert not polygons.is_simple(points)


def test_a_turned_box_collides_where_its_wireframe_is(play, space):
    collider = space.box(4, 1, rotation=space.turn(90))
    game = play(
        space.scene(
            space.body("Post", "StaticBody", (0, 0), collider),
            space.body("Ball", "RigidBody", (0, 3), space.ball(0.25)),
        )
    )
    advance(game, 90)
    post = game.tree.find("Post")
    assert space.where(game.tree.find("Ball"))[1] == pytest.approx(2.25, abs=0.003)
    assert np.abs(game.physics.colliders.wireframe_segments(post)[..., 1]).max() == pytest.approx(2 * space.metre)


@pytest.mark.parametrize(("primitives", "folder"), [pytest.param(0, "plain", marks=pytest.mark.long), (15, "zażółć")])
def test_every_part_of_a_large_compound_is_simulated(play, primitives, folder, tmp_path, monkeypatch):
    (tmp_path / folder).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / folder))
    parts = [box(1, 1, 1, offset=[2 * index, 0, 0]) for index in range(primitives)]
    parts += [outline("convex", CUBE, offset=[2 * index, 0, 0], rotation=[0, 30, 0]) for index in range(primitives, 40)]
    ball = {"shape": "sphere", "radius": 0.2}
    balls = [node(f"B{index}", "RigidBody3D", collider=ball, position=[2 * index, 1, 0]) for index in range(40)]
    game = play(scene(node("Row", "StaticBody3D", collider={"shape": "compound", "parts": parts}), *balls))
    advance(game, 50)
    assert [game.tree.find(f"B{index}").position[1] for index in range(40)] == pytest.approx([0.7] * 40, abs=0.002)
    assert not list((tmp_path / folder).iterdir())


def test_a_compound_with_more_primitives_than_bullet_takes_is_an_error():
    parts = [*[box(1, 1, 1)] * 16, outline("convex", CUBE)]
    tree = build(scene(node("Row", "StaticBody3D", collider={"shape": "compound", "parts": parts})))
    assert "15 parts that are not 'convex'" in tree.find("Row").collider["error"]


@pytest.mark.parametrize("thickness", [0, 1e-5, 1e-3, 0.05])
def test_a_flat_square_is_not_concave(thickness):
    bent = meshes.square().vertices + np.outer([1, -1, 1, -1], [0, 0, min(thickness, 1e-3)])
    sheet = meshes.Mesh(bent, meshes.square().normals, meshes.square().triangles)
    slab = meshes.box().transformed(np.diag([1, max(thickness, 1e-9), 1, 1]))
    assert mesh_colliders.concavity(sheet) < 0.01
    assert mesh_colliders.concavity(slab) < 0.01
