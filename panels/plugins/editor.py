"""The object that a plug-in's `register` is given. Importing this loads no Qt widgets."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from diorama.editor.plugins.api.export_output import ExportOutput
from diorama.editor.plugins.api.import_output import ImportOutput
from diorama.editor.plugins.api.inspector_field import InspectorField
from diorama.editor.plugins.api.scene import Scene
from diorama.editor.plugins.api.scene_node import SceneNode
from diorama.editor.plugins.api.sealed import Sealed
from diorama.editor.plugins.api.tool_event import ToolEvent
from diorama.editor.plugins.plugin import Plugin
from diorama.editor.plugins.plugin_tool import ToolCallbacks
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Choice

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from diorama.panels.plugins.registrar import Registrar


class Editor(Sealed):
    """The editor, as a plug-in's `register(editor)` is given it. What a plug-in adds is removed when it is unloaded.

    Each `id` must be unique among all plug-ins' things of that kind, so start it with your plug-in's name. An `icon`
    is the name of a Material Design icon, such as `ruler`. A `shortcut`, such as `Alt+K`, is left out with a warning
    if it is taken.
    """

    __slots__ = ("_plugin", "_registrar", "_scene")

    def __init__(self, plugin: Plugin, registrar: Registrar) -> None:
        self._plugin = plugin
        self._registrar = registrar
        self._scene = Scene(plugin)

    @property
    def scene(self) -> Scene:
        """The scene in the current tab. You may keep this object, since it follows the tabs."""
        return self._scene

    @property
    def is_playing(self) -> bool:
        """Whether the scene is being played, and so can't be edited."""
        return self._plugin.play_mode.run is not None

    def log(self, text: str) -> None:
        """Adds a line to the Log, and shows it in the status bar."""
        self._plugin.messages.logged.emit(f"{self._plugin.name}: {text}", False)

    def add_command(
        self,
        id: str,
        text: str,
        run: Callable[[], object],
        *,
        menu: str = "Tools",
        shortcut: str = "",
        icon: str = "",
        enabled: Callable[[], object] | None = None,
    ) -> None:
        """Adds a command to the command palette and to a menu, such as `Arrange` or a new `Level/Lights`.

        `enabled` says whether it can be used now. It is called often, so keep it quick.
        """
        _require_texts(id=id, text=text, menu=menu, shortcut=shortcut, icon=icon)
        _require_functions(run=run, **_given(enabled=enabled))
        self._registrar.add_command(id, text, run, menu, shortcut, icon, enabled)

    def add_tool(
        self,
        id: str,
        text: str,
        *,
        press: Callable[[ToolEvent], object] | None = None,
        drag: Callable[[ToolEvent], object] | None = None,
        release: Callable[[ToolEvent], object] | None = None,
        hover: Callable[[ToolEvent], object] | None = None,
        options: Mapping[str, Number | Flag | Choice] | None = None,
        hint: str = "",
        shortcut: str = "",
        icon: str = "",
    ) -> None:
        """Adds a tool to the viewport's tool bar, with its `options` beside it and its `hint` in the status bar.

        The edits from `press` to `release` of the left button are one undo step, named `text`. Esc undoes them, and
        `release` is then not called. `hover` follows the mouse while the button is up, and may only read and draw.
        """
        _require_texts(id=id, text=text, hint=hint, shortcut=shortcut, icon=icon)
        _require_functions(**_given(press=press, drag=drag, release=release, hover=hover))
        callbacks = ToolCallbacks(hover, press, drag, release)
        self._registrar.add_tool(id, text, callbacks, options or {}, hint, shortcut, icon)

    def add_dock(
        self, id: str, title: str, create: Callable[[], QWidget], *, area: Literal["left", "right", "bottom"] = "right"
    ) -> None:
        """Adds a panel that holds the widget which `create` returns. It starts in `area`, until the user moves it."""
        _require_texts(id=id, title=title, area=area)
        _require_functions(create=create)
        self._registrar.add_dock(id, title, create, area)

    def add_check(
        self,
        id: str,
        check: Callable[[SceneNode], str | None],
        *,
        fix: Callable[[SceneNode], object] | None = None,
        fix_label: str = "Fix",
    ) -> None:
        """Adds a check. It is called for each node except templates, and returns a warning for Problems, or None.

        The user can have `fix` called for a node that has the warning, unless that node is inside a prefab instance.
        """
        _require_texts(id=id, fix_label=fix_label)
        _require_functions(check=check, **_given(fix=fix))
        self._registrar.add_check(id, check, fix, fix_label)

    def add_field_editor(
        self, id: str, prop: str, create: Callable[[InspectorField], QWidget], *, type: str = "", script: str = ""
    ) -> None:
        """Replaces the inspector's widget for a prop, named as for `SceneNode.get`, with one that `create` returns.

        With `type` or `script`, it does so only while every selected node has that type or that behaviour.
        """
        _require_texts(id=id, prop=prop, type=type, script=script)
        _require_functions(create=create)
        self._registrar.add_field_editor(id, prop, create, type, script)

    def add_exporter(
        self,
        id: str,
        title: str,
        export: Callable[[dict[str, Any], ExportOutput], object],
        *,
        suffix: str,
        summary: str = "",
        icon: str = "",
    ) -> None:
        """Adds a target to File > Export, for files that end in `suffix`, such as `.csv`.

        `export` is given the [resolved level](resolved.md) and the output. The dialog also calls it to list what is
        left out, so write files only through the output. Raise `EditError` to turn a level down.
        """
        _require_texts(id=id, title=title, suffix=suffix, summary=summary, icon=icon)
        _require_functions(export=export)
        self._registrar.add_exporter(id, title, export, suffix, summary, icon)

    def add_importer(
        self,
        id: str,
        title: str,
        convert: Callable[[Path, ImportOutput], object],
        *,
        suffix: str,
        recognize: Callable[[bytes], object] | None = None,
    ) -> None:
        """Lets File > Import, File > Open and dropping take files that end in `suffix`, such as `.maze`.

        `convert` is given the file's path and the output. Raise `EditError` to turn a file down. `recognize` is given
        the first and last 4 KB of a file with another suffix, and returns whether the file is yours too.
        """
        _require_texts(id=id, title=title, suffix=suffix)
        _require_functions(convert=convert, **_given(recognize=recognize))
        self._registrar.add_importer(id, title, convert, suffix, recognize)

    def on_scene_changed(self, callback: Callable[[], object]) -> None:
        """Calls `callback` soon after an edit, an undo, a reload or a change of tab. It may only read the scene."""
        _require_functions(callback=callback)
        self._registrar.on_scene_changed(callback)

    def on_selection_changed(self, callback: Callable[[], object]) -> None:
        """Calls `callback` soon after the selection has changed. It may only read the scene."""
        _require_functions(callback=callback)
        self._registrar.on_selection_changed(callback)

    def on_unload(self, callback: Callable[[], object]) -> None:
        """Calls `callback` when the plug-in is unloaded, even after a failure. Stop your own timers there."""
        _require_functions(callback=callback)
        self._plugin.require_on()
        self._plugin.unload_callbacks.append(callback)


def _given(**arguments: object) -> dict[str, object]:
    return {name: value for name, value in arguments.items() if value is not None}


def _require_texts(**arguments: object) -> None:
    for name, value in arguments.items():
        if not isinstance(value, str):
            raise TypeError(f"'{name}' must be text, not {value!r}.")
        if name in ("id", "text", "title", "prop", "fix_label") and not value.strip():
            raise ValueError(f"'{name}' can't be empty.")


def _require_functions(**arguments: object) -> None:
    for name, value in arguments.items():
        if not callable(value):
            raise TypeError(f"'{name}' must be a function, not {value!r}. Pass the function without calling it.")
