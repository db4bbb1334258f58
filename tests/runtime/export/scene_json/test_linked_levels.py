"""Exporting a scene that leads to other levels, or that has scripts."""

import json
import shutil

import pytest

import diorama
from tests.support import models
from tests.support.gameplay import behavior_node
from tests.support.linked_levels import (
    LAYOUTS,
    exit_wire,
    files_in,
    flow,
    instance,
    level,
    next_level,
    write_door_script,
    write_game,
)
from tests.support.scenes import node, scene, write
from tests.support.systems import needs_symlinks


def codes(warnings):
    return sorted(it.code for it in warnings)


@pytest.mark.parametrize("flatten", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_export_leads_to_the_same_level_and_a_bundle_to_its_copy(tmp_path, layout, flatten):
    game, out = tmp_path / "game", tmp_path / "out/deep"
    first = write_game(game, layout)
    assert next_level(first, game) == game / "more/two.scene.json"
    assert diorama.export(first, out / "plain.json", flatten=flatten, scripts=game) == []
    assert next_level(out / "plain.json", game) == game / "more/two.scene.json"
    warnings = diorama.export(first, out / "bundle.json", flatten=flatten, bundle=True, scripts=game)
    assert all("elsewhere.json" in it.message for it in warnings)
    shutil.rmtree(game)
    assert next_level(out / "bundle.json", out) == out / "more/two.scene.json"


def test_a_link_that_an_export_cannot_adjust_is_named(tmp_path):
    """A GameFlow on a prefab's root finds levels from the scene's folder, but the path is in the prefab's file."""
    prefab = scene() | {"root": flow(nextScene="more/two.scene.json")}
    first = write_game(
        tmp_path, (level(instance("Exit", "parts/p.scene.json"), wires=[exit_wire("Exit")]), {"p": prefab})
    )
    (warning,) = diorama.export(first, tmp_path / "out/a.json")
    assert "p.scene.json" in warning.message and "Flatten or bundle" in warning.message
    for option in ("flatten", "bundle"):
        assert diorama.export(first, out := tmp_path / option / "a.json", **{option: True}) == []
        assert next_level(out).name == "two.scene.json"


@pytest.mark.parametrize("flatten", [False, True])
def test_a_bundle_holds_a_cycle_of_levels_with_all_that_each_needs(tmp_path, flatten):
    work, out = tmp_path / "work", tmp_path / "out"
    models.save_sign(work / "extra/art/sign.gltf")
    write(work / "extra/parts/sign.scene.json", scene(node("Art", "ModelInstance3D", model="../art/sign.gltf")))
    write_door_script(work / "extra")
    wires = [exit_wire("Exit")]
    first = write(work / "game/one.scene.json", level(flow(nextScene="two.scene.json"), wires=wires))
    write(work / "game/two.scene.json", level(flow(nextScene="../extra/three.scene.json"), wires=wires))
    third = level(flow(nextScene="../game/one.scene.json"), instance("Sign", "parts/sign.scene.json"), wires=wires)
    write(work / "extra/three.scene.json", third)
    warnings = diorama.export(first, out / "start.json", flatten=flatten, bundle=True)
    assert set(codes(warnings)) == {"outside-file"}
    assert all(name in str(warnings) for name in ("three.scene.json", "sign.gltf", "sign.png", "door.py"))
    shutil.rmtree(work)
    visited = [out / "start.json"]
    for _ in range(3):
        assert diorama.check(visited[-1]) == []
        visited.append(next_level(visited[-1]))
    assert [it.name for it in visited] == ["start.json", "two.scene.json", "three.scene.json", "start.json"]
    assert (visited[2].parent / "behaviors/door.py").is_file()
    assert ('"instance"' in visited[2].read_text("utf-8")) != flatten


def test_a_bundle_names_each_linked_level_that_is_missing_or_will_not_play(tmp_path):
    (tmp_path / "torn.json").write_text("{")
    write(tmp_path / "faulty.json", scene(instance("Lost", "lost.json")))
    wires = [exit_wire("Exit", "changeScene", name) for name in ("tow.json", "torn.json", "faulty.json")]
    first = write(tmp_path / "one.json", level(flow(), wires=wires))
    warnings = diorama.export(first, tmp_path / "out/one.json", flatten=True, bundle=True)
    assert codes(warnings) == ["broken-level", "broken-level", "missing-file", "missing-file"]
    assert all(name in str(warnings) for name in ("tow.json", "torn.json", "faulty.json", "lost.json"))
    assert set(files_in(tmp_path / "out")) == {"one.json", "torn.json", "faulty.json"}


def test_a_bundle_in_the_scenes_folder_leaves_its_levels_and_scripts_alone(tmp_path):
    first = write_game(tmp_path, "prop in a prefab")
    before = files_in(tmp_path)
    assert diorama.export(first, tmp_path / "copy.json", bundle=True) == []
    assert files_in(tmp_path) == before | {"copy.json": first.read_bytes()}


def test_untrusted_scripts_are_copied_without_running_and_their_files_are_named(tmp_path):
    first = write_game(tmp_path / "game", "script's prop")
    (tmp_path / "game/behaviors/loud.py").write_text("raise SystemExit('it ran')")
    for bundle, consequence in ((True, "it is not in the bundle"), (False, "its path is not adjusted")):
        (warning,) = diorama.export(first, tmp_path / f"out/{bundle}.json", bundle=bundle)
        assert (warning.code, warning.path) == ("undeclared-file", "/root/Part/Exit")
        assert all(words in warning.message for words in ("more/two.scene.json", consequence, "not trusted"))
    assert files_in(tmp_path / "out/behaviors") == files_in(tmp_path / "game/behaviors")


def test_untrusted_scripts_do_not_join_those_of_another_project_which_may_be_trusted(tmp_path):
    first = write_game(tmp_path / "game", "prop")
    (tmp_path / "mine/behaviors").mkdir(parents=True)
    (tmp_path / "mine/behaviors/own.py").write_text("")
    (warning,) = diorama.export(first, tmp_path / "mine/a.json", bundle=True)
    assert warning.code == "scripts-left-out" and "door.py" in warning.message
    assert set(files_in(tmp_path / "mine/behaviors")) == {"own.py"}
    assert diorama.export(first, tmp_path / "mine/a.json", bundle=True, scripts=tmp_path / "game") == []
    assert set(files_in(tmp_path / "mine/behaviors")) == {"own.py", "door.py"}


@needs_symlinks
def test_scripts_from_outside_the_project_are_named_whether_linked_or_given(tmp_path):
    first = write(tmp_path / "game/one.json", scene())
    write_door_script(tmp_path / "shared")
    script = tmp_path / "shared/behaviors/door.py"
    (given,) = diorama.export(first, tmp_path / "a/one.json", bundle=True, scripts=tmp_path / "shared")
    (tmp_path / "game/behaviors").mkdir()
    (tmp_path / "game/behaviors/link.py").symlink_to(script)
    (linked,) = diorama.export(first, tmp_path / "b/one.json", bundle=True)
    assert given.message == linked.message == f"Took {script} from outside the scene's folder."
    assert files_in(tmp_path / "b/behaviors") == {"link.py": script.read_bytes()}


def test_only_what_is_declared_is_a_file_and_plain_text_that_names_one_is_pointed_out(tmp_path):
    write_door_script(tmp_path)
    for name in ("sign.txt", "note.txt", "river.png"):
        (tmp_path / name).write_text(name)
    nodes = [
        behavior_node("Door", "Door", sign="sign.txt", note="note.txt"),
        node("Hero", "ModelInstance3D", animation="mixamo.com"),
        node("River", "River3D", texture="river.png"),
    ]
    first = write(tmp_path / "one.json", scene(*nodes))
    (warning,) = diorama.export(first, tmp_path / "bundle/one.json", bundle=True, scripts=tmp_path)
    assert "note.txt" in warning.message and "FilePath" in warning.message
    assert set(files_in(tmp_path / "bundle")) == {"one.json", "sign.txt", "river.png", "behaviors/door.py"}
    diorama.export(first, tmp_path / "out/one.json", scripts=tmp_path)
    door, hero, river = json.loads((tmp_path / "out/one.json").read_text("utf-8"))["root"]["children"]
    assert door["script"]["props"] == {"sign": "../sign.txt", "note": "note.txt"}
    assert (hero["props"], river["props"]) == ({"animation": "mixamo.com"}, {"texture": "../river.png"})
