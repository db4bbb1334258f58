"""Takes over a widget that a plug-in has made, and guards its event handlers.

PySide passes an exception from a handler such as `showEvent` up through whichever of the editor's calls caused the
event, and on Python 3.11 it can crash in doing so. A guarded handler sends it to `sys.excepthook` instead.
"""

import sys
from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any

from PySide6.QtWidgets import QWidget

from diorama.editor.plugins.plugin import Plugin
from diorama.editor.plugins.tracebacks import top_package

_HANDLERS = {name for name in dir(QWidget) if name.endswith(("Event", "Hint"))} | {"event", "heightForWidth"}


def create_widget(plugin: Plugin, create: Callable[..., QWidget], *arguments: object) -> QWidget | None:
    """Returns the widget that a plug-in's function creates, or None if the plug-in fails."""
    widget: QWidget | None = plugin.call(create, *arguments, convert=_required_widget)
    if widget is not None:
        for kind in {base for it in (widget, *widget.findChildren(QWidget)) for base in type(it).__mro__}:
            if top_package(kind.__module__) == top_package(plugin.module_name):
                _guard_handlers(kind)
    return widget


def _required_widget(result: object) -> QWidget:
    if not isinstance(result, QWidget):
        raise TypeError(f"'create' must return a QWidget, not {result!r}.")
    return result


def _guard_handlers(kind: type) -> None:
    for name, handler in list(vars(kind).items()):
        if name in _HANDLERS and isinstance(handler, FunctionType) and not hasattr(handler, "is_guarded"):
            setattr(kind, name, _guarded(kind, name, handler))


def _guarded(kind: Any, name: str, handler: FunctionType) -> Callable[..., object]:
    @wraps(handler)
    def guarded(widget: QWidget, *arguments: object) -> object:
        try:
            return handler(widget, *arguments)
        except BaseException as error:
            # Without this frame, a handler with the wrong parameters is still traced to its plug-in.
            error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
            sys.excepthook(type(error), error, error.__traceback__)
            return getattr(super(kind, widget), name)(*arguments)

    guarded.is_guarded = True  # type: ignore[attr-defined]
    return guarded
