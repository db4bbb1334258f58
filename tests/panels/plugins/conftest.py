"""Fixtures for plug-ins in the real window."""

import sys

import pytest

from diorama.panels.app.crash_reporter import CrashReporter
from tests.support.plugins import open_trusted, write_project

KEEPER = """
import sys

def register(editor):
    sys.modules["tests.support.plugins"].kept = editor
"""


@pytest.fixture
def crash_reporter(editor, monkeypatch):
    """Handles uncaught exceptions as the launched editor does."""
    monkeypatch.setattr(sys, "excepthook", CrashReporter(editor.window))


@pytest.fixture
def api(editor, tmp_path):
    """Returns a function that opens a scene, and returns the object that a plug-in's `register` is given there."""

    def start(data):
        open_trusted(editor, write_project(tmp_path / "project", data, keeper=KEEPER))
        return vars(sys.modules["tests.support.plugins"]).pop("kept")

    return start
