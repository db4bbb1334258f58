"""The fixtures and settings that all tests share."""

import os

import pytest
from hypothesis import HealthCheck, settings
from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication

from editor.workspace import Workspace
from panels.theme import apply_theme
from panels.window import EditorWindow
from runtime.game import Game
from runtime.host.application import prepare_opengl
from tests.support.driver import Driver
from tests.support.pad import VirtualPad
from tests.support.scenes import Space, as_file, build

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

if os.environ.get("DISPLAY"):
    os.environ["QT_QPA_PLATFORM"] = "xcb"  # the offscreen platform has no OpenGL
prepare_opengl()
QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


@pytest.fixture(params=[3, 2], ids=["3d", "2d"])
def space(request):
    return Space(request.param)


@pytest.fixture
def play():
    games = []

    def start(data):
        games.append(Game(build(data)))
        return games[-1]

    yield start
    for game in games:
        game.close()


@pytest.fixture
def edit():
    workspaces = []

    def start(source):
        is_data = isinstance(source, dict)
        workspaces.append(Workspace(as_file(source), is_on_disk=False) if is_data else Workspace.open(source))
        return workspaces[-1]

    yield start
    for workspace in workspaces:
        workspace.close()


@pytest.fixture
def pad():
    pad = VirtualPad()
    yield pad
    pad.close()


@pytest.fixture(scope="session")
def themed(qapp):
    qapp.setOrganizationName("Diorama")
    apply_theme(qapp)


@pytest.fixture
def editor(themed, qtbot, tmp_path, monkeypatch):
    """Yields a driver for a real window on a new 3D scene, and checks that the test leaves no window open."""
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    QCursor.setPos(0, 0)
    window = EditorWindow(Workspace.new(3))
    with qtbot.waitExposed(window):
        window.show()
    driver = Driver(window, qtbot)
    driver.activate()
    yield driver
    window.session.settle()
    for workspace in window.session.workspaces:
        workspace.document.history.setClean()
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
