"""The programs in resources/examples/programs, and the code in docs/your-program.md."""

import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pygame
import pytest
from PIL import Image
from pymunk import Vec2d

from diorama import resources
from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, SWAP_AXES
from tests.support.loaders import EXAMPLES
from tests.support.scenes import box, node, scene, write
from tests.support.tiles import tile_player, tiles
from tests.support.varied_tiles import VariedTiles

pytestmark = pytest.mark.filterwarnings("ignore::diorama.LeftOutWarning")

REPOSITORY = Path(__file__).parents[2]
PROGRAMS = resources.ROOT / "examples/programs"
MEADOW = resources.ROOT / "examples/meadow_run/meadow_run.scene.json"
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
STILL = Vec2d(0, 0)


@pytest.fixture
def program(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    pygame.init()
    window = pygame.display.set_mode((200, 100))
    yield SimpleNamespace(window=window, **runpy.run_path(str(PROGRAMS / "pygame_game.py")))
    pygame.quit()


def run_python(*arguments, folder=REPOSITORY):
    environment = os.environ | {"PYTHONPATH": str(REPOSITORY), "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, cwd=folder, env=environment)


def test_the_player_runs_collects_coins_jumps_and_lands(program):
    game = program.Game(MEADOW)
    body, pictures = game.player.body, len(game.pictures)
    for _ in range(70):
        game.update(Vec2d(1, 0), jump=False)
    assert body.position.x > 450 and len(game.pictures) == pictures - 2
    ground, heights = body.position.y, []
    for step in range(90):
        game.update(STILL, jump=step < 20)
        heights.append(ground - body.position.y)
    assert (max(heights), heights[-1]) == (pytest.approx(500**2 / 2 / 980, abs=6), pytest.approx(0, abs=0.5))


def test_a_player_who_falls_off_the_level_starts_again(program, tmp_path):
    game = program.Game(write(tmp_path / "a.scene.json", scene(tile_player(), dimension=2)))
    depths = []
    for _ in range(200):
        game.update(STILL, jump=False)
        depths.append(game.player.body.position.y)
    assert 500 < max(depths) < 600


@pytest.mark.parametrize("variant", [{"regular": True}, {"regular": True, "offset": (3, -2)}], ids=str)
def test_the_tiles_of_a_tile_set_are_drawn(program, tmp_path, variant):
    varied = VariedTiles(tmp_path, **variant)
    game = program.Game(write(tmp_path / "a.scene.json", scene(varied.node, dimension=2)))
    canvas = pygame.Surface((100, 100))
    for picture in game.pictures:
        picture.draw(canvas, Vec2d(-50, -50))
    assert np.array_equal(pygame.surfarray.array3d(canvas).swapaxes(0, 1), varied.picture(animation_frame=2))


def test_tiles_sprites_and_rectangles_are_drawn_where_the_camera_sees_them(program, tmp_path):
    corners = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)
    Image.fromarray(corners.repeat(4, axis=0).repeat(4, axis=1)).save(tmp_path / "corners.png")
    flips = [0, FLIP_X, FLIP_Y, SWAP_AXES, SWAP_AXES | FLIP_X]
    children = [
        tiles([[1 | flip for flip in flips]], texture="corners.png", tileSize=[8, 8], origin=[1, 1]),
        node("Sprite", "Sprite2D", texture="corners.png", position=[16, 32], scale=[2, 2], flipX=True),
        node("Bar", "ColorRect2D", position=[60, 30], size=[30, 4], rotation=45, color="#00ff00"),
        node("Hidden", "ColorRect2D", position=[50, 25], size=[999, 999], visible=False),
        node("Camera", "Camera2D", zoom=2, limitX=[0, 900], limitY=[0, 900]),
    ]
    data = scene(*children, dimension=2, environment={"background": "#000000"})
    program.Game(write(tmp_path / "a.scene.json", data)).draw(program.window)
    pixels = pygame.surfarray.array3d(program.window).swapaxes(0, 1)[::2, ::2]
    expected = [corners, corners[:, ::-1], corners[::-1], corners.swapaxes(0, 1), corners.swapaxes(0, 1)[:, ::-1]]
    assert pixels[10:16:4, 10:48:4].tolist() == np.hstack(expected).tolist()
    assert pixels[28:40:8, 12:24:8].tolist() == corners[:, ::-1].tolist()
    assert (tuple(pixels[38, 68]), tuple(pixels[22, 68])) == (GREEN, (0, 0, 0))


def test_the_game_loop_runs_a_scene_with_no_player_camera_or_images_until_it_is_closed(program, tmp_path):
    crate = node("Crate", "RigidBody2D", node("Name", "Label", text="Crate"), collider=box(9, 9))
    children = (tiles([[1, 1]], position=[-32, 60]), node("Sprite", "Sprite2D"), crate)
    pygame.time.set_timer(pygame.QUIT, 300)
    program.play(write(tmp_path / "a.scene.json", scene(*children, dimension=2, name="Bare")))
    assert pygame.display.get_caption()[0] == "Bare"
    assert len(np.unique(pygame.surfarray.array2d(pygame.display.get_surface()))) > 2


def test_the_pybullet_script_reports_where_things_end(tmp_path):
    floor = node("Floor", "StaticBody3D", position=[0, -0.5, 0], collider=box(20, 1, 20))
    crate = node("Crate", "RigidBody3D", position=[4, 2, 6], collider=box(1, 1, 1))
    result = run_python(
        PROGRAMS / "pybullet_level.py", write(tmp_path / "a.scene.json", scene(floor, crate)), "--headless"
    )
    assert result.stdout.splitlines() == ["/root/Crate: 4.00 -6.00 0.50", "ball: 2.00 -3.00 0.40"]


@pytest.mark.long
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda it: it.name)
def test_each_example_runs_in_one_program_and_is_refused_by_the_other(program, path):
    result = run_python(PROGRAMS / "pybullet_level.py", path, "--headless", "--seconds", "1")
    if result.returncode == 0:
        assert "ball: " in result.stdout
        result = run_python(PROGRAMS / "pygame_game.py", path)
    else:
        game = program.Game(path)
        game.update(STILL, jump=True)
        game.draw(program.window)
    assert result.returncode == 1 and "This scene is" in result.stderr and "Traceback" not in result.stderr


def test_the_code_in_the_manual_runs(tmp_path):
    shutil.copytree(MEADOW.parent, tmp_path, dirs_exist_ok=True)
    for name in ("night_hills", "courtyard"):
        shutil.copy(resources.ROOT / f"examples/{name}.scene.json", tmp_path)
    page = (REPOSITORY / "docs/your-program.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    result = run_python("-c", "\n".join(blocks), folder=tmp_path)
    assert result.returncode == 0, result.stderr
    assert len(result.stdout.splitlines()) >= 3
