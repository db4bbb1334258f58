"""Models and sprites with known shapes, for the tools that make colliders."""

import numpy as np
import trimesh
from PIL import Image

from tests.support.scenes import node, scene, write

CUP_FLOOR = 0.06


def save_cup(path):
    """Writes an upright cup, 1 m tall, whose inside is 0.9 m wide at the bottom."""
    profile = [[0, 0], [0.5, 0], [0.6, 1], [0.55, 1], [0.45, CUP_FLOOR], [0, CUP_FLOOR]]
    cup = trimesh.creation.revolve(profile, sections=12)
    cup.apply_transform(trimesh.transformations.rotation_matrix(-np.pi / 2, [1, 0, 0])).export(path)


def disc(radius, centre, size=(96, 64)):
    x, y = np.meshgrid(np.arange(size[0]) + 0.5, np.arange(size[1]) + 0.5)
    return np.hypot(x - centre[0], y - centre[1]) < radius


def ring_and_dot():
    return (disc(26, (30, 30)) & ~disc(12, (30, 30))) | disc(7, (80, 50))


def sprite_scene(folder, mask, kind="Sprite2D", has_body=True, **props):
    """Writes a scene whose body `Thing` has one sprite, which is opaque where `mask` is."""
    pixels = np.full((*mask.shape, 4), 255, np.uint8)
    pixels[..., 3] = mask * 255
    Image.fromarray(pixels).save(folder / "sprite.png")
    sprite = node("Sprite", kind, texture="sprite.png", **props)
    top = node("Thing", "StaticBody2D", sprite, position=[40, -10], rotation=15) if has_body else sprite
    return write(folder / "sprite.scene.json", scene(top, dimension=2))


def loaded_body(edited_scene, path="%Thing"):
    for it in edited_scene.tree.root.walk():
        it.finish_loading()
    return edited_scene.tree.find(path)
