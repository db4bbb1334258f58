"""Writes small Tiled maps, imports them, and has Tiled's own programs resave and draw them."""

import base64
import os
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from diorama.editor.importers.built_in import TILED
from diorama.editor.importers.writing import write_import
from tests.support.scenes import corpus_folder

GROUND = '<image source="ground.png" width="32" height="32"/>'


def save_sheet(path, size=(32, 32)):
    """No two pixels are alike, so that any flip or shift shows. The top left one is magenta."""
    rows, columns = np.indices(size[::-1])
    pixels = np.dstack([columns * 7 % 256, rows * 7 % 256, (columns // 16 + rows // 16 * 2) * 60 % 256])
    pixels[:3, :3] = (255, 0, 255)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels.astype(np.uint8)).save(path)


def attributes(values):
    return " ".join(f'{key.rstrip("_")}="{value}"' for key, value in values.items())


def tag(name, /, *inner, **values):
    return f"<{name} {attributes(values)}>{''.join(inner)}</{name}>"


def tile_set(*inner, image=GROUND, **values):
    """Four tiles of 16 pixels, unless the arguments say otherwise."""
    return tag(
        "tileset", image, *inner, **{"firstgid": 1, "name": "ground", "tilewidth": 16, "tileheight": 16} | values
    )


def layer(*inner, gids=(1, 2, 3, 4, 0, 1), data=None, **values):
    data = data or tag("data", ",".join(map(str, gids)), encoding="csv")
    return tag("layer", *inner, data, **{"name": "Ground", "width": 3, "height": 2} | values)


def packed_data(content, compression=""):
    return tag("data", base64.b64encode(content).decode(), encoding="base64", compression=compression)


def objects(*inner, **values):
    return tag("objectgroup", *inner, **{"name": "Things"} | values)


def thing(name, /, *inner, **values):
    return tag("object", *inner, **{"name": name, "x": 0, "y": 0, "width": 16, "height": 16} | values)


def properties(*inner, **values):
    types = {bool: "bool", int: "int", float: "float", str: "string"}
    plain = [
        tag("property", name=name, type=types[type(it)], value=str(it).lower() if isinstance(it, bool) else it)
        for name, it in values.items()
    ]
    return tag("properties", *plain, *inner)


def save_map(folder, *inner, name="cave.tmx", **values):
    save_sheet(folder / "ground.png")
    header = {"orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16} | values
    (folder / name).write_text('<?xml version="1.0" encoding="UTF-8"?>\n' + tag("map", *inner, **header), "utf-8")
    return folder / name


def import_map(source, folder):
    """Returns the plan, after writing it."""
    plan = TILED.plan(source, folder / f"{source.stem}.scene.json")
    write_import(plan, replace=True)
    return plan


def run_tiled(program, *arguments, home):
    if not shutil.which(program):
        pytest.skip(f"needs Tiled's {program}")
    folders = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"), str(home))
    environment = {"PATH": os.environ["PATH"], "QT_QPA_PLATFORM": "offscreen"} | folders
    subprocess.run([program, *arguments], env=environment, check=True, capture_output=True, timeout=60)


def drawn_by_tiled(source, scratch, *, smooth=False):
    """Returns tmxrasterizer's picture of a copy of the map, in RGBA.

    Version 1.8 draws neither templates nor parts of images, so the copy has them detached and cut out. It also lacks
    the objects that are only outlines, since a game does not draw those.
    """
    folder = _writable_copy(source.parent, scratch / "copy")
    for file in (*folder.glob("*.tsx"), *folder.glob("*.tmx")):
        _cut_out_tiles(file)
    copy = folder / "detached.tmx"
    run_tiled("tiled", "--export-map", "tmx", "--detach-templates", folder / source.name, copy, home=scratch)
    tree = ElementTree.parse(copy)
    for group in list(tree.iter("objectgroup")):
        group[:] = [it for it in group if it.tag != "object" or it.get("gid") or it.find("text") is not None]
    tree.write(copy)
    run_tiled("tmxrasterizer", *([] if smooth else ["--no-smoothing"]), copy, scratch / "tiled.png", home=scratch)
    return Image.open(scratch / "tiled.png").convert("RGBA")


def writable_corpus(scratch):
    return _writable_copy(corpus_folder() / "tiled", scratch / "maps")


def _writable_copy(folder, destination):
    shutil.copytree(folder, destination, copy_function=shutil.copyfile)
    for directory in (destination, *(it for it in destination.rglob("*") if it.is_dir())):
        directory.chmod(0o755)
    return destination


def _cut_out_tiles(file):
    tree = ElementTree.parse(file)
    for index, tile in enumerate(it for it in tree.iter("tile") if "width" in it.attrib):
        x, y, width, height = (int(tile.attrib.pop(key, 0)) for key in ("x", "y", "width", "height"))
        image, name = tile.find("image"), f"{file.stem}-{index}.png"
        Image.open(file.parent / image.get("source")).crop((x, y, x + width, y + height)).save(file.parent / name)
        image.attrib = {"source": name}
    tree.write(file)
