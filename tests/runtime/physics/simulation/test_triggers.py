"""Areas, and the signals for overlaps and contacts."""

import pytest

from tests.support.bodies import floating, velocity_of
from tests.support.scenes import advance, node, scene


def heard(body):
    log = []
    for signal in ("triggerEnter", "triggerExit"):
        body.connect(signal, lambda other, signal=signal: log.append(f"{signal} {other.name}"))
    return log


def test_an_area_signals_each_crossing_once_and_blocks_nothing(play, space):
    game = play(
        space.scene(
            space.body("Zone", "Area", (0, 0), space.box(4, 1)),
            space.body("Ball", "RigidBody", (0, 3), space.ball(0.5)),
        )
    )
    zone, ball = heard(game.tree.find("Zone")), heard(game.tree.find("Ball"))
    advance(game, 90)
    assert (zone, ball) == (["triggerEnter Ball", "triggerExit Ball"], ["triggerEnter Zone", "triggerExit Zone"])
    assert velocity_of(space, game.tree.find("Ball"))[1] == pytest.approx(-1.5 * space.gravity)


def test_an_area_finds_statics_and_areas_but_not_while_disabled(play, space):
    zones = [space.body(name, "Area", (0, 0), space.ball(1), enabled=name == "Other") for name in ("Zone", "Other")]
    game = play(space.scene(space.floor(), *zones))
    log = heard(game.tree.find("Zone"))
    advance(game, 3)
    assert log == []
    game.tree.find("Zone").enabled = True
    advance(game, 3)
    assert log == ["triggerEnter Floor", "triggerEnter Other"]


def test_solids_signal_on_contact_and_a_disabled_floor_lets_go(play, space):
    game = play(space.scene(space.floor(), space.body("Ball", "RigidBody", (0, 1), space.ball(0.5))))
    log = heard(game.tree.find("Ball"))
    advance(game, 60)
    assert log == ["triggerEnter Floor"]
    game.tree.find("Floor").enabled = False
    advance(game, 60)
    assert log == ["triggerEnter Floor", "triggerExit Floor"]
    assert space.where(game.tree.find("Ball"))[1] < -3


def test_a_trimesh_holds_a_ball_up_or_senses_it(play):
    sheet = {"shape": "trimesh", "vertices": [-5, 0, -5, -5, 0, 5, 5, 0, 5, 5, 0, -5], "indices": [0, 1, 2, 0, 2, 3]}
    ball = node("Ball", "RigidBody3D", position=[1, 4, 0], collider={"shape": "sphere", "radius": 0.5})
    game = play(
        scene(
            node("Net", "Area3D", position=[0, 2, 0], collider=sheet),
            node("Floor", "StaticBody3D", collider=sheet),
            ball,
        )
    )
    log = heard(game.tree.find("Net"))
    advance(game, 120)
    assert log == ["triggerEnter Ball", "triggerExit Ball"]
    assert game.tree.find("Ball").position[1] == pytest.approx(0.5, abs=0.01)


def test_overlapping_lists_what_is_inside_now(play, space):
    crates = [floating(space, f"Crate{x}", (x, 0.6), groups=["cargo"]) for x in (0, 2, 9)]
    game = play(space.scene(space.floor(), space.body("Plate", "Area", (1, 0), space.box(4, 1)), *crates))
    plate = game.tree.find("Plate")

    def inside(*group):
        return [body.name for body in plate.overlapping(*group)]

    game.tick()
    assert (inside(), inside("cargo")) == (["Floor", "Crate0", "Crate2"], ["Crate0", "Crate2"])
    game.tree.find("Crate0").queue_free()
    game.tree.find("Crate2").enabled = False
    game.tree.find("Crate9").position = tuple(space.vector(0, 0.6))
    game.tick()
    assert inside("cargo") == ["Crate9"]
    plate.enabled = False
    assert inside() == []
