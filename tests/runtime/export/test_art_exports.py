"""Regions, polygons and parallax layers in glTF and in the resolved level."""

import jsonschema
import numpy as np
import pytest

import diorama
from tests.support.art import MAGENTA, NOTCHED, layer, polygon_ground, save_atlas, save_quarters
from tests.support.gltf import export, validator_errors
from tests.support.scenes import node, scene, write


@pytest.fixture
def art(tmp_path):
    save_atlas(tmp_path / "atlas.png", background=MAGENTA)
    save_quarters(tmp_path / "q.png")
    part = node("Part", "Sprite2D", texture="atlas.png", region=[16, 6, 12, 16], pixelArt=True)
    keyed = node("Keyed", "Sprite2D", texture="atlas.png", region=[36, 4, 28, 28], transparentColor="#ff00ff")
    ground = polygon_ground(texture="q.png", textureScale=[2, 1], textureOffset=[8, 0])
    return scene(layer(part, scrollScale=[0.5, 1], repeatSize=[12, 0]), keyed, ground, dimension=2)


def test_gltf_draws_regions_and_polygons_and_names_the_scrolling_as_left_out(art, tmp_path):
    glb = export(tmp_path, art)
    corners = glb.points("Thing")[:, :2] * (100, -100)
    assert set(map(tuple, corners.round())) == set(map(tuple, NOTCHED))
    assert (np.cross(*np.diff(glb.points("Thing").reshape(-1, 3, 3), axis=1).swapaxes(0, 1))[:, 2] > 0).all()
    assert glb.corners(glb.primitives("Thing")[0][1], "TEXCOORD_0") == pytest.approx(
        (corners - (8, 0)) / (32, 16), abs=1e-5
    )
    texels = glb.corners(glb.primitives("Part")[0][1], "TEXCOORD_0") * (64, 32)
    assert [*texels.min(axis=0), *texels.max(axis=0)] == pytest.approx([16, 6, 28, 22], abs=0.02)
    keyed = glb.pixels(glb.material("Keyed")["pbrMetallicRoughness"]["baseColorTexture"])
    assert keyed.shape == (28, 28, 4) and np.count_nonzero(keyed[..., 3]) == 4 * 20 + 16 * 4
    assert "'scrollScale'" in glb.warnings and "'repeatSize'" in glb.warnings
    assert glb.node("Layer")["extras"]["props"]["repeatSize"] == [12, 0]


def test_the_gltf_validator_accepts_them(art, tmp_path):
    assert validator_errors(export(tmp_path, art).path) == []


def test_the_resolved_level_holds_them_as_its_schema_says(art, tmp_path):
    level = diorama.load(write(tmp_path / "a.scene.json", art))
    jsonschema.validate(level, diorama.schema(resolved=True))
    nodes = {it["name"]: it for it in level["nodes"]}
    assert nodes["Layer"]["parallax"]["bounds"] == nodes["Part"]["sprite"]["bounds"] == [-6, -8, 12, 16]
    assert nodes["Part"]["sprite"]["region"] == [16, 6, 12, 16]
    assert nodes["Thing"]["polygon"]["points"] == NOTCHED and len(nodes["Thing"]["polygon"]["triangles"]) == 5
    assert {"atlas.png", "q.png"} <= set(level["files"])
