"""Node paths in props and connections follow a rename or a move."""

from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations import hierarchy
from tests.support.documents import connected_level, written_props


def test_renaming_a_skin_rewrites_the_path_that_was_only_a_default():
    edited_scene = EditedScene.new(3)
    hierarchy.rename(edited_scene, edited_scene.tree.find("Player/Skin"), "Suit")
    assert edited_scene.tree.find("Player/Controller").skin_path == "../Suit"
    edited_scene.close()


def test_paths_follow_a_rename_and_a_move_in_the_form_that_they_had(edit):
    edited_scene = edit(connected_level())
    find = edited_scene.tree.find
    hierarchy.rename(edited_scene, find("Hero/Body"), "Look")
    hierarchy.reparent(edited_scene, [find("Hero")], find("Group"))
    (wire,) = edited_scene.document.file.data["connections"]
    assert (wire["from"], wire["to"], wire["args"]) == ("Group/Hero", "%Look", ["/root/Group/Hero", "Hero"])
    assert written_props(edited_scene, "%Pilot")["skinPath"] == "/root/Group/Hero/Look"
