"""A scene that is reached through a symbolic link is the real file, wherever the link is."""

import json

import pytest

import diorama
from diorama.editor.edited_scene import EditedScene
from tests.support import models
from tests.support.scenes import change, mesh, node, scene, write
from tests.support.systems import needs_symlinks

pytestmark = needs_symlinks


@pytest.fixture
def real(tmp_path):
    game = tmp_path / "game"
    models.save(game / "levels/arch.glb", models.arch())
    write(game / "levels/crate.scene.json", scene(mesh("Lid")))
    write(game / "hud.scene.json", scene(node("Score", "Node")))
    project = {"format": 1, "type": "project", "firstScene": "levels/a.scene.json"}
    write(game / "diorama.project.json", project | {"autoloads": {"Hud": "hud.scene.json"}})
    crate = {"name": "Crate", "instance": "crate.scene.json"}
    return write(game / "levels/a.scene.json", scene(crate, node("Art", "ModelInstance3D", model="arch.glb")))


@pytest.fixture
def link(tmp_path, real):
    (link := tmp_path / "shortcut.scene.json").symlink_to("game/levels/a.scene.json")
    return link


def test_commands_find_the_prefabs_assets_and_project_beside_the_real_file(real, link, tmp_path):
    assert diorama.check(link) == diorama.check(real)
    assert diorama.load(link) == diorama.load(real)
    (project_link := tmp_path / "my game").symlink_to("game/diorama.project.json")
    for path in (link, project_link):
        with diorama.start(path) as game:
            assert game.find("Crate/Lid") and game.find("Hud/Score")


def test_the_editor_opens_the_real_file_and_saving_keeps_the_link(editor, real, link):
    editor.window.files.open_path(link)
    assert editor.node("Crate/Lid") and editor.edited_scene.document.path == real
    change(editor.edited_scene, "Art", "position", [1, 2, 3])
    editor.press("Ctrl+S")
    art = json.loads(real.read_bytes())["root"]["children"][1]
    assert link.is_symlink() and art["props"] == {"model": "arch.glb", "position": [1, 2, 3]}


@pytest.mark.parametrize("way", ["save as", "export"])
def test_a_scene_that_is_written_through_a_link_names_its_files_from_the_real_folder(themed, real, tmp_path, way):
    copy = write(tmp_path / "deep/down/copy.scene.json", scene())
    (link := tmp_path / "copy.scene.json").symlink_to(copy)
    if way == "export":
        diorama.export(real, link)
    else:
        edited_scene = EditedScene.open(real)
        edited_scene.save(link)
        edited_scene.close()
    with diorama.start(copy) as game:
        assert link.is_symlink() and game.find("Crate/Lid")


def test_a_link_that_leads_nowhere_is_named_in_the_error(tmp_path):
    for name, target in (("broken.scene.json", "gone.scene.json"), ("loop.scene.json", "loop.scene.json")):
        (tmp_path / name).symlink_to(target)
        (problem,) = diorama.check(tmp_path / name)
        assert (problem.file, problem.code) == (str(tmp_path / name), "unreadable")
