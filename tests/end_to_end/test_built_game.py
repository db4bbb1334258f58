"""Builds a game, moves it, and plays it with an empty environment and without its project."""

import ast
import json
import os
import shutil
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

import diorama
from diorama.runtime.geometry.mesh_colliders import convex_hull
from tests.support.built_games import LOADED_LIBRARIES, bare_environment, launcher_in, megabytes
from tests.support.clips import player, track
from tests.support.endless_loop import LOOP_ON_REQUEST, assert_loop_is_reported
from tests.support.explored_levels import level_with_a_pit
from tests.support.gameplay import script
from tests.support.gltf_source import varied_sources
from tests.support.models import save_image, save_sign
from tests.support.scenes import node, scene, write
from tests.support.scripts import write_project
from tests.support.sounds import sound_file
from tests.support.spaces import SPACE_3D
from tests.support.systems import IS_WINDOWS

pytestmark = pytest.mark.skipif(sys.platform == "darwin", reason="it can't list the loaded libraries there")

REPOSITORY = Path(__file__).parents[2]
POINTS = np.random.default_rng(0).normal(size=(40, 3)).round(3)
SCRIPT = f"""
import json, sqlite3, sys
import numpy as np
import sortedcontainers
from PySide6.QtWidgets import QApplication
from diorama.runtime.geometry.mesh_colliders import convex_hull

class Leave(diorama.Behavior):
    def update(self, game):
        if game.ticks == 3:
            self.find("../Flow").behavior.change_scene()

class Report(diorama.Behavior):
    def update(self, game):
        if game.ticks > 6 and not QApplication.activeModalWidget():
            game.stored["runs"] = game.stored.get("runs", 0) + 1
            print(json.dumps({{
                "runs": game.stored["runs"],
                "sign": self.find("../Sign").position,
                "titles": [it.windowTitle() for it in QApplication.topLevelWidgets() if it.isVisible()],
                "hull": convex_hull(np.array({POINTS.tolist()})).points.tolist(),
                "modules": {{name: str(getattr(it, "__file__", "")) for name, it in list(sys.modules.items())}},
                "mapped": loaded_libraries(),
            }}))
            self.enabled = False
            QApplication.closeAllWindows()
{LOOP_ON_REQUEST}
{LOADED_LIBRARIES}
"""

IMPORT_EVERYTHING = """
import importlib, pkgutil, diorama, pyqtgraph, scipy.spatial
for module in pkgutil.walk_packages(diorama.__path__, "diorama."):
    if module.name != "diorama.__main__":
        importlib.import_module(module.name)
"""


def imports_inside_functions():
    """Returns them as a program, since importing a module does not run them."""
    files = [it for name in ("diorama", "editor", "panels", "runtime") for it in (REPOSITORY / name).rglob("*.py")]
    nodes = [it for file in files for it in ast.walk(ast.parse(file.read_bytes()))]
    inner = [it for function in nodes if isinstance(function, ast.FunctionDef) for it in ast.walk(function)]
    imports = {ast.unparse(it) for it in inner if isinstance(it, ast.Import | ast.ImportFrom)}
    other_python = "from backports import zstd" if sys.version_info >= (3, 14) else "from compression import zstd"
    return "\n".join(imports - {other_python})


@pytest.fixture
def project(tmp_path):
    """Returns a 3D level with a model, a hull and a sound, which leads to a 2D level with a keyframed sprite."""
    folder = tmp_path / "project"
    reporter = node("Report", "Node2D", script={"name": "Report"})
    slide = player(track("../Sign", "position", (0, [0, 0]), (0.02, [30, 40])), length=0.02)
    second = scene(node("Sign", "Sprite2D", texture="a.png"), slide, reporter, dimension=2)
    write(folder / "more" / "b.scene.json", second)
    save_image(folder / "more" / "a.png")
    save_sign(folder / "sign.gltf")
    varied_sources()["draco"].save(folder / "packed.gltf")
    with wave.open(str(folder / "hum.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(1600))
    (folder / "tone.ogg").write_bytes(sound_file("vorbis.ogg"))
    first = scene(
        node("Rock", "RigidBody3D", collider={"shape": "convex", "vertices": POINTS.ravel().tolist()}),
        node("Sign", "ModelInstance3D", model="sign.gltf"),
        node("Packed", "ModelInstance3D", model="packed.gltf"),
        node("Hut", "Solid3D", node("Door", "Cut3D"), shape="room", size=[4, 3, 4]),
        SPACE_3D.floor(),
        node("Guard", "Node3D", position=[5, 0, 0], script=script("Wander", findPath=True, pauseSeconds=0)),
        node("Hum", "AudioPlayer", src="hum.wav", autoplay=True),
        node("Tone", "AudioPlayer", src="tone.ogg", autoplay=True),
        node("Flow", "Node3D", script={"name": "GameFlow", "props": {"nextScene": "more/b.scene.json"}}),
        node("Stuck", "Node3D", script={"name": "Stuck"}),
        node("Leave", "Node3D", script={"name": "Leave"}),
        name="Rock & Roll",
    )
    return write_project(folder, first, SCRIPT)


def build(command, project, folder):
    words = [*command, "build", project, "-o", folder, "--scripts", project.parent]
    done = subprocess.run(words, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout, done.stderr) == (0, f"{launcher_in(folder, 'rock-roll')}\n", "")


def play(folder, home):
    command, environment = [launcher_in(folder, "rock-roll")], bare_environment(home)
    done = subprocess.run(command, env=environment, cwd="/", capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def test_a_built_game_plays_from_anywhere_with_only_its_own_files(project, tmp_path):
    build([sys.executable, "-m", "diorama"], project, tmp_path / "game")
    shutil.rmtree(project.parent)
    game = (tmp_path / "game").rename(tmp_path / ("Mön jeu & 日本" if IS_WINDOWS else "Mön jeu: 2"))
    files = sorted(it.relative_to(game).as_posix() for it in game.rglob("*"))
    report = play(game, tmp_path / "home")

    assert report["titles"] == ["Rock & Roll"]
    assert report["sign"] == [30, 40]
    assert report["hull"] == convex_hull(POINTS).points.tolist()
    assert {"pybullet", "pymunk", "DracoPy", "manifold3d", "sdl2.sdlmixer"} <= report["modules"].keys()
    assert {"miniaudio", "soundfile"} <= report["modules"].keys()
    used = [*report["modules"].values(), *report["mapped"]]
    installed = (sys.prefix, Path(os.__file__).parent, Path(diorama.__file__).parents[1])
    assert not [it for it in used for folder in installed if Path(it).is_relative_to(folder)]
    assert any("SDL2" in it for it in report["mapped"])
    for library in ("libpython", "libxcb-cursor", "libxkbcommon-x11", "sdl2", "ffi-", "libffi", "vcruntime", "msvcp1"):
        assert all(Path(it).is_relative_to(game) for it in report["mapped"] if library in Path(it).name.lower())
    assert ("licenses/launcher/LICENSE.txt" in files) == IS_WINDOWS
    assert not [it for it in files if any(word in it for word in ("editor", "panels", "qtawesome", "pyqtgraph"))]
    assert {"licenses/Qt/LICENSE.txt", "licenses/Python/LICENSE.txt"} <= set(files)
    assert {"licenses/pybullet/LICENSE.txt", "licenses/pybullet-arm64/LICENSE.txt"} & set(files)
    assert {"licenses/DracoPy/LICENSE", "licenses/manifold3d/LICENSE"} <= set(files)
    assert megabytes(game) < 220
    assert sorted(it.relative_to(game).as_posix() for it in game.rglob("*")) == files
    [saves] = (tmp_path / "home").glob(".local/share/Diorama/games/rock-roll-*/stored.json")
    assert json.loads(saves.read_text())["values"] == {"runs": 1}
    assert_loop_is_reported([launcher_in(game, "rock-roll")], bare_environment(tmp_path / "home"), "update")
    shutil.rmtree(game)


@pytest.mark.long
def test_the_standalone_app_builds_a_game_that_keeps_the_saves_of_an_earlier_build(project, tmp_path):
    source = project.parent / "behaviors" / "mine.py"
    source.write_text(source.read_text().replace("import sortedcontainers", ""))  # the app does not have it
    diorama.build(project, tmp_path / "first", scripts=project.parent)
    assert play(tmp_path / "first", tmp_path / "home")["runs"] == 1
    app = tmp_path / "the app"
    subprocess.run([sys.executable, REPOSITORY / "packaging" / "build_app.py", app], check=True)
    assert megabytes(app) < 320
    in_app = {"LD_LIBRARY_PATH": str(app / "python" / "libraries")}
    subprocess.run([app / "python" / "python", "-c", IMPORT_EVERYTHING], env=in_app, check=True)
    subprocess.run([app / "python" / "python", "-c", imports_inside_functions()], env=in_app, check=True)
    subprocess.run([sys.executable, REPOSITORY / "packaging" / "check_app.py", app], check=True)
    pit = write(tmp_path / "pit.scene.json", level_with_a_pit(SPACE_3D))
    command, environment = launcher_in(app, "diorama"), bare_environment(tmp_path / "home")
    explored = subprocess.run([command, "explore", pit], capture_output=True, text=True, env=environment)
    assert "1 of 2 target(s) reached" in explored.stdout, explored.stderr
    moved = project.parent.rename(tmp_path / "moved") / project.name
    build([command], moved, tmp_path / "second")
    shutil.rmtree(app)
    assert play(tmp_path / "second", tmp_path / "home")["runs"] == 2
    assert megabytes(tmp_path / "second") < 220
    assert (tmp_path / "second" / "licenses" / "Python" / "LICENSE.txt").is_file()


@pytest.mark.long
def test_a_built_game_reports_an_endless_loop_at_its_start(tmp_path):
    level = write_project(tmp_path, scene(node("Stuck", "Node3D", script={"name": "Stuck"}), name="A"), LOOP_ON_REQUEST)
    diorama.build(level, tmp_path / "game", scripts=tmp_path)
    for place in ("import", "ready"):
        assert_loop_is_reported([launcher_in(tmp_path / "game", "a")], bare_environment(tmp_path / "home"), place)
    shutil.rmtree(tmp_path / "game")
