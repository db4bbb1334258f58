"""A build replaces an earlier one, and destroys nothing else."""

import json

import pytest

from diorama.editor.build_game.build_files import BuildFile, ignore_progress
from diorama.editor.build_game.output_folder import check_output_folder, write_build
from diorama.runtime.scene.game_file import MANIFEST_NAME
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.progress import Cancelled
from tests.support.systems import needs_symlinks

FIRST = {"run": b"1", "game.cmd": b"1", "data/old/a.png": b"a"}
SECOND = {"run": b"2", "game.exe": b"2", "data/new/b.png": b"b"}


def build(folder, contents, progress=ignore_progress):
    write_build(folder, {name: BuildFile.of(it) for name, it in contents.items()}, progress)


def contents_of(folder):
    files = (it for it in folder.rglob("*") if it.is_file() and it.name != MANIFEST_NAME)
    return {it.relative_to(folder).as_posix(): it.read_bytes() for it in files}


@pytest.fixture
def game(tmp_path):
    build(tmp_path / "out" / "game", FIRST)
    return tmp_path / "out" / "game"


def test_a_rebuild_removes_the_earlier_files_and_keeps_those_that_were_added(game):
    (game / "data" / "notes.txt").write_bytes(b"mine")
    build(game, SECOND)
    assert contents_of(game) == SECOND | {"data/notes.txt": b"mine"}
    assert not (game / "data" / "old").exists()


def test_a_folder_that_holds_something_else_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    for target, message in ((tmp_path, "holds notes.txt"), (tmp_path / "notes.txt", "This is a file")):
        with pytest.raises(SceneError, match=message):
            build(target, FIRST)
    assert [it.name for it in tmp_path.iterdir()] == ["notes.txt"]


@needs_symlinks
@pytest.mark.parametrize("name", ["loop/game", "a\0"])
def test_a_path_that_no_folder_can_have_is_refused(tmp_path, name):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(SceneError, match="could not be written"):
        check_output_folder(tmp_path / name)


@pytest.mark.parametrize("name", ["run", "data/old/a.png", "data/new", "data/new/b.png", "data/new/b.png/c"])
def test_a_changed_file_or_one_in_the_way_stops_the_rebuild(game, name):
    (game / name).parent.mkdir(parents=True, exist_ok=True)
    (game / name).write_bytes(b"mine")
    with pytest.raises(SceneError, match="then build again"):
        build(game, SECOND)
    assert contents_of(game) == FIRST | {name: b"mine"}


@needs_symlinks
def test_nothing_is_written_or_removed_outside_the_folder(game):
    outside = game.parent / "elsewhere"
    (game / "data").rename(outside)
    (game / "data").symlink_to(outside)
    with pytest.raises(SceneError, match="No build wrote this"):
        build(game, SECOND)
    (game / "data").unlink()
    manifest = json.loads((game / MANIFEST_NAME).read_text())
    manifest["files"]["../elsewhere/old/a.png"] = manifest["files"]["data/old/a.png"]
    (game / MANIFEST_NAME).write_text(json.dumps(manifest))
    build(game, SECOND)
    assert contents_of(outside) == {"old/a.png": b"a"}


def test_a_cancelled_or_failed_build_leaves_the_folder_as_it_was(game, tmp_path):
    def cancel_halfway(fraction, step):
        if fraction > 0:
            raise Cancelled

    for folder in (game, tmp_path / "new"):
        with pytest.raises(Cancelled):
            build(folder, SECOND, cancel_halfway)
        with pytest.raises(SceneError, match=r"gone\.png"):
            build(folder, SECOND | {"data/gone.png": tmp_path / "gone.png"})
    assert contents_of(game) == FIRST
    assert not (tmp_path / "new").exists()
