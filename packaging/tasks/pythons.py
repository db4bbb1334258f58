"""Chooses the Python that `.venv` is made from."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Iterator
from typing import NamedTuple

from tasks import SetupError, debian

# The versions for which every dependency has a wheel, as `check_wheels.py` proves.
WHEELS = {
    "linux-x86_64": ["3.11", "3.12", "3.13"],
    "win-amd64": ["3.11", "3.12", "3.13"],
    "darwin-arm64": ["3.11", "3.12", "3.13"],
    "darwin-x86_64": ["3.11", "3.12"],
}

# On Windows, `platform.machine` names the computer's processor, and not the one that this Python was built for.
_DESCRIBE = """
import platform, sys, sysconfig
print(sysconfig.get_platform() if sys.platform == "win32" else sys.platform + "-" + platform.machine())
print(".".join(platform.python_version_tuple()[:2]))
"""


class Python(NamedTuple):
    command: list[str]
    system: str  # such as "linux-x86_64"
    version: str  # such as "3.12"

    @property
    def has_wheels(self) -> bool:
        return self.version in WHEELS.get(self.system, [])

    @property
    def is_new_enough(self) -> bool:
        return [int(it) for it in self.version.split(".")] >= [3, 11]

    def succeeds(self, code: str) -> bool:
        return subprocess.run([*self.command, "-c", code], capture_output=True).returncode == 0


def describe(command: list[str]) -> Python | None:
    """Returns None if the command does not start a Python."""
    try:
        words = subprocess.check_output([*command, "-c", _DESCRIBE], stderr=subprocess.DEVNULL, text=True).split()
    except (OSError, subprocess.CalledProcessError):
        return None
    return Python(command, *words) if len(words) == 2 else None


def find_python() -> Python:
    """Returns the Python that the variable PYTHON names, or else the best one installed."""
    if named := os.environ.get("PYTHON"):
        if not (python := describe([named])):
            raise SetupError(f"The variable PYTHON is {named}, which does not start a Python.")
        return choose([python])
    pythons = list(_installed())
    if debian.has_apt() and not any(it.is_new_enough for it in pythons):
        debian.require(["python3.11"])  # as on Ubuntu 22.04, whose python3 is 3.10
        pythons = list(_installed())
    return choose(pythons)


def choose(pythons: list[Python]) -> Python:
    """Returns the first that has wheels. Failing that, Linux can compile what is missing, and other systems stop."""
    usable = [it for it in pythons if it.has_wheels]
    usable += [it for it in pythons if it.is_new_enough and it.system.startswith("linux")]
    if usable:
        return usable[0]
    found = pythons[0]
    if found.system.startswith("win") and found.system not in WHEELS:
        problem = f"Diorama needs the 64-bit x86 build of Python, and this one is for {found.system}."
    else:
        *older, newest = WHEELS.get(found.system, WHEELS["linux-x86_64"])
        problem = f"Diorama needs Python {', '.join(older)} or {newest} here, and this is Python {found.version}."
    raise SetupError(
        f"{problem}\nInstall one from https://www.python.org/downloads/ beside it, and run this command again.\n"
        "docs/install.md gives other ways."
    )


def _installed() -> Iterator[Python]:
    """Yields the running Python, and then the others by their usual names, until one has wheels."""
    versions = ["3.13", "3.12", "3.11"]
    others = [["py", f"-{it}"] if sys.platform == "win32" else [f"python{it}"] for it in versions]
    for command in [[sys.executable], *others]:
        if python := describe(command):
            yield python
            if python.has_wheels:
                return
