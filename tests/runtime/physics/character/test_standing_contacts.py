"""A character touches what it stands on, although the 3D player hovers just above it."""

import random

import pytest
import trimesh

from tests.support.characters import Character, random_build, seeds
from tests.support.gameplay import behavior_node, player, record_signals, script, signal_connection
from tests.support.models import save
from tests.support.scenes import advance, box, node
from tests.support.spaces import SPACE_3D


def ground(surface, tmp_path):
    if surface == "terrain":
        hills = node("Hills", "Terrain3D", size=[40, 40], maxHeight=1.5)
        return node("Ground", "StaticBody3D", hills, position=[0, -1.5, 0], collider={"shape": "heightfield"})
    if surface == "model":
        path = save(tmp_path / "slab.glb", trimesh.creation.box((40, 1, 40)).subdivide().subdivide())
        model = node("Model", "ModelInstance3D", model=path.as_posix())
        return node("Ground", "StaticBody3D", model, position=[0, -0.5, 0], collider={"shape": "auto"})
    return node("Ground", "StaticBody3D", position=[0, -0.5, 0], collider=box(40, 1, 40))


@pytest.mark.parametrize("surface", ["box", "model", "terrain"])
@seeds(1, 8)
def test_the_3d_player_enters_once_on_landing_and_exits_once_on_leaving(play, tmp_path, surface, seed):
    rng = random.Random(seed)
    build = random_build(rng, "player_3d") | {"speed": rng.uniform(2, 8)}
    it = Character(play, "player_3d", ground(surface, tmp_path), at=(0, rng.uniform(0.3, 2)), **build)
    signals = record_signals(it.game, "Ground", "triggerEnter", "triggerExit")
    it.tick(45)
    assert signals == [("triggerEnter", "It")]
    for _ in range(4):
        it.tick(20, move=(rng.uniform(-1, 1), rng.uniform(-1, 1)))
    it.tick(10)
    assert len(signals) == 1
    it.tick(10, jump=True)
    assert signals[1:] == [("triggerExit", "It")]


def test_walking_over_a_seam_and_up_a_step_enters_and_exits_each_floor_once(play):
    tops = {"First": 0, "Second": 0, "Third": 0.2}
    floors = [SPACE_3D.block(name, (2 * n, top - 0.5), (2, 1)) for n, (name, top) in enumerate(tops.items())]
    it = Character(play, "player_3d", *floors)
    signals = record_signals(it.game, "It", "triggerEnter", "triggerExit")
    it.tick(65, move=(1, 0))
    assert [[signal for signal, other in signals if other == name] for name in tops] == [
        ["triggerEnter", "triggerExit"],
        ["triggerEnter", "triggerExit"],
        ["triggerEnter"],
    ]


def test_a_platform_falls_when_the_3d_player_lands_on_it(play, tmp_path):
    platform = ground("model", tmp_path)
    points = [[0, -0.5, 0], [0, -50, 0]]
    platform["children"].append(behavior_node("Fall", "Patrol", enabled=False, moveParent=True, speed=5, points=points))
    connection = signal_connection("Ground", "triggerEnter", "Ground/Fall", "enable")
    it = Character(play, "player_3d", platform, at=(0, 0.5), connections=[connection])
    it.tick(60)
    assert it.feet < -3
    assert it.feet == pytest.approx(it.game.tree.find("Ground").position[1] + 0.5, abs=0.01)


@pytest.mark.parametrize("group", ["", "player"])
def test_a_solid_floor_with_contact_damage_hurts_once_for_each_landing(play, space, group):
    spikes = space.floor(script=script("DamageOnContact", amount=10, targetGroup=group))
    game = play(space.scene(spikes, player(space, script=script("Health", max=100))))
    hits = record_signals(game, "Floor", "dealtDamage")
    advance(game, 40, move=(1, 0))
    assert len(hits) == 1
    advance(game, 70, jump=True)
    assert len(hits) == 2
