"""Draws an LDtk level in two ways: as imported, by the real renderer, and straight from its JSON with Pillow."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np
from PIL import Image

from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.view import View
from diorama.runtime.host.view.offscreen import draw_offscreen
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.render.frame import game_frame
from tests.support.editor_driver import pixels


def rendered(tree, size, hidden=()):
    """Returns the pixels of a level at its own size, without the layers that are named."""
    for name in hidden:
        tree.find(name).visible = False
    with closing(PhysicsWorld(tree, simulate=False)) as physics:
        frame = game_frame(Stage(physics, editing=False), size)
        return pixels(draw_offscreen(replace(frame, view=View.for_2d(np.divide(size, 2), 1, size))))


def levels_of(source):
    listed = json.loads(source.read_text("utf-8"))["levels"]
    files = [it.get("externalRelPath") for it in listed]
    return [
        json.loads((source.parent / file).read_text("utf-8")) if file else it
        for it, file in zip(listed, files, strict=True)
    ]


def painted(source, level):
    """Returns the pixels of a level's colour, IntGrids and tiles. This shares no code with the importer."""
    definitions = {it["uid"]: it for listed in json.loads(source.read_text("utf-8"))["defs"].values() for it in listed}
    picture = Image.new("RGB", (level["pxWid"], level["pxHei"]), level["__bgColor"])
    for layer in (it for it in reversed(level["layerInstances"]) if it["visible"]):
        sheet = definitions.get(layer.get("__tilesetDefUid"))
        definition = definitions[layer["layerDefUid"]]
        stamps = _tiles(layer, definition, sheet, source.parent) if sheet else _int_grid(layer, definition)
        for image, (x, y), alpha in stamps:
            mask = Image.fromarray(np.round(np.asarray(image)[..., 3] * float(alpha * layer["__opacity"])).astype("B"))
            picture.paste(image, (x + layer["__pxTotalOffsetX"], y + layer["__pxTotalOffsetY"]), mask)
    return np.asarray(picture, int)


def _tiles(layer, definition, sheet, folder):
    whole, size = Image.open(folder / sheet["relPath"]).convert("RGBA"), sheet["tileGridSize"]
    shift = [round(definition.get(f"tilePivot{axis}", 0) * (layer["__gridSize"] - size)) for axis in "XY"]
    for tile in layer["autoLayerTiles"] + layer["gridTiles"]:
        image = whole.crop((*tile["src"], *np.add(tile["src"], size)))
        for bit, flip in ((1, Image.Transpose.FLIP_LEFT_RIGHT), (2, Image.Transpose.FLIP_TOP_BOTTOM)):
            image = image.transpose(flip) if tile["f"] & bit else image
        yield image, np.add(tile["px"], shift).tolist(), tile["a"]


def _int_grid(layer, definition):
    colors, grid = {it["value"]: it["color"] for it in definition.get("intGridValues", ())}, layer["__gridSize"]
    for index in np.flatnonzero(layer["intGridCsv"]).tolist():
        row, column = divmod(index, layer["__cWid"])
        yield Image.new("RGBA", (grid, grid), colors[layer["intGridCsv"][index]]), (column * grid, row * grid), 1
