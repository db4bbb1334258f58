"""Chooses the Python packages that a game needs, from its dimensions and from what its scripts import."""

import sys
from collections.abc import Collection
from importlib.util import find_spec

from diorama.editor.build_game.bundled_python.icu import without_icu_data
from diorama.editor.build_game.bundled_python.interpreter import LEFT_OUT_MODULES
from diorama.editor.build_game.bundled_python.packages import InstalledPackages, Package, diorama_package
from diorama.editor.build_game.bundled_python.small_scipy import small_scipy

RUNTIME_MODULES = {"miniaudio", "numpy", "PIL", "OpenGL", "PySide6", "sdl2", "sdl2dll", "soundfile"}
MODULES_BY_DIMENSION = {2: {"pymunk"}, 3: {"DracoPy", "manifold3d", "pybullet", "scipy"}}

_EDITORS_RESOURCES = ("examples/", "licenses/", "presets/", "theme.qss")
_EDITORS_MODULES = ("diorama.editor.", "diorama.panels.", "diorama.plugins.", "diorama.cli.")


def game_packages(dimensions: Collection[int], script_imports: Collection[str]) -> list[Package]:
    """Returns the packages, each cut down to what Diorama uses unless a script needs more of it."""
    installed = InstalledPackages()
    tops = {it.partition(".")[0] for it in script_imports if is_available_in_game(it)}
    if "trimesh" in tops:
        tops.add("scipy")  # much of trimesh needs it, though it does not require it
    for_scripts = installed.providing(tops - sys.stdlib_module_names - {"diorama"})
    for_runtime = installed.providing(RUNTIME_MODULES.union(*(MODULES_BY_DIMENSION[it] for it in dimensions)))
    packages = {}
    for name, whole in (for_runtime | for_scripts).items():
        trimmed = whole.trimmed()
        if name == "scipy":
            packages[name] = whole if name in for_scripts else small_scipy(trimmed)
        elif any(whole.has_module(it) and not trimmed.has_module(it) for it in script_imports):
            packages[name] = whole
        else:
            packages[name] = without_icu_data(trimmed)
    return [_runtime_package(), *packages.values()]


def is_available_in_game(module: str) -> bool:
    top = module.partition(".")[0]
    if top in LEFT_OUT_MODULES or f"{module}.".startswith(_EDITORS_MODULES):
        return False
    return top in sys.stdlib_module_names or (top != "__main__" and find_spec(top) is not None)


def _runtime_package() -> Package:
    package = diorama_package(["runtime", "resources"], ["__init__", "api"])
    left_out = tuple(f"diorama/resources/{it}" for it in _EDITORS_RESOURCES)
    return package._replace(files={name: it for name, it in package.files.items() if not name.startswith(left_out)})
