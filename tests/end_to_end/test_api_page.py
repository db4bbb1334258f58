"""docs/api.md matches the code, and the scripts in docs/scripting.md run and pass a type check."""

import re
import subprocess
import sys

import pytest

import diorama
from diorama import plugins
from diorama.runtime.input.events import PointerMoveEvent
from tests.support.api_reference import PAGE, page
from tests.support.scenes import advance, box, node, scene, write
from tests.support.scripts import scripted_game

BLOCKS = re.findall(r"```python\n(import diorama\n.*?)```", PAGE.with_name("scripting.md").read_text("utf-8"), re.S)


def test_the_page_is_current():
    is_current = PAGE.read_text(encoding="utf-8") == page()
    assert is_current, "docs/api.md is stale. Run `make reference`."


def test_every_public_name_is_there_and_every_member_is_described():
    text = page()
    assert all(f"### {name}\n" in text or f"- `{name}(" in text for name in (*diorama.__all__, *plugins.__all__))
    assert "`cast_ray(origin: Array | Sequence[float], direction:" in text
    assert [line for line in text.split("\n") if line.endswith("<br>")] == []


def test_the_fan_blows_along_its_own_axis(tmp_path):
    fan = node("Fan", "Area3D", collider=box(9, 9, 9), rotation=[0, 90, 0], script={"name": "Fan"})
    ball = node("Ball", "RigidBody3D", collider=box(1, 1, 1), gravityScale=0)
    with scripted_game(tmp_path, scene(fan, ball), BLOCKS[0]) as game:
        advance(game, 6)
        assert game.tree.find("Ball").linear_velocity == pytest.approx((0, 0, -2), abs=1e-6)


def test_the_cursor_follows_the_pointer(tmp_path):
    nodes = node("Cursor", "Node2D", script={"name": "Cursor"}), node("Camera", "Camera2D", zoom=2)
    with scripted_game(tmp_path, scene(*nodes, dimension=2), BLOCKS[1]) as game:
        game.input.send(PointerMoveEvent((300, 100), (400, 400)))
        advance(game, 1)
        assert game.tree.find("Cursor").position == pytest.approx((50, -50))


def test_the_door_reads_its_sign_and_leads_to_its_level(tmp_path):
    (tmp_path / "sign.txt").write_text("Cellar")
    cellar = write(tmp_path / "cellar.scene.json", scene())
    door = node("Door", "Node", script={"name": "Door", "props": {"level": cellar.name, "sign": "sign.txt"}})
    with scripted_game(tmp_path, scene(door), BLOCKS[2]) as game:
        advance(game, 1)
        assert game.tree.find("Door").behavior.words == "Cellar"
        game.tree.find("Door").call_handler("open", ())
        advance(game, 1)
        assert game.tree.scope.file.path == cellar


@pytest.mark.long  # it takes minutes until `make lint` has filled mypy's cache
def test_a_type_checker_accepts_the_scripts_and_finds_a_planted_mistake(tmp_path, pytestconfig):
    if not (pytestconfig.rootpath / "diorama" / "runtime").is_dir():
        pytest.skip("mypy needs the symbolic links in diorama/, and this clone has none")
    mistake = "def mistake(camera: diorama.Camera2D) -> None:\n    camera.position = [1, 2]\n    camera.zoom = 'near'\n"
    (tmp_path / "mine.py").write_text("\n".join([*BLOCKS, mistake]))
    command = [sys.executable, "-m", "mypy", tmp_path / "mine.py"]
    report = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True).stdout
    (error,) = re.findall("error: .*", report)
    assert '"str"' in error and '"float"' in error
