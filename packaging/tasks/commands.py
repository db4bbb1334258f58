"""The commands of `make.py`."""

from __future__ import annotations

import shutil
import sys

from tasks import ROOT, SetupError, debian, environment
from tasks.processes import has_display, on_display, run_to_end
from tasks.suite import run_tests


def main(arguments: list[str], usage: str) -> int:
    command = _COMMANDS.get(arguments[0]) if arguments else None
    if command is None or (command in (_app, _setup) and arguments[1:]):
        is_help = arguments in (["-h"], ["--help"])
        print(usage, file=sys.stdout if is_help else sys.stderr)
        return 0 if is_help else 2
    try:
        return command(arguments[1:])
    except SetupError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _setup(arguments: list[str]) -> int:
    _prepare(needs_xvfb=not has_display())
    return 0


def _run(arguments: list[str]) -> int:
    _prepare(needs_xvfb=not has_display())
    # With -P, a Python file in the current folder can't stand in for a library.
    return run_to_end(on_display([str(environment.PYTHON), "-P", "-m", "diorama", *arguments]))


def _test(arguments: list[str]) -> int:
    _prepare(needs_xvfb=True)
    return run_tests(arguments)


def _app(arguments: list[str]) -> int:
    _prepare(needs_xvfb=not has_display())
    folder = ROOT / "dist" / "diorama"
    shutil.rmtree(folder, ignore_errors=True)
    return run_to_end([str(environment.PYTHON), str(ROOT / "packaging" / "build_app.py"), str(folder)])


def _prepare(needs_xvfb: bool) -> None:
    debian.require(debian.LIBRARIES + (debian.XVFB if needs_xvfb else []))
    environment.prepare()


_COMMANDS = {"app": _app, "run": _run, "setup": _setup, "test": _test}
