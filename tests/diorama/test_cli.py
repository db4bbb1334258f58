"""The command line: its commands, output and exit statuses."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from tests.support.editor_driver import XDOTOOL, wireframe_pixels
from tests.support.models import save_image
from tests.support.scenes import box, node, scene, write
from tests.support.systems import needs_linux

HEADLESS = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}
COMMAND = [sys.executable, "-m", "diorama"]


def diorama(*words, env=HEADLESS):
    done = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, text=True, env=env, timeout=60)
    assert "Traceback" not in done.stderr
    return done


@pytest.fixture
def level(tmp_path, space):
    controller = node("Pilot", f"CharacterController{space.dimension}D")
    kind, rig = ("RigidBody", {"fixedRotation": True}) if space.dimension == 3 else ("CharacterBody", {})
    hero = space.body("Hero", kind, (0, 1), space.capsule(0.3, 1), controller, **rig)
    return write(
        tmp_path / "level.scene.json",
        space.scene(space.floor(), hero, space.body("Gate", "Area", (2, 1), space.ball(0.5))),
    )


@pytest.fixture
def faulty(tmp_path):
    return write(tmp_path / "a.scene.json", scene(node("Crate", "RigidBody3D", collider=box(1, 1, 1, offest=1))))


def test_run_follows_a_tape_and_prints_the_same_bytes_each_time(level, space, tmp_path):
    events = [{"step": 10, "action": "move", "value": [1, 0]}]
    tape = write(tmp_path / "tape.json", {"format": 1, "type": "tape", "seed": 0, "events": events})
    first, second = (diorama("run", level, "--steps", 90, "--tape", tape, "--trace", "/root/Hero") for _ in range(2))
    assert (first.returncode, first.stderr, first.stdout) == (0, "", second.stdout)
    result = json.loads(first.stdout)
    trace, hero = result["trace"]["/root/Hero"], result["nodes"]["/root/Hero"]
    assert (result["steps"], len(trace), trace[-1]) == (90, 90, hero["position"])
    assert trace[9][0] == 0 < trace[10][0]
    assert hero.keys() == {"type", "position", "rotation", "props", "script"}
    gate = [(signal["signal"], signal["args"]) for signal in result["signals"] if signal["from"] == "/root/Gate"]
    assert gate == [("triggerEnter", ["/root/Hero"]), ("triggerExit", ["/root/Hero"])]


def test_colliders_prints_the_engines_shapes(level, space):
    floor, hero, gate = json.loads(diorama("colliders", level).stdout)["colliders"]
    assert (floor["path"], floor["kind"], gate["kind"], hero["shape"]) == ("/root/Floor", "static", "area", "capsule")
    assert floor["aabb"] == ([[-100, -1, -2], [100, 0, 2]] if space.dimension == 3 else [[-10000, 0], [10000, 100]])
    assert np.shape(floor["lines"]) == (12 if space.dimension == 3 else 4, 2, space.dimension)


def test_render_frames_a_scene_that_has_no_camera(level, tmp_path):
    for flags in ([], ["--colliders"]):
        assert (
            diorama("render", level, "-o", tmp_path / "a.png", "--size", "640x200", *flags, env=os.environ).returncode
            == 0
        )
        picture = np.asarray(Image.open(tmp_path / "a.png").convert("RGB"), dtype=int)
        assert picture.shape == (200, 640, 3)
        assert (len(wireframe_pixels(picture, "static")) > 0) == bool(flags)


def test_check_lists_problems_of_every_file(faulty, tmp_path):
    done = diorama("check", faulty, tmp_path / "gone.json", "--json")
    first, second = json.loads(done.stdout)["problems"]
    message = "Collider has no key 'offest'. Did you mean 'offset'?"
    assert first == {
        "file": str(faulty),
        "severity": "error",
        "path": "/root/Crate",
        "code": "unknown-collider-key",
        "message": message,
    }
    assert (done.returncode, second["code"]) == (1, "unreadable")


def test_warnings_exit_with_success_and_unknown_data_is_exported_unchanged(tmp_path):
    data = scene(
        node("Boss", "Dragon", script={"name": "Roar", "props": {"n": 1.0}}, wings=[2]) | {"mood": None}, mine={}
    )
    source = write(tmp_path / "a.scene.json", data)
    assert diorama("check", source).stdout.count(": warning:") == 4
    assert diorama("export", source, "-o", tmp_path / "b.json").returncode == 0
    assert (tmp_path / "b.json").read_bytes() == source.read_bytes()


@pytest.mark.parametrize("words", [["run", "--steps", 1], ["export", "-o", "/nowhere/a"], ["colliders"], ["play"]])
def test_a_scene_with_errors_is_refused(faulty, words):
    done = diorama(words[0], faulty, *words[1:])
    assert (done.returncode, done.stdout) == (1, "")
    assert "/root/Crate" in done.stderr and "offest" in done.stderr


@pytest.mark.parametrize(
    "words", [["chek"], ["run", "a", "--steps", "-1"], ["render", "a", "-o", "b", "--size", "0x9"]]
)
def test_wrong_usage_is_status_2(words):
    assert diorama(*words).returncode == 2


@needs_linux
@pytest.mark.parametrize("display", [{}, {"DISPLAY": ":7654"}], ids=["unset", "dead"])
@pytest.mark.parametrize("words", [[], ["play"], ["render", "-o", "/nowhere/a.png"]])
def test_a_missing_display_is_reported_in_one_line(tmp_path, words, display):
    done = diorama(*words, write(tmp_path / "a.scene.json", scene()), env=HEADLESS | display)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "needs a display" in done.stderr


def wait_for_window(title):
    search = [*XDOTOOL, "search", "--sync", "--name", title]
    # A search fails if any window closes during it, as Qt's temporary ones do.
    return any(subprocess.run(search, timeout=60).returncode == 0 for _ in range(3))


@pytest.mark.parametrize("words", [[], ["play"]])
def test_the_editor_and_the_game_open_a_window_named_after_the_file(tmp_path, words):
    path = write(tmp_path / "my level.scene.json", scene())
    with subprocess.Popen([*COMMAND, *words, path], env=os.environ | {"XDG_CONFIG_HOME": str(tmp_path)}) as process:
        try:
            assert wait_for_window("my level.scene.json.*Diorama")
            assert process.poll() is None
        finally:
            process.kill()


def test_schema_is_json():
    assert "RigidBody3D" in json.loads(diorama("schema").stdout)["$defs"]


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("diorama", "PySide6 OpenGL pybullet pymunk sdl2 diorama.editor diorama.runtime.export"),
        ("diorama.editor.session", "PySide6.QtWidgets OpenGL"),
    ],
)
def test_an_import_does_not_load_modules_that_it_does_not_need(module, unwanted):
    code = f"import sys, {module}; print(*set({unwanted.split()}) & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.strip() == ""


def test_export_flattens_and_bundles_and_names_what_it_took_from_outside(tmp_path):
    write(tmp_path / "kit/part.scene.json", scene(node("Art", "Sprite2D", texture="a.png"), dimension=2))
    save_image(tmp_path / "kit/a.png")
    path = write(
        tmp_path / "game/a.scene.json", scene({"name": "Part", "instance": "../kit/part.scene.json"}, dimension=2)
    )
    done = diorama("export", path, "-o", tmp_path / "out/a.json", "--flatten", "--bundle")
    assert (done.returncode, done.stdout, f"kit{os.sep}a.png from outside" in done.stderr) == (0, "", True)
    part = json.loads((tmp_path / "out/a.json").read_text("utf-8"))["root"]["children"][0]
    assert (tmp_path / "out" / part["children"][0]["props"]["texture"]).resolve() == tmp_path / "out/assets/kit/a.png"
