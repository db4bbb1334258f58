"""Keeps a plug-in's call of `exit()` from ending the editor.

A SystemExit that leaves a Qt slot ends Python at once, without reaching `sys.excepthook`. So while plug-ins run, the
exit functions raise an ordinary exception when a plug-in calls them.
"""

import builtins
import sys
from collections.abc import Callable
from typing import Any


class ExitGuard:
    def __init__(self, is_plugin_module: Callable[[str], bool]) -> None:
        self._is_plugin_module = is_plugin_module
        self._originals: dict[tuple[object, str], Callable[..., object]] = {}

    def install(self) -> None:
        for module, name in ((sys, "exit"), (builtins, "exit"), (builtins, "quit")):
            if (module, name) not in self._originals and hasattr(module, name):  # `python -S` has only sys.exit
                original = self._originals[module, name] = getattr(module, name)
                setattr(module, name, self._guarded(original))

    def uninstall(self) -> None:
        for (module, name), original in self._originals.items():
            setattr(module, name, original)
        self._originals.clear()

    def _guarded(self, original: Callable[..., object]) -> Callable[..., object]:
        def guarded(*arguments: Any) -> object:
            frame = sys._getframe().f_back
            while frame:
                if self._is_plugin_module(str(frame.f_globals.get("__name__"))):
                    raise RuntimeError("A plug-in can't exit the editor.")
                frame = frame.f_back
            return original(*arguments)

        return guarded
