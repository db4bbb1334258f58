"""Cut and paste through the system clipboard."""

import json

import pytest
from PySide6.QtWidgets import QApplication


def test_cut_and_paste_go_through_the_systems_clipboard_to_another_scene(editor, space, crates):
    editor.select("A")
    editor.press("Ctrl+X")
    assert (
        editor.node("A") is None and json.loads(QApplication.clipboard().text())["root"]["children"][0]["name"] == "A"
    )
    editor.window.files.new(space.dimension)
    editor.press("Ctrl+V")
    assert space.where(editor.node("A")) == pytest.approx([-2, 2]) and len(editor.session.scenes.all) == 2
