"""The tool that stands for a plug-in's tool, and passes the mouse on to its callbacks."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.plugins.api.tool_event import Drawing, ToolEvent
from diorama.editor.plugins.plugin import Plugin
from diorama.editor.tools.tool import Hover, OverlayItem, Tool, ToolDrag, ToolOption, ViewportPointer
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Integer, Number
from diorama.runtime.scene.fields.text import Choice
from diorama.runtime.scene.json_address import as_json

ToolCallback = Callable[[ToolEvent], object]


@dataclass(frozen=True)
class ToolCallbacks:
    hover: ToolCallback | None
    press: ToolCallback | None
    drag: ToolCallback | None
    release: ToolCallback | None


class PluginTool(Tool):
    selects_on_click = False
    drags_from_press = True

    def __init__(self, plugin: Plugin, callbacks: ToolCallbacks, options: Mapping[str, Field[Any]]) -> None:
        self.plugin = plugin
        self.callbacks = callbacks
        self._declared = dict(options)
        for name, declared in self._declared.items():
            if not isinstance(name, str) or not isinstance(declared, Number | Flag | Choice):
                raise TypeError(f"The option {name!r} must be a diorama.Number, Integer, Flag or Choice.")
            if not isinstance(declared.help, str) or not isinstance(declared.unit, str):
                raise TypeError(f"The option '{name}' needs text as its help and its unit.")
            if not all(isinstance(it, str) for it in getattr(declared, "choices", ())):
                raise TypeError(f"The choices of the option '{name}' must be texts.")
        self.values = {name: it.coerce(as_json(it.default), (name,)) for name, it in self._declared.items()}

    def options(self, edited_scene: EditedScene) -> list[ToolOption]:
        return [
            ToolOption(name, declared, self.values[name], partial(self._set_option, name))
            for name, declared in self._declared.items()
        ]

    def start_drag(self, edited_scene: EditedScene, pointer: ViewportPointer, picked: Node | None) -> ToolDrag:
        return _PluginDrag(self, edited_scene, pointer)

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Hover:
        drawing = Drawing()
        if self.callbacks.hover:
            self.plugin.call(self.callbacks.hover, ToolEvent(edited_scene, pointer, self.values, drawing, None))
        return Hover(drawing.text, drawing.overlay_items)

    def _set_option(self, name: str, value: Any) -> None:
        self.values[name] = int(value) if isinstance(self._declared[name], Integer) else value


class _PluginDrag(ToolDrag):
    def __init__(self, tool: PluginTool, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        self.label = tool.name
        self._tool = tool
        self._edited_scene = edited_scene
        self._pointer = pointer
        self._drawing = Drawing()
        self._start = ToolEvent(edited_scene, pointer, tool.values, self._drawing, None)

    def begin(self, transaction: Transaction) -> None:
        self._tool.plugin.transaction = transaction
        self._send(self._tool.callbacks.press, transaction)

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        if not np.array_equal(pointer.pixel, self._pointer.pixel):
            self._pointer = pointer
            self._send(self._tool.callbacks.drag, transaction)
        return self._drawing.text

    def overlay_items(self) -> list[OverlayItem]:
        return self._drawing.overlay_items(self._pointer.view)

    def before_commit(self, transaction: Transaction) -> None:
        self._send(self._tool.callbacks.release, transaction)
        if not self._tool.plugin.is_on:
            transaction.cancel()

    def close(self) -> None:
        self._tool.plugin.transaction = None

    def _send(self, callback: ToolCallback | None, transaction: Transaction) -> None:
        """Calls one of the tool's callbacks. If it raises anything, the whole drag is cancelled."""
        if not callback or not transaction.is_open:
            return
        self._drawing = Drawing()
        event = ToolEvent(self._edited_scene, self._pointer, self._tool.values, self._drawing, self._start)
        if not self._tool.plugin.call(callback, event, may_edit=True, convert=lambda _: True):
            self._drawing = Drawing()
            transaction.cancel()
