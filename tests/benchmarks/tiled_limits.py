"""Times `diorama import` on Tiled maps that pass a limit as late as they can, each in a fresh process."""

import json
import tempfile
import zlib
from pathlib import Path

import numpy as np

from diorama.editor.importers.tiled.reading import limits
from tests.support.import_cost import print_import_cost
from tests.support.tiled_maps import layer, objects, packed_data, properties, save_map, tag, thing, tile_set

SIDE = 2048


def packed_layer(gids, side=SIDE):
    return layer(data=packed_data(zlib.compress(gids.astype("<u4").tobytes()), "zlib"), width=side, height=side)


def sparse_layer():
    gids = np.zeros((SIDE, SIDE))
    gids[::16, ::16] = 1
    return packed_layer(gids)


def chunk_layer(count):
    tiles = ",".join("1" * 256)
    chunks = (tag("chunk", tiles, x=it % 128 * 16, y=it // 128 * 16, width=16, height=16) for it in range(count))
    return layer(data=tag("data", *chunks, encoding="csv"))


def as_json(*layers):
    header = {"orientation": "orthogonal", "width": SIDE, "height": SIDE, "tilewidth": 16, "tileheight": 16}
    return json.dumps(header | {"layers": layers}, separators=(",", ":"), ensure_ascii=False)


def ten_properties():
    return properties(**dict.fromkeys("abcdefghij", 1))


MAPS = {
    "a small map, which is imported": layer,
    "a zlib layer of 5,800 × 5,800": lambda: packed_layer(np.ones(5800**2), 5800),
    "too many painted cells, in zlib": lambda: packed_layer(np.ones(SIDE**2)) * 8,
    "too many painted cells, in CSV": lambda: layer(gids="1" * SIDE**2, width=SIDE, height=SIDE) * 3,
    "too many painted cells, in JSON": lambda: as_json(*[{"type": "tilelayer", "data": [1] * SIDE**2}] * 3),
    "too many scattered cells": lambda: sparse_layer() * 8,
    "too many cells in the last layer": lambda: (
        layer(gids="0" * SIDE**2, width=SIDE, height=SIDE) * 3 + packed_layer(np.ones(SIDE**2)) * 2
    ),
    "too many painted cells, in chunks": lambda: chunk_layer(limits.CHUNKS.most // 2) * 2,
    "too many chunks": lambda: chunk_layer(limits.CHUNKS.most // 4) * 4 + chunk_layer(1),
    "too many objects": lambda: objects(thing("It", gid=1) * limits.OBJECTS.most) + objects(thing("Last")),
    "too many points, after many properties": lambda: objects(
        thing("It", ten_properties()) * 8000, thing("Last", tag("polyline", points="1,2 " * 10_000))
    ),
    "too many inherited properties": lambda: (
        tile_set(tag("tile", ten_properties(), id=0), firstgid=9) + objects(thing("It", gid=9) * limits.OBJECTS.most)
    ),
    "too many points": lambda: objects(thing("It", tag("polyline", points="1,2 " * 1000)) * 251),
    "too many tiles with data": lambda: (
        tile_set(*(tag("tile", id=it) for it in range(limits.TILES.most)), firstgid=9) * 2
    ),
    "too much text": lambda: objects(thing("It", tag("text", "𝄞" + "a" * 31_000_000))),
    "too much text, in JSON": lambda: as_json({"type": "objectgroup", "objects": [{"name": "𝄞" + "a" * 31_000_000}]}),
}


def main():
    print("Importing a Tiled map, with the start of the program:")
    for name, content in MAPS.items():
        with tempfile.TemporaryDirectory() as folder:
            text = content()
            source = save_map(Path(folder), tile_set(), text)
            if text.startswith("{"):
                source.write_text(text, "utf-8")
            print_import_cost(name, source)


if __name__ == "__main__":
    main()
