"""Lays out Python, some packages, their libraries and their licences as the files of a build."""

import csv
import io
import os
import sys
from collections.abc import Collection
from functools import partial
from pathlib import Path

from diorama.editor.build_game.build_files import BuildFile, BuildFiles, Progress, Source
from diorama.editor.build_game.bundled_python.bytecode import compiled
from diorama.editor.build_game.bundled_python.elf import is_elf, read_portable
from diorama.editor.build_game.bundled_python.interpreter import (
    LIBRARIES_FOLDER,
    PACKAGES_FOLDER,
    PYTHON_FOLDER,
    interpreter_files,
)
from diorama.editor.build_game.bundled_python.licenses import license_files
from diorama.editor.build_game.bundled_python.packages import Package
from diorama.editor.build_game.bundled_python.system_libraries import system_libraries
from diorama.editor.build_game.bundled_python.windows_libraries import windows_libraries


def bundle_python(packages: Collection[Package], progress: Progress) -> BuildFiles:
    """Raises SceneError if a library is missing."""
    sources = interpreter_files(progress)
    for package in packages:
        sources |= {f"{PACKAGES_FOLDER}/{name}": it for name, it in (package.files | _metadata(package)).items()}
    libraries: dict[str, Path] = {}
    if sys.platform == "linux":
        libraries = system_libraries(sources)
        sources |= {f"{LIBRARIES_FOLDER}/{name}": path for name, path in libraries.items()}
    elif sys.platform == "win32":
        libraries = windows_libraries(sources, Path(sys.base_prefix))
        sources |= libraries
    files = {f"{PYTHON_FOLDER}/{_built_name(name)}": _built_file(name, source) for name, source in sources.items()}
    return files | {name: BuildFile.of(source) for name, source in license_files(packages, libraries).items()}


def _metadata(package: Package) -> dict[str, Source]:
    """Returns the metadata that `importlib.metadata` reads, with a RECORD of the files that were kept."""
    files: dict[str, Source] = {
        name: path
        for name, path in package.metadata_files.items()
        if path.name in ("METADATA", "RECORD", "entry_points.txt") or path in package.license_files.values()
    }
    record = io.StringIO()
    csv.writer(record).writerows((_built_name(name), "", "") for name in package.files | files)
    return files | {name: record.getvalue().encode() for name in files if name.endswith("/RECORD")}


def _is_module(name: str) -> bool:
    """The Python files among the resources are examples, which users read and edit."""
    return name.endswith(".py") and "diorama/resources/examples/" not in name


def _built_name(name: str) -> str:
    return f"{name}c" if _is_module(name) else name


def _built_file(name: str, source: Source) -> BuildFile:
    if _is_module(name):
        return BuildFile(partial(compiled, source, name.removeprefix(f"{PACKAGES_FOLDER}/")))
    if isinstance(source, bytes):
        return BuildFile.of(source)
    return BuildFile(partial(_read_binary, source), os.access(source, os.X_OK))


def _read_binary(path: Path) -> bytes:
    return read_portable(path) if is_elf(path) else path.read_bytes()
