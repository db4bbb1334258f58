"""Lists the packages, which `pyproject.toml` can't do: four top-level folders are installed inside `diorama`.

The symbolic links in `diorama/` serve mypy, import-linter and IDEs. The build ignores them, because a clone on
Windows usually has none.
"""

from setuptools import find_packages, setup

FOLDERS = ["editor", "panels", "resources", "runtime"]

packages = find_packages(include=[*FOLDERS, *(f"{folder}.*" for folder in FOLDERS)])
setup(
    packages=["diorama", *(f"diorama.{package}" for package in packages)],
    package_dir={"diorama": "diorama"} | {f"diorama.{folder}": folder for folder in FOLDERS},
)
