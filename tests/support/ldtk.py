"""Writes small LDtk projects in the form of LDtk 1.5's JSON, and imports them."""

import numpy as np
from PIL import Image

import diorama
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.scenes import write

GRID = 16
SHEET, GROUND, ART, THINGS, PLAYER, DOOR = range(1, 7)  # the uids of definitions
VALUES = {"#": "dirt", "H": "ladder", "-": "one_way", "^": "spikes"}  # IntGrid values from 1, by their letters in rows


def tile(x, y, number=0, flips=0, alpha=1):
    return {"px": [x, y], "src": [number % 4 * GRID, number // 4 * GRID], "f": flips, "t": number, "a": alpha}


def layer(name, kind, definition, size=(8, 6), **keys):
    return {
        "__identifier": name,
        "__type": kind,
        "__cWid": size[0],
        "__cHei": size[1],
        "__gridSize": GRID,
        "__opacity": 1,
        "__pxTotalOffsetX": 0,
        "__pxTotalOffsetY": 0,
        "layerDefUid": definition,
        "visible": True,
        "intGridCsv": [],
        "autoLayerTiles": [],
        "gridTiles": [],
        "entityInstances": [],
    } | keys


def ground(*rows, **keys):
    cells = ["".join(VALUES).find(letter) + 1 for row in rows for letter in row]
    return layer("Ground", "IntGrid", GROUND, (len(rows[0]), len(rows)), intGridCsv=cells, **keys)


def art(*tiles, **keys):
    return layer("Art", "Tiles", ART, gridTiles=list(tiles), **{"__tilesetDefUid": SHEET} | keys)


def things(*entities, **keys):
    return layer("Things", "Entities", THINGS, entityInstances=list(entities), **keys)


def field(name, kind, value):
    return {"__identifier": name, "__type": kind, "__value": value}


def door(x, y, *fields, iid="door", **keys):
    placed = {"__identifier": "Door", "defUid": DOOR, "iid": iid, "px": [x, y], "width": 16, "height": 32}
    return placed | {"fieldInstances": list(fields)} | keys


def player(x, y, iid="player"):
    return door(x, y, iid=iid, __identifier="Player", defUid=PLAYER, height=16)


def level(name, *layers, size=(128, 96), at=(0, 0), **keys):
    """The first layer is the one in front."""
    return {
        "identifier": name,
        "iid": name.lower(),
        "uid": sum(map(ord, name)),
        "worldX": at[0],
        "worldY": at[1],
        "pxWid": size[0],
        "pxHei": size[1],
        "__bgColor": "#203040",
        "__neighbours": [],
        "fieldInstances": [],
        "layerInstances": list(layers),
    } | keys


def project(*levels, **keys):
    values = [{"value": it + 1, "identifier": name, "color": "#808080"} for it, name in enumerate(VALUES.values())]
    layers = [
        {"__type": "Entities", "identifier": "Things", "uid": THINGS, "gridSize": GRID},
        {"__type": "Tiles", "identifier": "Art", "uid": ART, "gridSize": GRID, "tilesetDefUid": SHEET},
        {"__type": "IntGrid", "identifier": "Ground", "uid": GROUND, "gridSize": GRID, "intGridValues": values},
    ]
    entity = {"width": 16, "pivotX": 0.5, "pivotY": 1, "color": "#ff8800", "renderMode": "Rectangle", "tags": []}
    locked = {"identifier": "locked", "__type": "Bool", "defaultOverride": {"id": "V_Bool", "params": [True]}}
    entities = [
        entity | {"identifier": "Player", "uid": PLAYER, "height": 16, "fieldDefs": []},
        entity | {"identifier": "Door", "uid": DOOR, "height": 32, "fieldDefs": [locked], "tags": ["exit"]},
    ]
    sheet = {"identifier": "Sheet", "uid": SHEET, "relPath": "sheet.png", "pxWid": 64, "pxHei": 32, "__cWid": 4}
    definitions = {
        "layers": layers,
        "entities": entities,
        "tilesets": [sheet | {"tileGridSize": GRID, "spacing": 0, "padding": 0, "enumTags": [], "customData": []}],
        "enums": [{"identifier": "Item", "uid": 9, "values": [{"id": "Key"}, {"id": "Gem"}]}],
    }
    header = {"jsonVersion": "1.5.3", "bgColor": "#101010", "worldLayout": "Free"}
    return header | {"defs": definitions, "levels": list(levels), "worlds": []} | keys


def definition(data, uid):
    return next(it for listed in data["defs"].values() for it in listed if it.get("uid") == uid)


def two_levels():
    """Returns a project with a little of everything."""
    fields = [
        field("locked", "Bool", False),
        field("loot", "Array<LocalEnum.Item>", ["Key", "Gem"]),
        field("target", "EntityRef", {"entityIid": "far"}),
        field("walk", "Array<Point>", [{"cx": 1, "cy": 2}]),
        field("icon", "Tile", {"tilesetUid": SHEET, "x": 0, "y": 0, "w": 16, "h": 16}),
    ]
    floor = ground("........", "........", "..#H-...", "...H....", "...H..^.", "########")
    tiles = art(tile(0, 0), tile(0, 0, 1, 1), tile(20, 3, 5, 2, 0.5))
    first = level("Start", things(player(24, 80), door(120, 80, *fields)), tiles, floor)
    first["__neighbours"] = [{"levelIid": "cave", "dir": "e"}]
    second = level("Cave", things(door(72, 80, iid="far")), ground(*["........"] * 5, "########"), at=(128, 0))
    return project(first, second)


def write_project(folder, data):
    """Writes game.ldtk and its sheet, whose pixels are random and a quarter of them clear."""
    file = write(folder / "game.ldtk", data)
    if not (folder / "sheet.png").exists():
        rng = np.random.default_rng(0)
        colors = rng.integers(0, 256, (32, 64, 4), np.uint8)
        colors[..., 3] = 255 * (rng.random((32, 64)) > 0.25)
        Image.fromarray(colors).save(folder / "sheet.png")
    return file


class Imported:
    """The result of importing a project into game.scene.json in a folder."""

    def __init__(self, source, folder):
        self.folder = folder
        self.problems = diorama.import_file(source, folder / "game.scene.json")
        self.report = "\n".join(it.message for it in self.problems)

    def tree(self, name="game"):
        return open_valid_tree(self.folder / f"{name}.scene.json")


def imported(folder, data):
    return Imported(write_project(folder, data), folder)


def properties(node):
    return {name: entry["value"] for name, entry in node.get("customProperties").items()}
