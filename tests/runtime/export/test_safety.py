"""An export writes over nothing that the scene needs, and names whatever else it replaces."""

import os
import re

import pytest

import diorama
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.export.safety import review_export, write_export
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support import models
from tests.support.linked_levels import files_in, flow, instance, write_door_script
from tests.support.scenes import node, scene, write
from tests.support.systems import HAS_SYMLINKS, IS_WINDOWS, needs_symlinks

NEEDED = {
    "parts/gate.json": "a prefab",
    "sign.gltf": "an asset",
    "paint job/sign.png": "an asset",
    "two.json": "a linked level",
    "parts/of_two.json": "a prefab",
    "behaviors/door.py": "a script",
}


@pytest.fixture
def first(tmp_path):
    game = tmp_path / "game"
    models.save_sign(game / "sign.gltf")
    write_door_script(game)
    write(game / "parts/gate.json", scene(node("Art", "ModelInstance3D", model="../sign.gltf")))
    write(game / "parts/of_two.json", scene())
    write(game / "two.json", scene(instance("Part", "parts/of_two.json"), flow(nextScene="one.json")))
    return write(game / "one.json", scene(instance("Gate", "parts/gate.json"), flow(nextScene="two.json")))


def export(first, files):
    """Exports as any exporter would: `files` gives each path its content, or the file to copy there."""
    plan = ExportPlan(first, next(iter(files)))
    for path, content in files.items():
        plan.add(path, content) if isinstance(content, bytes) else plan.copy(content, path)
    review = review_export(open_tree(first), plan)
    write_export(plan)
    return review, plan.warnings


@pytest.mark.parametrize("options", [{}, {"flatten": True}, {"bundle": True}, {"flatten": True, "bundle": True}])
@pytest.mark.parametrize("name", NEEDED)
def test_an_output_that_the_scene_needs_is_refused(first, name, options):
    before = files_in(first.parent)
    message = f"{first.parent / name}: error: This is {NEEDED[name]} that the scene needs"
    with pytest.raises(diorama.SceneError, match=re.escape(message)):
        diorama.export(first, first.parent / name, **options)
    assert files_in(first.parent) == before


@pytest.mark.parametrize(
    "name",
    [
        "hard.json",
        "game/new/../parts/gate.json",
        *(pytest.param(it, marks=needs_symlinks) for it in ("link.json", "folder/gate.json")),
    ],
)
def test_a_needed_file_is_known_under_any_name_and_nothing_else_is_written(first, tmp_path, name):
    prefab = first.parent / "parts/gate.json"
    (tmp_path / "hard.json").hardlink_to(prefab)
    if HAS_SYMLINKS:
        (tmp_path / "link.json").symlink_to(prefab)
        (tmp_path / "folder").symlink_to(prefab.parent)
    before = files_in(tmp_path)
    with pytest.raises(diorama.SceneError, match="a prefab that the scene needs"):
        export(first, {tmp_path / "out.glb": b"level", tmp_path / "texture.png": b"png", tmp_path / name: b"other"})
    assert files_in(tmp_path) == before


def test_the_scene_itself_is_replaced_only_as_scene_json_that_names_it(first):
    with pytest.raises(diorama.SceneError, match="the scene itself"):
        export(first, {first: b"other"})
    assert diorama.export(first, first, flatten=True) == [] and '"instance"' not in first.read_text("utf-8")
    assert diorama.export(first, first, bundle=True) == [] and diorama.check(first) == []


def test_a_folder_in_the_way_is_refused_before_anything_is_written(first, tmp_path):
    (tmp_path / "out/one.json").mkdir(parents=True)
    with pytest.raises(diorama.SceneError, match="this is a folder"):
        diorama.export(first, tmp_path / "out/one.json", bundle=True)
    assert files_in(tmp_path / "out") == {}


def test_a_file_copied_onto_itself_is_left_alone_and_stays_the_users(first, tmp_path):
    model = first.parent / "sign.gltf"
    stamp = model.stat().st_mtime_ns
    assert export(first, {first.parent / "level.tscn": b"level", model: model}) == (([], []), [])
    assert model.stat().st_mtime_ns == stamp
    other_scene = write(tmp_path / "other.json", scene())
    assert export(other_scene, {model: b"other"})[0].foreign == [model]


def test_each_replaced_file_is_named_and_those_that_no_export_wrote_are_told_apart(first, tmp_path):
    ours, edited, same, theirs = (tmp_path / "out" / name for name in ("ours", "edited", "same", "theirs"))
    assert export(first, {ours: b"1", edited: b"1", same: b"1"}) == (([], []), [])
    edited.write_bytes(b"by hand")
    theirs.write_bytes(b"another project's")
    review, warnings = export(first, {ours: b"2", edited: b"2", same: b"1", theirs: b"2"})
    assert review == ([ours, edited, theirs], [edited, theirs])
    assert [it.code for it in warnings] == ["replaced-export", "replaced-file", "replaced-file"]
    assert all(str(path) in it.message for path, it in zip(review.replaced, warnings, strict=True))
    assert export(first, {ours: b"3", edited: b"3", theirs: b"3"})[0].foreign == []
    assert set(files_in(tmp_path / "out")) == {"ours", "edited", "same", "theirs"}


def test_a_bundle_names_the_files_of_another_project_that_it_replaces(first, tmp_path):
    theirs = write(tmp_path / "other/parts/gate.json", scene(name="Theirs"))
    (warning,) = diorama.export(first, tmp_path / "other/one.json", bundle=True)
    assert warning.code == "replaced-file" and str(theirs) in warning.message


@pytest.mark.parametrize("fault", ["damaged", "unwritable"])
def test_a_faulty_record_only_makes_files_count_as_foreign(first, tmp_path, monkeypatch, fault):
    data, out = tmp_path / "data", tmp_path / "out"
    monkeypatch.setenv("XDG_DATA_HOME", str(data))
    if fault == "unwritable":
        data.write_text("a file, where a folder belongs")
    export(first, {out: b"1"})
    if fault == "damaged":
        (record,) = data.rglob("*.json")
        record.write_text("[")
    assert export(first, {out: b"2"})[0].foreign == [out] and out.read_bytes() == b"2"


def test_a_file_that_is_embedded_from_outside_the_project_is_named_once(first, tmp_path):
    plan = ExportPlan(first, tmp_path / "out.glb")
    outside = tmp_path / "kit/rock.png"
    plan.add(plan.destination, b"level", made_from=[outside, first.parent / "sign.gltf", outside])
    review_export(open_tree(first), plan)
    assert [it.message for it in plan.warnings] == [f"Took {outside} from outside the scene's folder."]


@pytest.mark.parametrize("name", ["a.tscn:godot", "a.gltf:gltf", "a.json:resolved", "a.json:json"])
def test_a_path_that_no_file_can_have_is_an_error(first, tmp_path, name):
    folders = ["n" * 300, "a\0", "game/one.json", *(["what?"] if IS_WINDOWS else [])]
    if HAS_SYMLINKS:
        (tmp_path / "loop").symlink_to("loop")
        folders.append("loop")
    name, format = name.split(":")
    causes = "Can't write the file|not a file's name" + ("|Can't make the folder" if IS_WINDOWS else "")
    for folder in folders:
        with pytest.raises(diorama.SceneError, match=causes):
            diorama.export(first, tmp_path / folder / name, format=format)


def test_a_file_that_is_named_for_an_untrusted_script_is_refused(first):
    level = write(first, scene(node("Door", "Node3D", script={"name": "Door", "props": {"level": "two.json"}})))
    with pytest.raises(diorama.SceneError, match="a script's file that the scene needs"):
        diorama.export(level, first.parent / "two.json", format="resolved")


def test_a_read_only_file_is_refused_before_anything_is_written(first, tmp_path, monkeypatch):
    locked = write(tmp_path / "out/level", "old")
    monkeypatch.setattr(os, "access", lambda path, mode: path != locked)  # no file is read-only for root
    with pytest.raises(diorama.SceneError, match="read-only"):
        export(first, {locked: b"new", tmp_path / "out/art": b"art"})
    assert set(files_in(tmp_path / "out")) == {"level"}


def test_the_files_of_an_export_that_failed_later_still_count_as_exported(first, tmp_path):
    with pytest.raises(diorama.SceneError, match="Can't read"):
        export(first, {tmp_path / "level": tmp_path / "gone", tmp_path / "art": b"1"})
    assert export(first, {tmp_path / "art": b"2"})[0] == ([tmp_path / "art"], [])
