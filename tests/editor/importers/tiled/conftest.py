import pytest

from diorama.editor.checks import check_tree
from tests.support.tiled_maps import import_map, save_map


@pytest.fixture
def imported(edit, tmp_path):
    def open_imported(*inner, source=None, warns=(), **header):
        """Opens the scene of a map, which must have no problems, and a warning with each of `warns` and no other."""
        plan = import_map(source or save_map(tmp_path / "maps", *inner, **header), tmp_path / "game")
        messages = [it.message for it in plan.warnings]
        assert [it for it in messages if not any(part in it for part in warns)] == []
        assert [part for part in warns if not any(part in it for it in messages)] == []
        edited_scene = edit(plan.destination)
        for node in edited_scene.tree.root.walk():
            node.finish_loading()
        assert [it.problem for it in check_tree(edited_scene.tree) if it.problem.severity == "error"] == []
        return edited_scene

    return open_imported
