"""Sprites, tiles, rectangles and cameras in the glTF of a 2D level."""

import numpy as np
import pytest
from PIL import Image

from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, SWAP_AXES
from diorama.runtime.scene.fields.grids import EncodedGrid
from tests.support.gltf import export
from tests.support.scenes import node, scene
from tests.support.varied_tiles import PICTURE_SIZE, VARIANTS, VariedTiles


def save_noise(path, size):
    pixels = np.random.default_rng(0).integers(1, 256, (size[1], size[0], 4), np.uint8)
    Image.fromarray(pixels).save(path)
    return pixels


def picture_of(glb, name, size):
    """Returns the texel that a node's quads show at each pixel of the scene, from its origin."""
    ((index, primitive),) = glb.primitives(name)
    texture = glb.pixels(glb.material(name)["pbrMetallicRoughness"]["baseColorTexture"])
    quads = (glb.points(index)[:, :2] * (100, -100)).reshape(-1, 6, 2)
    picture = np.zeros((size[1], size[0], 4), np.uint8)
    for corners, uvs in zip(quads, glb.corners(primitive, "TEXCOORD_0").reshape(-1, 6, 2), strict=True):
        to_uv = np.linalg.solve(np.column_stack([corners[:3], np.ones(3)]), uvs[:3])
        low, high = corners.min(axis=0).round().astype(int), corners.max(axis=0).round().astype(int)
        for x, y in np.ndindex(*(high - low)):
            u, v = (low[0] + x + 0.5, low[1] + y + 0.5, 1) @ to_uv * texture.shape[1::-1]
            if texture[int(v), int(u), 3]:
                picture[low[1] + y, low[0] + x] = texture[int(v), int(u)]
    return picture


@pytest.mark.parametrize(("flip_x", "flip_y"), [(False, False), (True, False), (False, True)])
def test_a_sprite_shows_its_frame(tmp_path, flip_x, flip_y):
    sheet = save_noise(tmp_path / "sheet.tga", (8, 6))
    props = {"frameWidth": 4, "frameHeight": 3, "frame": 3, "flipX": flip_x, "flipY": flip_y, "pixelArt": True}
    hero = node("Hero", "AnimatedSprite2D", texture="sheet.tga", anchor=[0, 0], **props)
    glb = export(tmp_path, scene(hero, dimension=2))
    assert np.array_equal(picture_of(glb, "Hero", (4, 3)), sheet[3:, 4:][:: 1 - 2 * flip_y, :: 1 - 2 * flip_x])
    assert glb.json["samplers"][0]["magFilter"] == 9728
    assert glb.material("Hero")["extensions"] == {"KHR_materials_unlit": {}}


def test_tiles_keep_their_places_and_flips(tmp_path):
    sheet = save_noise(tmp_path / "tiles.png", (11, 6))
    first, second = sheet[1:5, 1:5], sheet[1:5, 6:10]
    cells = str(
        EncodedGrid.from_cells(np.array([[1, 2 | FLIP_X, 0], [1 | FLIP_Y, 2 | SWAP_AXES, 1 | SWAP_AXES | FLIP_X]]))
    )
    tiles = node(
        "Map", "TileMap2D", texture="tiles.png", tileSize=[4, 4], margin=1, spacing=1, cells=cells, origin=[1, 0]
    )
    rows = [
        [first, second[:, ::-1], np.zeros_like(first)],
        [first[::-1], second.swapaxes(0, 1), first.swapaxes(0, 1)[:, ::-1]],
    ]
    picture = picture_of(export(tmp_path, scene(tiles, dimension=2)), "Map", (16, 8))
    assert np.array_equal(picture[:, 4:], np.vstack([np.hstack(row) for row in rows]))


@pytest.mark.parametrize("variant", [*VARIANTS, {"draw_order": "right-up"}], ids=str)
def test_every_kind_of_tile_is_drawn_as_in_diorama(tmp_path, variant):
    varied = VariedTiles(tmp_path, **variant)
    varied.node["props"]["position"] = [50, 50]
    picture = picture_of(export(tmp_path, scene(varied.node, dimension=2)), "Tiles", PICTURE_SIZE)
    assert np.array_equal(picture[..., :3], varied.picture())


def test_what_is_drawn_later_lies_nearer(tmp_path):
    rects = [node(name, "ColorRect2D", renderOrder=order) for name, order in (("Top", 5), ("Low", 0), ("Middle", 0))]
    glb = export(tmp_path, scene(*rects, dimension=2))
    low, middle, top = (glb.points(name)[0, 2] for name in ("Low", "Middle", "Top"))
    assert 0 <= low < middle < top <= 0.5
    assert len(glb.json["meshes"]) == 1


def test_a_rounded_rectangle_faces_the_camera_and_has_its_area(tmp_path):
    disc = node("Disc", "ColorRect2D", size=[400, 400], cornerRadius=999, color="#80808080")
    glb = export(tmp_path, scene(disc, dimension=2))
    first, second, third = glb.points("Disc").reshape(-1, 3, 3).swapaxes(0, 1)
    assert np.cross(second - first, third - first)[:, 2].sum() / 2 == pytest.approx(4 * np.pi, rel=0.005)
    color = glb.material("Disc")["pbrMetallicRoughness"]["baseColorFactor"]
    assert color == pytest.approx([0.216, 0.216, 0.216, 0.502], abs=1e-3)


def test_a_label_is_a_picture_of_its_text_and_empty_things_draw_nothing(tmp_path):
    others = node("Blank", "Label", text=" "), node("Map", "TileMap2D")
    glb = export(tmp_path, scene(node("Sign", "Label", text="Exit", fontSize=40, anchor=[0, 1]), *others, dimension=2))
    (left, bottom, _), (_, top, _) = glb.bounds("Sign")
    assert (left, bottom, top) == pytest.approx((0, 0, 0.5))
    assert glb.pixels(glb.material("Sign")["pbrMetallicRoughness"]["baseColorTexture"])[..., 3].max() == 255
    assert len(glb.primitives("Level")) == 1


def test_the_camera_is_level_and_shows_what_the_game_would(tmp_path):
    camera = node("Eye", "Camera2D", zoom=2, fitHeight=360, limitX=[0, 1000])
    glb = export(tmp_path, scene(node("Hero", "Node2D", camera, position=[20, 50], rotation=30), dimension=2))
    lens = glb.json["cameras"][0]["orthographic"]
    assert (lens["xmag"], lens["ymag"]) == pytest.approx((1.6, 0.9))
    assert glb.world("Eye") @ (1, 0, 0, 1) == pytest.approx([2.6, -0.5, 10, 1], abs=1e-4)


def test_a_level_with_no_camera_gets_one_that_shows_every_node(tmp_path):
    glb = export(tmp_path, scene(node("Far", "ColorRect2D", position=[9000, 300]), dimension=2))
    lens = glb.json["cameras"][0]["orthographic"]
    offsets = np.vstack([glb.points("Far"), [0, 0, 0]]) - glb.world("Camera")[:3, 3]
    assert (np.abs(offsets) < (lens["xmag"], lens["ymag"], lens["zfar"])).all()
