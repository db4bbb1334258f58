"""Drives the editor's window through Qt events, as a user would."""

import subprocess
import sys
from contextlib import contextmanager

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QImage, QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QLineEdit, QListView, QMenu, QMessageBox, QToolTip

from diorama.editor.edited_scene import EditedScene
from diorama.panels.dialogs.behavior_picker import BehaviorPicker
from diorama.panels.dialogs.command_palette import CommandPalette
from diorama.panels.export.dialog import ExportDialog
from diorama.runtime.host.input.gamepad_event import gamepads
from diorama.runtime.physics.sync.body_registry import WIREFRAME_COLORS
from diorama.runtime.scene.json_address import format_address
from tests.support import windows_input
from tests.support.scenes import as_file
from tests.support.systems import IS_WINDOWS

LEFT = Qt.MouseButton.LeftButton
NO_MODIFIER = Qt.KeyboardModifier.NoModifier
XDOTOOL = [sys.executable, windows_input.__file__] if IS_WINDOWS else ["xdotool"]


def xdotool(*words, wait=True):
    """Sends input through the X server, or through Windows, so that it has real scan codes."""
    command = [*XDOTOOL, *map(str, words)]
    return subprocess.run(command, check=True) if wait else subprocess.Popen(command)


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., :3].astype(int)


def wireframe_pixels(image, kind):
    """Returns the (x, y) pixels of an image that have a colour, or the wireframe colour of a kind of body."""
    return np.argwhere(np.abs(image - np.multiply(WIREFRAME_COLORS.get(kind, kind), 255)).max(axis=2) < 12)[:, ::-1]


def grab_unsmoothed(canvas):
    """Returns the second of two quick frames, which software OpenGL does not antialias."""
    canvas.grabFramebuffer()
    return pixels(canvas.grabFramebuffer())


def mouse(widget, kind, point, button=LEFT, modifiers=NO_MODIFIER):
    position = QPointF(*map(float, point))
    held = Qt.MouseButton.NoButton if kind == "ButtonRelease" else button
    cause = Qt.MouseButton.NoButton if kind == "Move" else button
    event = QMouseEvent(
        getattr(QEvent.Type, f"Mouse{kind}"), position, widget.mapToGlobal(position), cause, held, modifiers
    )
    QApplication.sendEvent(widget, event)


@contextmanager
def dragging(widget, start, end, button=LEFT, modifiers=NO_MODIFIER):
    mouse(widget, "ButtonPress", start, button, modifiers)
    for point in np.linspace(start, end, 5)[1:]:
        mouse(widget, "Move", point, button, modifiers)
    yield
    mouse(widget, "ButtonRelease", end, button, modifiers)


def drag(*args, **options):
    with dragging(*args, **options):
        pass


class EditorDriver:
    def __init__(self, window, qtbot):
        self.window = window
        self.session = window.session
        self.viewport = window.viewport
        self.qtbot = qtbot

    @property
    def edited_scene(self):
        return self.session.scenes.current

    @property
    def data(self):
        return self.edited_scene.document.file.data

    @property
    def history(self):
        return self.edited_scene.document.history

    def node(self, path):
        return self.session.play_mode.shown_scene.tree.find(path)

    def show(self, data):
        self.session.scenes.replace_tab(EditedScene(as_file(data), is_on_disk=False))

    def activate(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(lambda: QApplication.activeWindow() is self.window)

    def press(self, keys):
        if not any(it.isVisible() and it.isActiveWindow() for it in QApplication.topLevelWidgets()):
            self.activate()  # as a window manager does when a dialog has closed
        QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))
        QApplication.processEvents()

    def type(self, text):
        for letter in text:
            QTest.keyClicks(QApplication.focusWidget(), letter)

    @property
    def add_menus(self):
        """The Add menu and its submenus, without those of an earlier scene that still wait to be deleted."""
        top = self.window.add_menu
        return [top, *(it for it in top.findChildren(QMenu) if it.menuAction() in top.actions())]

    def add(self, label):
        next(action for menu in self.add_menus for action in menu.actions() if action.text() == label).trigger()

    def add_behavior(self, words):
        QTest.mouseClick(self.window.inspector.header.add_behavior, LEFT)
        QTest.keyClicks(self.visible_popup(BehaviorPicker).search, words + "\r")
        self.activate()

    def select(self, path):
        tree = self.window.tree
        index = tree.tree_model.index_of(self.node(path))
        tree.scrollTo(index)
        QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualRect(index).center())

    def click(self, point, **options):
        mouse(self.viewport, "ButtonPress", point, **options)
        mouse(self.viewport, "ButtonRelease", point, **options)

    def on_screen(self, path):
        return self.viewport.view.project(self.node(path).world_matrix[:3, 3])

    def handle(self, name):
        handle = next(it for it in self.viewport.tool_input.handles(self.viewport.view) if it.name == name)
        return handle.polygon.mean(axis=0) if len(handle.polygon) else handle.segments[len(handle.segments) // 3, 0]

    def row(self, name):
        QApplication.processEvents()
        return next(widget for row, widget in self.window.inspector.rows.items() if format_address(row.address) == name)

    def field(self, name, index=0):
        return self.row(name).findChildren(QLineEdit)[index]

    def start_typing(self, name, text, index=0):
        field = self.field(name, index)
        QTest.mouseClick(field, LEFT, pos=QPoint(20, 10))
        field.selectAll()
        self.type(text)

    def enter(self, name, text, index=0):
        self.start_typing(name, text, index)
        self.press("Return")

    def choose(self, name, choice):
        dropdown = self.row(name).findChild(QComboBox)
        dropdown.showPopup()
        dropdown.view().setCurrentIndex(dropdown.model().index(dropdown.findText(choice), 0))
        QTest.keyClick(dropdown.view(), Qt.Key.Key_Return)
        self.qtbot.waitUntil(lambda: not dropdown.view().isVisible())
        self.activate()

    @contextmanager
    def answering_dialogs(self, *answers):
        """Answers each dialog in turn: a path for a file dialog, or a button's name. Yields their texts.

        The export dialog takes a path for scene JSON, or a tuple of a path, a format and the check boxes to click.
        """
        pending, texts = list(answers), []

        def answer():
            dialog = QApplication.activeModalWidget()
            if isinstance(dialog, QFileDialog):
                dialog.findChild(QListView, "listView").clearSelection()
                dialog.findChild(QLineEdit, "fileNameEdit").setText(str(pending.pop(0)))
                dialog.accept()
            elif isinstance(dialog, ExportDialog):
                given = pending.pop(0)
                path, *options = given if isinstance(given, tuple) else (given, "json")
                dialog.choose_target(options[0])
                dialog.path.setText(str(path))
                for checkbox in options[1:]:
                    getattr(dialog, checkbox).click()
                dialog.update_losses()
                losses = [dialog.losses.item(row).text() for row in range(dialog.losses.count())]
                texts.append("\n".join([dialog.summary.text(), *losses]))
                dialog.accept()
            elif isinstance(dialog, QMessageBox):
                texts.append(dialog.text())
                assert dialog.textFormat() == Qt.TextFormat.PlainText
                name = pending.pop(0) if pending else "Cancel"
                (dialog.button(getattr(QMessageBox.StandardButton, name)) or dialog.buttons()[0]).click()

        timer = QTimer(interval=10, timeout=answer)
        timer.start()
        yield texts
        timer.stop()
        assert not pending
        if self.window.isVisible():
            self.activate()

    def play_paused(self):
        self.press("F5")
        self.press("F7")
        return self.session.play_mode.run.game

    def step(self, count=1):
        for _ in range(count):
            gamepads().poll()
            self.window.play_controller.step()

    def visible_popup(self, kind):
        """Waits for a pop-up or dialog of this class to show, and returns it."""
        self.qtbot.waitUntil(lambda: any(it.isVisible() for it in self.window.findChildren(kind)))
        return next(it for it in reversed(self.window.findChildren(kind)) if it.isVisible())

    def tooltip(self):
        """Waits for a tooltip to show, and returns its text."""
        self.qtbot.waitUntil(QToolTip.isVisible)
        return QToolTip.text()

    def pick_from_menu(self, *texts):
        """Triggers an item of the open menu, following the texts through its submenus."""
        menu = top = self.visible_popup(QMenu)
        for text in texts:
            action = next(it for it in menu.actions() if it.text().replace("&", "") == text)
            menu = next((it for it in top.findChildren(QMenu) if it.menuAction() is action), menu)
        action.trigger()
        top.close()
        self.activate()

    def wait_for_assets(self):
        self.qtbot.waitUntil(lambda: not self.session.assets.library.is_busy, timeout=30_000)

    def run(self, words):
        """Runs a command by typing these words into the command palette."""
        self.press("Ctrl+Shift+P")
        QTest.keyClicks(self.visible_popup(CommandPalette).search, words + "\r")
        QApplication.processEvents()
        self.activate()
