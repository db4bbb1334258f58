"""Material files and images for tests."""

import numpy as np
from PIL import Image

from tests.support.art import save_quarters
from tests.support.scenes import mesh, node, write


def write_material(path, **keys):
    return write(path, {"format": 1, "type": "material", **keys})


def save_plain(path, color, size=(4, 4)):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.full((*size[::-1], len(color)), color, np.uint8)).save(path)
    return path


def glowing_quarters(folder, name="quarters", **keys):
    """Writes a material that shows red, green, blue and white quarters, whatever the light. Returns its file's name."""
    save_quarters(folder / "quarters.png", side=64)
    look = {"color": "black", "emissive": "white", "emissiveTexture": "quarters.png", "pixelArt": True}
    return write_material(folder / f"{name}.material.json", **look | keys).name


def block(name, kind="StaticBody3D", position=(0, 0, 0), **mesh_props):
    return node(name, kind, mesh(**mesh_props), collider={"shape": "auto"}, position=list(position))
