"""A project's actions and autoloads in a game, its faults, and its exports."""

import json

import pytest

import diorama
from diorama.runtime.game import Game
from diorama.runtime.game.tape_recorder import record_tape
from diorama.runtime.input.events import CallHandlerEvent
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.gameplay import behavior_node, signal_connection
from tests.support.projects import ROLL, call, level, project, shown_score, take_coin, write_project
from tests.support.scenes import node, scene, write


@pytest.fixture
def folder(tmp_path):
    return write_project(tmp_path / "game").parent


def test_the_score_lasts_across_levels_and_a_restart_takes_back_this_levels(tmp_path, space):
    with diorama.start(write_project(tmp_path, space.dimension)) as game:
        assert not game.find("Hud/Layer").visible
        call(game, "Flow", "changeScene")
        take_coin(game)
        assert game.find("Hud/Layer").visible and shown_score(game) == "Score 5"
        call(game, "Flow", "changeScene")
        for _ in range(2):
            assert shown_score(game) == "Score 5"
            take_coin(game)
            assert shown_score(game) == "Score 10"
            call(game, "Flow", "restart")
        call(game, "Flow", "changeScene")
        call(game, "Flow", "changeScene")
        assert shown_score(game) == "Score 0"


def test_changed_props_and_freed_nodes_last_even_past_a_level_without_autoloads(folder):
    write(folder / "levels/two.scene.json", level("one.scene.json", autoloads={"mode": "off"}))
    with diorama.start(folder / "levels/one.scene.json") as game:
        game.find("Hud/Layer").set("letterbox", 0.1)
        game.find("Hud/Score").behavior.set("scoreToWin", 50)
        game.find("Hud/Layer/ScoreText").queue_free()
        call(game, "Flow", "changeScene")
        assert not game.find("Hud")
        call(game, "Flow", "changeScene")
        assert game.find("Hud/Layer").letterbox == 0.1 and game.find("Hud/Score").behavior.score_to_win == 50
        assert not game.find("Hud/Layer/ScoreText")


def test_the_menu_continues_a_game_that_was_saved_in_a_level(folder):
    with diorama.start(folder / "levels/one.scene.json") as game:
        take_coin(game)
        call(game, "Flow", "changeScene")
        call(game, "Flow", "save")
        stored = json.loads(json.dumps(game.stored))
    with diorama.start(folder) as game:
        game.stored.update(stored)
        call(game, "Flow", "continueFrom")
        assert game.tree.scope.file.path.name == "two.scene.json" and shown_score(game) == "Score 5"
        call(game, "Flow", "restart")
        assert shown_score(game) == "Score 5"


def test_a_tape_repeats_across_levels(folder):
    path = folder / "levels/one.scene.json"
    with diorama.start(path) as game:
        tape = record_tape(game)
        for target, handler in (("/root/Hud/Score", "addScore"), ("/root/Flow", "changeScene")):
            game.input.send(CallHandlerEvent(target, handler, ()))
            game.tick(2)
    with Game(open_tree(path), tape) as again:
        again.input.replay(tape.events, until=tape.steps)
        again.tick(tape.steps)
        assert again.tree.scope.file.path.name == "two.scene.json" and shown_score(again) == "Score 1"


def test_a_scenes_own_action_and_node_win(folder):
    own = {"type": "button", "keys": ["KeyZ"]}
    assert open_tree(folder / "levels/one.scene.json").settings["input"]["roll"]["keys"] == ("KeyQ",)
    with diorama.start(write(folder / "own.scene.json", scene(node("Hud", "Node"), input={"roll": own}))) as game:
        assert game.tree.settings["input"]["roll"]["keys"] == ("KeyZ",) and not game.find("Hud").children


def test_a_connection_to_a_group_reaches_the_level_and_the_autoloads_once_each(folder):
    own = behavior_node("Own", "ScoreKeeper") | {"groups": ["score"]}
    path = write(folder / "levels/one.scene.json", level("two.scene.json", own))
    with diorama.start(path) as game:
        take_coin(game)
        assert shown_score(game) == "Score 5" and game.find("Own").behavior.score == 5
        call(game, "Flow", "changeScene")
        take_coin(game)
        assert shown_score(game) == "Score 10"


def test_an_autoloads_connection_to_a_group_reaches_each_levels_members(folder):
    wire = {"from": "Alarm", "signal": "timeout", "toGroup": "doors", "handler": "queueFree"}
    write(folder / "ui/hud.scene.json", scene(node("Alarm", "Timer"), connections=[wire]))
    for name, next_name in (("one", "two"), ("two", "one")):
        write(folder / f"{name}.scene.json", level(f"{next_name}.scene.json", node("Door", "Node", groups=["doors"])))
    with diorama.start(folder / "one.scene.json") as game:
        for _ in range(2):
            assert game.find("Door")
            game.find("Hud/Alarm").emit("timeout")
            game.tick()
            assert not game.find("Door")
            call(game, "Flow", "changeScene")


@pytest.mark.parametrize(
    ("mode", "own_groups", "wire", "codes"),
    [
        ("on", [], {"handler": "addScor"}, ["unknown-handler"]),
        ("on", [], {"handler": "setValue", "args": ["five"]}, ["wrong-arguments"]),
        ("off", [], {"handler": "addScor"}, []),
        ("on", ["score"], {}, []),
        ("off", ["score"], {}, ["unknown-handler"]),
    ],
)
def test_a_connection_to_a_group_is_checked_against_the_autoloads_too(folder, mode, own_groups, wire, codes):
    bar = node("Layer", "HudLayer", node("Bar", "UiBar", groups=["score"]))
    write(folder / "ui/hud.scene.json", scene(behavior_node("Score", "ScoreKeeper") | {"groups": ["score"]}, bar))
    data = level("menu.scene.json", node("Plain", "Node", groups=own_groups), autoloads={"mode": mode})
    data["connections"][0] |= wire
    assert [it.code for it in diorama.check(write(folder / "wired.scene.json", data))] == codes


def test_an_error_in_an_autoloads_own_settings_is_found_before_play(folder):
    hud = folder / "ui/hud.scene.json"
    write(hud, json.loads(hud.read_text("utf-8")) | {"type": "level"})
    (problem,) = [it for it in diorama.check(folder / "levels/one.scene.json") if it.severity == "error"]
    assert problem.code == "broken-autoload" and "in hud.scene.json. 'type' can't be 'level'" in problem.message


def test_a_path_into_an_autoload_is_checked_and_wired(folder):
    def wired_to(path):
        wires = [signal_connection("Ui/Coin", "pressed", path, "addScore")]
        return write(folder / "wired.scene.json", level("menu.scene.json") | {"connections": wires})

    assert [it.code for it in diorama.check(wired_to("/root/Hud/Scor"))] == ["missing-node"]
    path = wired_to("/root/Hud/Score")
    assert not diorama.check(path)
    with diorama.start(path) as game:
        take_coin(game)
        assert shown_score(game) == "Score 1"


@pytest.mark.parametrize(
    ("data", "severity", "words"),
    [
        ("{", "error", PROJECT_FILE_NAME),
        ([], "error", "not a project"),
        (project(format=2), "error", "format 2"),
        (project(layers=3), "error", "'layers'"),
        (project(input={"roll": {}}), "error", "needs 'type'"),
        (project(autoloads={"a/b": "ui/hud.scene.json"}), "error", "can't name an autoload"),
        (project(autoloads={"Hud": "gone.scene.json"}), "error", "gone.scene.json"),
        (project(autoloads={"Hud": PROJECT_FILE_NAME}), "error", "not a scene"),
        (project(autoloads={"Hud": "broken.scene.json"}), "error", "/root/Text"),
        (project(autoloads={"Flat": "menu.scene.json"}), "warning", "left out of this 3D scene"),
        (project(icon="gone.png"), "warning", "gone.png"),
        (project(firstscene="x"), "warning", "firstScene"),
    ],
)
def test_a_fault_is_named_in_each_scene_and_an_error_stops_play(folder, data, severity, words):
    write(folder / "broken.scene.json", scene(node("Text", "UiText", size="big")))
    (folder / PROJECT_FILE_NAME).write_text(data if isinstance(data, str) else json.dumps(data))
    path = folder / "levels/one.scene.json"
    assert [it.severity for it in diorama.check(path) if words in it.message] == [severity]
    if severity == "error":
        with pytest.raises(SceneError):
            diorama.start(path)
    else:
        diorama.start(path).close()


@pytest.mark.parametrize("flatten", [False, True])
def test_an_export_for_incanto_holds_the_project_in_each_level(folder, tmp_path, flatten):
    output = tmp_path / "out/menu.scene.json"
    warnings = diorama.export(folder, output, format="incanto", bundle=True, flatten=flatten)
    messages = " ".join(it.message for it in warnings)
    assert "'name', 'firstScene'" in messages and "do not last to the next: 'Hud'" in messages
    assert not (output.parent / PROJECT_FILE_NAME).exists() and "autoloads" not in json.loads(output.read_text("utf-8"))
    with diorama.start(output) as game:
        assert not game.find("Hud/Layer").visible
        call(game, "Flow", "changeScene")
        take_coin(game)
        assert shown_score(game) == "Score 5" and "roll" in game.tree.settings["input"]


def test_a_bundle_from_a_subfolder_is_a_project_and_a_plain_copy_says_that_it_is_not(folder, tmp_path):
    source = folder / "levels/one.scene.json"
    assert not diorama.export(source, tmp_path / "out/start.scene.json", bundle=True)
    assert PROJECT_FILE_NAME in diorama.export(source, tmp_path / "copy/one.scene.json")[0].message
    folder.rename(tmp_path / "elsewhere")
    with diorama.start(tmp_path / "out") as game:
        take_coin(game)
        call(game, "Flow", "changeScene")
        assert shown_score(game) == "Score 5"


@pytest.mark.parametrize("format", ["json", "incanto"])
def test_a_bundle_holds_a_level_that_is_reached_through_an_autoloads_game_flow(folder, tmp_path, format):
    write(folder / "ui/hud.scene.json", scene(behavior_node("Flow", "GameFlow")))
    wire = signal_connection("Ui/Coin", "pressed", "Hud/Flow", "changeScene", args=["end.scene.json"])
    write(folder / "ui/end.scene.json", scene(name="End"))
    start = write(folder / "levels/start.scene.json", level("") | {"connections": [wire]})
    diorama.export(start, tmp_path / "out/start.scene.json", format=format, bundle=True)
    folder.rename(tmp_path / "elsewhere")
    with diorama.start(tmp_path / "out/start.scene.json") as game:
        take_coin(game)
        game.tick()
        assert game.tree.settings["name"] == "End"


def test_no_export_replaces_the_project_file(folder):
    with pytest.raises(SceneError, match="the project file"):
        diorama.export(folder / "menu.scene.json", folder / PROJECT_FILE_NAME)


@pytest.mark.parametrize(("format", "name"), [("godot", "a.tscn"), ("gltf", "a.gltf"), ("resolved", "a.level.json")])
@pytest.mark.long
def test_the_other_exports_hold_the_autoloads_and_name_the_rest(folder, tmp_path, format, name):
    warnings = diorama.export(folder / "levels/one.scene.json", tmp_path / "out" / name, format=format)
    assert '"Hud"' in (tmp_path / "out" / name).read_text("utf-8")
    assert any("settings of the project are left out" in it.message for it in warnings)
    assert diorama.load(folder / "levels/one.scene.json")["input"]["roll"]["keys"][0] == ROLL["keys"][0]
