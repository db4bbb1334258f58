"""Prints Diorama's requirements, one a line, with those of any extras that the arguments name.

If pybullet itself is installed, its fork is left out, because the two write the same files.
"""

import sys
import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

PYPROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"


def declared_requirements(extras: Iterable[str] = ()) -> list[str]:
    project = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]
    return project["dependencies"] + [it for extra in extras for it in project["optional-dependencies"][extra]]


if __name__ == "__main__":
    has_upstream = any(metadata.distributions(name="pybullet"))
    for requirement in declared_requirements(sys.argv[1:]):
        if not (has_upstream and requirement.startswith("pybullet-arm64")):
            print(requirement)
