"""Reading and writing scene files."""

import json
import os
from pathlib import Path

import pytest

from diorama.runtime.scene.files import write_atomically
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.files.finder import FileFinder
from diorama.runtime.tree.files.rewriting import moved_scene
from diorama.runtime.tree.loading.builder import TreeBuilder
from tests.support.scenes import node, scene, write
from tests.support.systems import needs_posix, needs_symlinks


def test_relative_paths_follow_the_file_and_nothing_else_changes(tmp_path):
    urls = {
        "near": "art/a b.glb",
        "web": "https://example.com/a.glb",
        "data": "data:image/png;base64,AA",
        "top": "/a.png",
    }
    data = scene(
        {"name": "Wall", "instance": "../parts/wall.scene.json"},
        node("Hero", "ModelInstance3D", model="hero.glb", animation="Walk"),
        assets={key: {"type": "model", "url": url} for key, url in urls.items()},
    )
    file = SceneFile.read(write(tmp_path / "levels/one.scene.json", data))
    moved_scene(file, FileFinder(TreeBuilder(file).tree).in_scene(), tmp_path / "out.json").write()
    assert file.data == data
    data["assets"]["near"]["url"] = "levels/art/a b.glb"
    data["root"]["children"][0]["instance"] = "parts/wall.scene.json"
    data["root"]["children"][1]["props"]["model"] = "levels/hero.glb"
    assert json.loads((tmp_path / "out.json").read_bytes()) == data


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"[]", "not-a-scene"),
        (b'{"format": 2, "root": {}}', "newer-format"),
        (b'{"root": {"children": [3]}}', "bad-children"),
        ('{"root": {"name": "Tür"}}'.encode("cp1252"), "bad-json"),
    ],
)
def test_a_file_with_no_tree_to_show_is_refused_by_name(tmp_path, content, code):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(SceneError, match=r"a\.json") as refusal:
        SceneFile.read(tmp_path / "a.json")
    assert refusal.value.problems[0].code == code


def test_an_oversized_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as huge:
        huge.truncate(65 * 2**20)
    with pytest.raises(SceneError, match="larger than 64 MB"):
        SceneFile.read(tmp_path / "huge")


@needs_posix
def test_a_pipe_is_refused_unread(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(SceneError, match="not a file"):
        SceneFile.read(tmp_path / "pipe")


@needs_symlinks
@needs_posix
def test_a_save_goes_through_a_link_and_keeps_the_permissions(tmp_path):
    real, link = write(tmp_path / "real", {}), tmp_path / "link"
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o640)
    assert sorted(tmp_path.iterdir()) == [link, real]


def test_a_file_that_another_program_holds_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    path, refusals, replace = tmp_path / "a.scene.json", [PermissionError(13, "In use")] * 2, Path.replace

    def replace_as_on_windows(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    path.write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", replace_as_on_windows)
    write_atomically(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"new", [path])
