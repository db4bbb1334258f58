"""Imported LDtk levels, drawn by the real renderer, against their JSON and against LDtk's own pictures."""

import random

import numpy as np
import pytest
from PIL import Image

from tests.support import ldtk
from tests.support.ldtk import Imported, art, definition, ground, level, project, tile, write_project
from tests.support.ldtk_pictures import levels_of, painted, rendered
from tests.support.scenes import corpus_folder

ROUNDING = 4  # of 255, in any channel, after several see-through tiles
PLATFORMER, CAVE, LETTERS = "Typical_2D_platformer_example", "AutoLayers_1_basic", "SeparateLevelFiles"


def drawn_levels(source, folder):
    """Yields each level's JSON and its pixels as imported. Entities are left out, as LDtk draws them in its own way."""
    result = Imported(source, folder)
    for index, data in enumerate(levels_of(source)):
        tree = result.tree(data["identifier"] if index else "game")
        entity_layers = [it["__identifier"] for it in data["layerInstances"] if it["__type"] == "Entities"]
        yield data, rendered(tree, (data["pxWid"], data["pxHei"]), entity_layers)


def largest_difference(source, folder):
    return max(np.abs(ours - painted(source, data)).max() for data, ours in drawn_levels(source, folder))


@pytest.mark.parametrize(
    ("shifts", "grid"),
    [((0,), 16), ((0, 0, 0, -5), 16), (range(16), 16), ((0,), 32)],
    ids=["grid", "some", "all", "big"],
)
def test_stacked_flipped_shifted_and_see_through_tiles_are_drawn_in_their_order(qapp, tmp_path, shifts, grid):
    rng = random.Random(0)

    def random_tile():
        x, y = (rng.randrange(5) * grid + rng.choice(shifts) for _ in "xy")
        return tile(x, y, rng.randrange(8), rng.randrange(4), rng.choice([1, 1, 1, 0.5]))

    tiles = art(*(random_tile() for _ in range(80)), __gridSize=grid, __pxTotalOffsetX=3, __pxTotalOffsetY=-2)
    hidden = art(tile(0, 0), __identifier="Hidden", visible=False)
    data = project(level("Start", hidden, ground("#.", ".H", __opacity=0.4), tiles))
    definition(data, ldtk.ART).update(tilePivotX=0.5, tilePivotY=1)
    assert largest_difference(write_project(tmp_path, data), tmp_path) <= ROUNDING


def test_a_sheet_with_padding_spacing_and_a_last_column_that_is_cut_off(qapp, tmp_path):
    tiles = [tile(16 * it, 16, flips=it) | {"src": [2 + 17 * it, 2]} for it in range(4)]
    data = project(level("Start", art(*tiles)))
    definition(data, ldtk.SHEET).update(padding=2, spacing=1)
    assert largest_difference(write_project(tmp_path, data), tmp_path) == 0


def test_a_background_image_is_cropped_and_scaled(qapp, tmp_path):
    placement = {"topLeftPx": [8, 4], "scale": [2, 3], "cropRect": [10, 5, 30, 20]}
    source = write_project(tmp_path, project(level("Start", bgRelPath="sheet.png", __bgPos=placement)))
    expected = Image.new("RGB", (128, 96), "#203040")
    part = Image.open(tmp_path / "sheet.png").crop((10, 5, 40, 25)).resize((60, 60), Image.Resampling.NEAREST)
    expected.paste(part, (8, 4), part)
    ((_, ours),) = drawn_levels(source, tmp_path)
    assert np.abs(ours - np.asarray(expected)).max() <= ROUNDING


@pytest.mark.long
@pytest.mark.parametrize("name", [PLATFORMER, CAVE, LETTERS, "Test_file_for_API_showing_all_features"])
def test_every_pixel_of_ldtks_samples_is_as_their_json_says(qapp, tmp_path, name):
    assert largest_difference(corpus_folder() / "ldtk" / f"{name}.ldtk", tmp_path) == 0


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "index", "box", "zoom", "corner", "tolerance", "least_share"),
    [
        (PLATFORMER, 0, None, 4.915, (342.75, 179), 32, 0.91),
        (CAVE, 0, None, 4.8, (18, 52.75), 32, 0.95),
        (LETTERS, 0, (4, 140, 265, 390), 1.275, (4.75, 31.5), 48, 0.96),  # LDtk has tinted this one
        (LETTERS, 1, (285, 28, 450, 240), 1.225, (91.25, 14), 32, 0.99),
        (LETTERS, 2, (285, 305, 500, 485), 1.09, (34.75, 65.25), 32, 0.99),
    ],
)
def test_samples_match_ldtks_own_pictures(qapp, tmp_path, name, index, box, zoom, corner, tolerance, least_share):
    """The pictures are screenshots of a part of an earlier version of each sample, with LDtk's labels over them.

    `box` is the part of a picture that shows the level, and `corner` is where that part lies in the level.
    """
    folder = corpus_folder() / "ldtk"
    theirs = np.asarray(Image.open(folder / "thumbs" / f"{name}.png").convert("RGB").crop(box), int)
    ours = list(drawn_levels(folder / f"{name}.ldtk", tmp_path))[index][1]

    def matching_share(left, top):
        sides = zip((top, left), theirs.shape[:2], strict=True)
        rows, columns = (np.arange(np.ceil(start), int(start + side / zoom), dtype=int) for start, side in sides)
        samples = theirs[np.ix_(((rows + 0.5 - top) * zoom).astype(int), ((columns + 0.5 - left) * zoom).astype(int))]
        return (np.abs(samples - ours[np.ix_(rows, columns)]).max(axis=2) <= tolerance).mean()

    share, misplaced = matching_share(*corner), matching_share(corner[0] + 4, corner[1] + 4)
    print(f"{share:.1%} of the pixels match, and {misplaced:.1%} when the level is 4 px out of place")
    assert misplaced < least_share <= share
