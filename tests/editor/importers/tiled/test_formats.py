"""The same map comes out of each of Tiled's formats, encodings and versions."""

import gzip
import json
import zlib

import numpy as np
import pytest

from diorama.editor.importers.built_in import TILED
from diorama.runtime.nodes.tiles.cells import FLIP_X, SWAP_AXES
from tests.support.scenes import write
from tests.support.tiled_maps import layer, packed_data, run_tiled, save_map, save_sheet, tag, tile_set, writable_corpus

GIDS = [0, 2 + (1 << 31), 0, 1, 4 + (1 << 29), 1]
CELLS = [[0, 2 + FLIP_X, 0], [1, 4 + SWAP_AXES, 1]]
BYTES = np.array(GIDS, "<u4").tobytes()
ZSTD = bytes.fromhex("28b52ffd2018c10000") + BYTES  # one frame with one raw block
HEADER = {"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16}
SHEET = {"firstgid": 1, "name": "ground", "tilewidth": 16, "tileheight": 16, "image": "ground.png"}


@pytest.mark.parametrize(
    "data",
    [
        tag("data", "\r\n" + ",\r\n".join(map(str, GIDS)) + "\r\n", encoding="csv"),
        tag("data", *(tag("tile", gid=it) if it else "<tile/>" for it in GIDS)),
        packed_data(BYTES),
        packed_data(zlib.compress(BYTES), "zlib"),
        packed_data(gzip.compress(BYTES), "gzip"),
        packed_data(ZSTD, "zstd"),
    ],
    ids=["csv", "xml", "base64", "zlib", "gzip", "zstd"],
)
def test_every_encoding_gives_the_same_cells(imported, data):
    assert imported(tile_set(), layer(data=data)).tree.find("Ground").layout.values.tolist() == CELLS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_infinite_json_map_with_an_xml_tile_set_keeps_its_places(imported, tmp_path, encoding):
    save_sheet(tmp_path / "ground.png")
    (tmp_path / "ground.tsx").write_text(tile_set(), encoding)
    chunks = [{"x": x, "y": -2, "width": 3, "height": 2, "data": GIDS} for x in (-3, 3)]
    chunks.append({"x": 900_000, "y": 0, "width": 1, "height": 1, "data": [0]})
    layers = [{"type": "tilelayer", "name": "Höhle", "chunks": chunks}, {"type": "tilelayer", "chunks": []}]
    data = HEADER | {"infinite": True, "layers": layers, "tilesets": [{"firstgid": 1, "source": "ground.tsx"}]}
    (tmp_path / "wide.json").write_text(json.dumps(data, ensure_ascii=False, indent=1), encoding)
    layout = imported(source=tmp_path / "wide.json").tree.find("Höhle").layout
    assert (layout.corner, layout.values[1].tolist()) == ((-3, -2), [*CELLS[1], 0, 0, 0, *CELLS[1]])


def test_old_xml_terrains_and_wang_ids_become_terrain_sets(imported, tmp_path):
    terrains = tag("terraintypes", tag("terrain", name="Grass", tile=0), tag("terrain", name="Sand", tile=1))
    colors = tag("wangedgecolor", name="Road", color="#ff0000") + tag("wangcornercolor", name="Hill", color="#00ff00")
    wang_set = tag("wangsets", tag("wangset", colors, tag("wangtile", tileid=2, wangid="0x10000101"), name="Old"))
    source = save_map(tmp_path, tile_set(terrains, tag("tile", id=1, terrain="0,1,,1"), wang_set), layer())
    source.write_text(source.read_text("utf-8").replace("<map", '<!DOCTYPE map SYSTEM "map.dtd"><map'))
    old, wang = imported(source=source).tree.find("Ground").tiles.terrain_sets
    assert (old.mode, [it.name for it in old.terrains], old.tiles) == (
        "corners",
        ["Grass", "Sand"],
        {1: (0, 2, 0, 2, 0, 0, 0, 1)},
    )
    assert (wang.mode, [it.name for it in wang.terrains]) == ("cornersAndEdges", ["Road", "Hill"])
    assert wang.tiles == {2: (1, 0, 1, 0, 0, 0, 0, 2)}


def test_old_json_has_tiles_and_properties_as_objects(imported, tmp_path):
    save_sheet(tmp_path / "ground.png")
    tiles = {
        "tiles": {"0": {"terrain": [0, -1.0, 0.0, 0], "probability": 0.5}},
        "terrains": [{"name": "Grass", "tile": 0}],
        "tileproperties": {"3": {"door": "true", "glow": "#ff00ff00"}},
        "tilepropertytypes": {"3": {"door": "string", "glow": "color"}},
    }
    ground = {"type": "tilelayer", "name": "Ground", "data": GIDS, "x": 2, "properties": {"hits": 3}}
    data = HEADER | {"version": 1, "tilesets": [SHEET | tiles], "layers": [ground | {"propertytypes": {"hits": "int"}}]}
    found = imported(source=write(tmp_path / "old.json", data)).tree.find("Ground")
    assert (found.layout.values.tolist(), tuple(found.position), dict(found.custom_properties)) == (
        CELLS,
        (32, 0),
        {"hits": 3},
    )
    assert (found.tiles[3].tags, found.tiles[3].custom_properties["glow"]) == (("door",), "#00ff00")
    assert (found.tiles[0].probability, found.tiles.terrain_sets[0].tiles) == (0.5, {0: (0, 0, 0, 1, 0, 1, 0, 1)})


@pytest.mark.long
@pytest.mark.parametrize(
    "name", ["desert.tmx", "perspective_walls.tmx", "sewers.tmx", "sticker-knight/map/sandbox.tmx"]
)
def test_a_sample_map_that_tiled_resaves_as_json_gives_the_same_files(tmp_path, name):
    source = writable_corpus(tmp_path) / name
    run_tiled("tiled", "--export-map", "json", source, source.with_suffix(".tmj"), home=tmp_path)
    as_xml, as_json = (TILED.plan(it, tmp_path / "a.scene.json") for it in (source, source.with_suffix(".tmj")))
    assert as_json.files == as_xml.files and as_json.warnings == []
