"""Saving and exporting a document."""

import difflib
import json
import shutil

import pytest

from diorama.editor.operations import hierarchy
from diorama.runtime.scene.problems import SceneError
from tests.support.documents import drag_prop
from tests.support.scenes import corpus, mesh, scene, write
from tests.support.systems import needs_posix


def test_saving_an_unchanged_scene_does_not_touch_the_file(edit, tmp_path):
    path = tmp_path / "odd.scene.json"
    path.write_text(json.dumps(scene(mesh()), separators=(" ,", ":")), encoding="utf-16")
    before = path.read_bytes(), path.stat().st_ino, path.stat().st_mtime_ns
    edited_scene = edit(path)
    drag_prop(edited_scene, "Mesh", "position", [1, 2, 3])
    edited_scene.document.undo()
    edited_scene.save(path)
    assert (path.read_bytes(), path.stat().st_ino, path.stat().st_mtime_ns) == before


@pytest.mark.parametrize("name", ["arena/game", "village/village", "sideview/game"])
def test_moving_one_node_changes_only_its_line(edit, tmp_path, name):
    shutil.copytree(corpus(name).parent, tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    tmp_path.chmod(0o700)
    path = tmp_path / corpus(name).name
    edited_scene = edit(path)
    drag_prop(edited_scene, "Player", "position", [1, 2.5, 3])
    edited_scene.save(path)
    difference = difflib.unified_diff(*(it.read_text("utf-8").splitlines() for it in (corpus(name), path)), n=0)
    assert [line[0] + line[1:].strip()[:11] for line in list(difference)[3:]] == ['-"position":', '+"position":']


@needs_posix
def test_a_full_disk_leaves_the_old_file_whole_and_the_document_modified(edit, tmp_path):
    import resource

    path = write(tmp_path / "a.scene.json", scene(mesh()))
    before, edited_scene, limits = path.read_bytes(), edit(path), resource.getrlimit(resource.RLIMIT_FSIZE)
    drag_prop(edited_scene, "Mesh", "position", [1, 2, 3])
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(SceneError, match=r"a\.scene\.json.*Can't write"):
            edited_scene.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (path.read_bytes(), list(tmp_path.iterdir()), edited_scene.document.is_modified) == (before, [path], True)


def test_save_as_keeps_prefabs_reachable_even_after_undo(edit, tmp_path):
    write(tmp_path / "old/part.scene.json", scene(mesh()))
    edited_scene = edit(write(tmp_path / "old/a.scene.json", scene({"name": "Part", "instance": "part.scene.json"})))
    hierarchy.delete(edited_scene, [edited_scene.tree.find("Part")])
    edited_scene.save(tmp_path / "b.scene.json")
    edited_scene.document.undo()
    edited_scene.save(tmp_path / "b.scene.json")
    assert edit(tmp_path / "b.scene.json").tree.find("Part/Mesh")
