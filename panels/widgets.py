"""Small pieces that several panels use."""

from typing import TypeVar

from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QSizePolicy, QToolBar, QWidget

T = TypeVar("T", bound=QObject)


def configured(target: T, **properties: object) -> T:
    """Sets Qt properties. Constructors take them too, but their stubs omit inherited ones."""
    for name, value in properties.items():
        if not target.setProperty(name, value):
            raise AttributeError(f"{type(target).__name__} has no property '{name}' that takes {value!r}")
    return target


def panel_bar() -> QToolBar:
    return configured(QToolBar(), objectName="panelBar", iconSize=QSize(18, 18))


def stretch() -> QWidget:
    space = QWidget()
    space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return space
