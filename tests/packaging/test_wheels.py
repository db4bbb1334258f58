"""Which pybullet each system gets, and the check that every dependency has a wheel."""

import subprocess
import sys
import zipfile
from itertools import product

import pytest

import requirements
from check_wheels import NoWheelError, Target, resolve
from packaging.requirements import Requirement
from tasks.pythons import WHEELS

MACHINES = {"linux": ["x86_64", "aarch64"], "win32": ["AMD64", "ARM64"], "darwin": ["x86_64", "arm64"]}


def write_wheel(folder, name, platform="any", requires=()):
    metadata = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 1", *(f"Requires-Dist: {it}" for it in requires)]
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-{platform}.whl", "w") as wheel:
        wheel.writestr(f"{name}-1.dist-info/METADATA", "\n".join(metadata))
        wheel.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0")


@pytest.mark.parametrize("system", MACHINES)
def test_each_system_gets_one_pybullet_and_linux_gets_the_fork_only_for_its_wheels(system):
    both = [Requirement(it) for it in requirements.declared_requirements() if it.startswith("pybullet")]
    for machine, version in product(MACHINES[system], ["3.11", "3.12", "3.13", "3.14"]):
        environment = {"sys_platform": system, "platform_machine": machine, "python_version": version}
        is_fork = system != "linux" or (machine == "x86_64" and version in ("3.12", "3.13"))
        chosen = [it.name for it in both if it.marker.evaluate(environment)]
        assert chosen == ["pybullet-arm64" if is_fork else "pybullet"], environment


@pytest.mark.parametrize("installed", ["pybullet", "pybullet_arm64"])
def test_the_fork_is_never_installed_over_upstream_s_pybullet(tmp_path, monkeypatch, installed):
    (tmp_path / f"{installed}-3.2.7.dist-info").mkdir()
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    lines = subprocess.check_output([sys.executable, "-S", requirements.__file__], text=True).splitlines()
    left_out = [Requirement(it).name for it in requirements.declared_requirements() if it not in lines]
    assert left_out == (["pybullet-arm64"] if installed == "pybullet" else [])


def test_markers_are_those_of_the_target():
    wanted = ["a; os_name == 'nt'", "b; python_version < '3.12'", "c; extra == 'x'", "d; platform_machine == 'arm64'"]
    assert Target("win-amd64", "3.11").applying(wanted, set()) == {"a", "b"}
    assert Target("darwin-arm64", WHEELS["darwin-arm64"][-1]).applying(wanted, {"x"}) == {"c", "d"}


@pytest.mark.long
def test_a_missing_wheel_is_found_even_behind_another_system_s_marker(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    write_wheel(tmp_path, "top", requires=["inner; sys_platform != 'linux'", "absent; sys_platform == 'linux'"])
    write_wheel(tmp_path, "inner", platform="win_amd64")
    assert resolve(Target("win-amd64", "3.12"), ["top"]) == {"top": "1", "inner": "1"}
    with pytest.raises(NoWheelError, match="inner"):
        resolve(Target("darwin-arm64", "3.12"), ["top"])
