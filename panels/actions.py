"""One table of actions, from which the menus, toolbars and shortcuts are made."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar

from editor import solids, structure
from editor.access import Refused
from panels.theme import icon
from runtime.render.inspection import Layer

if TYPE_CHECKING:
    from panels.window import EditorWindow

SEPARATOR = "-"

_LAYER_TEXTS = {
    Layer.STATIC: "Static Bodies",
    Layer.DYNAMIC: "Dynamic Bodies",
    Layer.CHARACTER: "Characters",
    Layer.AREA: "Areas",
    Layer.JOINTS: "Joints and Wheels",
    Layer.CONTACTS: "Contact Points and Normals",
    Layer.VELOCITIES: "Velocities",
    Layer.ASLEEP: "Sleeping Bodies",
    Layer.OCCUPIED: "Occupied Areas",
}


class Command(NamedTuple):
    """`keys` lists shortcuts with "; " between them."""

    text: str
    icon: str
    keys: str
    run: Callable[[], object]
    enabled: Callable[[], object] = lambda: True
    checked: Callable[[], object] | None = None
    color: str = "text"


def _commands(window: EditorWindow) -> dict[str, Command]:
    session, files, player = window.session, window.files, window.player
    shown = session.inspection

    def editing() -> bool:
        return session.play is None

    def selecting() -> bool:
        return editing() and any(not key.inner for key in session.workspace.selection.keys)

    def movable() -> bool:
        return selecting() and session.workspace.tree.root.key not in session.workspace.selection.keys

    def on_selection(operation: Callable[..., None]) -> Callable[[], None]:
        return lambda: operation(session.workspace, session.workspace.selection.nodes)

    def applies(subjects: Callable[..., object]) -> Callable[[], object]:
        return lambda: editing() and subjects(session.workspace.selection.nodes)

    def can_undo() -> bool:
        return editing() and session.workspace.document.history.canUndo()

    def can_redo() -> bool:
        return editing() and session.workspace.document.history.canRedo()

    commands = {
        "new_3d": Command("New &3D Scene", "cube-outline", "Ctrl+N", partial(files.new, 3)),
        "new_2d": Command("New &2D Scene", "square-outline", "Ctrl+Shift+N", partial(files.new, 2)),
        "open": Command("&Open…", "folder-open-outline", "Ctrl+O", files.open),
        "save": Command("&Save", "content-save-outline", "Ctrl+S", files.save),
        "save_as": Command("Save &As…", "content-save-edit-outline", "Ctrl+Shift+S", files.save_as),
        "export": Command("&Export…", "export-variant", "Ctrl+E", files.export),
        "quit": Command("&Quit", "exit-to-app", "Ctrl+Q", window.close),
        "undo": Command("&Undo", "undo", "Ctrl+Z", lambda: session.workspace.document.undo(), can_undo),
        "redo": Command("&Redo", "redo", "Ctrl+Shift+Z; Ctrl+Y", lambda: session.workspace.document.redo(), can_redo),
        "add": Command("&Add…", "plus", "Ctrl+A", window.pop_up_add_menu, editing, color="go"),
        "rename": Command("Re&name", "form-textbox", "F2", window.rename_selected, selecting),
        "duplicate": Command("Du&plicate", "content-copy", "Ctrl+D", on_selection(structure.duplicate), movable),
        "delete": Command("&Delete", "delete-outline", "Del", on_selection(structure.delete), movable),
        "settings": Command("Scene &Settings", "cog-outline", "", lambda: session.workspace.selection.set([])),
        "frame": Command(
            "&Frame Selection", "image-filter-center-focus", "F", window.viewport.frame_selection, editing
        ),
        "colliders": Command("Cycle &Colliders", "cube-scan", "F3", session.cycle_wires, color="go"),
        "xray": Command("&X-Ray", "radiology-box-outline", "F4", session.toggle_xray, checked=lambda: shown.xray),
        "colliders_only": Command(
            "Colliders &Only",
            "cube-off-outline",
            "Shift+F3",
            session.toggle_colliders_only,
            checked=lambda: shown.hides_meshes,
        ),
        "fit": Command(
            "&Fit to Mesh", "fit-to-page-outline", "Shift+F", on_selection(solids.fit_to_mesh), applies(solids.fittable)
        ),
        "make_solid": Command(
            "Make &Solid", "wall", "Shift+S", on_selection(solids.make_solid), applies(solids.bodiless)
        ),
        "float": Command(
            "Float &Viewport", "dock-window", "", window.stage.toggle_floating, checked=window.stage.isFloating
        ),
        "reset_layout": Command("&Reset Layout", "view-dashboard-outline", "", window.reset_layout),
        "play": Command("&Play", "play", "F5", player.play, checked=lambda: session.play, color="go"),
        "pause": Command("P&ause", "pause", "F7", player.toggle_pause, lambda: session.play, lambda: player.paused),
        "step": Command("S&tep", "debug-step-over", "F10", player.step, lambda: session.play),
        "stop": Command("&Stop", "stop", "F8", session.stop, lambda: session.play, color="error"),
    }
    for tool in session.tools.values():
        is_current = partial(lambda tool: session.toolbox.tool is tool, tool)
        use = partial(session.use_tool, tool)
        commands[tool.name.lower()] = Command(tool.name, tool.icon, tool.shortcut, use, editing, is_current)
    for layer in Layer:
        toggle, is_shown = partial(session.toggle_layer, layer), partial(shown.shows, layer)
        commands[f"show_{layer.value}"] = Command(_LAYER_TEXTS[layer], "", "", toggle, checked=is_shown)
    return commands


class Actions:
    def __init__(self, window: EditorWindow) -> None:
        self._session = window.session
        self._commands = _commands(window)
        self._actions: dict[str, QAction] = {}
        for name, command in self._commands.items():
            action = self._actions[name] = QAction(command.text, window)
            if command.icon:
                action.setIcon(icon(f"mdi6.{command.icon}", command.color))
            action.setObjectName(name)
            action.setShortcuts(QKeySequence.listFromString(command.keys))
            action.setAutoRepeat(name in ("undo", "redo", "step"))
            action.setCheckable(command.checked is not None)
            action.setToolTip(action.iconText() + (f"  ({command.keys.split(';')[0]})" if command.keys else ""))
            action.triggered.connect(partial(self.attempt, command.run))
            window.addAction(action)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    @property
    def function_keys(self) -> set[int]:
        """Those of the commands that work during Play. They stay the editor's even if the game binds them."""
        names = ("colliders", "colliders_only", "xray", "play", "pause", "step", "stop")
        return {self._actions[name].shortcut()[0].key() for name in names}  # type: ignore[index]

    def attempt(self, run: Callable[[], object], *_: object) -> None:
        self._session.settling.emit()
        try:
            run()
        except Refused as refusal:
            self._session.said.emit(str(refusal), True)
        self.refresh()

    def fill(self, holder: QMenu | QToolBar, names: str) -> None:
        for name in names.split():
            if name == SEPARATOR:
                holder.addSeparator()
            else:
                holder.addAction(self._actions[name])

    def refresh(self) -> None:
        for name, command in self._commands.items():
            self._actions[name].setEnabled(bool(command.enabled()))
            self._actions[name].setChecked(bool(command.checked and command.checked()))
