"""Animated sprites and sprite sheets."""

import numpy as np
import pytest
from PIL import Image

import diorama
from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_tree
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
