import pytest

from diorama.editor.edited_scene import EditedScene
from diorama.editor.session import Session


@pytest.fixture
def open_session(private_settings):
    sessions = []

    def start(path):
        sessions.append(Session(EditedScene.open(path)))
        return sessions[-1]

    yield start
    for session in sessions:
        session.close()
