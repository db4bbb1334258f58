"""Runs tests on the lowest version of each library that pyproject.toml allows, in `.venv/lowest`.

The arguments go to pytest. With none, it runs a few quick tests that use every library.
"""

import os
import subprocess
import sys
import venv

from requirements import declared_requirements
from tasks import ROOT
from tasks.processes import on_display, run_to_end

FOLDER = ROOT / ".venv" / "lowest"
PYTHON = FOLDER / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

_COLLIDERS = "tests/panels/viewport/test_collider_commands.py"
_GAME_CONTENTS = "tests/editor/build_game/test_game_contents.py"
QUICK_TESTS = {  # by the library that they are here for
    "backports.zstd": ["tests/editor/importers/tiled/test_formats.py::test_every_encoding_gives_the_same_cells"],
    "distlib": ["tests/editor/build_game/test_windows_launcher.py"],
    "DracoPy": ["tests/runtime/assets/gltf/test_compression.py"],
    "manifold3d": ["tests/runtime/nodes/solids/test_solids.py::test_each_shape_has_its_volume"],
    "miniaudio": ["tests/runtime/assets/test_sounds.py"],
    "numpy": ["tests/runtime/geometry"],
    "packaging": [f"{_GAME_CONTENTS}::test_a_game_holds_only_its_own_engine_and_all_that_its_scripts_import"],
    "Pillow": ["tests/runtime/render/test_sprites_and_labels.py"],
    "pybullet": ["tests/runtime/physics/test_queries.py"],
    "pybullet-arm64": ["tests/runtime/physics/test_queries.py"],
    "pymunk": ["tests/runtime/physics/simulation/test_triggers.py", "tests/runtime/loaders/test_pymunk.py"],
    "PyOpenGL": ["tests/runtime/render/test_shaders.py", "tests/runtime/render/test_materials.py"],
    "pyqtgraph": ["tests/panels/play/test_replay_plots.py"],
    "PySDL2": ["tests/runtime/host/input/test_gamepad.py"],
    "pysdl2-dll": ["tests/runtime/host/audio"],
    "PySide6-Essentials": ["tests/panels/test_everything_opens.py", "tests/editor/document/test_undo.py"],
    "qtawesome": ["tests/panels/test_font_icons.py"],
    "scipy": [
        f"{_GAME_CONTENTS}::test_the_reduced_scipy_does_the_runtimes_work",
        "tests/runtime/navigation/test_surface.py",
    ],
    "soundfile": ["tests/runtime/assets/test_sounds.py"],
    "vhacdx": [f"{_COLLIDERS}::test_after_the_quick_fix_a_ball_rests_inside_a_moving_cup[low]"],
}


def pinned_to_lowest(requirement: str) -> str:
    """Returns a requirement for only its lowest version. One that names no lowest version is unchanged."""
    versions, separator, marker = requirement.partition(";")
    return versions.replace(">=", "==") + separator + marker


def install() -> bool:
    venv.create(FOLDER, symlinks=sys.platform != "win32")
    pip = [sys.executable, "-m", "pip", "--python", str(PYTHON), "install", "--quiet", "--disable-pip-version-check"]
    pins = [pinned_to_lowest(it) for it in declared_requirements(["dev"])]
    steps = (["--no-compile", "--only-binary=:all:", *pins], ["--no-deps", "--editable", str(ROOT)])
    return all(subprocess.call(pip + step) == 0 for step in steps)


def main(arguments: list[str]) -> int:
    if not install():
        print(
            "pip could not install the lowest versions. Some have no wheels for Python 3.13.",
            file=sys.stderr,
        )
        return 1
    quick = ["--long", *dict.fromkeys(test for tests in QUICK_TESTS.values() for test in tests)]
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # so that each library is compiled only once
    return run_to_end(on_display([str(PYTHON), "-m", "pytest", *(arguments or quick)], is_private=True), ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
