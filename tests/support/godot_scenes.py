"""Levels for the export to Godot: made of the corpus's models and maps, of prefabs, and of awkward names."""

import json
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from diorama.runtime.nodes.tiles.cells import FLIP_X
from diorama.runtime.scene.fields.grids import EncodedGrid
from tests.support.models import save_image, save_obj, save_sign
from tests.support.scenes import box, corpus_folder, mesh, node, scene, write
from tests.support.tiled_maps import import_map

TILED_MAPS = ("desert.tmx", "sticker-knight/map/sandbox2.tmx", "sticker-knight/map/sandbox.tmx")
AWKWARD_NAMES = ("a.b", "a_b", "a:b", 'say "hi"', "50% @home", "世界 é", "back\\slash", "]\n[node", "CollisionShape3D")


def instance(name, file, *children, **keys):
    return {"name": name, "instance": file, **keys} | ({"children": list(children)} if children else {})


def lit_scene(*children, eye=(0, 6, 11), pitch=-25, **header):
    sun = node("Sun", "DirectionalLight3D", position=[4, 8, 5], intensity=2.4, castShadow=True)
    camera = node("Camera", "Camera3D", position=list(eye), rotation=[pitch, 0, 0])
    return scene(sun, camera, *children, **{"environment": {"sky": {"type": "atmosphere"}}} | header)


def model_level(folder):
    """Kenney's platforms and race track, a posed knight, an OBJ and a .gltf with its own files."""
    corpus = corpus_folder()
    files = [*sorted(corpus.glob("kenney/models/p*.glb")), *sorted(corpus.glob("racing/*.glb"))]
    files += [corpus / "kenney/models/character.glb", corpus / "models/TextureTransformTest/TextureTransformTest.gltf"]
    save_obj(folder / "own model.obj")
    save_sign(folder / "sign.gltf")
    bodies = []
    for index, file in enumerate([*files, folder / "own model.obj", folder / "sign.gltf"]):
        size = 0.25 if "track" in file.name else 0.5 if "large" in file.name else 1
        model = node("Model", "ModelInstance3D", model=str(file), scale=[size] * 3, castShadow=True)
        pose = {"position": [index % 5 * 3.5 - 7, 0, index // 5 * 3.5 - 6], "rotation": [0, 25 * index, 0]}
        bodies.append(node(file.stem, "StaticBody3D", model, collider={"shape": "auto"}, **pose))
    knight = {"model": str(corpus / "models/Knight.glb"), "targetHeight": 2, "animation": "cheer", "tint": "#ffc0c0"}
    skin = node("Skin", "ModelInstance3D", **knight)
    bodies.append(node("Knight", "RigidBody3D", skin, collider={"shape": "auto"}, position=[0, 0, 4]))
    ground = mesh(size=[24, 1, 24], receiveShadow=True, material={"color": "#6a8f5a"})
    bodies.append(node("Ground", "StaticBody3D", ground, collider={"shape": "auto"}, position=[0, -0.51, 0]))
    return write(folder / "models.scene.json", lit_scene(*bodies))


def tiled_level(folder, name):
    """A Tiled map whose tiles all collide, apart from every third."""
    source = corpus_folder() / "tiled" / name
    plan = import_map(source, folder)
    for path in (it for it in plan.files if it.name.endswith(".tileset.json")):
        tile_set = json.loads(path.read_text("utf-8"))
        for number, collision in (dict.fromkeys([29, *range(0, 48, 3)], "none") | {1: "oneWay", 10: "oneWay"}).items():
            tile_set.setdefault("tiles", {}).setdefault(str(number), {})["collision"] = collision
        write(path, tile_set)
    data = json.loads(plan.destination.read_text("utf-8"))
    for layer in data["root"]["children"]:
        layer.get("props", {}).pop("solid", None)
    header = ElementTree.parse(source).getroot()
    width, height = (int(header.get(side)) * int(header.get(f"tile{side}")) for side in ("width", "height"))
    data["root"]["children"].append(node("Camera", "Camera2D", position=[width / 2, height / 2], fitHeight=height))
    return write(plan.destination, data)


def prefab_level(folder):
    """Nested prefabs with every kind of override, scaled ancestors, a template, terrains and awkward names."""
    body = node("Crate", "StaticBody3D", mesh(material={"color": "#c08040"}), collider=box(1, 1, 1), groups=["wood"])
    write(folder / "crate.scene.json", scene() | {"root": body})
    write(
        folder / "big crate.scene.json",
        scene() | {"root": instance("Big", "crate.scene.json", overrides={"collider": box(2, 2, 2)})},
    )
    top = instance("Top", "crate.scene.json", overrides={"position": [0, 1, 0], "rotation": [0, 30, 0]})
    write(folder / "pile.scene.json", scene(instance("Bottom", "crate.scene.json"), top))
    inner = {"Top": {"rotation": [0, 0, 0], "collider": box(0.5, 1, 0.5)}, "Top/Mesh": {"material": {"color": "red"}}}
    ball = {"shape": "sphere", "radius": 0.5}
    named = [
        node(name, "StaticBody3D", mesh(name), collider=box(1, 1, 1), position=[1.5 * index - 6, 0, 3], groups=[name])
        for index, name in enumerate(AWKWARD_NAMES)
    ]
    terrains = [
        node(
            name,
            "StaticBody3D",
            node("Hills", "Terrain3D", size=size, maxHeight=3, resolution=9, scale=scale),
            collider={"shape": "heightfield"},
            position=[x, 0, -10],
        )
        for name, size, scale, x in (
            ("Square", [8, 8], [1, 1, 1], -9),
            ("Long", [6, 11], [1, 1, 1], 0),
            ("Mirrored", [8, 8], [-1, 1, 1], 9),
        )
    ]
    spawner = node("Spawner", "Node3D", script={"name": "Spawner", "props": {"prefab": "../Template"}})
    level = lit_scene(
        instance("Plain", "pile.scene.json", overrides={"position": [-6, 0, 0]}),
        instance("Changed", "pile.scene.json", overrides={"position": [-3, 0, 0]}, innerOverrides=inner),
        instance("Stretched", "pile.scene.json", overrides={"scale": [1.5, 0.5, 1]}),
        instance(
            "Round",
            "crate.scene.json",
            mesh("Extra", position=[0, 1, 0], mesh="gem", size=[0.3] * 3),
            overrides={"position": [3, 0, 0], "collider": ball},
            groups=["round"],
        ),
        instance("Off", "crate.scene.json", overrides={"position": [5, 0, 0], "enabled": False}),
        instance("Big", "big crate.scene.json", overrides={"position": [8, 0, 0]}),
        instance("Template", "crate.scene.json", overrides={"position": [0, 3, 0]}),
        node(
            "Turned",
            "Node3D",
            node("Folder", "Node", instance("Inside", "crate.scene.json")),
            position=[3, 3, 0],
            rotation=[20, 30, 40],
        ),
        spawner,
        *named,
        *terrains,
    )
    return write(folder / "prefabs.scene.json", level)


def sprite_level(folder):
    """Flipped and scaled tiles, sprites, labels and a HUD."""
    save_image(folder / "half & half.gif", right=(0, 0, 255, 255))
    picture = {"texture": "half & half.gif", "pixelArt": True}
    tiles = {"tileSize": [20, 20], "texture": "arrow.png", "cells": flipped_tiles(folder / "arrow.png")}
    words = 'Say "hi" \\ [b]%s[/b] 世'
    panel = node(
        "Panel",
        "UiPanel",
        node("Title", "UiText", text="Paused", size=28),
        node("Go", "UiButton", text="Go on"),
        anchor="bottomRight",
    )
    hud = node(
        "Hud",
        "HudLayer",
        node("Words", "UiText", text=words, shadow=True),
        node("Life", "UiBar", value=60, label="Life"),
        node("Time", "UiText", text="12", format="Time {}", anchor="top", offset=[60, 30]),
        panel,
    )
    level = scene(
        node("Tiles", "TileMap2D", **tiles, position=[-500, -200], scale=[3, 3]),
        node("Mirrored", "TileMap2D", **tiles, position=[500, -200], scale=[-2, 2], rotation=10),
        node(
            "Scaled", "Node2D", node("Tiles", "TileMap2D", **tiles, oneWayTiles=[0]), position=[-500, 200], scale=[2, 2]
        ),
        node("Blocks", "TileMap2D", cells=tiles["cells"], tileSize=[48, 24], position=[0, 200]),
        node("Sprite", "Sprite2D", **picture, anchor=[0, 1], flipX=True, scale=[3, 3], renderOrder=0.5),
        node(
            "Skewed",
            "Node2D",
            node("Card", "ColorRect2D", color="#ffcc00c0", cornerRadius=14, rotation=30),
            scale=[3, 1],
        ),
        node("Sign", "Label", text="Two\nlines here", position=[-300, 0], anchor=[0, 0], align="left"),
        node("Centred", "Label", text="Centred", position=[300, 0], fontSize=40),
        node(
            "Wrapped",
            "Label",
            text="Breaks after some words",
            position=[0, -200],
            wrapWidth=200,
            bold=True,
            italic=True,
        ),
        node("Fire", "Particles2D", preset="fire", position=[450, 120]),
        node("Camera", "Camera2D"),
        hud,
        dimension=2,
        environment={"background": "#304060"},
    )
    return write(folder / "sprites.scene.json", level)


def flipped_tiles(sheet):
    """Saves a tile that has no symmetry, and returns a row of it in each of the eight flips."""
    pixels = np.full((20, 20, 3), 220, np.uint8)
    pixels[2:18, 2:6] = pixels[2:6, 2:12] = (200, 40, 40)
    Image.fromarray(pixels).save(sheet)
    return str(EncodedGrid.from_cells(1 + FLIP_X * np.arange(8)[None]))
