"""The registered tools, and which of them is in use."""

from typing import Any

from PySide6.QtCore import QObject, Signal

from diorama.editor.registry import Registry
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.editor.tools.discovery import built_in_tools
from diorama.editor.tools.paint.brush import Brush
from diorama.editor.tools.select import SelectTool
from diorama.editor.tools.tool import Tool
from diorama.runtime.nodes.scatter.model_copies import ModelCopies
from diorama.runtime.scene.fields.field import Field

_DEFAULT_TOOL_ID = "move"


class Toolbox(QObject):
    about_to_change = Signal()  # viewports must cancel their drags, since the tool or its scene is being left
    changed = Signal()  # another tool is in use
    options_changed = Signal()  # an option of the current tool has a new value
    preview_changed = Signal()  # a brush now shows something else in the scene, which every viewport draws
    used = Signal()  # the current tool has had input from one viewport, so its overlay may have changed in all

    def __init__(self, scenes: OpenScenes) -> None:
        super().__init__()
        self._scenes = scenes
        self._option_values: dict[Field[Any], Any] = {}
        self.registry: Registry[Tool] = Registry("tool")
        self.registry.observe(self._on_added, self._on_removed)
        for tool in built_in_tools():
            self.registry.add(tool)
        self.current = self._default_tool()
        scenes.about_to_switch.connect(self._leave_tool)
        scenes.edited.connect(self._reset_tool)
        for signal in (scenes.selection_changed, scenes.locks_changed):
            signal.connect(self._leave_unavailable_tool)
        for signal in (self.changed, scenes.selection_changed, scenes.switched):
            signal.connect(self._name_painted_node)

    @property
    def general_tools(self) -> list[Tool]:
        """The tools that are always offered, in order."""
        return [it for it in self._ordered_tools() if not isinstance(it, Brush)]

    @property
    def available_brushes(self) -> list[Brush[Any]]:
        """The brushes that can paint on the selection, in order."""
        return [it for it in self._ordered_tools() if isinstance(it, Brush) and it.is_available(self._scenes.current)]

    @property
    def current_brush(self) -> Brush[Any] | None:
        return self.current if isinstance(self.current, Brush) else None

    def select(self, tool: Tool) -> None:
        self._leave_tool()
        self.current = tool
        self.changed.emit()

    def close(self) -> None:
        self._leave_tool()

    def _ordered_tools(self) -> list[Tool]:
        return sorted(self.registry, key=lambda tool: tool.order)

    def _default_tool(self) -> Tool:
        return self.registry[_DEFAULT_TOOL_ID] if _DEFAULT_TOOL_ID in self.registry else SelectTool()

    def _on_added(self, tool: Tool) -> None:
        self._option_values |= tool.option_values
        tool.option_values = self._option_values
        if isinstance(tool, Brush):
            tool.switch_to = lambda id: self.select(self.registry[id])

    def _on_removed(self, tool: Tool) -> None:
        if tool is self.current:
            self.select(self._default_tool())

    def _leave_tool(self) -> None:
        self.about_to_change.emit()
        self.current.reset()
        self.current.deactivate()

    def _name_painted_node(self) -> None:
        edited_scene = self._scenes.current
        node = self.current.target_node(edited_scene) if isinstance(self.current, Brush) else None
        if edited_scene.physics.set_painted(node if isinstance(node, ModelCopies) else None):
            edited_scene.edited.emit()

    def _reset_tool(self) -> None:
        self.current.reset()

    def _leave_unavailable_tool(self) -> None:
        if not self.current.is_available(self._scenes.current):
            self.select(self._default_tool())
