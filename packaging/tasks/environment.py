"""Builds the virtual environment `.venv`, and keeps it up to date with `pyproject.toml`."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path

from tasks import ROOT, SetupError, debian
from tasks.pythons import Python, describe, find_python

FOLDER = ROOT / ".venv"
_WINDOWS_PYTHON = FOLDER / "Scripts" / "python.exe"
_POSIX_PYTHON = FOLDER / "bin" / "python"
PYTHON = _WINDOWS_PYTHON if sys.platform == "win32" else _POSIX_PYTHON
_STAMP = FOLDER / "installed-from.json"  # what the last complete installation was made from

_HAS_HEADERS = "import os, sysconfig; os.stat(sysconfig.get_path('include') + '/Python.h')"


def prepare() -> None:
    """With nothing to do, it returns at once."""
    wanted = {"clone": str(ROOT), "pyproject": (ROOT / "pyproject.toml").read_text(encoding="utf-8")}
    installed = _read_stamp()
    if installed == wanted and PYTHON.exists():
        return
    if not PYTHON.parent.is_dir() and (_WINDOWS_PYTHON.parent.is_dir() or _POSIX_PYTHON.parent.is_dir()):
        raise SetupError(f"{FOLDER} was made on another system. Delete it, or use a clone for each system.")

    has_moved = bool(installed) and installed["clone"] != wanted["clone"]  # a virtual environment can't be moved
    python = describe([str(PYTHON)])
    if has_moved or not python or not python.is_new_enough or not python.succeeds("import pip"):
        python = find_python()
        _create(python)
    _install(python)
    _STAMP.write_text(json.dumps(wanted), encoding="utf-8")


def _read_stamp() -> dict[str, str]:
    try:
        return json.loads(_STAMP.read_text(encoding="utf-8"))
    except (FileNotFoundError, ValueError):
        return {}


def _create(python: Python) -> None:
    if not python.succeeds("import ensurepip"):
        debian.require([f"python{python.version}-venv"])
    print(f"Making .venv with Python {python.version}", flush=True)
    _call([*python.command, "-m", "venv", "--clear", FOLDER], f"Python could not make {FOLDER}.")


def _install(python: Python) -> None:
    if not python.has_wheels:
        print(f"pybullet has no wheel for Python {python.version} on {python.system}.")
        print("Unless .venv already has it, it is compiled. That takes some minutes, and a C++ compiler.", flush=True)
        debian.require(["build-essential", *([] if python.succeeds(_HAS_HEADERS) else [f"python{python.version}-dev"])])

    print("Installing Diorama and its libraries into .venv. The first time, that takes a few minutes.", flush=True)
    requirements = subprocess.check_output([PYTHON, ROOT / "packaging" / "requirements.py", "dev"], text=True)
    pip: list[str | Path] = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    wheels = "--only-binary=:all:" if python.has_wheels else "--prefer-binary"
    _call([*pip, wheels, *requirements.splitlines()], "pip could not install the libraries.")
    _call([*pip, "--no-deps", "--editable", "."], "pip could not install Diorama.")
    # pip leaves an editable installation uncompiled.
    _call([PYTHON, "-m", "compileall", "-q", "diorama", "editor", "panels", "runtime"], "Diorama has a syntax error.")


def _call(command: list[str | Path], failure: str) -> None:
    if subprocess.call(command, cwd=ROOT) != 0:
        raise SetupError(f"{failure} The lines above say why. Run this command again when that is put right.")
