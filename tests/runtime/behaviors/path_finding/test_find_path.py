"""Movement behaviours with `findPath`, played in small levels. Plans are in metres, seen from above."""

import math

import numpy as np
import pytest

from diorama.runtime.behaviors.motion.chase_and_wander import Chase
from diorama.runtime.navigation.surface import WalkableSurface
from tests.support.gameplay import behavior, record_signals, script
from tests.support.scenes import advance, box, node, scene
from tests.support.spaces import SPACE_2D, SPACE_3D


def long(*cases):
    return [pytest.param(it, marks=pytest.mark.long) for it in cases]


def at(space, x, y, height=0.0):
    return [x, height, y] if space.dimension == 3 else [100 * x, 100 * y]


def where(game, space, path="Enemy"):
    position = game.find(path).rigid_pose
    return position[[0, 2]] if space.dimension == 3 else position[:2] / 100


def wall(space, name, x, y, width, depth, **props):
    collider = box(width, 2, depth) if space.dimension == 3 else box(100 * width, 100 * depth)
    return node(name, f"StaticBody{space.dimension}D", position=at(space, x, y, 1), collider=collider, **props)


def mover(space, kind, position, name="Enemy", behavior="Chase", children=(), body=None, **props):
    props = {"findPath": True, "speed": 6 * space.metre} | ({"target": "%Goal"} if behavior == "Chase" else {}) | props
    shape = {} if kind == "Node" else {"collider": space.ball(0.3)}
    shape |= {"fixedRotation": True, "friction": 0} if kind == "RigidBody" else {}
    keys = {"position": position, "script": script(behavior, **props), **shape, **(body or {})}
    return node(name, f"{kind}{space.dimension}D", *children, **keys)


def yard(space, *children, goal=(2, 0)):
    floor = [node("Floor", "StaticBody3D", position=[0, -0.5, 0], collider=box(10, 1, 8))] * (space.dimension == 3)
    target = node("Goal", f"Node{space.dimension}D", position=at(space, *goal, 0.5), groups=["player"])
    physics = {"physics": {"gravity": [0, 0]}} if space.dimension == 2 else {}
    return space.scene(*floor, target, *children, **physics)


def enemy(space, kind="CharacterBody", **keys):
    return mover(space, kind, at(space, -2, 0, 0.31), **keys)


def trail(game, space, steps):
    return np.array([(game.tick(), where(game, space))[1] for _ in range(steps)])


def cage(space, **door):
    """Returns walls around the goal, with a door toward the enemy's start."""
    sides = [wall(space, f"Side{y}", 2, y, 3.2, 0.2) for y in (-1.5, 1.5)]
    return [*sides, wall(space, "Back", 3.5, 0, 0.2, 3), wall(space, "Door", 0.5, 0, 0.2, 3, **door)]


@pytest.mark.parametrize("kind", ["CharacterBody", *long("StaticBody", "Node", "RigidBody")])
def test_it_goes_round_a_wall_by_a_short_way(play, space, kind):
    game = play(yard(space, wall(space, "Wall", 0, 0, 0.4, 4), enemy(space, kind)))
    points = trail(game, space, 85)
    assert points[-1] == pytest.approx([2, 0], abs=0.02)
    assert np.abs(points[np.abs(points[:, 0]) < 0.2, 1]).min() > 2.1
    assert np.linalg.norm(np.diff(points, axis=0), axis=1).sum() < 7


def test_without_find_path_the_wall_stops_it_and_nothing_is_worked_out(play, space):
    game = play(yard(space, wall(space, "Wall", 0, 0, 0.4, 4), enemy(space, findPath=False)))
    assert trail(game, space, 30)[-1] == pytest.approx([-0.5, 0], abs=0.03)
    assert not game._shared


@pytest.mark.long
def test_the_stop_range_is_measured_along_the_way(play, space):
    chaser = mover(space, "Node", at(space, -0.6, 0), stopRange=1.5 * space.metre)
    game = play(yard(space, wall(space, "Wall", 0, 0, 0.2, 4), chaser, goal=(0.6, 0)))
    end = trail(game, space, 70)[-1]
    assert end[0] > 0.1
    assert math.dist(end, (0.6, 0)) == pytest.approx(1.5, abs=0.1)


@pytest.mark.parametrize("opening", ["keyframed", *long("freed", "disabled", "layer")])
def test_it_waits_at_a_shut_door_and_takes_it_once_it_has_opened(play, space, opening):
    keys = [{"time": 0, "value": at(space, 0.5, 0, 1)}, {"time": 0.3, "value": at(space, 0.5, 3, 1)}]
    clip = {"length": 0.3, "tracks": [{"target": "../Door", "property": "position", "keys": keys}]}
    chaser = enemy(space, body={"collisionMask": ["default"]})
    game = play(yard(space, *cage(space), chaser, node("Opener", "AnimationPlayer", clips={"Open": clip})))
    assert trail(game, space, 40)[-1] == pytest.approx([0, 0], abs=0.25)
    door = game.find("Door")
    {
        "freed": door.queue_free,
        "disabled": door.disable,
        "keyframed": lambda: game.find("Opener").play("Open"),
        "layer": lambda: door.set("collisionLayer", ["ghost"]),
    }[opening]()
    assert trail(game, space, 70)[-1] == pytest.approx([2, 0], abs=0.02)


@pytest.mark.long
def test_a_wall_that_appears_is_walked_round(play, space):
    game = play(yard(space, enemy(space, "Node", speed=2 * space.metre)))
    advance(game, 5)
    game.spawn(wall(space, "Wall", 0, 0, 0.4, 2), game.tree.root)
    points = trail(game, space, 160)
    assert points[-1] == pytest.approx([2, 0], abs=0.02)
    assert np.abs(points[np.abs(points[:, 0]) < 0.2, 1]).min() > 1.1


@pytest.mark.parametrize("kind", ["Node", *long("CharacterBody", "RigidBody", "Controller")])
def test_it_climbs_stairs_to_the_floor_above_it(play, space, kind):
    """In 3D the stairs lead away from the goal. Seen from the side they lead toward it."""
    is_3d = space.dimension == 3
    stairs = [space.block(f"Step{n}", (0.4 * n + 0.2, 0.125 * (n + 1)), (0.4, 0.25 * (n + 1))) for n in range(6)]
    level = [space.block("Floor", (0, -0.5), (10, 1)), *stairs, space.block("Landing", (3.4, 1.4), (2, 0.2))]
    goal = space.vector(4, 2)
    if is_3d:
        level.append(node("Gallery", "StaticBody3D", position=[1, 1.4, 3], collider=box(6.8, 0.2, 2)))
        goal = [-2, 2, 3]
    children = [node("Controller", f"CharacterController{space.dimension}D", enabled=False)] * (kind == "Controller")
    kind = kind if not children else "RigidBody" if is_3d else "CharacterBody"
    chaser = mover(space, kind, space.vector(-2, 0.31), children=children, ground=True, speed=4 * space.metre)
    game = play(space.scene(*level, node("Goal", f"Node{space.dimension}D", position=goal), chaser))
    advance(game, 220)
    assert space.where(game.find("Enemy")) == pytest.approx([space.read(goal)[0], 1.81], abs=0.1)


@pytest.mark.long
def test_it_stops_at_the_edge_of_a_gap_and_does_not_step_off_a_moving_platform(play, space):
    ledges = [space.block(f"Ledge{x}", (x, -0.5), (3, 1)) for x in (-2.5, 2.5)]
    route = script("Patrol", points=[space.vector(-9, 30)], speed=0.5 * space.metre)
    lift = space.block("Lift", (-9, 5), (3, 0.2), script=route)
    chasers = [
        mover(space, "CharacterBody", space.vector(x, y), name, ground=True, speed=speed * space.metre)
        for name, x, y, speed in (("Enemy", -3, 0.31, 3), ("Rider", -9, 5.41, 1))
    ]
    game = play(
        space.scene(*ledges, lift, *chasers, node("Goal", f"Node{space.dimension}D", position=space.vector(3, 0)))
    )
    advance(game, 110)
    assert space.where(game.find("Enemy")) == pytest.approx([-1.1, 0.3], abs=0.2)
    assert space.where(game.find("Rider"))[1] > 6


def test_a_patrol_goes_round_a_wall_between_its_points(play, space):
    guard = enemy(space, behavior="Patrol", points=[at(space, 2, 0, 0.3), at(space, -2, 0, 0.3)])
    game = play(yard(space, wall(space, "Wall", 0, 0, 0.4, 2), guard))
    reached = record_signals(game, "Enemy", "reachedPoint")
    advance(game, 125)
    assert reached == [("reachedPoint", 0), ("reachedPoint", 1)]


@pytest.mark.long
def test_a_zombie_wanders_within_its_walls_and_charges_round_them(play, space):
    metre = space.metre
    props = {"aggroRange": 0, "radius": 3 * metre, "pauseSeconds": 0, "stopRange": 0, "chaseSpeed": 6 * metre}
    zombie = mover(space, "Node", at(space, 2, 0), behavior="ZombieAI", **props)
    game = play(yard(space, *cage(space), zombie, goal=(2, 2.5)))
    points = trail(game, space, 120)
    assert (np.abs(points - (2, 0)) < 1.4).all()
    assert np.ptp(points, axis=0).max() > 0.8
    game.find("Door").disable()
    behavior(game, "Enemy").aggro_range = 20 * metre
    assert trail(game, space, 120)[-1] == pytest.approx([2, 2.5], abs=0.02)


@pytest.mark.long
def test_seen_from_above_it_follows_a_goal_far_beyond_the_walls(play):
    space = SPACE_2D
    game = play(yard(space, wall(space, "Wall", 0, 0, 0.4, 2), enemy(space, "Node", speed=1200), goal=(15, 0)))
    assert trail(game, space, 100)[-1] == pytest.approx([15, 0], abs=0.02)


@pytest.mark.long
def test_on_a_huge_floor_it_follows_a_goal_far_from_the_other_bodies(play):
    floor = node("Floor", "StaticBody3D", position=[0, -0.5, 0], collider=box(3000, 1, 3000))
    goal = node("Goal", "Node3D", position=[300, 0, 0])
    game = play(scene(floor, goal, wall(SPACE_3D, "Wall", 0, 0, 0.4, 2), enemy(SPACE_3D, "Node", speed=30)))
    assert trail(game, SPACE_3D, 900)[-1] == pytest.approx([300, 0], abs=0.02)


@pytest.mark.long
def test_a_spawners_chasers_use_the_surface_that_was_worked_out_as_the_scene_loaded(play, space, monkeypatch):
    spawns = script("Spawner", prefab="Enemy", interval=0.3)
    template = mover(space, "CharacterBody", at(space, 0, 0), body={"collideWithCharacters": False})
    nest = node("Nest", f"Node{space.dimension}D", template, position=at(space, -2, 0, 0.31), script=spawns)
    game = play(yard(space, wall(space, "Wall", 0, 0, 0.4, 2), nest))
    monkeypatch.delattr(WalkableSurface, "build")
    advance(game, 75)
    clone = game.tree.behaviors_of_type(Chase)[0]
    assert where(game, space, clone.node.path) == pytest.approx([2, 0], abs=0.02)


@pytest.mark.long
def test_a_node_that_is_put_on_another_floor_walks_on_that_one(play):
    deck = node("Deck", "StaticBody3D", position=[0, 4, 0], collider=box(10, 0.2, 8))
    game = play(yard(SPACE_3D, deck, enemy(SPACE_3D, "Node")))
    advance(game, 10)
    game.find("Enemy").position = (-2, 4.41, 0)
    advance(game, 60)
    assert game.find("Enemy").position == pytest.approx((2, 4.41, 0), abs=0.15)


def test_a_level_with_no_floor_is_crossed_in_a_straight_line(play):
    game = play(scene(node("Goal", "Node3D", position=[2, 0, 0]), enemy(SPACE_3D, "Node")))
    assert trail(game, SPACE_3D, 45)[-1] == pytest.approx([2, 0], abs=0.02)


@pytest.mark.long
def test_every_one_of_a_crowd_catches_a_moving_goal_and_the_run_repeats(play, space):
    def run():
        crowd = [mover(space, "Node", at(space, -3, n / 3 - 2), f"Enemy{n}") for n in range(12)]
        game = play(yard(space, wall(space, "Wall", 0, 0, 0.4, 4), *crowd))
        places = []
        for step in range(100):
            game.find("Goal").position = at(space, 2, min(step / 30, 1.5) - 1, 0.5)
            game.tick()
            places.append([where(game, space, f"Enemy{n}") for n in range(12)])
        return np.array(places)

    first = run()
    assert first[-1] == pytest.approx(np.tile([2, 0.5], (12, 1)), abs=0.02)
    assert np.array_equal(first, run())
