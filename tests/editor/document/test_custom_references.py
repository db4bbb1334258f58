"""The nodes and files that custom properties name stay the same through every edit that moves something."""

import pytest

from diorama.editor.build_game.game_data import GameData
from diorama.editor.operations import clipboard, hierarchy
from diorama.editor.operations.duplicate import duplicate
from diorama.editor.prefabs.operations import make_local, save_as_prefab
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.custom_properties import holder, instance, typed, write_chest, write_level
from tests.support.documents import find_nodes, written_props
from tests.support.scenes import node, scene, write


@pytest.fixture
def level(edit, tmp_path):
    guard = holder(
        "Guard", holder("Hat"), posts=typed("node", ["../Door", "Hat"]), note=typed("file", "parts/note.txt")
    )
    inner = {"Chest": {"lid": typed("node", "../../Door")}}
    return edit(write_level(tmp_path, guard, holder("Door"), instance("Vault", "rooms/vault.scene.json", inner)))


def value(edited_scene, path, name):
    return edited_scene.tree.find(path).custom_properties[name]


def posts(guard):
    return [it.path for it in guard.custom_properties["posts"]]


def test_nodes_are_followed_through_renaming_moving_and_copying(level):
    guard, door, vault = find_nodes(level, "Guard", "Door", "Vault")
    hierarchy.rename(level, door, "Gate")
    hierarchy.reparent(level, [guard], vault)
    assert posts(level.tree.find("Vault/Guard")) == ["/root/Gate", "/root/Vault/Guard/Hat"]
    assert value(level, "Vault/Chest", "lid") is door
    duplicate(level, find_nodes(level, "Vault/Guard"))
    (copy,) = level.selection.nodes
    assert posts(copy) == ["/root/Gate", f"{copy.path}/Hat"]
    clipboard.paste(level, clipboard.copy_text([copy]), door)
    (pasted,) = level.selection.nodes
    assert posts(pasted) == ["/root/Gate", f"{pasted.path}/Hat"]


def test_renaming_what_a_prefab_names_leaves_an_override_alone(edit, tmp_path):
    chests = instance("A", "parts/chest.scene.json"), instance("B", "parts/chest.scene.json", lid=typed("node", "."))
    camera = {"name": "Camera", "instance": "camera.scene.json", "overrides": {"lookAt": "../A"}}
    file = write_level(tmp_path, holder("Door", dimension=3), *chests, camera, dimension=3)
    write_chest(tmp_path, 3, lid=typed("node", "../Door"))
    write(tmp_path / "camera.scene.json", scene() | {"root": node("Camera", "Camera3D", lookAt="../Door")})
    level = edit(file)
    hierarchy.rename(level, level.tree.find("Door"), "Gate")
    assert [value(level, it, "lid").name for it in "AB"] == ["Gate", "B"]
    assert written_props(level, "A") == {"customProperties": {"lid": typed("node", "../Gate")}}
    assert level.tree.find("Camera").look_at == "../A"


def test_files_are_followed_through_save_as_prefabs_and_pasting(level, edit, tmp_path):
    note = (tmp_path / "parts/note.txt").resolve()
    other = edit(write(tmp_path / "far/away/other.scene.json", scene(dimension=2)))
    clipboard.paste(other, clipboard.copy_text(find_nodes(level, "Guard")), other.tree.root)
    assert value(other, "Guard", "note") == note
    save_as_prefab(level, level.tree.find("Guard"), tmp_path / "rooms/guard.scene.json")
    level.save(tmp_path / "far/moved.scene.json")
    assert value(level, "Guard", "note") == value(level, "Vault/Chest", "note") == note
    level.document.history.undo()
    assert value(level, "Guard", "note") == note


def test_making_instances_local_keeps_every_value(level):
    def values():
        return {
            it.path: {name: getattr(value, "path", value) for name, value in it.custom_properties.items()}
            for it in level.tree.find("Vault").walk()
        }

    before = values()
    for path in ("Vault", "Vault/Chest"):
        make_local(level, find_nodes(level, path))
        assert values() == before
    assert before["/root/Vault/Chest"]["gold"] == 50


def test_a_built_game_holds_the_files(level):
    assert any(name.endswith("note.txt") for name in GameData(open_tree(level.document.path)).files)
