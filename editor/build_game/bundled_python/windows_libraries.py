"""Finds the DLLs that the copied binaries import, and that a player's Windows may lack."""

import re
from collections.abc import Mapping
from pathlib import Path

from diorama.editor.build_game.build_files import Source
from diorama.editor.build_game.bundled_python.pe import imported_dlls

# python.org keeps its DLLs in the first two, conda in the first and last, and the standalone app in the first.
_PYTHONS_FOLDERS = (".", "DLLs", "Library/bin")
# The C library is part of Windows 10 and later. conda has a copy for older systems.
_PART_OF_WINDOWS = re.compile(r"api-ms-.*|ucrtbase\.dll")
# A machine may have these only because some other program installed them.
_VISUAL_CPP_RUNTIME = re.compile(r"(vcruntime|msvcp|concrt|vcomp)140(_\w+)?\.dll")


def windows_libraries(files: Mapping[str, Source], prefix: Path) -> dict[str, Path]:
    """Returns the DLLs to put beside the executable, by name. `prefix` is Python's folder. Raises SceneError."""
    binaries = [it for it in files.values() if isinstance(it, Path) and it.suffix.lower() in (".dll", ".exe", ".pyd")]
    available = _available_libraries(binaries, prefix)
    libraries: dict[str, Path] = {}
    while binaries:
        wanted = {name for binary in binaries for name in imported_dlls(binary)}
        found = {name: available[name] for name in wanted if name in available and name not in libraries}
        libraries |= found
        binaries = list(found.values())
    return dict(sorted(libraries.items()))


def _available_libraries(binaries: list[Path], prefix: Path) -> dict[str, Path]:
    """A package loads its own DLLs. But pybullet needs the C++ runtime and has none, so it may get that of Qt."""
    packaged = {it.name.lower(): it for it in binaries}
    pythons = {it.name.lower(): it for folder in reversed(_PYTHONS_FOLDERS) for it in (prefix / folder).glob("*.dll")}
    return {
        name: path
        for name, path in (packaged | pythons).items()
        if _VISUAL_CPP_RUNTIME.fullmatch(name) or not (name in packaged or _PART_OF_WINDOWS.fullmatch(name))
    }
