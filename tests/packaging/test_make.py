"""`make.py`: its choice of a Python, its messages, and its halves of the tests."""

import os
import shutil
import subprocess
import sys

import pytest

from tasks import ROOT, SetupError
from tasks.pythons import Python, choose, describe
from tasks.suite import halves


def pythons(system, *versions):
    return [Python([f"python{it}"], system, it) for it in versions]


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "Mes jeux é"
    shutil.copytree(ROOT / "packaging", folder / "packaging")
    for name in ("make.py", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    return folder


def make(clone, *arguments, **variables):
    # With nothing on the PATH, it finds no apt, and so can't change this machine.
    environment = os.environ | {"PYTHONUTF8": "1"} | ({} if sys.platform == "win32" else {"PATH": ""}) | variables
    command = [sys.executable, clone / "make.py", *arguments]
    return subprocess.run(command, env=environment, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    ("system", "installed", "chosen"),
    [
        ("win-amd64", ["3.14", "3.13", "3.11"], "3.13"),
        ("darwin-arm64", ["3.9", "3.12"], "3.12"),
        ("darwin-x86_64", ["3.13", "3.12"], "3.12"),
        ("linux-x86_64", ["3.14", "3.11"], "3.11"),
        ("linux-x86_64", ["3.10", "3.14"], "3.14"),
        ("linux-aarch64", ["3.12", "3.11"], "3.12"),
    ],
)
def test_a_python_with_wheels_is_preferred_and_only_linux_does_without(system, installed, chosen):
    assert choose(pythons(system, *installed)).version == chosen


@pytest.mark.parametrize(
    ("system", "version", "message"),
    [
        ("win-amd64", "3.14", "3.11, 3.12 or 3.13 here, and this is Python 3.14"),
        ("win32", "3.12", "64-bit x86 build of Python, and this one is for win32"),
        ("win-arm64", "3.12", "64-bit x86 build of Python, and this one is for win-arm64"),
        ("darwin-x86_64", "3.13", "3.11 or 3.12 here, and this is Python 3.13"),
        ("linux-aarch64", "3.9", "3.11, 3.12 or 3.13 here, and this is Python 3.9"),
    ],
)
def test_a_python_that_will_not_do_is_named_with_those_that_will(system, version, message):
    with pytest.raises(SetupError, match=message):
        choose(pythons(system, version))


def test_a_python_is_described_by_running_it(tmp_path):
    python = describe([sys.executable])
    assert python.version == f"{sys.version_info.major}.{sys.version_info.minor}"
    assert python.system.startswith(sys.platform[:3])
    assert describe([str(tmp_path / "absent")]) is None


def test_an_unknown_command_gets_the_usage(clone):
    done = make(clone, "rn")
    assert done.returncode == 2
    assert "python make.py run [SCENE]" in done.stderr


def test_a_named_python_that_is_missing_is_reported(clone):
    done = make(clone, "setup", PYTHON=str(clone / "python"))
    assert done.returncode == 1
    assert done.stderr == f"The variable PYTHON is {clone / 'python'}, which does not start a Python.\n"


def test_another_system_s_environment_is_left_alone(clone):
    theirs = clone / ".venv" / ("bin" if sys.platform == "win32" else "Scripts")
    theirs.mkdir(parents=True)
    done = make(clone, "run")
    assert done.returncode == 1
    assert f"{clone / '.venv'} was made on another system" in done.stderr
    assert theirs.is_dir()


def test_each_test_file_is_in_exactly_one_half():
    def files(arguments):
        ignored = {ROOT / it.removeprefix("--ignore=") for it in arguments if it.startswith("--ignore=")}
        paths = [ROOT / it for it in arguments if not it.startswith("--")]
        named = [it for path in paths for it in (path.rglob("test_*.py") if path.is_dir() else [path])]
        return [it for it in named if it not in ignored]

    first, second = halves()
    assert sorted(files(first) + files(second)) == sorted((ROOT / "tests").rglob("test_*.py"))
