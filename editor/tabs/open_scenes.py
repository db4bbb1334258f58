"""The scenes that are open in a window's tabs, and which of them is current."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from diorama.editor.edited_scene import EditedScene
from diorama.editor.messages import Messages
from diorama.editor.settings.preferences import Preferences
from diorama.editor.tabs import view_state


class OpenScenes(QObject):
    """Forwards the signals of the open scenes, so that panels connect once and not for each scene."""

    about_to_switch = Signal()
    switched = Signal()  # `selection_changed`, `rebuilt` and `history_changed` follow it
    closed = Signal(object)  # the scene whose tab was closed
    commit_requested = Signal()  # fields must now commit any text that is being typed
    open_requested = Signal(Path)  # a panel asks the window to open a scene file
    edited = Signal()
    rebuilt = Signal()  # the nodes were replaced without an undo step
    previewed = Signal()  # the nodes show other values, without an edit
    selection_changed = Signal()
    locks_changed = Signal()
    history_index_changed = Signal()  # a step was done, undone or redone
    history_changed = Signal()  # the same, or a scene was saved, shown or closed

    def __init__(self, first: EditedScene, preferences: Preferences, messages: Messages) -> None:
        super().__init__()
        self._preferences = preferences
        self._messages = messages
        self.all: list[EditedScene] = []
        self.current = first
        self._add_tab(first, 0)

    def tab_of(self, path: Path) -> EditedScene | None:
        paths = {it.document.path.resolve(): it for it in self.all if it.document.path}
        return paths.get(path.resolve())

    def open_tab(self, edited_scene: EditedScene) -> None:
        """Opens a scene in a new tab. It replaces the current scene if that is new and has never been edited."""
        self.commit_pending()
        document = self.current.document
        if document.path is None and not document.history.count() and not document.is_modified:
            self.replace_tab(edited_scene)
        else:
            self._add_tab(edited_scene, self.all.index(self.current) + 1)
            self.switch_to(edited_scene)

    def replace_tab(self, edited_scene: EditedScene, in_place_of: EditedScene | None = None) -> None:
        """Replaces a tab, by default the current one, without saving its scene."""
        old = in_place_of or self.current
        self._add_tab(edited_scene, self.all.index(old) + 1)
        self.close_tab(old)

    def close_tab(self, edited_scene: EditedScene) -> None:
        """Closes a tab without saving it. There must be another tab."""
        index = self.all.index(edited_scene)
        self.all.remove(edited_scene)
        if edited_scene is self.current:
            self.switch_to(self.all[min(index, len(self.all) - 1)])
        self._release(edited_scene)
        self.closed.emit(edited_scene)
        self.history_changed.emit()

    def switch_to(self, edited_scene: EditedScene) -> None:
        if edited_scene is self.current:
            return
        self.about_to_switch.emit()
        self.commit_pending()
        self.current = edited_scene
        for signal in (self.switched, self.selection_changed, self.rebuilt, self.history_changed):
            signal.emit()

    def commit_pending(self) -> None:
        self.commit_requested.emit()
        self.current.document.commit_transaction()

    def close(self) -> None:
        for edited_scene in self.all:
            self._release(edited_scene)

    def _add_tab(self, edited_scene: EditedScene, index: int) -> None:
        self.all.insert(index, edited_scene)
        edited_scene.options = self._preferences
        edited_scene.printed.connect(lambda line: self._messages.logged.emit(line, False))
        edited_scene.reload_scripts()
        if not edited_scene.remembered_cameras:
            view_state.load_view_state(edited_scene)
        edited_scene.edited.connect(self.edited)
        edited_scene.rebuilt.connect(self.rebuilt)
        edited_scene.previewed.connect(self.previewed)
        edited_scene.locks_changed.connect(self.locks_changed)
        edited_scene.warned.connect(self._messages.warned)
        edited_scene.selection.changed.connect(self.selection_changed)
        history = edited_scene.document.history
        history.indexChanged.connect(self.history_changed)
        history.cleanChanged.connect(self.history_changed)
        history.indexChanged.connect(self.history_index_changed)

    def _release(self, edited_scene: EditedScene) -> None:
        view_state.save_view_state(edited_scene)
        edited_scene.document.history.blockSignals(True)  # QUndoStack emits signals while it is destroyed
        edited_scene.close()
