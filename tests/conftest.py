"""The fixtures and settings that all tests share."""

import os
import sys

import pytest
from hypothesis import HealthCheck, settings
from PySide6.QtCore import QEvent, QSettings, Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication

from diorama.editor.edited_scene import EditedScene
from diorama.panels.app.main_window import MainWindow
from diorama.panels.dialogs import progress
from diorama.panels.theme import apply_theme
from diorama.runtime.game import Game
from diorama.runtime.host.application import prepare_opengl
from diorama.runtime.nodes.core import watchdog
from diorama.runtime.platforms import system
from tests.support.editor_driver import EditorDriver
from tests.support.scenes import Space, as_file, build
from tests.support.virtual_gamepad import VirtualGamepad

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

if sys.platform == "linux" and os.environ.get("DISPLAY"):
    os.environ["QT_QPA_PLATFORM"] = "xcb"  # the offscreen platform has no OpenGL
prepare_opengl()
QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keeps the tests out of the user's settings and data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("settings")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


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
    edited_scenes = []

    def start(source):
        is_data = isinstance(source, dict)
        edited_scenes.append(EditedScene(as_file(source), is_on_disk=False) if is_data else EditedScene.open(source))
        return edited_scenes[-1]

    yield start
    for edited_scene in edited_scenes:
        edited_scene.close()


@pytest.fixture
def on_system(monkeypatch):
    """Returns a function that has Diorama act as on "linux", "win32" or "darwin" for the rest of the test."""
    return lambda name: monkeypatch.setattr(system, "NAME", name)


@pytest.fixture
def pad():
    pad = VirtualGamepad()
    yield pad
    pad.close()


@pytest.fixture(scope="session")
def themed(qapp):
    qapp.setOrganizationName("Diorama")
    apply_theme(qapp)


@pytest.fixture
def impatient_watchdog(monkeypatch):
    """Has scripts and plug-ins interrupted after a tenth of a second."""
    monkeypatch.setenv(watchdog.LIMIT_VARIABLE, "0.1")
    monkeypatch.setattr(watchdog, "_TICK_SECONDS", 0.01)


@pytest.fixture
def private_settings(themed, tmp_path, monkeypatch):
    """Gives the test a new user's settings and data, in the folders `settings` and `data` of `tmp_path`."""
    QSettings.setPath(QSettings.Format.NativeFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))  # Qt's own
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture
def editor(private_settings, qtbot, tmp_path, monkeypatch):
    """Yields a driver for a real window on a new 3D scene, and checks that the test leaves no window open."""
    (tmp_path / "cwd").mkdir()
    monkeypatch.chdir(tmp_path / "cwd")
    # With no window manager, a progress dialog keeps the keyboard focus, so a slow machine must not bring one up.
    monkeypatch.setattr(progress, "_LOADING_DELAY_SECONDS", progress.SHOW_DELAY_SECONDS)
    QCursor.setPos(0, 0)
    window = MainWindow(EditedScene.new(3))
    with qtbot.waitExposed(window):
        window.show()
    driver = EditorDriver(window, qtbot)
    driver.activate()
    yield driver
    window.session.scenes.commit_pending()
    for edited_scene in window.session.scenes.all:
        edited_scene.document.history.setClean()
    window.close()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="also run the tests that are marked as long")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--long"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("long")])
        items[:] = [item for item in items if not item.get_closest_marker("long")]
