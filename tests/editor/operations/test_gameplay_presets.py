"""Plays each ready-made thing of Add > Gameplay in a new scene, both as it is added and as a prefab instance."""

import json

import numpy as np
import pytest

from diorama.editor.checks import check_world
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.add_node import add_preset
from diorama.editor.operations.duplicate import duplicate
from diorama.editor.operations.presets import gameplay_presets_for, preset_named
from diorama.editor.prefabs.operations import save_as_prefab
from diorama.editor.wiring.lookup import connections_touching
from diorama.runtime.nodes.controllers.health_lookup import health_of
from tests.support.projects import write_project
from tests.support.scenes import advance, change, node, write
from tests.support.spaces import SPACE_2D


class Level:
    """A floor at a height of 0, with the player of a new scene at x = -6. Distances are in metres."""

    def __init__(self, space, edited_scene, play, prefab_folder):
        self.space, self.edited_scene = space, edited_scene
        self._play, self._prefab_folder = play, prefab_folder

    def add(self, label, x, y=None):
        self.edited_scene.selection.set([])
        add_preset(self.edited_scene, preset_named(label, self.space.dimension), (*self.space.vector(x, 0), 0)[:3])
        added = self.edited_scene.selection.primary
        y = self.space.read(added.position)[1] if y is None else y
        if self._prefab_folder:
            save_as_prefab(self.edited_scene, added, self._prefab_folder / f"{added.name}.scene.json")
        change(self.edited_scene, added.name, "position", self.space.vector(x, float(y)))
        return added.name

    def start(self):
        assert check_world(self.edited_scene.physics) == []
        data = self.edited_scene.document.file.data
        for raw in data["root"]["children"]:
            if "instance" in raw:
                raw["instance"] = str(self._prefab_folder / raw["instance"])
        self.game = self._play(data)
        self.player = self.game.tree.find("Player")
        advance(self.game, 1)

    def put_player(self, x, y):
        self.player.position = tuple(self.space.vector(x, y))

    def walk_until(self, is_done, steps=300):
        for _ in range(steps):
            advance(self.game, 1, move=(1, 0))
            if is_done():
                break
        advance(self.game, 1, move=(0, 0))

    def where(self, path):
        return self.space.where(self.game.tree.find(path))


@pytest.fixture(params=["added", pytest.param("instance", marks=pytest.mark.long)])
def level(request, space, edit, play, tmp_path):
    fresh = EditedScene.new(space.dimension)
    fresh.close()
    data = fresh.document.file.data
    player = data["root"]["children"][1]
    player["props"]["position"] = space.vector(-6, 0.86 if space.dimension == 3 else 0.3)
    floor = space.body("Floor", "StaticBody", (0, -0.5), space.box(20, 1))
    if space.dimension == 3:
        floor["props"]["collider"]["size"][2] = 20
    data["root"]["children"] = [floor, player, *data["root"]["children"][2:]]
    edited_scene = edit(write(tmp_path / "level.scene.json", data))
    return Level(space, edited_scene, play, tmp_path if request.param == "instance" else None)


def test_each_is_one_undo_step_and_has_no_problems(space, edit):
    edited_scene = EditedScene.new(space.dimension)
    before = repr(edited_scene.document.file.data)
    for preset in gameplay_presets_for(space.dimension):
        add_preset(edited_scene, preset, (0, 0, 0) if space.dimension == 3 else (600, 400, 0))
        assert check_world(edited_scene.physics) == [], preset.label
        edited_scene.document.undo()
        assert repr(edited_scene.document.file.data) == before
    edited_scene.close()


def test_a_copy_is_wired_to_its_own_parts(space, edit):
    edited_scene = edit(space.scene())
    add_preset(edited_scene, preset_named("Door and Switch", space.dimension))
    duplicate(edited_scene, edited_scene.selection.nodes)
    copy = edited_scene.selection.primary
    found = connections_touching(set(copy.walk()), edited_scene.tree)
    assert [(it.emitter.parent, it.receiver.parent) for it, _ in found] == [(copy, copy)] * 2


def test_a_scene_with_no_player_may_be_a_prefab_and_gets_no_hud(space, edit):
    edited_scene = edit(space.scene())
    add_preset(edited_scene, preset_named("Coin", space.dimension))
    assert [it.name for it in edited_scene.tree.root.children] == ["Coin"]


def test_coins_score_their_value_on_one_hud(level):
    coins = [level.add("Coin", -5), level.add("Coin", -4)]
    gesture = level.edited_scene.edit([level.edited_scene.tree.find(coins[1])], ("script", "props", "value"), "Change")
    gesture.update(5)
    gesture.commit()
    level.start()
    level.walk_until(lambda: not level.game.tree.find(coins[1]))
    assert [it.name for it in level.game.tree.root.children if it.script == "ScoreKeeper"] == ["Score"]
    assert level.game.tree.find("Score/Text").text == "6"


@pytest.mark.long
def test_a_checkpoint_raises_its_flag_and_is_where_the_player_comes_back(level):
    level.add("Checkpoint", -4)
    level.start()
    low = level.where("Checkpoint/Flag")[1]
    level.walk_until(lambda: level.where("Player")[0] > -3)
    level.put_player(30, -40)
    advance(level.game, 40)
    assert level.where("Player")[0] == pytest.approx(-4, abs=0.1)
    assert level.where("Checkpoint/Flag")[1] > low + 0.4


@pytest.mark.long
def test_a_moving_platform_carries_the_player(level):
    level.add("Moving Platform", 2, 2)
    level.start()
    level.put_player(2, 3.1 if level.space.dimension == 3 else 2.45)
    advance(level.game, 120)
    assert level.where("MovingPlatform")[0] > 3.4
    assert level.where("Player")[0] == pytest.approx(level.where("MovingPlatform")[0], abs=0.3)


@pytest.mark.long
def test_a_falling_platform_waits_drops_its_rider_and_comes_back(level):
    level.add("Falling Platform", 15, 1)
    level.start()
    advance(level.game, 45)
    assert level.where("FallingPlatform") == pytest.approx([15, 1])
    level.put_player(15, 2.05 if level.space.dimension == 3 else 1.42)
    advance(level.game, 25)
    assert level.where("FallingPlatform") == pytest.approx([15, 1])
    advance(level.game, 70)
    assert max(level.where("FallingPlatform")[1], level.where("Player")[1]) < -1
    advance(level.game, 180)
    platform = level.game.tree.find("FallingPlatform")
    assert (level.where("FallingPlatform").tolist(), platform.enabled, platform.visible) == ([15, 1], True, True)
    assert level.where("Player")[0] == pytest.approx(-6, abs=0.1)


@pytest.mark.long
def test_a_door_blocks_the_way_until_its_switch_is_stepped_on(level):
    level.add("Door and Switch", -4)
    if level.space.dimension == 3:  # across the player's way
        change(level.edited_scene, "Doorway", "rotation", [0, -90, 0])
    change(level.edited_scene, "Doorway/Switch", "position", level.space.vector(5, 0))
    level.start()
    level.walk_until(lambda: False, 60)
    assert level.where("Player")[0] < -4
    before = level.player.position
    level.player.position = tuple(
        np.add(
            level.game.tree.find("Doorway/Switch").rigid_pose[: len(before)],
            np.multiply(before, [0, 1, 0][: len(before)]),
        )
    )
    advance(level.game, 65)
    level.player.position = before
    level.walk_until(lambda: level.where("Player")[0] > -3, 60)
    assert level.where("Player")[0] > -3


def test_spikes_hurt_and_the_player_comes_back_from_death(level):
    level.add("Spikes", -4)
    level.start()
    health, respawns = health_of(level.player), []
    level.game.tree.find("Player/Catch").connect("respawned", lambda: respawns.append(1))
    level.walk_until(lambda: health.current < 100)
    assert health.current == 66
    health.current = 1
    advance(level.game, 65)
    level.put_player(-4, 0.9 if level.space.dimension == 3 else 0.3)
    advance(level.game, 3)
    assert (respawns, health.current) == ([1], 100)


def test_the_enemy_finds_its_way_to_the_player_and_hurts(level):
    is_3d = level.space.dimension == 3
    wall = level.space.block("Wall", (-4.5, 1), (0.3, 2)) if is_3d else level.space.block("Step", (-4.5, 0), (1, 0.24))
    with level.edited_scene.document.begin("Add") as transaction:
        transaction.insert(level.edited_scene.tree.root.key.handle, 0, wall)
    level.add("Enemy" if is_3d else "Chasing Enemy", -3)
    level.start()
    health = health_of(level.player)
    for _ in range(40):
        if health.current == 100:
            advance(level.game, 10)
    assert health.current == 66


def test_the_goal_wins_the_level_for_the_player_alone(level):
    level.add("Goal", -3)
    level.start()
    flow = level.game.tree.find("GameFlow").behavior
    advance(level.game, 5)
    assert flow.state == "playing"
    level.walk_until(lambda: flow.state != "playing")
    assert flow.state == "won"


def test_the_score_of_an_autoload_counts_as_the_levels(edit, tmp_path):
    write_project(tmp_path)
    data = json.loads((tmp_path / "levels/one.scene.json").read_text("utf-8"))
    data["root"]["children"] = [node("Player", "Node3D", groups=["player"])]
    data.pop("connections", None)
    edited_scene = edit(write(tmp_path / "levels/one.scene.json", data))
    add_preset(edited_scene, preset_named("Coin", 3))
    assert [it.name for it in edited_scene.tree.root.children] == ["Player", "Coin"]


@pytest.mark.long
def test_seen_from_above_the_2d_enemy_goes_round_a_wall(edit, play):
    player = SPACE_2D.body("Player", "CharacterBody", (0, 3), SPACE_2D.ball(0.2), groups=["player"])
    edited_scene = edit(
        SPACE_2D.scene(player, SPACE_2D.block("Wall", (0, 1.5), (1.5, 0.2)), physics={"gravity": [0, 0]})
    )
    add_preset(edited_scene, preset_named("Chasing Enemy", 2))
    game = play(edited_scene.document.file.data)
    advance(game, 190)
    assert health_of(game.tree.find("Player")).current < 100


@pytest.mark.parametrize("space", [SPACE_2D], ids=["2d"])
def test_the_2d_enemy_can_be_stomped_on(level):
    level.add("Chasing Enemy", 0)
    level.start()
    level.put_player(0, 1)
    advance(level.game, 25)
    assert (level.game.tree.find("Chaser"), health_of(level.player).current) == (None, 100)
