"""What an exploration reports: proofs, misses, the map, traps and surprises."""

import numpy as np
import pytest

from diorama.editor.explore.findings import Access, SurpriseKind
from diorama.runtime.game import Game
from diorama.runtime.headless import run_report
from diorama.runtime.input.events import ActionEvent, SetPropEvent
from diorama.runtime.input.tape import Tape
from diorama.runtime.scene.problems import SceneError
from tests.support.exploring import Level, explore, reached
from tests.support.scenes import build, node
from tests.support.spaces import SPACE_2D

long = pytest.mark.long


def signals_of(data, tape):
    with Game(build(data), tape) as game:
        return [(it["from"], it["signal"]) for it in run_report(game, tape.steps, ())["signals"]]


def access_at(exploration, space, x, y):
    point = [*space.vector(x, y), 0][:3]
    return exploration.map.access[np.linalg.norm(exploration.map.points - point, axis=1).argmin()]


def pit(space, depth, **player):
    """Has a pit from x = 2 to 4, and no other way to fall."""
    level = Level(space, **player).block(-1, 2, 0, -5).block(2, 4, -depth, -5, name="Bottom").block(4, 7, 0, -5)
    return level.block(-2, -1, 4, -5).block(7, 8, 4, -5).side_walls(-2, 8, 4, -5)


def test_a_coin_is_proved_by_a_tape_of_input_and_a_ledge_is_too_high(space):
    level = Level(space).block(-1, 2, 0).block(3.5, 6, 0).block(6, 9, 2.4, -1)
    data = level.coin("Near", 5, 0.5).coin("High", 8.5, 3.2).data
    exploration = explore(data)
    near, high = exploration.targets
    assert exploration.is_complete
    assert ("/root/Near", "collected") in signals_of(data, near.proof.tape)
    assert {type(it) for events in near.proof.tape.events.values() for it in events} == {ActionEvent}
    assert high.proof is None
    assert high.shortfall == {3: "0.8 m too high", 2: "117 px too high"}[space.dimension]  # in 3D it grabs a step
    assert space.read(high.nearest) == pytest.approx((5.7, 1.8), abs=0.3)
    floors = [(0, 0), (5, 0), (7, 2.4)]
    assert [access_at(exploration, space, *it) for it in floors] == [
        Access.ON_FOOT,
        Access.BY_JUMPING,
        Access.NOT_REACHED,
    ]


def test_a_deep_pit_is_a_trap_whose_tape_ends_in_it():
    data = pit(SPACE_2D, 3).data
    (trap,) = explore(data).traps
    assert trap.floor_path == "/root/Bottom"
    with Game(build(data), trap.proof.tape) as game:
        position = run_report(game, trap.proof.tape.steps, ())["nodes"]["/root/Player"]["position"]
    assert position == pytest.approx(trap.position[:2], abs=1)
    assert 200 < position[0] < 400
    assert position[1] == pytest.approx(240, abs=1)


@long
@pytest.mark.parametrize("way_out", ["none", "shallow", "goal", "spikes", "switch", "lift"])
def test_a_pit_is_a_trap_only_if_it_has_no_way_out(space, way_out):
    level = pit(space, 1.15 if way_out == "shallow" else 3, health=1)
    if way_out == "goal":
        level.goal(3.5, -2.5)
    elif way_out == "spikes":
        level.area("Spikes", (3.8, -2.8), (0.4, 0.4), script={"name": "DamageOnContact", "props": {"amount": 1}})
    elif way_out == "switch":
        level.area("Switch", (2.2, -2.8), (0.3, 0.4)).connect("Switch", "triggerEnter", "Player/Catch", "respawn")
    elif way_out == "lift":
        rises = {"name": "Oscillate", "props": {"amplitude": space.vector(0, 1.6), "period": 4}}
        level.block(3, 4, -1.5, -1.7, script=rises)
    assert len(explore(level.data).traps) == (way_out == "none")


@long
def test_a_trap_is_found_behind_a_door_that_no_target_needs(space):
    level = pit(space, 3).block(1, 1.4, 4, 0, name="Door").coin("Key", -0.6, 0.5)
    (trap,) = explore(level.connect("Key", "collected", "Door", "queueFree").data).traps
    assert trap.floor_path == "/root/Bottom"


@long
def test_steps_that_are_narrower_than_the_player_lead_out_of_a_pit_and_up_to_a_coin():
    level = Level(SPACE_2D).block(-1, 2, 0, -5).block(2, 4, -3, -5).block(-2, -1, 4, -5)
    for number in range(18):
        level.block(4 + number / 5, 4.2 + number / 5, (number - 8) / 3, -5)
    exploration = explore(level.block(7.6, 10, 3, -5).block(10, 11, 7, -5).coin("Top", 9.5, 3.5).data)
    assert reached(exploration) == {"Top"}
    assert exploration.traps == ()


@long
def test_falling_for_ever_is_no_way_out_of_a_trap(space):
    level = Level(space, respawns=False).block(-1, 2, 0, -0.3).block(2, 5, -3, name="Ledge")
    assert [it.floor_path for it in explore(level.data).traps] == ["/root/Ledge"]


@long
def test_a_jump_at_the_limit_is_tight(space):
    exploration = explore(Level(space).block(-1, 2, 0).block(5.4, 8, 0).coin("Far", 7.5, 0.5).data)
    assert reached(exploration) == {"Far"}
    assert access_at(exploration, space, 7, 0) == Access.BY_A_TIGHT_JUMP


@long
def test_each_miss_says_what_is_lacking(space):
    level = (
        Level(space).block(-1, 6, 0).side_walls(-1, 6, 5, 0).block(3, 3.3, 5, 0, name="Wall").coin("Walled", 3.8, 0.5)
    )
    level.block(-12, -9, 0).coin("Far", -11, 0.5).coin("Foreign", 1, 0.5)
    level.nodes[-1]["script"]["props"]["collectorGroup"] = "hero"
    walled, far, foreign = (it.shortfall for it in explore(level.data).targets)
    assert walled == "/root/Wall is in the way"
    assert far.endswith("too far")
    assert foreign == "only for the group 'hero', which the player is not in"


@long
def test_a_way_out_of_bounds_and_an_endless_fall_are_surprises(space):
    level = Level(space, respawns=False).block(-1, 6, 0).block(2, 2.3, 0.8, 0)
    level.area("Garden", (5, 1), (1, 2), groups=["out-of-bounds"]).area("Sky", (0, 9), groups=["out-of-bounds"])
    exploration = explore(level.data)
    found = {(it.kind, it.path) for it in exploration.surprises if it.proof}
    assert {(SurpriseKind.OUT_OF_BOUNDS, "/root/Garden"), (SurpriseKind.ENDLESS_FALL, "/root/Player")} <= found
    assert "/root/Sky" not in [it.path for it in (*exploration.surprises, *exploration.targets)]


def test_marked_nodes_are_targets_behind_a_title_screen():
    level = Level(SPACE_2D).block(-3, 3, 0)
    level.nodes += [
        node("Flag", "Node2D", position=[200, -50], groups=["explore-target"]),
        node("Sign", "Node2D", position=[-200, -50]),
        node("Hud", "HudLayer", node("Title", "UiPanel", node("Start", "UiButton"))),
        node("Flow", "Node", script={"name": "GameFlow", "props": {"titlePanelPath": "/root/Hud/Title"}}),
    ]
    level.connect("Hud/Title/Start", "pressed", "Flow", "resume")
    assert reached(explore(level.data, targets=["Sign"])) == {"Flag", "Sign"}


def test_an_old_proof_is_kept_but_a_tape_with_edits_proves_nothing():
    data = Level(SPACE_2D).block(-1, 3, 0).coin("Near", 2, 0.5).coin("High", 0, 9).data
    slow = Tape(steps=200, events={30: [ActionEvent("move", (0.25, 0.0))]})
    cheat = Tape(steps=9, events={1: [SetPropEvent("/root/Player", "position", [0, -900])]})
    near, high = explore(data, old_tapes=[cheat, slow]).targets
    assert near.proof.tape.events == slow.events
    assert high.proof is None


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (SPACE_2D.scene(SPACE_2D.floor()), {}, "has no player"),
        (Level(SPACE_2D, respawns=False).data, {}, "/root/Player finds no ground"),
        (Level(SPACE_2D).block(-1, 1, 0).data, {"targets": ["Nothing"]}, "Can't make 'Nothing' a target"),
    ],
)
def test_a_scene_that_cannot_be_explored_says_why(data, options, message):
    with pytest.raises(SceneError, match=message):
        explore(data, **options)
