"""The names that the editor gives to files work on every system."""

import pytest

from diorama.editor.document.asset_document import unused_path
from diorama.editor.document.scene_access import EditError
from diorama.editor.file_moves.moves import check_name
from diorama.editor.scripts.new_script import new_script_path
from tests.support.scenes import scene, write


@pytest.mark.parametrize("name", ["aux", "Con.scene.json", "NUL .png", "com1.glb", "lpt².png"])
def test_a_file_cannot_be_named_after_a_device_of_windows(name):
    with pytest.raises(EditError, match="for a device"):
        check_name(name)
    check_name(f"my_{name}")


def test_a_name_that_the_editor_chooses_is_no_device(edit, tmp_path):
    edited_scene = edit(write(tmp_path / "a.scene.json", scene()))
    assert [new_script_path(edited_scene, it).name for it in ("Aux", "Console")] == ["aux_.py", "console.py"]
    assert unused_path(tmp_path, "con.old", ".json").name == "con_.old.json"
