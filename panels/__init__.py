"""The editor's widgets."""

import builtins

import PySide6.QtCore  # noqa: F401

# PySide hooks every import, and reads each module's source in case it uses `from __feature__`. That slows the launch.
builtins.__import__ = builtins.__orig_import__  # type: ignore[attr-defined]
