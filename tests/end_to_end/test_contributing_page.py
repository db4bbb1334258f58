"""The examples in CONTRIBUTING.md work, and a new tool or check needs nothing but its own file."""

import re
from pathlib import Path

import pytest

import diorama
from diorama.editor import tools
from diorama.editor.checks import built_in
from diorama.runtime.nodes import BUILT_IN_TYPES
from tests.support.scenes import advance, box, node, scene, write

PAGE = Path(__file__).parents[2] / "CONTRIBUTING.md"
NODE_TYPE, TOOL, CHECK = re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.S)


def add_file(package, name, source, folder, monkeypatch):
    (folder / f"{name}.py").write_text(source, "utf-8")
    monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])


@pytest.fixture
def lift_tool(tmp_path, monkeypatch):
    add_file(tools, "lift", TOOL, tmp_path, monkeypatch)


def test_the_tool(lift_tool, editor):
    editor.show(scene(node("It", "Node3D")))
    editor.select("It")
    editor.run("lift")
    editor.click((40, 200))
    assert (editor.node("It").position, editor.history.undoText()) == ((0, 1, 0), "Lift")


def test_the_check(tmp_path, monkeypatch):
    add_file(built_in, "gains_energy", CHECK, tmp_path, monkeypatch)
    path = write(tmp_path / "a.scene.json", scene(node("It", "RigidBody3D", collider=box(1, 1, 1), restitution=2)))
    assert [problem.code for problem in diorama.check(path)] == ["gains-energy"]


def test_the_node_type(play, monkeypatch):
    names = {"__name__": "spinner"}
    exec(NODE_TYPE, names)
    monkeypatch.setattr("diorama.runtime.tree.loading.project.BUILT_IN_TYPES", (*BUILT_IN_TYPES, names["Spinner"]))
    game = play(scene(node("It", "Spinner")))
    advance(game, 30)
    assert game.tree.find("It").rotation == pytest.approx((0, 45, 0))


def test_each_file_and_folder_that_the_page_names_exists():
    paths = re.findall(r"`((?:editor|panels|runtime|resources|tests|diorama)/[\w/.]*)`", PAGE.read_text("utf-8"))
    assert len(paths) > 10 and [it for it in paths if not (PAGE.parent / it).exists()] == []
