"""Animated sprites and sprite sheets."""

import io

import numpy as np
import pytest
from PIL import Image

import diorama
from diorama.runtime.game import Game
from diorama.runtime.level.data import read_level_file
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support import aseprite
from tests.support.scenes import advance, node, scene, write
from tests.support.tiles import tile_player, tiles

RUN = {
    "run": {"from": 1, "to": 3, "fps": 10},
    "idle": {"from": 0, "to": 0},
    "fall": {"from": 3, "to": 2, "loop": False},
}


@pytest.fixture
def with_sheet(tmp_path):
    """Four frames of 8 pixels, whose red is their number."""
    Image.fromarray(np.kron([[0, 1], [2, 3]], np.ones((8, 8))).astype(np.uint8)).save(tmp_path / "sheet.png")
    assets = {"sheet": {"type": "spritesheet", "url": "sheet.png", "frameWidth": 8, "frameHeight": 8}}
    return lambda *nodes: write(tmp_path / "a.json", scene(*nodes, dimension=2, assets=assets))


def sprite(**props):
    return node("Skin", "AnimatedSprite2D", **{"texture": "$sheet", "animations": RUN} | props)


@pytest.mark.parametrize(("name", "frames", "ends"), [("run", [1, 2, 3, 1], 0), ("fall", [3, 2, 2, 2], 1)])
def test_a_sprite_steps_through_its_frames(with_sheet, name, frames, ends):
    with Game(open_tree(with_sheet(sprite(autoplay=name)))) as game:
        skin, heard = game.tree.find("Skin"), []
        skin.connect("animationFinished", lambda: heard.append(1))
        shown = [advance(game, steps) or skin.visual().mesh.image.pixels for steps in (1, 6, 6, 6)]
    assert [it[0, 0, 0] for it in shown] == frames and shown[0].shape == (8, 8, 4) and len(heard) == ends


def test_the_controller_animates_its_sprite_and_turns_it(with_sheet):
    with Game(open_tree(with_sheet(tiles([[1] * 20], origin=[-10, 0]), tile_player(sprite())))) as game:
        skin, shown = game.tree.find("Player/Skin"), []
        for actions in ({}, {"move": (-1, 0)}, {"jump": True, "move": (1, 0)}):
            advance(game, 10, **actions)
            shown.append((skin.playing, skin.flip_x))
    assert shown == [("idle", False), ("run", True), ("fall", False)]


def test_frames_and_tiles_that_the_sheet_lacks_are_named(with_sheet):
    file = with_sheet(sprite(animations={"far": {"to": 4}}), tiles([[5]], texture="$sheet", tileSize=[8, 8]))
    frames, cells = (it.message for it in diorama.check(file))
    assert "last frame, which is 3" in frames and "tile 4" in cells


def test_listed_frames_play_in_their_order_and_for_their_durations(with_sheet):
    clips = {"odd": {"frames": [3, 0, 3, 1], "durations": [1, 2], "fps": 60}}
    with Game(open_tree(with_sheet(sprite(animations=clips, autoplay="odd")))) as game:
        assert [advance(game, 1) or game.find("Skin").frame for _ in range(6)] == [0, 0, 3, 1, 3, 0]


@pytest.fixture
def with_aseprite(tmp_path):
    (tmp_path / "hero.aseprite").write_bytes(aseprite.hero(("idle", 0, 0, 0, 0), ("run", 1, 3, 2, 0)))
    hero = node("Skin", "AnimatedSprite2D", texture="hero.aseprite", autoplay="run")
    return write(tmp_path / "a.json", scene(hero, tiles([[2]], texture="hero.aseprite", tileSize=[8, 6]), dimension=2))


def test_an_aseprite_file_needs_no_set_up_and_reloads(with_aseprite):
    with Game(open_tree(with_aseprite)) as game:
        skin = game.find("Skin")
        shown = [advance(game, 6) or skin.image.pixels[0, 0, 0] for _ in range(6)]
        assert (shown, skin.image.size) == ([20, 20, 20, 30, 20, 20], (8, 6))
        with_aseprite.with_name("hero.aseprite").write_bytes(aseprite.hero(("roll", 0, 1, 0, 0)))
        game.tree.assets.reload_changed()
        assert list(skin.clips) == ["roll"]


def test_exports_give_an_aseprite_file_as_a_png(with_aseprite, tmp_path):
    level = diorama.load(with_aseprite)
    skin = level["nodes"][1]
    assert skin["sprite"]["animations"]["run"] == {
        "frames": [1, 2, 3, 2],
        "fps": 10,
        "loop": True,
        "durations": [1, 3, 1, 3],
    }
    for file in (skin["sprite"]["file"], level["tileSets"][0]["sheet"]["file"]):
        assert Image.open(io.BytesIO(read_level_file(file, tmp_path))).getpixel((31, 5)) == (30, 200, 0, 255)
    diorama.export(with_aseprite, tmp_path / "godot" / "a.tscn", format="godot")
    assert Image.open(next(tmp_path.rglob("hero.png"))).size == (32, 6)
    assert '"duration": 3.0' in (tmp_path / "godot" / "a.tscn").read_text("utf-8")
    diorama.export(with_aseprite, tmp_path / "a.glb", format="gltf")
    assert (tmp_path / "a.glb").read_bytes().count(b"\x89PNG") == 2
