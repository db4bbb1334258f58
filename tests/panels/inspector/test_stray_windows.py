"""Building the inspector's rows opens no window."""

from tests.support.rich_level import rich_files, write_rich_level
from tests.support.stray_windows import no_stray_windows


def test_selecting_any_kind_of_node_opens_no_window(editor, space, tmp_path):
    editor.window.files.open_path(write_rich_level(tmp_path / "game", rich_files(space.dimension)))
    kinds = {(it.type_name, it.script): it for it in editor.edited_scene.tree.root.walk()}
    with no_stray_windows():
        for node in kinds.values():
            editor.edited_scene.selection.set([node])
            editor.window.inspector.refresh()
