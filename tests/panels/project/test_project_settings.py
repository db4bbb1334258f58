"""File > Project Settings, and what a project changes in the other panels."""

import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import diorama
from diorama import resources
from diorama.editor.build_game.first_level import first_level
from diorama.editor.build_game.game_build import BuildOptions, GameBuild
from diorama.editor.build_game.game_data import GameData
from diorama.editor.file_moves.moves import Moves
from diorama.editor.inspector.project_rows import project_summary
from diorama.editor.operations.add_node import add_node_of_type, add_preset
from diorama.editor.operations.connections import groups_in
from diorama.editor.operations.presets import preset_named
from diorama.editor.play.play_session import PlaySession
from diorama.editor.project import settings
from diorama.runtime.behaviors.rules.score import ScoreKeeper
from diorama.runtime.input.events import CallHandlerEvent
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME
from diorama.runtime.tree.scene_layers import layers_in
from diorama.runtime.tree.validation import validate
from tests.support.gameplay import signal_connection
from tests.support.projects import ROLL, call, level, project, shown_score, take_coin, write_project
from tests.support.scenes import node, scene, write


def on_disk(folder):
    return json.loads((folder / PROJECT_FILE_NAME).read_text("utf-8"))


@pytest.fixture
def folder(editor, tmp_path):
    write_project(tmp_path / "game", dimension=2)
    editor.window.files.open_path(tmp_path / "game/levels/one.scene.json")
    return tmp_path / "game"


def test_a_project_is_made_and_filled_by_mouse(editor, qtbot, tmp_path):
    editor.window.files.open_path(write(tmp_path / "game/start.scene.json", scene(input={"roll": ROLL})))
    with editor.answering_dialogs("Ok"):
        editor.window.commands["project_settings"].trigger()
    (window,) = editor.window.projects.by_path.values()
    window.autoloads.buttons["New Score HUD"].click()
    window.input.buttons["Move from This Scene"].click()
    QTest.keyClicks(window.layers.new_name, "enemies")
    QTest.keyClick(window.layers.new_name, Qt.Key.Key_Return)
    shared = {"autoloads": {"Hud": "hud.scene.json"}, "input": {"roll": ROLL}, "layers": ["enemies"]}
    assert on_disk(tmp_path / "game") == project(name="game", firstScene="start.scene.json", **shared)
    tree = editor.edited_scene.tree
    assert not editor.data.get("input") and "roll" in tree.settings["input"] and "enemies" in layers_in(tree).names
    qtbot.waitUntil(lambda: len(window.input.rows) == 1)
    window.undo.trigger()
    assert "enemies" not in layers_in(tree).names
    window.close()
    editor.activate()
    assert shown_score(editor.play_paused()) == "Score 0"


@pytest.mark.long
def test_the_input_panel_shows_whose_an_action_is_and_moves_it(editor, qtbot, folder):
    dock = editor.window.input
    dock.set_in_view(True)

    def choose(action, option, origin):
        dock.cards[action].extra_options[option]()
        qtbot.waitUntil(lambda: dock.cards[action].origin.text() == origin)

    assert [dock.cards[it].origin.text() for it in ("roll", "jump")] == ["project", "scene"]
    choose("jump", "Move to the Project", "project")
    choose("roll", "Override in This Scene", "overrides project")
    choose("roll", "Use the Project's", "project")
    dock.cards["roll"].remove.click()
    assert list(on_disk(folder)["input"]) == ["jump"] and "roll" not in editor.edited_scene.tree.settings["input"]


@pytest.mark.long
def test_a_node_moves_to_the_project_with_its_wiring_and_a_rewind_repeats_it(editor, folder):
    text = node("Text", "UiText", text="old")
    wires = [signal_connection("Ui/Coin", "pressed", "Tally/Text", "setText", args=["new"])]
    data = level("two.scene.json", node("Tally", "HudLayer", text), dimension=2) | {"connections": wires}
    editor.window.files.open_path(write(folder / "levels/three.scene.json", data))
    editor.select("Tally")
    editor.window.commands["make_autoload"].trigger()
    assert on_disk(folder)["autoloads"]["Tally"] == "tally.scene.json" and not editor.node("Tally")
    assert not list(validate(editor.edited_scene.tree)) and "score" in groups_in(editor.edited_scene.tree)
    game = editor.play_paused()
    for path, handler in (("/root/Ui/Coin", "press"), ("/root/Hud/Score", "addScore"), ("/root/Flow", "changeScene")):
        game.input.send(CallHandlerEvent(path, handler, ()))
        editor.step(2)
    run = editor.session.play_mode.run
    run.show_step(game.ticks - 1)
    assert run.replay_preview.tree.find("Tally/Text").text == "new"
    again = run.restart_for_replay()
    again.game.tick(game.ticks - 1)
    assert shown_score(again.game) == "Score 1" and again.game.find("Tally/Text").text == "new"
    again.discard()


@pytest.mark.long
def test_changes_on_disk_are_followed_and_a_damaged_file_is_left_alone(editor, folder):
    write(folder / PROJECT_FILE_NAME, project(input={"swim": ROLL}))
    editor.window.files.file_watcher.check_files()
    assert "swim" in editor.edited_scene.tree.settings["input"]
    (folder / PROJECT_FILE_NAME).write_text("{oops")
    editor.window.commands["project_settings"].trigger()
    (window,) = editor.window.projects.by_path.values()
    assert "can't be read" in window.notice.text() and not window.tabs.isEnabled()
    assert (folder / PROJECT_FILE_NAME).read_text("utf-8") == "{oops"


def test_a_reload_is_an_undo_step_and_a_move_is_followed_by_the_whole_history(editor, folder):
    document, mover = editor.session.projects.current, editor.session.file_mover
    material = editor.window.materials.open(
        write(folder / "a.material.json", {"type": "material", "texture": "ui/a.png"})
    )
    material.document.edit("Roughen", lambda data: data | {"roughness": 0.25})
    document.edit("Rename", lambda data: data | {"name": "Mine"})
    write(document.path, on_disk(folder) | {"name": "Theirs"})
    document.check_files()
    moves = Moves({folder / "ui": folder / "screens"})
    mover.move(mover.plan(moves, folder))
    document.undo()
    assert (on_disk(folder)["name"], document.undo_label) == ("Mine", "Rename")
    assert on_disk(folder)["autoloads"] == {"Hud": "screens/hud.scene.json"}
    material.undo.trigger()
    assert json.loads(material.document.path.read_text("utf-8")) == {"type": "material", "texture": "screens/a.png"}
    mover.undo()
    document.redo()
    assert (on_disk(folder)["name"], on_disk(folder)["autoloads"]) == ("Theirs", {"Hud": "ui/hud.scene.json"})
    material.close()


def test_moving_files_keeps_the_project_right(editor, folder):
    mover = editor.session.file_mover
    moves = Moves({folder / "ui": folder / "screens", folder / "menu.scene.json": folder / "levels/title.scene.json"})
    mover.move(mover.plan(moves, mover.project_folder_for(moves)))
    assert on_disk(folder)["autoloads"] == {"Hud": "screens/hud.scene.json"}
    assert on_disk(folder)["firstScene"] == "levels/title.scene.json"
    assert editor.edited_scene.tree.scope.project_file.autoloads[0].path == folder / "screens/hud.scene.json"
    leaving = Moves({folder / "levels/two.scene.json": folder.parent / "two.scene.json"})
    assert "no longer be part of its project" in str(mover.plan(leaving, folder).warnings)


@pytest.mark.long
def test_a_new_tile_map_paints_with_the_projects_first_tile_set(editor, folder):
    settings.add_to_list(editor.session.projects.current, "tileSets", "art/ground.tileset.json")
    add_node_of_type(editor.edited_scene, TileMap2D)
    assert editor.node("TileMap2D").tile_set_path == folder / "art/ground.tileset.json"


def test_a_build_starts_in_the_first_scene_and_keeps_the_score(editor, folder, tmp_path):
    with first_level(editor.session.scenes) as tree:
        build, data = GameBuild(tree, BuildOptions(tmp_path / "build")), GameData(tree)
    assert build.launcher.stem == "coin-run" and not build.warnings and data.dimensions == {2}
    for name, source in data.files.items():
        (file := tmp_path / "data" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(source if isinstance(source, bytes) else source.read_bytes())
    with diorama.start(tmp_path / "data/menu.scene.json") as game:
        call(game, "Flow", "changeScene")
        take_coin(game)
        call(game, "Flow", "changeScene")
        assert shown_score(game) == "Score 5"


def test_a_ready_made_coin_scores_in_the_autoload_and_brings_no_second_hud(edit, tmp_path, space):
    write_project(tmp_path)
    new_scene = json.loads(resources.text(f"presets/new_{space.dimension}d.scene.json"))
    edited_scene = edit(write(tmp_path / "new.scene.json", new_scene))
    add_preset(edited_scene, preset_named("Coin", space.dimension))
    run = PlaySession(edited_scene)
    run.game.find("Coin").position = run.game.find("Player").position
    run.game.tick(5)
    assert shown_score(run.game) == "Score 1" and len(run.tree.behaviors_of_type(ScoreKeeper)) == 1
    run.discard()


def test_the_inspector_says_the_same_of_autoloads_during_play(tmp_path):
    with diorama.start(write_project(tmp_path).parent / "levels/one.scene.json") as game:
        assert project_summary(game.tree).splitlines()[1:] == [
            "Autoloads in Play: Hud.",
            "Actions from the project: roll.",
        ]
