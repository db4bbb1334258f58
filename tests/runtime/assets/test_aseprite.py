"""Aseprite files are flattened as Aseprite does it, and their tags become clips."""

import random
import struct

import numpy as np
import pytest

from diorama.runtime.assets.images import read_heightmap, read_image
from diorama.runtime.assets.model import AssetContent, AssetError
from tests.support import aseprite as ase
from tests.support.aseprite import aseprite, cel, layer

RED, GREEN, BLUE, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]


def read(data):
    return read_image(AssetContent(data, None))


def pixels(*arguments, **options):
    return read(aseprite(*arguments, **options)).pixels.tolist()


def test_cels_are_placed_cropped_and_linked_and_frames_lie_side_by_side():
    first = [layer(), cel(0, [[GREEN, RED], [BLUE, BLUE]], x=-1)]
    frames = (first, [ase.linked_cel(0, 0, x=-1)], [], [cel(0, [[BLUE, RED]], x=1, raw=True)], [cel(0, [[RED]], x=9)])
    assert pixels((2, 1), *frames) == [[RED, CLEAR, RED, CLEAR, CLEAR, CLEAR, CLEAR, BLUE, CLEAR, CLEAR]]


def test_frames_go_on_in_rows_where_one_would_be_too_wide():
    sheet = read(aseprite((3000, 1), [layer()], [], [cel(0, [[RED]])]))
    assert (sheet.size, sheet.frame_count, sheet.pixels[1, 0].tolist()) == ((6000, 2), 3, RED)


def test_grey_and_indexed_colours():
    assert pixels((1, 1), [layer(), cel(0, [[[90, 200]]])], depth=16) == [[[90, 90, 90, 200]]]
    colors, indices = ase.palette(RED, GREEN), cel(0, [[0, 1]])
    assert pixels((2, 1), [colors, layer(), indices], depth=8, transparent=1) == [[RED, CLEAR]]
    assert pixels((2, 1), [colors, layer(flags=9), indices], depth=8, transparent=1) == [[RED, GREEN]]
    recolored = [ase.palette(BLUE, first=1), indices]
    assert pixels((2, 1), [colors, layer(), indices], recolored, depth=8) == [[CLEAR, GREEN, CLEAR, BLUE]]


@pytest.mark.parametrize(("kind", "white"), [(0x04, 255), (0x11, 63)])
def test_old_palettes(kind, white):
    colors = ase.chunk(kind, struct.pack("<H", 2) + bytes([1, 1, white, 0, 0, 1, 1, 0, 0, white]))
    assert pixels((2, 1), [colors, layer(), cel(0, [[1, 3]])], depth=8) == [[RED, BLUE]]


def test_hidden_layers_hidden_groups_and_reference_layers_are_not_drawn():
    layers = [layer(flags=0), layer(flags=0, group=True), layer(level=1), layer(flags=65), layer()]
    cels = [cel(index, [[RED]], x=x) for x, index in enumerate((0, 2, 3, 4))]
    assert pixels((4, 1), layers + cels) == [[CLEAR, CLEAR, CLEAR, RED]]


def test_opacity_is_the_layers_times_the_cels():
    chunks = [layer(opacity=128), cel(0, [[RED]], opacity=128)]
    assert pixels((1, 1), chunks) == [[[255, 0, 0, 64]]]
    assert pixels((1, 1), chunks, flags=0) == [[[255, 0, 0, 128]]]  # old files have no layer opacity


def test_a_group_is_flattened_first_only_where_the_file_says_so():
    chunks = [layer(group=True, opacity=128), layer(level=1), layer(level=1), cel(1, [[RED]]), cel(2, [[BLUE]])]
    assert pixels((1, 1), chunks, flags=3) == [[[0, 0, 255, 128]]]
    assert pixels((1, 1), chunks, flags=1) == [[BLUE]]


@pytest.mark.parametrize(("low", "high", "top"), [(0, 0, BLUE), (1, 0, RED), (0, -1, RED), (1, 1, BLUE)])
def test_z_index(low, high, top):
    assert pixels((1, 1), [layer(), layer(), cel(0, [[RED]], z=low), cel(1, [[BLUE]], z=high)]) == [[top]]


@pytest.mark.parametrize(
    ("mode", "expected"),
    list(
        enumerate(
            [
                (51, 102, 153),
                (41, 41, 31),
                (214, 163, 173),
                (173, 82, 61),
                (51, 102, 51),
                (204, 102, 153),
                (255, 170, 128),
                (0, 0, 0),
                (82, 82, 92),
                (180, 90, 64),
                (153, 0, 102),
                (173, 122, 143),
                (65, 141, 218),
                (178, 110, 76),
                (86, 137, 188),
                (169, 67, 16),
                (255, 204, 204),
                (153, 0, 0),
                (255, 255, 85),
            ]
        )
    ),
)
def test_blend_modes(mode, expected):
    back, source = [204, 102, 51, 255], [51, 102, 153, 255]
    [[over, alone]] = pixels((2, 1), [layer(), layer(blend=mode), cel(0, [[back]]), cel(1, [[source, source]])])
    assert over == pytest.approx([*expected, 255], abs=1)
    assert alone == source


def test_tilemap_layers_with_flips():
    tiles = ase.tileset(7, [[[CLEAR] * 2] * 2, [[RED, GREEN], [CLEAR, BLUE]]])
    cells = [[1, 0, 1 | ase.FLIP_X, 1 | ase.FLIP_Y, 1 | ase.SWAP_AXES | ase.FLIP_X, 99]]
    assert pixels((12, 2), [tiles, layer(tileset=7), ase.tilemap_cel(0, cells)]) == [
        [RED, GREEN, CLEAR, CLEAR, GREEN, RED, CLEAR, BLUE, CLEAR, RED, CLEAR, CLEAR],
        [CLEAR, BLUE, CLEAR, CLEAR, BLUE, CLEAR, RED, GREEN, BLUE, GREEN, CLEAR, CLEAR],
    ]


def test_what_is_not_drawn_is_named():
    sheet = read(aseprite((1, 1), [layer("Walls", tileset=3), layer("Glow", blend=77), ase.tilemap_cel(0, [[1]])]))
    assert "Walls" in sheet.warnings[0]
    assert "Glow" in sheet.warnings[1]


@pytest.mark.parametrize(
    ("direction", "repeat", "frames"),
    [
        (0, 0, [1, 2, 3]),
        (1, 2, [3, 2, 1, 3, 2, 1]),
        (2, 0, [1, 2, 3, 2]),
        (2, 1, [1, 2, 3]),
        (2, 2, [1, 2, 3, 2, 1]),
        (3, 3, [3, 2, 1, 2, 3, 2, 1]),
    ],
)
def test_tags_become_clips(direction, repeat, frames):
    clip = read(ase.hero(("run", 1, 3, direction, repeat))).clips["run"]
    assert (clip.frames, clip.loop) == (frames, repeat == 0)
    assert [it / clip.fps for it in clip.durations] == pytest.approx([0.3 if it == 2 else 0.1 for it in frames])


def test_tags_that_share_a_name_and_files_with_none():
    assert list(read(ase.hero(("a", 0, 0, 0, 0), ("a", 1, 1, 0, 0))).clips) == ["a", "a 2"]
    assert read(ase.hero()).clips["default"].frames == [0, 1, 2, 3]
    assert read(ase.hero(milliseconds=[100])).clips == {}


def test_it_serves_as_a_heightmap():
    assert read_heightmap(aseprite((2, 1), [layer(), cel(0, [[[0, 255], [255, 255]]])], depth=16)).tolist() == [[0, 1]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (aseprite((9000, 1), []), "do not fit"),
        (aseprite((8192, 8192), [], []), "do not fit"),
        (aseprite((1, 1), [layer(), cel(0, [[RED]], size=(65535, 65535))]), "hold more than"),
        (aseprite((1, 1), [layer(), cel(0, [[RED]], size=(2, 2))]), "fewer pixels"),
        (aseprite((1, 1), [layer(group=True, level=it) for it in range(40)], flags=3), "nested"),
        (ase.hero(*[("a", 0, 3, 0, 65535)] * 5), "repeats"),
        (ase.hero()[:-5], "cut short"),
    ],
    ids=range(7),
)
def test_huge_and_damaged_files_are_refused(data, cause):
    with pytest.raises(AssetError, match=cause):
        read(data)


def test_any_damage_gives_an_image_or_a_clear_error():
    tiles = [ase.tileset(0, np.ones((2, 2, 2))), layer(tileset=0, level=1), ase.tilemap_cel(1, [[1 | ase.SWAP_AXES]])]
    first = [
        ase.palette(RED, BLUE),
        layer(group=True),
        *tiles,
        layer(blend=12),
        cel(2, [[1]]),
        ase.tags(("a", 0, 1, 2, 2)),
    ]
    whole = aseprite((2, 2), first, [ase.linked_cel(2, 0)], depth=8, flags=3)
    choice, outcomes = random.Random(1), set()
    for _ in range(400):
        data = bytearray(whole)
        for _ in range(2):
            data[choice.randrange(128, len(data))] = choice.choice([0, 1, 2, 3, 255])
        try:
            outcomes.add(read(bytes(data)).size)
        except AssetError:
            outcomes.add("refused")
    assert outcomes == {(4, 2), "refused"}
