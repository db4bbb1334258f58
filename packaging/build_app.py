"""Builds the standalone app, a folder that runs the editor without Python. The folder is the only argument."""

import sys
import tomllib
from pathlib import Path

from diorama import resources
from diorama.editor.build_game.build_files import BuildFile, ignore_progress
from diorama.editor.build_game.bundled_python.bundle import bundle_python
from diorama.editor.build_game.bundled_python.launcher import launcher_script
from diorama.editor.build_game.bundled_python.packages import diorama_package, required_packages
from diorama.editor.build_game.output_folder import write_build
from diorama.runtime.scene.problems import SceneError


def build_app(folder: Path) -> None:
    here = Path(__file__).parent
    project = tomllib.loads((here.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    packages = [it.trimmed() for it in required_packages(project["dependencies"])]
    packages.append(diorama_package(["editor", "panels", "resources", "runtime"], ["*"]))
    files = bundle_python(packages, ignore_progress) | {
        "diorama": BuildFile.of(launcher_script("diorama"), is_executable=True),
        "diorama.png": BuildFile.of((resources.ROOT / "diorama.png").read_bytes()),
        "diorama.desktop": BuildFile.of(here / "diorama.desktop"),
        "add-to-menu.sh": BuildFile.of(here / "add-to-menu.sh", is_executable=True),
    }
    write_build(folder, files, ignore_progress)


if __name__ == "__main__":
    destination = Path(sys.argv[1])
    try:
        build_app(destination)
    except SceneError as error:
        sys.exit(str(error))
    print(f"Built {destination}. Run {destination}/diorama, or {destination}/add-to-menu.sh.")
