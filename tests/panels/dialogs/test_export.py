"""The export dialog."""

from tests.support import models
from tests.support.scenes import node, scene, write


def test_the_export_dialog_bundles_checks_for_incanto_and_exports_again(editor, tmp_path):
    models.save_sign(tmp_path / "game/sign.gltf")
    write(tmp_path / "game/part.scene.json", scene(node("Art", "ModelInstance3D", model="sign.gltf")))
    part = {"name": "Part", "instance": "part.scene.json", "innerOverrides": {"Art": {"tint": "red"}}}
    editor.window.files.open_path(write(tmp_path / "game/a.scene.json", scene(part)))
    assert not editor.window.commands["export_again"].isEnabled()
    with editor.answering_dialogs((tmp_path / "out/b", "flatten", "bundle")) as texts:
        editor.press("Ctrl+E")
    assert "Incanto would refuse" in texts[0] and (tmp_path / "out/paint job/sign.png").exists()
    editor.add("Ball")
    editor.press("Ctrl+Shift+E")
    text = (tmp_path / "out/b.scene.json").read_text()
    assert "Ball" in text and "instance" not in text
    with editor.answering_dialogs(tmp_path / "out/b") as texts:
        editor.press("Ctrl+E")
    assert "none of Diorama's extensions" in texts[0]
