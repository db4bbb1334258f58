"""Linked levels and files: the warnings for those that are not there, and what a script gets."""

import pytest

import diorama
from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.gameplay import behavior_node
from tests.support.linked_levels import LAYOUTS, exit_wire, flow, level, write_door_script, write_game
from tests.support.scenes import scene, write
from tests.support.scripts import write_project


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_misspelt_level_is_a_warning_and_the_scene_still_plays(tmp_path, layout):
    first = write_game(tmp_path, layout)
    assert diorama.check(first, scripts=tmp_path) == []
    (tmp_path / "more/two.scene.json").rename(tmp_path / "more/tow.scene.json")
    (problem,) = diorama.check(first, scripts=tmp_path)
    assert (problem.severity, problem.code) == ("warning", "missing-scene") and problem.path.startswith("/root/Part")
    assert problem.message.endswith("two.scene.json', which is no local file. Did you mean 'tow.scene.json'?")
    assert diorama.run(first, 2, scripts=tmp_path)["steps"] == 2


@pytest.mark.parametrize("url", ["https://example.invalid/a.json", ".", "a\0b", "x" * 5000 + ".json"])
def test_a_path_that_can_lead_to_no_file_is_only_a_warning(tmp_path, url):
    first = write(tmp_path / "a.json", level(flow(nextScene=url), wires=[exit_wire("Exit", "changeScene", url)]))
    assert [it.code for it in diorama.check(first)] == ["missing-scene"] * 2
    diorama.export(first, tmp_path / "out/a.json", bundle=True)
    diorama.export(first, tmp_path / "out/a.json")


def test_a_scripts_own_handler_of_the_same_name_takes_no_file(tmp_path):
    source = """
        class Stage(diorama.Behavior):
            @diorama.handler("changeScene", diorama.Text("", "act"))
            def change(self, act): ...
    """
    data = level(behavior_node("Exit", "Stage"), wires=[exit_wire("Exit", "changeScene", "act.two")])
    first = write_project(tmp_path, data, source)
    assert diorama.check(first, scripts=tmp_path) == []
    for scripts in (tmp_path, None):
        diorama.export(first, tmp_path / "out/a.json", scripts=scripts)
        assert '"act.two"' in (tmp_path / "out/a.json").read_text("utf-8")


def test_a_script_reads_a_file_prop_as_a_whole_path_or_none(tmp_path):
    write_door_script(tmp_path)
    first = write(tmp_path / "a.json", scene(behavior_node("Door", "Door", sign="sign.txt")))
    assert [it.code for it in diorama.check(first, scripts=tmp_path)] == ["missing-file"]
    with Game(open_tree(first, tmp_path)) as game:
        door = game.tree.find("Door").behavior
        assert (door.sign, door.level) == (tmp_path / "sign.txt", None)
        door.level, door.sign = door.sign, None
        assert (door.sign, door.level) == (None, tmp_path / "sign.txt")


def test_a_file_prop_with_a_default_is_explained(tmp_path):
    source = 'class Sign(diorama.Behavior):\n    text = diorama.FilePath("sign.txt", "What it says.")'
    problems = diorama.check(write_project(tmp_path, scene(), source), scripts=tmp_path)
    assert "mine.py, line 3" in problems[0].message and "no default" in problems[0].message
