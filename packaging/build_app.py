"""Builds the standalone app, a folder that runs the editor without Python. The folder is the only argument."""

import sys
from pathlib import Path

from diorama import resources
from diorama.editor.build_game.build_files import BuildFile, ignore_progress
from diorama.editor.build_game.bundled_python.bundle import bundle_python
from diorama.editor.build_game.bundled_python.launcher import LAUNCHER_SUFFIX, launcher
from diorama.editor.build_game.bundled_python.packages import InstalledPackages, diorama_package, required_packages
from diorama.editor.build_game.output_folder import write_build
from diorama.runtime.scene.problems import SceneError
from requirements import declared_requirements

LAUNCHER = f"diorama{LAUNCHER_SUFFIX}"


def build_app(folder: Path) -> None:
    here = Path(__file__).parent
    # pybullet is found by its module, since it may have come from another distribution than the declared one.
    requirements = [it for it in declared_requirements() if not it.startswith("pybullet")]
    libraries = [*required_packages(requirements), *InstalledPackages().providing(["pybullet"]).values()]
    packages = list({it.name: it.trimmed() for it in libraries}.values())
    packages.append(diorama_package(["editor", "panels", "resources", "runtime"], ["*"]))
    icon = (resources.ROOT / "diorama.png").read_bytes()
    files = bundle_python(packages, ignore_progress) | {
        LAUNCHER: launcher("diorama", icon, has_console=True),
        "diorama.png": BuildFile.of(icon),
    }
    if sys.platform == "linux":
        files["diorama.desktop"] = BuildFile.of(here / "diorama.desktop")
        files["add-to-menu.sh"] = BuildFile.of(here / "add-to-menu.sh", is_executable=True)
    elif sys.platform == "win32":
        files["Diorama Editor.exe"] = launcher("diorama", icon, has_console=False)
    write_build(folder, files, ignore_progress)


if __name__ == "__main__":
    destination = Path(sys.argv[1])
    try:
        build_app(destination)
    except SceneError as error:
        sys.exit(str(error))
    print(f"Built {destination}. Run {destination / LAUNCHER}.")
