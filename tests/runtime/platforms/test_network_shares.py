"""Paths across Windows' drives and shares. They are only ever text here, so no computer is contacted."""

import ntpath
import os
import sys
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

import diorama
from diorama.runtime.platforms import network_shares
from diorama.runtime.scene import urls
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.urls import is_local_url, resolve_url, url_of, url_rebaser
from tests.support import ldtk, tiled_maps
from tests.support.scenes import node, scene, write

ON_C, ON_NAS = PureWindowsPath("C:/games/cave"), PureWindowsPath("//nas/games/cave")

off_windows = pytest.mark.skipif(sys.platform == "win32", reason="if it failed there, it would contact a computer")


@pytest.fixture
def mapped_drives(on_system, monkeypatch):
    """Acts as on Windows, and yields the share of each network drive, for the test to fill."""
    shares = {}

    def get_connection(drive, buffer, length):
        buffer.value = shares.get(drive, "")

    on_system("win32")
    monkeypatch.setattr(network_shares, "_network_library", lambda: SimpleNamespace(WNetGetConnectionW=get_connection))
    network_shares._mapped_hosts.cache_clear()
    yield shares
    network_shares._mapped_hosts.cache_clear()


@pytest.fixture
def looked_up(mapped_drives, monkeypatch):
    """Gives URLs Windows' rules for paths, and returns the list of those that would have reached the file system."""
    paths = []

    def realpath(path):
        paths.append(ntpath.normpath(path))
        return paths[-1]

    windows = SimpleNamespace(path=SimpleNamespace(realpath=realpath, relpath=ntpath.relpath, abspath=ntpath.normpath))
    monkeypatch.setattr(urls, "os", windows)
    monkeypatch.setattr(network_shares, "os", windows)
    monkeypatch.setattr(urls, "Path", PureWindowsPath)
    return paths


@pytest.mark.parametrize("folder", [ON_C, ON_NAS, PureWindowsPath(r"\\?\C:\games"), PureWindowsPath()])
@pytest.mark.parametrize(
    "url",
    [
        "//other/art/x.png",
        r"\\other\art\x.png",
        r"/\other/art/x.png",
        r"\/other/art/x.png",
        "//nas.other/art/x.png",
        "//nas@80/art/x.png",
        r"\\?\UNC\other\art\x.png",
        "//./UNC/other/art/x.png",
        r"\??\UNC\other\art\x.png",
        "file://other/art/x.png",
    ],
)
def test_a_path_to_a_computer_that_the_user_has_not_chosen_is_never_looked_up(looked_up, mapped_drives, url, folder):
    mapped_drives["Z:"] = r"\\studio\art"
    assert resolve_url(url, folder) is None
    assert looked_up == []


@pytest.mark.parametrize(
    ("folder", "file", "url"),
    [
        (ON_C, "C:/games/art/tree.glb", "../art/tree.glb"),
        (ON_C, "D:/art/tree.glb", "D:/art/tree.glb"),
        (ON_C, "//Studio/art/tree.glb", "//Studio/art/tree.glb"),
        (ON_NAS, "//nas/games/art/tree.glb", "../art/tree.glb"),
        (ON_NAS, "//NAS/art/tree.glb", "//NAS/art/tree.glb"),
        (ON_NAS, "C:/art/tree.glb", "C:/art/tree.glb"),
    ],
)
def test_a_chosen_file_is_found_again_and_after_save_as_to_any_drive(looked_up, mapped_drives, folder, file, url):
    mapped_drives.update({"Y:": r"\\studio\art", "Z:": r"\\nas\games"})
    file = PureWindowsPath(file)
    assert url_of(file, folder) == url and is_local_url(url)
    assert resolve_url(url, folder) == file
    for new_folder in (ON_C / "levels", ON_NAS / "levels", PureWindowsPath("D:/backup")):
        assert resolve_url(url_rebaser(folder, new_folder)(url), new_folder) == file


def test_a_project_on_a_share_needs_no_drive_letter(looked_up):
    assert resolve_url("art/tree.glb", ON_NAS) == ON_NAS / "art/tree.glb"
    assert resolve_url("//nas/art/tree.glb", ON_NAS) == PureWindowsPath("//nas/art/tree.glb")


def test_save_as_on_any_system_keeps_a_path_with_a_drive(tmp_path):
    assert url_rebaser(tmp_path, tmp_path / "levels")("D:/art/tree.glb") == "D:/art/tree.glb"


@off_windows
def test_each_kind_of_file_on_an_unknown_computer_is_reported_with_what_to_do(mapped_drives, tmp_path, monkeypatch):
    asked, lstat = [], os.lstat
    monkeypatch.setattr(os, "lstat", lambda path, **keys: asked.append(str(path)) or lstat(path, **keys))
    data = scene(
        node("Tree", "ModelInstance3D", model=r"\\other\art\tree.glb"),
        {"name": "Wall", "instance": "//other/art/wall.scene.json"},
        node("Note", "Node3D", customProperties={"text": {"type": "file", "value": "//other/art/note.txt"}}),
    )
    problems = diorama.check(write(tmp_path / "level.scene.json", data))
    assert {it.path for it in problems if "Map Network Drive" in it.message} == {
        "/root/Tree",
        "/root/Wall",
        "/root/Note",
    }
    assert asked and not [it for it in asked if "other" in it]


@off_windows
def test_importers_follow_no_path_to_an_unknown_computer(mapped_drives, tmp_path):
    project = ldtk.two_levels()
    project["defs"]["tilesets"][0]["relPath"] = "//other/art/sheet.png"
    sheet = tiled_maps.tag("tileset", firstgid=1, source="//other/art/sheet.tsx")
    for source in (ldtk.write_project(tmp_path, project), tiled_maps.save_map(tmp_path, sheet)):
        with pytest.raises(SceneError, match="Map Network Drive"):
            diorama.import_file(source, tmp_path / "out" / "level.scene.json")
