"""An import writes all its files or none, and never over a user's work unless it is told to."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import diorama
from tests.support.ldtk import Imported, imported, two_levels, write_project
from tests.support.tiled_maps import layer, save_map, tile_set


def contents(folder):
    return {it.name: it.read_bytes() for it in folder.iterdir() if it.is_file()}


@pytest.mark.long
def test_the_command_refuses_a_scene_that_no_import_wrote_until_it_is_told_to_replace_it(tmp_path):
    source, mine = write_project(tmp_path, two_levels()), tmp_path / "mine.scene.json"
    mine.write_text("my level")
    before = contents(tmp_path)

    def run(*options):
        command = [sys.executable, "-m", "diorama", "import", source, "-o", mine, "--json", *options]
        done = subprocess.run(command, capture_output=True)
        return done.returncode, json.loads(done.stdout)["problems"][-1]["code"]

    assert run() == (1, "edited-file") and contents(tmp_path) == before
    assert run("--replace") == (0, "replaced-file") and diorama.check(mine) == []


def test_a_scene_that_no_import_wrote_is_refused(tmp_path):
    (tmp_path / "game.scene.json").write_text("my level")
    with pytest.raises(diorama.SceneError, match="was edited, or came from elsewhere"):
        imported(tmp_path, two_levels())
    assert [it.read_text("utf-8") for it in tmp_path.glob("*.json")] == ["my level"]


def test_a_scene_that_was_imported_from_another_map_of_the_same_name_is_refused(tmp_path):
    level = tmp_path / "cave.scene.json"
    diorama.import_file(save_map(tmp_path / "first", tile_set(), layer()), level)
    before = contents(tmp_path)
    with pytest.raises(diorama.SceneError, match="came from elsewhere"):
        diorama.import_file(save_map(tmp_path / "second", tile_set(), layer(gids=[2] * 6)), level)
    assert contents(tmp_path) == before


def test_a_further_file_gets_a_number_if_a_users_file_has_its_name(tmp_path):
    (tmp_path / "Door.scene.json").write_text("my door")
    for _ in range(2):
        diorama.import_file(write_project(tmp_path, two_levels()), tmp_path / "game.scene.json", replace=True)
    assert (tmp_path / "Door.scene.json").read_text("utf-8") == "my door"
    assert (
        '"Door_2.scene.json"' in (tmp_path / "game.scene.json").read_text("utf-8")
        and len(list(tmp_path.glob("Door*"))) == 2
    )


def test_importing_again_updates_the_levels_and_keeps_an_edited_prefab_even_in_a_moved_folder(tmp_path):
    imported(tmp_path / "old", two_levels())
    folder = (tmp_path / "old").rename(tmp_path / "new")
    prefab = folder / "Door.scene.json"
    prefab.write_text(prefab.read_text("utf-8").replace('"exit"', '"portal"'))
    data = two_levels()
    data["levels"][1]["layerInstances"][0]["entityInstances"][0]["px"] = [11, 22]
    result = imported(folder, data)
    door = result.tree("Cave").find("Things/Door")
    assert door.position == (11, 22) and "portal" in door.groups and "Kept Door.scene.json" in result.report


def test_a_name_in_the_project_leads_to_no_other_folder(tmp_path):
    data = two_levels()
    data["levels"][1]["identifier"] = "../../CON"
    Imported(write_project(tmp_path, data), tmp_path / "a" / "b")
    assert {it.parent for it in tmp_path.rglob("*.json")} == {tmp_path / "a" / "b"}
    assert (tmp_path / "a" / "b" / "CON_.scene.json").exists()


def test_if_one_file_cannot_be_written_then_none_is(tmp_path):
    imported(tmp_path, two_levels())
    (tmp_path / "Cave.scene.json").unlink()
    (tmp_path / "Cave.scene.json").mkdir()
    source = write_project(tmp_path, two_levels() | {"bgColor": "#ff0000"})
    before = contents(tmp_path)
    with pytest.raises(diorama.SceneError, match="a folder or device has its name"):
        Imported(source, tmp_path)
    assert contents(tmp_path) == before


def test_an_import_waits_for_files_that_another_program_holds_for_a_moment(tmp_path, monkeypatch):
    refused, rename = set(), Path.rename

    def rename_as_on_windows(source, target):
        if source not in refused:
            refused.add(source)
            raise PermissionError(13, "In use")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", rename_as_on_windows)
    diorama.import_file(save_map(tmp_path, tile_set(), layer()), tmp_path / "cave.scene.json")
    assert refused and diorama.check(tmp_path / "cave.scene.json") == []
