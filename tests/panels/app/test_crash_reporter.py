"""Unexpected exceptions in the editor."""

import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox

from diorama.panels.app.crash_reporter import CrashReporter
from tests.support.recovery import copies_in


def test_an_unexpected_exception_writes_a_recovery_copy_and_is_reported_once(editor, tmp_path, monkeypatch):
    editor.add("Crate")
    monkeypatch.setattr(sys, "excepthook", CrashReporter(editor.window))
    for _ in range(2):
        QTimer.singleShot(0, lambda: {}["<b>"])
    box = editor.visible_popup(QMessageBox)
    assert (
        "KeyError: '<b>'" in box.text()
        and "recovery copy" in box.text()
        and "test_crash_reporter" in box.detailedText()
    )
    assert len(editor.window.findChildren(QMessageBox)) == 1
    (copy,) = copies_in(tmp_path / "data")
    assert copy.scene().data == editor.data
    box.close()
