"""The editor's widgets."""

import builtins

import PySide6.QtCore  # noqa: F401

# PySide hooks every import, and reads each module's source in case it uses `from __feature__`. That slows the launch.
# The name is private to PySide, so a later version may lack it.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
