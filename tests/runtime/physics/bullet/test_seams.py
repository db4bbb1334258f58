"""Balls and crates move over flush pieces and flat meshes as they do over one box."""

import itertools

import numpy as np
import pytest

from diorama.runtime.game import Game
from tests.support.scenes import advance, box, build, corpus_folder, node, scene
from tests.support.surfaces import grid, mesh_collider, model_body, piece, turned

LEVEL = (0, 0, 0)
TILE_KINDS = ["box", "closed mesh", "open mesh", "hull"]
FLOORS = [*TILE_KINDS, "mixed", "flat mesh", "compound"]


def floor_of(kind, random, turn=LEVEL, width=16, **props):
    """Returns the pieces of a floor whose top is at y = 0, from x = -2 to 30."""
    if kind == "one box":
        return [piece("Floor", "box", (14, -0.5, 0), (32, 1, width), turn, **props)]
    if kind == "flat mesh":
        points, triangles = grid(40, 32)
        collider = mesh_collider(points * (1, 1, width / 32) + (14, 0, 0), triangles)
        return [node("Floor", "StaticBody3D", rotation=list(turn), collider=collider, **props)]
    cuts = np.linspace(-2, 30, 17) + np.pad(random.uniform(-0.9, 0.9, 15), 1)
    if kind == "compound":
        parts = [box(b - a, 1, width, offset=[(a + b) / 2, -0.5, 0]) for a, b in itertools.pairwise(cuts.tolist())]
        collider = {"shape": "compound", "parts": parts}
        return [node("Floor", "StaticBody3D", rotation=list(turn), collider=collider, **props)]
    pieces = []
    for left, right in itertools.pairwise(cuts.tolist()):
        for near, far in itertools.pairwise([-width / 2, random.uniform(-0.1, 0.1) * width, width / 2]):
            depth = random.uniform(0.5, 1)
            centre, size = ((left + right) / 2, -depth / 2, (near + far) / 2), (right - left, depth, far - near)
            own_kind = TILE_KINDS[random.integers(4)] if kind == "mixed" else kind
            pieces.append(piece(f"Tile{len(pieces)}", own_kind, centre, size, turn, **props))
    return pieces


def mover(shape, size=0.6, velocity=(5, 0, 0), turn=LEVEL, at=(0, 0, 0), **props):
    collider = box(size, size, size) if shape == "crate" else {"shape": "sphere", "radius": size / 2}
    pose = {"position": turned(np.add(at, (0, size / 2, 0)), turn), "rotation": list(turn)}
    return node("Mover", "RigidBody3D", collider=collider, linearVelocity=turned(velocity, turn), **pose, **props)


def path_of(nodes, steps=90, during=lambda game, step: None, **header):
    """Returns the mover's position and velocity after each step."""
    with Game(build(scene(*nodes, **header))) as game:
        body, rows = game.tree.find("Mover"), []
        for step in range(steps):
            during(game, step)
            game.tick()
            rows.append([body.position, body.linear_velocity])
    return np.array(rows)


def assert_same_motion(path, wanted, turn=LEVEL):
    _, up, across = (np.array(turned(axis, turn)) for axis in np.eye(3))
    offsets = path[:, 0] - wanted[:, 0]
    speeds, wanted_speeds = (np.linalg.norm(it[:, 1] - np.outer(it[:, 1] @ up, up), axis=1) for it in (path, wanted))
    assert np.abs(offsets @ up).max() < 0.005
    assert np.abs(offsets @ across).max() < 0.05
    errors = np.abs(speeds - wanted_speeds)[1:]  # it starts with no contact
    assert errors[wanted_speeds[1:] > 0.01].max() < 0.03 * wanted_speeds.max()


@pytest.mark.parametrize(("shape", "friction"), [("crate", 0), ("crate", 0.2), ("ball", 0.5)])
@pytest.mark.parametrize("kind", ["box", "closed mesh", "flat mesh"])
def test_a_body_crosses_a_floor_as_it_does_one_box(kind, shape, friction):
    body = mover(shape, friction=friction)
    random = np.random.default_rng(0)
    assert_same_motion(*(path_of([*floor_of(it, random), body], 60) for it in (kind, "one box")))


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(it, marks=pytest.mark.long) for it in range(4, 140))])
def test_any_size_speed_and_slope(seed):
    random = np.random.default_rng(seed)
    turn = (0, random.uniform(0, 360), random.choice([0, random.uniform(-25, 5)]))
    size, speed = random.uniform(0.1, 1.5), random.choice([random.uniform(0.3, 2), random.uniform(2, 16)])
    width = random.choice([16, 0.8 * size])
    velocity = (speed, 0, speed * random.uniform(-0.2, 0.2) * (width == 16))
    friction = random.choice([0, 0.1, 0.5])
    body = mover(random.choice(["crate", "ball"]), size, velocity, turn, friction=friction)
    if turn[2] > 0:
        body["props"]["position"] = turned((4, size / 2, 0), turn)  # it may slide back
    paths = (path_of([*floor_of(it, random, turn, width), body], 80) for it in (FLOORS[seed % 7], "one box"))
    assert_same_motion(*paths, turn)


def row(kind, count=8, skip=(), **props):
    """Returns tiles of 1 by 4 m, named for the x of their middles."""
    return [piece(f"Tile{x}", kind, (x, -1.5, 0), (1, 3, 4), **props) for x in range(count) if x not in skip]


def on_one_box(body, steps=60):
    return path_of([*floor_of("one box", None), body], steps)


@pytest.mark.parametrize("kind", ["box", "closed mesh"])
def test_a_crate_that_lands_while_moving_does_not_catch(kind):
    body = mover("crate", at=(0, 0.5, 0), friction=0.1)
    assert_same_motion(path_of([*row(kind), body], 60), on_one_box(body))


@pytest.mark.parametrize("kind", ["box", "closed mesh"])
def test_a_crate_slides_along_a_wall_of_tiles(kind):
    def along(floor, wall):
        crate = mover("crate", at=(0, 0, 0.05), friction=0.1)
        return path_of([*floor, *wall, crate], 70, physics={"gravity": [0, -9, 3]})

    tiles = [piece(f"Wall{x}", kind, (x, 1, 0.85), (1, 2, 1)) for x in range(8)]
    wanted = along(floor_of("one box", None), [piece("Wall", "box", (4, 1, 0.85), (9, 2, 1))])
    assert_same_motion(along(row(kind), tiles), wanted)


def test_each_piece_has_its_own_friction():
    tiles = row("box", 3, friction=0) + row("box", 8, skip=range(3), friction=0.9)
    speeds = path_of([*tiles, mover("crate", 0.2, (4, 0, 0))], 55)[:, 1, 0]
    assert speeds[33] == pytest.approx(4, abs=0.01)
    assert (speeds[42] - speeds[52]) * 6 == pytest.approx(0.9 * 9.81, rel=0.03)


@pytest.mark.parametrize("kind", ["box", "open mesh"])
def test_each_piece_answers_rays_and_signals_as_itself(play, kind):
    game = play(scene(*row(kind), mover("crate", 0.4, (4, 0, 0), friction=0.2)))
    crate, log = game.tree.find("Mover"), []
    for signal in ("triggerEnter", "triggerExit"):
        crate.connect(signal, lambda other, signal=signal: log.append((signal[7:], other.name)))
    for _ in range(280):
        game.tick()
        under = game.physics.cast_ray(crate.position, (0, -1, 0), 1, exclude=crate)
        assert abs(under.node.position[0] - crate.position[0]) < 0.502
    crossings = [it for x in range(4) for it in (("Enter", f"Tile{x + 1}"), ("Exit", f"Tile{x}"))]
    assert log == [("Enter", "Tile0"), *crossings]
    assert game.physics.is_asleep(crate)
    assert crate.position[1] == pytest.approx(0.2, abs=0.002)


def test_a_passing_ball_does_not_end_a_sleeping_crates_contact(play):
    crate = node("Crate", "RigidBody3D", position=[0, 0.2, 0], collider=box(0.4, 0.4, 0.4))
    floor = [piece("Near", "box", (0, -0.5, 0), (12, 1, 12)), piece("Far", "box", (12, -0.5, 0), (12, 1, 12))]
    game = play(scene(*floor, crate, mover("ball", velocity=(0, 0, 0), at=(12, 0, 3))))
    exits = []
    game.tree.find("Crate").connect("triggerExit", exits.append)
    advance(game, 150)
    game.tree.find("Mover").linear_velocity = (-9, 0, 0)
    advance(game, 90)
    assert game.tree.find("Mover").position[0] < 5 and not exits


@pytest.mark.parametrize("how", ["moved", "enabled", "spawned"])
def test_a_piece_that_arrives_during_play_has_no_seams(how):
    def fill_the_gap(game, step):
        spare = game.tree.find("Spare")
        if step == 20 and how == "enabled":
            spare.enabled = True
        elif step == 20:
            (spare if how == "moved" else game.clone(spare, spare.parent)).position = (3, -1.5, 0)

    spare = piece("Spare", "box", (3, -1.5 if how == "enabled" else -9, 0), (1, 3, 4), enabled=how != "enabled")
    body = mover("crate", friction=0.1)
    assert_same_motion(path_of([*row("box", skip=[3]), spare, body], 60, fill_the_gap), on_one_box(body))


@pytest.mark.parametrize("speed", [0, 0.5])
@pytest.mark.parametrize("how", ["moved", "disabled", "freed", "another layer"])
def test_a_piece_that_leaves_during_play_leaves_a_hole(how, speed):
    def open_a_hole(game, step):
        if step == 20:
            tile = game.tree.find("Tile3")
            {
                "moved": lambda: tile.set("position", (3, -9, 0)),
                "disabled": lambda: tile.set("enabled", False),
                "freed": tile.queue_free,
                "another layer": lambda: tile.set("collisionMask", []),
            }[how]()

    path = path_of([*row("box"), mover("ball", 0.3, (speed, 0, 0), at=(2.8, 0, 0))], 50, open_a_hole)
    assert path[19, 0, 1] > 0.14 and path[-1, 0, 1] < -1


@pytest.mark.parametrize("shape", ["crate", pytest.param("ball", marks=pytest.mark.long)])
@pytest.mark.parametrize("kind", ["box", pytest.param("closed mesh", marks=pytest.mark.long)])
@pytest.mark.parametrize("motion", ["rises", "tilts", pytest.param("slides", marks=pytest.mark.long)])
def test_pieces_that_move_together_have_no_seams(motion, kind, shape):
    def move_the_deck(game, step):
        prop, rate = {
            "rises": ("position", (0, 0.6, 0)),
            "slides": ("position", (-2, 0, 1)),
            "tilts": ("rotation", (0, 0, -5)),
        }[motion]
        game.tree.find("Deck").set(prop, np.multiply(rate, (step / 60) ** 2).tolist())

    floors = (row(kind), [piece("Floor", "box", (3.5, -1.5, 0), (8, 3, 4))])
    body = mover(shape, friction=0.1)
    assert_same_motion(*(path_of([node("Deck", "Node3D", *it), body], 60, move_the_deck) for it in floors))


@pytest.mark.parametrize("kind", ["box", pytest.param("closed mesh", marks=pytest.mark.long)])
def test_a_ball_rolls_from_a_tiled_floor_up_a_tiled_ramp(kind):
    def over(floor, ramp):
        slope = node("Ramp", "Node3D", *ramp, position=[2.5, 0, 0], rotation=[0, 0, 12])
        return path_of([*floor, slope, mover("ball")], 100)

    tiles = [piece(f"Step{x}", kind, (x + 0.5, -0.5, 0), (1, 1, 4)) for x in range(6)]
    wanted = over([piece("Floor", "box", (1, -1.5, 0), (3, 3, 4))], [piece("Slope", "box", (3, -0.5, 0), (6, 1, 4))])
    assert_same_motion(over(row(kind, 3), tiles), wanted)


def test_a_ball_keeps_its_line_and_its_energy_over_a_rolling_road():
    road = node("Road", "StaticBody3D", collider=mesh_collider(*grid(50, 25, lambda x, z: 0.3 * np.cos(x / 4) - 0.3)))
    path = path_of([road, mover("ball", 1, at=(0, 0, 0.37))], 150)
    rolling, last = 0.7 * (path[[60, -1], 1] ** 2).sum(axis=1) + 9.81 * path[[60, -1], 0, 1]
    assert np.ptp(path[:, 0, 2]) < 0.1
    assert last == pytest.approx(rolling, rel=0.1)


def test_a_ball_drops_into_a_hole_that_is_hardly_wider():
    sides = [piece(f"Side{n}", "box", (2, -1.5, 2.06 * n), (9, 3, 4)) for n in (-1, 1)]
    ends = [piece(f"End{n}", "box", (0.5 + 2.06 * n, -1.5, 0), (4, 3, 0.12)) for n in (-1, 1)]
    assert path_of([*sides, *ends, mover("ball", 0.08, (0.7, 0, 0))], 100)[-1, 0, 1] < -0.2


@pytest.mark.parametrize("speed", [3, 40])
def test_a_wall_of_the_same_mesh_still_stops_a_crate(speed):
    points = [[x, y, z] for x, y in ((-2, 0), (2, 0), (2, 3)) for z in (-4, 4)]
    room = node("Room", "StaticBody3D", collider=mesh_collider(points, [[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]]))
    assert path_of([room, mover("crate", velocity=(speed, 0, 0), friction=0)], 50)[:, 0, 0].max() < 1.85


def test_a_load_tips_a_plank_that_has_slid_out_over_an_edge(play):
    plank = node("Plank", "RigidBody3D", position=[-0.1, 0.05, 0], collider=box(2, 0.1, 0.4), linearVelocity=[-1, 0, 0])
    game = play(scene(*row("box"), plank, mover("crate", 0.3, (0, 0, 0), at=(-1, 3, 0), mass=5)))
    advance(game, 60)
    assert abs(game.tree.find("Plank").rotation[2]) > 20


def truck():
    wheels = [{"position": [x, 0.45, z], "steer" if z > 0 else "drive": True} for z in (0.9, -0.9) for x in (-0.6, 0.6)]
    model = node("Model", "ModelInstance3D", model=str(corpus_folder() / "racing/vehicle-truck-red.glb"))
    drive = node("Drive", "Vehicle3D", wheels=wheels)
    return node("Mover", "RigidBody3D", model, drive, collider={"shape": "auto"}, mass=800, position=[0, 0.12, 0])


@pytest.mark.long
def test_the_truck_crosses_a_track_of_models_as_it_does_one_box():
    def accelerate(game, step):
        advance(game, 0, move=(0, -1))

    straight = str(corpus_folder() / "racing/track-straight.glb")
    track = [model_body(f"Track{n}", straight, position=[0, 0, 10 * n]) for n in range(7)]
    slab = piece("Floor", "box", (0, -0.5, 30), (10, 1, 70))
    path, wanted = (path_of([*floor, truck()], 240, accelerate) for floor in (track, [slab]))
    assert wanted[-1, 0, 2] > 25
    assert_same_motion(path, wanted, turn=(0, 90, 0))


def scramble(seed):
    """Throws bodies over a floor that keeps changing. Returns their heights, and how far the sleepers are from it."""
    random = np.random.default_rng(seed)
    tiles = [
        piece(
            f"Tile{x}_{z}", TILE_KINDS[random.integers(3)], (x, random.choice([-0.5, -0.5, -0.5, -0.3]), z), (2, 1, 2)
        )
        for x, z in itertools.product(range(-4, 5, 2), repeat=2)
    ]
    cellar = piece("Cellar", "open mesh", (0, -3.5, 0), (200, 1, 200))
    shapes = [box(0.5, 0.5, 0.5), box(0.8, 0.04, 0.6), {"shape": "sphere", "radius": 0.2}]
    with Game(build(scene(*tiles, cellar))) as game:
        root, bodies = game.tree.root, []
        for step in range(480):
            if step < 180 and step % 12 == 0:
                at, velocity = (random.uniform(-3, 3, 3) * (1, 0.2, 1) + (0, y, 0) for y in (2, 0))
                props = {"position": at.tolist(), "linearVelocity": velocity.tolist(), "angularDamping": 2}
                body = node(f"Body{step}", "RigidBody3D", collider=shapes[random.integers(3)], **props)
                bodies.append(game.spawn(body, root))
            elif step < 180 and step % 40 == 6:
                bodies.pop(random.integers(len(bodies))).queue_free()
                game.tree.find(tiles.pop(random.integers(len(tiles)))["name"]).queue_free()
            game.tick()
        sleepers = filter(game.physics.is_asleep, bodies)
        gaps = [min((hit.distance for hit in game.physics.contacts_of(it, 0.1)), default=0.1) for it in sleepers]
        return [it.position[1] for it in bodies], gaps


@pytest.mark.long
@pytest.mark.parametrize("seed", range(12))
def test_no_body_floats_or_falls_through_as_a_floor_changes_and_runs_repeat(seed):
    heights, gaps = scramble(seed)
    assert min(heights) > -3
    assert gaps and max(np.abs(gaps)) < 0.0025  # a query counts a mesh's margin of 1 mm
    assert scramble(seed) == (heights, gaps)
