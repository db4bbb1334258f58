"""Finds installed Python packages, with their files and the packages that they require."""

import csv
import re
from collections.abc import Iterable
from importlib import import_module, metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from packaging.utils import canonicalize_name

from diorama.editor.build_game.build_files import Source
from diorama.editor.build_game.bundled_python.trimming import is_needed_by_any_program, is_needed_by_diorama
from packaging.requirements import Requirement

_LICENSE_NAME = re.compile(r"(^|/)(licen[cs]e|copying|notice)", re.IGNORECASE)


class Package(NamedTuple):
    name: str
    files: dict[str, Source]  # by their paths from the folder on sys.path
    version: str = ""
    license: str = ""
    metadata_files: dict[str, Path] = {}  # noqa: RUF012 (a named tuple's default)

    @property
    def license_files(self) -> dict[str, Path]:
        """The licence texts, by their paths inside the package's metadata."""
        inner = {name.partition("/")[2]: path for name, path in self.metadata_files.items()}
        return {name.removeprefix("licenses/"): path for name, path in inner.items() if _LICENSE_NAME.search(name)}

    def has_module(self, module: str) -> bool:
        path = module.replace(".", "/")
        return any(name.startswith((f"{path}/", f"{path}.")) for name in self.files)

    def trimmed(self) -> "Package":
        return self._replace(files={name: it for name, it in self.files.items() if is_needed_by_diorama(name)})


class InstalledPackages:
    def __init__(self) -> None:
        self._providers: dict[str, list[metadata.Distribution]] = {}  # by the top-level names that they install
        for distribution in metadata.distributions():
            for top in {re.split(r"[./]", name)[0] for name in _recorded_files(distribution)}:
                self._providers.setdefault(top, []).append(distribution)

    def providing(self, modules: Iterable[str]) -> dict[str, Package]:
        """Returns the packages that hold these top-level modules, and all that they require, by canonical name.

        A module that is not installed is skipped.
        """
        packages: dict[str, Package] = {}
        pending = []
        for module in sorted(modules):
            if module in self._providers:
                pending += self._providers[module]
            elif package := _unrecorded_package(module):
                packages[module] = package
        return packages | _with_requirements(pending)


def required_packages(requirements: Iterable[str]) -> list[Package]:
    """Returns the installed packages for requirements such as "numpy>=2", and all that they require."""
    return list(_with_requirements(_installed(requirements)).values())


def diorama_package(folders: Iterable[str], modules: Iterable[str]) -> Package:
    """Returns some folders and top-level modules of Diorama itself, which may be running from a clone.

    In a clone without symbolic links, the folders are not inside the one that holds the modules.
    """
    root = _package_folder("diorama")
    files: dict[str, Source] = {f"diorama/{it.name}": it for module in modules for it in root.glob(f"{module}.py*")}
    for folder in folders:
        files |= _files_in(_package_folder(f"diorama.{folder}"), f"diorama/{folder}")
    return Package("Diorama", files)


def _package_folder(name: str) -> Path:
    return Path(import_module(name).__path__[0])


def _recorded_files(distribution: metadata.Distribution) -> list[str]:
    return [row[0] for row in csv.reader((distribution.read_text("RECORD") or "").splitlines()) if row]


def _recorded_package(distribution: metadata.Distribution) -> Package:
    root = Path(str(distribution.locate_file("")))
    paths = {name: root / name for name in _recorded_files(distribution) if is_needed_by_any_program(name)}
    paths = {name: path for name, path in paths.items() if path.is_file()}
    own = {name: path for name, path in paths.items() if name.partition("/")[0].endswith(".dist-info")}
    fields = distribution.metadata.json
    license = str(fields.get("license_expression") or fields.get("license") or "")
    files: dict[str, Source] = {name: path for name, path in paths.items() if name not in own}
    return Package(distribution.name, files, distribution.version, "" if "\n" in license else license, own)


def _with_requirements(pending: list[metadata.Distribution]) -> dict[str, Package]:
    packages: dict[str, Package] = {}
    while pending:
        distribution = pending.pop(0)
        if (name := canonicalize_name(distribution.name)) not in packages:
            packages[name] = _recorded_package(distribution)
            pending += _installed(distribution.requires or ())
    return packages


def _installed(requirements: Iterable[str]) -> list[metadata.Distribution]:
    names = [it.name for it in map(Requirement, requirements) if not it.marker or it.marker.evaluate({"extra": ""})]
    return [found for name in names for found in list(metadata.distributions(name=name))[:1]]


def _unrecorded_package(module: str) -> Package | None:
    """Returns a package that pip has no list of files for, such as an editable one or one on PYTHONPATH."""
    if not (spec := find_spec(module)):
        return None
    files: dict[str, Source] = {}
    for folder in spec.submodule_search_locations or ():
        files |= _files_in(Path(folder), module)
    if not files and spec.has_location and spec.origin:
        files[Path(spec.origin).name] = Path(spec.origin)
    return Package(module, files)


def _files_in(folder: Path, name: str) -> dict[str, Path]:
    paths = {f"{name}/{it.relative_to(folder).as_posix()}": it for it in sorted(folder.rglob("*")) if it.is_file()}
    return {name: path for name, path in paths.items() if is_needed_by_any_program(name) and "/." not in name}
