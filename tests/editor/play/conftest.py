import pytest
from PySide6.QtCore import QSettings

from diorama.editor.edited_scene import EditedScene
from diorama.editor.session import Session


@pytest.fixture
def open_session(themed, tmp_path):
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    sessions = []

    def start(path):
        sessions.append(Session(EditedScene.open(path)))
        return sessions[-1]

    yield start
    for session in sessions:
        session.close()
