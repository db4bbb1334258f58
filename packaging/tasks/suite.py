"""Runs the tests."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile

from tasks import ROOT, environment
from tasks.processes import on_display, run_to_end

# These leave tests/panels for the other half, so that both halves take about as long.
_MOVED = ["tests/panels/inspector/test_every_row.py", "tests/panels/inspector/test_fields.py"]


def run_tests(arguments: list[str]) -> int:
    """With no arguments it runs them all, in two halves at once if each can have a display of its own.

    They can't share one, because the tests take the pointer and the keyboard focus.
    """
    pytest = on_display([str(environment.PYTHON), "-m", "pytest"], is_private=True)
    variables = dict(os.environ)
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # many tests start a new process, which would compile Diorama again
    if arguments or sys.platform != "linux" or not shutil.which("xvfb-run"):
        return run_to_end(pytest + arguments, ROOT, variables)

    first, second = halves()
    with tempfile.TemporaryFile() as report:
        other_display = {**variables, "XVFB_FIRST_DISPLAY": "199"}
        with subprocess.Popen(pytest + second, cwd=ROOT, env=other_display, stdout=report, stderr=report) as other:
            code = run_to_end(pytest + first, ROOT, variables)
        report.seek(0)
        shutil.copyfileobj(report, sys.stdout.buffer)
    return code or other.returncode


def halves() -> tuple[list[str], list[str]]:
    """Returns pytest's arguments for each half of the tests."""
    folders = sorted(f"tests/{it.name}" for it in (ROOT / "tests").iterdir() if it.is_dir() and it.name != "panels")
    return _MOVED + folders, ["tests/panels", *(f"--ignore={it}" for it in _MOVED)]
