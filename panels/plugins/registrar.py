"""Adds one plug-in's tools, commands, docks and the like to a window, each with a way to remove it."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QSize, Qt, QTimer, SignalInstance
from PySide6.QtWidgets import QScrollArea, QWidget

from diorama.editor.importers.importer import Importer
from diorama.editor.plugins.api.inspector_field import InspectorField
from diorama.editor.plugins.plugin import Plugin
from diorama.editor.plugins.plugin_check import NodeCallback, PluginCheck
from diorama.editor.plugins.plugin_exporter import ExportCallback, fill_plan_by_plugin
from diorama.editor.plugins.plugin_importer import (
    ImportCallback,
    RecognizeCallback,
    import_by_plugin,
    is_recognized_by_plugin,
)
from diorama.editor.plugins.plugin_tool import PluginTool, ToolCallbacks
from diorama.editor.registry import Entry, Registry
from diorama.editor.session import Session
from diorama.panels.commands.actions import EditorActions
from diorama.panels.commands.command import Command
from diorama.panels.docks.dock import Dock
from diorama.panels.inspector.dock import Inspector
from diorama.panels.plugins.field_editor import field_editor_type
from diorama.panels.plugins.shortcuts import shortcut_owner
from diorama.panels.plugins.widgets import create_widget
from diorama.panels.theme import icon, plain_menu_text
from diorama.panels.widgets.common import configured
from diorama.runtime.export.exporter import Exporter
from diorama.runtime.scene.fields.field import Field

_ID_PREFIX = "plugin."  # no built-in has it, so one that is added later can't take a plug-in's id
_DEFAULT_ICON = "puzzle-outline"
_DOCK_AREAS = {
    "left": Qt.DockWidgetArea.LeftDockWidgetArea,
    "right": Qt.DockWidgetArea.RightDockWidgetArea,
    "bottom": Qt.DockWidgetArea.BottomDockWidgetArea,
}
_DOCK_FRAME = QSize(10, 30)
_MIN_DOCK_SIZE, _MAX_DOCK_SIZE = QSize(200, 80), QSize(480, 320)  # of a new dock


class Registrar:
    def __init__(
        self, plugin: Plugin, session: Session, actions: EditorActions, docks: Registry[Dock], inspector: Inspector
    ) -> None:
        self._plugin = plugin
        self._session = session
        self._actions = actions
        self._docks = docks
        self._inspector = inspector

    def add_command(
        self,
        id: str,
        text: str,
        run: Callable[[], object],
        menu: str,
        shortcut: str,
        icon_name: str,
        enabled: Callable[[], object] | None,
    ) -> None:
        plugin = self._plugin
        if not all(part.strip() for part in menu.split("/")):
            raise ValueError(f"'menu' must be a menu's name, or a path such as Tools/Lights, not {menu!r}.")
        command = Command(
            self._free_id("command", id),
            plain_menu_text(text),
            partial(plugin.call, run, may_edit=True),
            menu=menu,
            icon=_known_icon(icon_name),
            keys=self._free_shortcut(shortcut, text),
            enabled=partial(plugin.call, enabled, convert=bool) if enabled else lambda: plugin.is_on,
        )
        self._add("command", id, self._actions.registry, command)

    def add_tool(
        self,
        id: str,
        text: str,
        callbacks: ToolCallbacks,
        options: Mapping[str, Field[Any]],
        hint: str,
        shortcut: str,
        icon_name: str,
    ) -> None:
        tool = PluginTool(self._plugin, callbacks, options)
        tool.id, tool.name, tool.hint = self._free_id("tool", id), text, hint
        tool.icon = _known_icon(icon_name) or _DEFAULT_ICON
        tool.shortcut = self._free_shortcut(shortcut, text)
        self._add("tool", id, self._session.toolbox.registry, tool)

    def add_dock(self, id: str, title: str, create: Callable[[], QWidget], area: str) -> None:
        if area not in _DOCK_AREAS:
            raise ValueError(f"'area' must be left, right or bottom, not {area!r}.")
        dock_id = self._free_id("dock", id)
        widget = create_widget(self._plugin, create)
        if widget is None:
            return
        holder = configured(QScrollArea(), objectName="panel", widgetResizable=True)  # so it can't stretch the window
        holder.setWidget(widget)
        self._plugin.removals.append(holder.deleteLater)
        size = (widget.sizeHint() + _DOCK_FRAME).expandedTo(_MIN_DOCK_SIZE).boundedTo(_MAX_DOCK_SIZE)
        width, height = (size.width(), 0) if area == "bottom" else (0, size.height())
        plain_title = plain_menu_text(title).replace("<", "‹")  # Qt shows a tab's title as a rich-text tooltip
        dock = Dock(dock_id, plain_title, holder, area=_DOCK_AREAS[area], width=width, height=height)
        self._add("dock", id, self._docks, dock)

    def add_check(self, id: str, check: NodeCallback, fix: NodeCallback | None, fix_label: str) -> None:
        entry = PluginCheck(self._plugin, self._free_id("check", id), check, fix, fix_label)
        self._add("check", id, self._session.checks.rules, entry)

    def add_field_editor(
        self, id: str, prop: str, create: Callable[[InspectorField], QWidget], type_name: str, script: str
    ) -> None:
        entry = field_editor_type(self._plugin, self._free_id("field editor", id), prop, create, type_name, script)
        self._add("field editor", id, self._inspector.field_editors, entry)

    def add_exporter(
        self, id: str, title: str, export: ExportCallback, suffix: str, summary: str, icon_name: str
    ) -> None:
        _require_suffix(suffix)
        fill_plan = partial(fill_plan_by_plugin, self._plugin, export)
        icon_name = _known_icon(icon_name) or _DEFAULT_ICON
        exporter = Exporter(self._free_id("exporter", id), title, summary, icon_name, (suffix,), fill_plan)
        self._add("exporter", id, self._session.exporters, exporter)

    def add_importer(
        self, id: str, title: str, convert: ImportCallback, suffix: str, recognize: RecognizeCallback | None
    ) -> None:
        _require_suffix(suffix)
        fill_plan = partial(import_by_plugin, self._plugin, convert)
        recognizes = partial(is_recognized_by_plugin, self._plugin, recognize)
        importer = Importer(self._free_id("importer", id), title, (suffix,), fill_plan, recognizes)
        self._add("importer", id, self._session.importers, importer)

    def on_scene_changed(self, callback: Callable[[], object]) -> None:
        scenes = self._session.scenes
        self._listen(callback, scenes.history_index_changed, scenes.rebuilt, self._session.assets.loaded)

    def on_selection_changed(self, callback: Callable[[], object]) -> None:
        self._listen(callback, self._session.scenes.selection_changed)

    def _listen(self, callback: Callable[[], object], *signals: SignalInstance) -> None:
        """Calls back from the event loop, so that the plug-in never sees half of an edit, and hears of many as one."""
        self._plugin.require_on()
        timer = QTimer(singleShot=True, interval=0)
        connections = [timer.timeout.connect(lambda: self._plugin.call(callback))]
        connections += [signal.connect(lambda: timer.start()) for signal in signals]
        self._plugin.removals += [partial(QObject.disconnect, it) for it in connections]

    def _free_id(self, kind: str, id: str) -> str:
        self._plugin.require_on()
        if owner := next((it for it in self._session.plugins.all if id in it.added.get(kind, ())), None):
            whose = "This plug-in" if owner is self._plugin else f"The plug-in {owner.name} ({owner.source.location})"
            raise ValueError(f"{whose} already has a {kind} with the id '{id}'.")
        return _ID_PREFIX + id

    def _free_shortcut(self, shortcut: str, text: str) -> str:
        """Leaves out a shortcut that is taken. Failing instead would let each new built-in shortcut break plug-ins."""
        if shortcut and (owner := shortcut_owner(shortcut, self._actions)):
            self._plugin.warn(f"{text} has no shortcut, since {shortcut} is taken by {owner}.")
            return ""
        return shortcut

    def _add(self, kind: str, id: str, registry: Registry[Entry], entry: Entry) -> None:
        registry.add(entry)
        self._plugin.added.setdefault(kind, []).append(id)
        self._plugin.removals.append(partial(registry.remove, entry.id))


def _require_suffix(suffix: str) -> None:
    if not re.fullmatch(r"(\.[a-z0-9_-]+)+", suffix):
        raise ValueError(f"'suffix' must be in lower case and start with a dot, as .csv does, not {suffix!r}.")


def _known_icon(name: str) -> str:
    if name:
        icon(f"mdi6.{name}")  # raises ValueError
    return name
