"""Aiming, turrets, projectiles and ballistics."""

import math

import numpy as np
import pytest

import diorama
from diorama.runtime.scene.problems import SceneError
from tests.support.gameplay import behavior, body_with_health, marker, point, position_of, record_signals, script
from tests.support.scenes import advance, node, scene


def test_face_target_turns_at_its_speed_and_says_when_it_is_there(play, space):
    eye = marker(space, "Eye", (0, 0), script=script("FaceTarget", turnSpeed=1))
    game = play(space.scene(eye, marker(space, "Hero", (-3, 0), groups=["player"])))
    heard, steps = record_signals(game, "Eye", "aimed"), round((math.pi / 2 if space.dimension == 3 else math.pi) * 60)
    advance(game, steps - 6)
    assert not heard
    advance(game, 30)
    assert heard == [("aimed", "Hero")]


def test_a_turret_shoots_the_nearest_living_thing_that_it_sees_once_a_cooldown(play, space):
    gun = marker(space, "Gun", (0, 1), script=script("Turret", requireSight=True, cooldown=0.5))
    targets = [
        body_with_health(space, name, (x, 1), max=20)
        for name, x in (("Hidden", -2), ("Near", 3), ("Far", 5), ("Out", 7))
    ]
    game = play(space.scene(gun, space.block("Wall", (-1, 1), (0.2, 4)), *targets))
    heard = record_signals(game, "Gun", "fired", "lost")
    advance(game, 90)
    assert heard == [("fired", "Near")] * 2 + [("fired", "Far")]
    advance(game, 60)
    assert heard[3:] == [("fired", "Far"), ("lost",)]


def artillery(space, arc, x=28, gravity=9.81):
    shell = marker(
        space, "Shell", (0, 0), script=script("Projectile", speed=22 * space.metre, gravity=gravity * space.metre)
    )
    muzzle = [0, 0, 2] if space.dimension == 3 else [200, 0]
    props = {"range": 150 * space.metre, "cooldown": 99, "shelf": "%Shelf", "prefab": "Shell", "facePath": "Barrel"}
    gun = marker(
        space, "Gun", (0, 1), marker(space, "Barrel", (0, 0)), script=script("Turret", arc=arc, muzzle=muzzle, **props)
    )
    return space.scene(
        gun, node("Shelf", "Node", shell, script=script("PrefabShelf")), body_with_health(space, "Tank", (x, 3))
    )


@pytest.mark.parametrize(("arc", "peak"), [("low", (3, 8)), ("high", (18, 30))])
def test_a_lobbed_shell_lands_on_its_target_and_its_preview(play, space, arc, peak):
    game = play(artillery(space, arc))
    game.tick()
    preview = behavior(game, "Gun").trajectory(np.array(point(space, 28, 3), float))
    flown = [game.tree.find("Shell_1").position] + [
        game.tick() or game.tree.find("Shell_1").position for _ in preview[1:]
    ]
    assert np.allclose(flown, preview, atol=1e-6 * space.metre)
    assert (
        math.dist(space.read(flown[-1]), (28, 3)) < 22 / 60
        and peak[0] < max(space.read(it)[1] for it in flown) < peak[1]
    )
    barrel = game.tree.find("Gun/Barrel").world_matrix[:3, 2 * (space.dimension == 3)]
    assert space.read(barrel) * space.metre == pytest.approx(space.read(preview[1] - preview[0]) * 60 / 22, abs=0.15)


def test_a_turret_fires_at_45_degrees_out_of_range_and_an_arc_without_gravity_is_an_error(play, space):
    game = play(artillery(space, "low", x=120))
    game.tick()
    start = position_of(game, space, "Shell_1")
    game.tick()
    assert (position_of(game, space, "Shell_1") - start) * 60 / 22 == pytest.approx([0.707, 0.7], abs=0.005)
    with pytest.raises(SceneError, match="no Projectile with gravity"):
        play(artillery(space, "low", gravity=0))


def test_the_ballistic_helpers_hit_their_target_exactly():
    aim = diorama.ballistic_aim((0, 0, 0), (72, 0, 96), 40, 9.81, "high")
    path = diorama.ballistic_path((0, 0, 0), aim, 40, 9.81, stop=lambda at: at[1] <= 0)
    assert path[-2] + (path[-1] - path[-2]) * path[-2, 1] / (path[-2, 1] - path[-1, 1]) == pytest.approx(
        [72, 0, 96], abs=0.01
    )
    assert diorama.ballistic_aim((0, 0), (900, 0), 100, 980) is None


def test_a_projectile_keeps_its_line_as_it_spins_and_its_fall_when_it_is_steered(play):
    game = play(scene(node("Bolt", "Node2D", script=script("Projectile", speed=60, gravity=60)), dimension=2))
    bolt = game.tree.find("Bolt")

    def velocity():
        before = bolt.position
        game.tick()
        return pytest.approx(np.subtract(bolt.position, before) * 60)

    assert velocity() == [60, 1]
    bolt.rotation = 90
    assert velocity() == [60, 2]
    bolt.behavior.direction = (-1, 0)
    assert velocity() == [-60, 3]
    bolt.behavior.aim((), (5, 0))
    assert velocity() == [5, 64]
