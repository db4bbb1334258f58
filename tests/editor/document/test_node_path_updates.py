"""Node paths in props and connections follow a rename or a move."""

from editor import structure
from editor.workspace import Workspace
from tests.support.documents import connected_level, written_props


def test_renaming_a_skin_rewrites_the_path_that_was_only_a_default():
    workspace = Workspace.new(3)
    structure.rename(workspace, workspace.tree.find("Player/Skin"), "Suit")
    assert workspace.tree.find("Player/Controller").skin_path == "../Suit"
    workspace.close()


def test_paths_follow_a_rename_and_a_move_in_the_form_that_they_had(edit):
    workspace = edit(connected_level())
    find = workspace.tree.find
    structure.rename(workspace, find("Hero/Body"), "Look")
    structure.reparent(workspace, [find("Hero")], find("Group"))
    (wire,) = workspace.document.file.data["connections"]
    assert (wire["from"], wire["to"], wire["args"]) == ("Group/Hero", "%Look", ["/root/Group/Hero", "Hero"])
    assert written_props(workspace, "%Pilot")["skinPath"] == "/root/Group/Hero/Look"
