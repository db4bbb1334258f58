"""Generates levels of real size: many distinct models, large textures, many instances of a prefab, and huge images.

Each function writes its files into a folder, and returns the scene's path. `diorama export` turns one into a Godot
project, for a comparison.
"""

import io
import math

import numpy as np
import trimesh
from PIL import Image

from tests.support.scenes import box, mesh, node, scene, write

PREFAB_NAME = "crate.scene.json"

_SPACING = 4.0
_ROCK_GRID = 50  # quads each way, which is 5,000 triangles


def rock(seed, grid=_ROCK_GRID, texture=None):
    """Returns a GLB file of a lumpy ball about 2 m across, of 2 × grid² triangles. `texture` is a PNG's bytes."""
    rng = np.random.default_rng(seed)
    v, u = np.indices((grid + 1, grid + 1)).reshape(2, -1) / grid
    down, around = (0.01 + 0.98 * v) * math.pi, u % 1 * math.tau
    directions = np.column_stack([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)])
    lumps = np.sin(directions @ rng.normal(scale=3, size=(3, 8)) + rng.uniform(0, math.tau, 8)).mean(axis=1)
    first = (np.arange(grid)[:, None] * (grid + 1) + np.arange(grid)).reshape(-1, 1)
    triangles = (first + np.array([0, 1, grid + 1, 1, grid + 2, grid + 1])).reshape(-1, 3)
    color = [*rng.uniform(0.2, 0.7, 3), 1.0] if texture is None else None
    material = trimesh.visual.material.PBRMaterial(baseColorFactor=color, metallicFactor=0.0)
    visual = trimesh.visual.TextureVisuals(np.column_stack([u, v]), material)
    model = trimesh.Trimesh(directions * (1 + 0.4 * lumps[:, None]), triangles, visual=visual, process=False)

    def add_texture(buffers, header):
        header["images"] = [{"bufferView": len(buffers), "mimeType": "image/png"}]
        header["textures"] = [{"source": 0}]
        header["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0}
        buffers["texture"] = texture + bytes(-len(texture) % 4)

    return trimesh.exchange.gltf.export_glb(
        trimesh.Scene(model), include_normals=True, buffer_postprocessor=add_texture if texture else None
    )


def stone_texture(seed, side=4096):
    """Returns a PNG of soft patches with a fine grain. At 4,096 pixels a side it takes about 20 MB, as a scan does."""
    rng = np.random.default_rng(seed)
    patches = Image.fromarray(rng.integers(40, 210, (32, 32, 3), np.uint8)).resize((side, side), Image.BILINEAR)
    content = io.BytesIO()
    Image.fromarray(patches + rng.integers(0, 6, (side, side, 1), np.uint8)).save(content, "PNG", compress_level=1)
    return content.getvalue()


def write_model_level(folder, count=300):
    """Each model is a file of its own, with 5,000 triangles, and is the collider of a static body."""
    return _write_rocks(folder, (rock(seed) for seed in range(count)), count)


def write_texture_level(folder, count=30, side=4096):
    """Each model has 800 triangles, and a PNG of its own inside its GLB file."""
    return _write_rocks(folder, (rock(seed, 20, stone_texture(seed, side)) for seed in range(count)), count)


def crate_prefab(size=1.0, color="#b5793c", extras=()):
    parts = mesh(size=[size] * 3, material={"color": color}), mesh("Lid", position=[0, 0.55, 0], size=[1, 0.1, 1])
    return scene() | {"root": node("Crate", "StaticBody3D", *parts, *extras, collider=box(size, size, size))}


def write_prefab_level(folder, count=2000):
    """The prefab is a static body with two meshes, in the file PREFAB_NAME."""
    write(folder / PREFAB_NAME, crate_prefab())
    crates = [
        {"name": f"Crate{index}", "instance": f"./{PREFAB_NAME}", "overrides": {"position": [x, 0.5, z]}}
        for index, (x, z) in enumerate(_places(count))
    ]
    return _write_level(folder, crates)


def write_image_level(folder, count=40, side=8192):
    """Each sprite has a PNG of one colour, which is tiny as a file and huge as pixels."""
    folder.mkdir(parents=True, exist_ok=True)
    for index in range(count):
        image = Image.new("P", (side, side))
        image.putpalette([6 * index % 256, 120, 200])
        image.save(folder / f"image{index}.png", bits=1)
    sprites = [
        node(f"Sprite{index}", "Sprite2D", texture=f"./image{index}.png", position=[x * side / 3, y * side / 3])
        for index, (x, y) in enumerate(_places(count))
    ]
    return write(folder / "level.scene.json", scene(*sprites, dimension=2))


def _places(count):
    columns = math.ceil(math.sqrt(count))
    return ((np.column_stack(np.divmod(np.arange(count), columns)) - (columns - 1) / 2) * _SPACING).tolist()


def _write_rocks(folder, files, count):
    (folder / "models").mkdir(parents=True, exist_ok=True)
    bodies = []
    for index, (content, (x, z)) in enumerate(zip(files, _places(count), strict=True)):
        (folder / f"models/rock{index}.glb").write_bytes(content)
        model = node("Model", "ModelInstance3D", model=f"./models/rock{index}.glb")
        bodies.append(node(f"Rock{index}", "StaticBody3D", model, position=[x, 1, z], collider={"shape": "auto"}))
    return _write_level(folder, bodies)


def _write_level(folder, props):
    """Adds a floor, a ball that falls among the props, and a camera that sees them all."""
    side = (math.ceil(math.sqrt(len(props))) + 1) * _SPACING
    size = [side, 1, side]
    floor = node("Floor", "StaticBody3D", mesh(size=size), position=[0, -0.5, 0], collider=box(*size))
    ball = node("Ball", "RigidBody3D", mesh(mesh="sphere"), position=[1.7, 4, 1.8], collider={"shape": "auto"})
    camera = node("Camera", "Camera3D", position=[0, 0.6 * side, 0.8 * side], rotation=[-40, 0, 0])
    return write(folder / "level.scene.json", scene(floor, ball, camera, *props))
