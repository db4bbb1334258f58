"""Imported maps, drawn by the real renderer, against the pictures that Tiled's tmxrasterizer draws of them."""

import json
import re

import numpy as np
import pytest
from PIL import Image

from diorama.runtime.game.stage import Stage
from diorama.runtime.host.view.offscreen import draw_offscreen
from diorama.runtime.render.frame import game_frame
from tests.support.editor_driver import pixels
from tests.support.scenes import corpus_folder, node, write
from tests.support.tiled_maps import (
    drawn_by_tiled,
    import_map,
    layer,
    objects,
    save_map,
    save_sheet,
    tag,
    thing,
    tile_set,
    writable_corpus,
)

FLIP_X, FLIP_Y, SWAP = 1 << 31, 1 << 30, 1 << 29
EVERY_FLIP = [1 + (flags << 29) for flags in range(8)]
ROUNDING = 3  # of 255, in any channel


@pytest.fixture
def differences(edit, qapp, tmp_path):
    def compare(source, *, smooth=False):
        """Returns each pixel's largest difference in any channel. The camera is at the middle of the map."""
        theirs = drawn_by_tiled(source, tmp_path, smooth=smooth)
        path = import_map(source, tmp_path / "out").destination
        data = json.loads(path.read_text("utf-8"))
        data["root"]["children"].append(node("Camera", "Camera2D", position=[side / 2 for side in theirs.size]))
        background = data.setdefault("environment", {"background": "#203040"})["background"]
        ours = draw_offscreen(game_frame(Stage(edit(write(path, data)).physics, editing=False), theirs.size))
        expected = Image.alpha_composite(Image.new("RGBA", theirs.size, background), theirs).convert("RGB")
        ours.save(str(tmp_path / "ours.png"))  # to look at after a failure
        expected.save(tmp_path / "expected.png")
        return np.abs(pixels(ours) - np.asarray(expected, int)).max(axis=2)

    return compare


def picture(**values):
    return tag("image", source="ground.png", **values)


def square(**values):
    return layer(gids=[*EVERY_FLIP, 2, 0, 3, 4, 0, 2, 0, 3], width=4, height=4, **values)


def tile_objects(gid=1, **values):
    flipped = [
        thing("It", gid=gid + flips, x=x, y=y, width=32, height=16)
        for flips, x, y in ((0, 8, 20), (FLIP_X, 30, 40), (FLIP_Y, 16, 30))
    ]
    return objects(*flipped, thing("Turned", gid=gid, x=20, y=40, rotation=90), **values)


PARTS = tag("tile", picture(), id=0, x=8, y=4, width=16, height=16) + tag("tile", tag("image", source="tall.png"), id=5)
TALL = tag("image", source="tall.png")
MAPS = {
    "flips": [tile_set(), square()],
    "margins": [tile_set(margin=2, spacing=1, tilewidth=14, tileheight=14), square()],
    "tall and flipped tiles": [tile_set(tag("tileoffset", x=-3, y=5), image=TALL, tileheight=24), square()],
    "two tile sets": [tile_set(), tile_set(firstgid=3, name="other", image=TALL), square()],
    "collection": [tile_set(PARTS, image=""), layer(gids=[0, 0, 0, 0, 6, 1, 6 + SWAP, 1 + FLIP_X], width=4)],
    "transparent colours": [
        tag("imagelayer", picture(trans="ff00ff"), name="Sky"),
        tile_set(image=picture(trans="ff00ff")),
        layer(gids=[0, 0, 1, 1], width=4, height=1),
        objects(thing("It", gid=1, x=8, y=60)),
    ],
    "tints and opacity through groups": [
        tile_set(),
        tag("group", square(tintcolor="#80ffff", opacity=0.8), name="Outer", tintcolor="#ffff40", opacity=0.5),
        tile_objects(tintcolor="#ff8080", opacity=0.6),
        square(visible=0),
    ],
    # Tiled 1.8 darkens a tile that has no transparent pixel when its tint has alpha.
    "a tint's alpha": [tile_set(image=picture(trans="ff00ff")), layer(gids=[1] * 6, tintcolor="#40ffc0ff")],
    "an offset on one axis": [tile_set(), layer(offsetx=5), tile_objects(offsety=3)],
    "objects from the top down": [tile_set(tag("tileoffset", x=2, y=-1)), tile_objects()],
    "objects by index": [tile_set(), tile_objects(draworder="index")],
    "object alignment": [tile_set(objectalignment="top"), tile_objects()],
    "parts of images": [tile_set(PARTS, image="", objectalignment="center"), tile_objects()],
    "animated objects": [
        tile_set(tag("tileoffset", x=2, y=1), tag("tile", tag("animation", tag("frame", tileid=1, duration=99)), id=1)),
        tile_objects(gid=2),
    ],
}


@pytest.mark.parametrize("name", MAPS)
def test_a_map_is_drawn_as_tiled_draws_it(differences, tmp_path, name):
    save_sheet(tmp_path / "maps/tall.png", (32, 48))
    source = save_map(tmp_path / "maps", *MAPS[name], width=4, height=4)
    assert differences(source).max() <= ROUNDING


@pytest.mark.long
@pytest.mark.parametrize("order", ["right-down", "right-up", "left-down", "left-up"])
def test_large_tiles_cover_each_other_in_the_maps_render_order(differences, tmp_path, order):
    large = tile_set(tilewidth=32, tileheight=32)
    source = save_map(tmp_path / "maps", large, layer(gids=[1, 1, 0, 1, 1, 1]), renderorder=order)
    assert differences(source).max() <= ROUNDING


@pytest.mark.long
@pytest.mark.parametrize("name", ["desert.tmx", "forest/forest.tmx", "perspective_walls.tmx", "sewers.tmx"])
def test_a_sample_map_of_pixel_art_matches_in_every_pixel(differences, name):
    assert differences(corpus_folder() / "tiled" / name).max() <= ROUNDING


@pytest.mark.long
@pytest.mark.parametrize("name", ["map/sandbox.tmx", "map/sandbox2.tmx", "ui/title.json"])
def test_a_sample_map_of_smooth_sprites_differs_only_at_their_edges(differences, name):
    found = differences(corpus_folder() / "tiled/sticker-knight" / name, smooth=True)
    assert (found <= ROUNDING).mean() > 0.99


@pytest.mark.long
def test_the_sandbox_matches_once_its_objects_stand_on_whole_pixels(differences, tmp_path):
    """Tiled draws an unscaled sprite at the nearest whole pixel, and Diorama draws it exactly where it is."""
    source = writable_corpus(tmp_path) / "sticker-knight/map/sandbox.tmx"
    source.write_text(re.sub(r'( [xy]="-?\d+)\.\d+', r"\1", source.read_text("utf-8")))
    assert (differences(source, smooth=True) <= ROUNDING).mean() > 0.9999
