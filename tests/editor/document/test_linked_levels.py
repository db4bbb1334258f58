"""A level keeps leading to the same level, whichever edit moves the path to another file."""

import json

import pytest

from diorama.editor.operations import clipboard
from diorama.editor.operations.hierarchy import delete
from diorama.editor.prefabs.operations import make_local, save_as_prefab
from diorama.editor.settings.script_trust import set_trusted
from diorama.runtime.tree.validation import validate
from tests.support.linked_levels import LAYOUTS, next_level, write_door_script, write_game
from tests.support.scenes import scene, write

WITH_PREFABS = [name for name, (_, prefabs) in LAYOUTS.items() if prefabs and "nested" not in name]
WITHOUT_PREFABS = [name for name, (_, prefabs) in LAYOUTS.items() if not prefabs]


@pytest.fixture
def open_trusted(private_settings, edit):

    def open_scene(path):
        write_door_script(path.parent)
        set_trusted(path.parent, True)
        edited_scene = edit(path)
        edited_scene.reload_scripts()
        return edited_scene

    return open_scene


@pytest.fixture
def assert_leads_to_two(tmp_path):
    def check(edited_scene):
        assert [it.problem for it in validate(edited_scene.tree)] == []
        edited_scene.save(edited_scene.document.path)
        assert next_level(edited_scene.document.path, tmp_path) == tmp_path / "more/two.scene.json"

    return check


@pytest.mark.parametrize("layout", LAYOUTS)
def test_save_as_rewrites_links_also_in_what_undo_brings_back(tmp_path, open_trusted, assert_leads_to_two, layout):
    edited_scene = open_trusted(write_game(tmp_path, layout))
    (tmp_path / "far/away/again").mkdir(parents=True)
    edited_scene.save(tmp_path / "far/away/one.json")
    assert_leads_to_two(edited_scene)
    delete(edited_scene, [edited_scene.tree.find("Part")])
    edited_scene.save(tmp_path / "far/away/again/one.json")
    edited_scene.document.undo()
    assert_leads_to_two(edited_scene)


def test_undo_after_save_as_restores_an_earlier_link_that_still_works(tmp_path, open_trusted, assert_leads_to_two):
    edited_scene = open_trusted(write_game(tmp_path, "prop"))
    gesture = edited_scene.edit([edited_scene.tree.find("Part/Exit")], ("script", "props", "nextScene"), "Change")
    gesture.update("one.scene.json")
    gesture.commit()
    edited_scene.save(tmp_path / "more/one.json")
    assert edited_scene.tree.find("Part/Exit").behavior.next_scene == "../one.scene.json"
    edited_scene.document.undo()
    assert_leads_to_two(edited_scene)


@pytest.mark.parametrize("layout", WITHOUT_PREFABS)
def test_a_branch_saved_as_a_prefab_keeps_its_link(tmp_path, open_trusted, assert_leads_to_two, layout):
    edited_scene = open_trusted(write_game(tmp_path, layout))
    (tmp_path / "parts").mkdir()
    save_as_prefab(edited_scene, edited_scene.tree.find("Part"), tmp_path / "parts/new.json")
    assert_leads_to_two(edited_scene)
    edited_scene.document.undo()
    assert_leads_to_two(edited_scene)


@pytest.mark.parametrize("layout", WITH_PREFABS)
def test_an_instance_made_local_keeps_its_link(tmp_path, open_trusted, assert_leads_to_two, layout):
    edited_scene = open_trusted(write_game(tmp_path, layout))
    make_local(edited_scene, [edited_scene.tree.find("Part")])
    assert_leads_to_two(edited_scene)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_nodes_pasted_into_another_folder_keep_their_link(tmp_path, open_trusted, assert_leads_to_two, layout):
    source = open_trusted(write_game(tmp_path, layout))
    target = open_trusted(write(tmp_path / "far/away/one.json", scene()))
    clipboard.paste(target, clipboard.copy_text(source.tree.root.children), target.tree.root)
    assert_leads_to_two(target)
    assert str(tmp_path) not in json.dumps(target.document.file.data)


def test_overriding_one_prop_of_a_prefabs_script_keeps_its_link(tmp_path, open_trusted, assert_leads_to_two):
    edited_scene = open_trusted(write_game(tmp_path, "script's prop on a prefab's root"))
    gesture = edited_scene.edit([edited_scene.tree.find("Part")], ("script", "props", "note"), "Change")
    gesture.update("Mind the step")
    gesture.commit()
    assert_leads_to_two(edited_scene)


def test_save_as_warns_of_a_file_that_an_untrusted_script_names(tmp_path, edit):
    edited_scene, warnings = edit(write_game(tmp_path, "script's argument")), []
    edited_scene.warned.connect(warnings.append)
    edited_scene.save(tmp_path / "more/one.json")
    assert len(warnings) == 1 and "more/two.scene.json" in warnings[0] and "not adjusted" in warnings[0]
