"""What a plug-in's field editor is given: one prop of the selected nodes."""

from collections.abc import Callable
from typing import Any, Protocol

from diorama.editor.plugins.api.sealed import Sealed


class FieldBinding(Protocol):
    """The inspector's side of an InspectorField."""

    def read(self) -> Any: ...

    def write(self, value: Any) -> None: ...

    def listen(self, callback: Callable[[Any], object]) -> None: ...


class InspectorField(Sealed):
    """One prop of the selected nodes, as a field editor's widget shows and changes it."""

    __slots__ = ("_binding",)

    def __init__(self, binding: FieldBinding) -> None:
        self._binding = binding

    @property
    def value(self) -> Any:
        """The prop's value as JSON data, or None while the selected nodes differ in it."""
        return self._binding.read()

    def set(self, value: Any) -> None:
        """Sets the prop on every selected node, as one undo step. During Play it changes the running game instead.

        For a value that does not fit, the user is warned and the old one is shown again. It does nothing while an
        `on_changed` callback runs, so you can connect a widget's signal straight to it.
        """
        self._binding.write(value)

    def on_changed(self, callback: Callable[[Any], object]) -> None:
        """Calls `callback` with the `value` to show: once the widget is in place, and after each change."""
        self._binding.listen(callback)
