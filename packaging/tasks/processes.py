"""Starts the editor and the tests, on Linux under Xvfb where that is needed."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
from pathlib import Path

from tasks import ROOT


def has_display() -> bool:
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def on_display(command: list[str], is_private: bool = False) -> list[str]:
    """Returns a command that runs this one under Xvfb if there is no display, or if it wants one to itself."""
    if sys.platform != "linux":
        return command
    return ["bash", str(ROOT / "packaging" / "with-display.sh"), *(["--private"] if is_private else []), *command]


def run_to_end(command: list[str], folder: Path | None = None, variables: dict[str, str] | None = None) -> int:
    """Returns the command's exit code. Ctrl+C reaches the command too, so it is left to stop in its own way."""
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command, cwd=folder, env=variables)
