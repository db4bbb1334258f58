"""Checks that pip finds a wheel for every dependency, on each system and Python that `tasks/pythons.py` lists."""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from packaging.utils import canonicalize_name

from packaging.requirements import Requirement
from requirements import declared_requirements
from tasks.pythons import WHEELS

_PIP = "pip~=26.3"  # the one that comes with Python 3.11 downloads every wheel, even in a dry run


class System(NamedTuple):
    tags: list[str]  # the platforms of the wheels that it accepts
    markers: dict[str, str]


def _markers(os_name: str, sys_platform: str, system: str, machine: str) -> dict[str, str]:
    return {"os_name": os_name, "sys_platform": sys_platform, "platform_system": system, "platform_machine": machine}


_DEBIAN_12_TAGS = ["manylinux2014_x86_64", *(f"manylinux_2_{glibc}_x86_64" for glibc in range(17, 37))]
SYSTEMS = {
    "linux-x86_64": System(_DEBIAN_12_TAGS, _markers("posix", "linux", "Linux", "x86_64")),
    "win-amd64": System(["win_amd64"], _markers("nt", "win32", "Windows", "AMD64")),
    "darwin-arm64": System(["macosx_14_0_arm64"], _markers("posix", "darwin", "Darwin", "arm64")),
    "darwin-x86_64": System(["macosx_14_0_x86_64"], _markers("posix", "darwin", "Darwin", "x86_64")),
}


class NoWheelError(Exception):
    """Holds what pip said."""


class Target(NamedTuple):
    system: str
    version: str

    def applying(self, requirements: list[str], extras: set[str]) -> set[str]:
        """Returns the requirements whose markers hold here, without the markers."""
        versions = {"python_version": self.version, "python_full_version": f"{self.version}.0"}
        environment = SYSTEMS[self.system].markers | versions
        found = set()
        for requirement in map(Requirement, requirements):
            marker, requirement.marker = requirement.marker, None
            if not marker or any(marker.evaluate(environment | {"extra": it}) for it in {"", *extras}):
                found.add(str(requirement))
        return found


def resolve(target: Target, requirements: list[str]) -> dict[str, str]:
    """Returns the version that pip chooses for each package, or raises NoWheelError.

    pip evaluates markers for the system that it runs on. So it gets --no-deps, and requirements are followed here.
    """
    wanted: set[str] = set()
    versions: dict[str, str] = {}
    pending = target.applying(requirements, set())
    while pending:
        wanted |= pending
        unmet = {_name(it) for it in pending if not _is_met(Requirement(it), versions)}
        pending = set()
        for package in _choose_wheels(target, [it for it in wanted if _name(it) in unmet]) if unmet else []:
            name = canonicalize_name(package["name"])
            versions[name] = package["version"]
            extras = {extra for it in wanted if _name(it) == name for extra in Requirement(it).extras}
            pending |= target.applying(package.get("requires_dist", []), extras) - wanted
    return versions


def _name(requirement: str) -> str:
    return canonicalize_name(Requirement(requirement).name)


def _is_met(requirement: Requirement, versions: dict[str, str]) -> bool:
    version = versions.get(canonicalize_name(requirement.name))
    return version is not None and version in requirement.specifier and not requirement.extras


def _choose_wheels(target: Target, requirements: list[str]) -> list[dict[str, Any]]:
    """Returns the metadata of the wheel that pip takes for each requirement."""
    command = [sys.executable, "-m", "pip", "install", "--quiet", "--dry-run", "--report", "-", "--ignore-installed"]
    command += ["--no-deps", "--only-binary=:all:", "--python-version", target.version, "--target", "unused"]
    command += [f"--platform={it}" for it in SYSTEMS[target.system].tags]
    command += ["--use-feature=fast-deps"]  # reads a wheel's metadata without downloading the rest
    done = subprocess.run([*command, *requirements], capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise NoWheelError("\n".join(it for it in done.stderr.splitlines() if it.startswith("ERROR")) or done.stderr)
    return [it["metadata"] for it in json.loads(done.stdout)["install"]]


def check(target: Target) -> bool:
    title = f"{target.system}, Python {target.version}"
    try:
        versions = resolve(target, declared_requirements(["dev"]))
    except NoWheelError as error:
        print(f"{title}: FAILED\n{error}", flush=True)
        return False
    print(f"{title}: all {len(versions)} packages have wheels", flush=True)
    return True


def main() -> int:
    targets = [Target(system, version) for system, versions in WHEELS.items() for version in versions]
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, _PIP], check=True)
        os.environ["PYTHONPATH"] = folder
        with ThreadPoolExecutor(len(targets)) as pool:  # much of their time is spent waiting for the index
            results = list(pool.map(check, targets))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
