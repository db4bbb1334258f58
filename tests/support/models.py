"""Generates small model and image files for tests."""

import io
import json

import numpy as np
import trimesh
from PIL import Image


def arch():
    """Returns an arch of three box nodes on the origin: 3 m wide, 3 m tall and 1 m deep, with a gap of 2 by 2.5 m."""
    model = trimesh.Scene()
    for size, position in (
        ((0.5, 2.5, 1), (-1.25, 1.25, 0)),
        ((0.5, 2.5, 1), (1.25, 1.25, 0)),
        ((3, 0.5, 1), (0, 2.75, 0)),
    ):
        model.add_geometry(trimesh.creation.box(size), transform=trimesh.transformations.translation_matrix(position))
    return model


def save(path, model):
    path.parent.mkdir(parents=True, exist_ok=True)
    scene = trimesh.Scene(model) if isinstance(model, trimesh.Trimesh) else model
    path.write_bytes(scene.export(file_type="glb"))
    return path


def save_sign(path, texture="paint job/sign.png"):
    """Writes a .gltf of a 2 m square that faces +z. Its texture, in a separate file, is red above and blue below."""
    corners = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
    image = Image.fromarray(np.repeat([[[255, 0, 0]], [[0, 0, 255]]], 16, axis=0).repeat(32, axis=1).astype(np.uint8))
    visual = trimesh.visual.TextureVisuals(
        [[0, 0], [1, 0], [1, 1], [0, 1]], trimesh.visual.material.PBRMaterial(baseColorTexture=image, doubleSided=True)
    )
    files = trimesh.exchange.gltf.export_gltf(
        trimesh.Scene(trimesh.Trimesh(corners, [[0, 1, 2], [0, 2, 3]], visual=visual))
    )
    header = json.loads(files.pop("model.gltf"))
    header["images"] = [{"uri": texture.replace(" ", "%20")}]
    png = io.BytesIO()
    image.save(png, "PNG")
    files |= {path.name: json.dumps(header).encode(), "paint job/sign.png": png.getvalue()}
    for name, content in files.items():
        (path.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (path.parent / name).write_bytes(content)
    return path


def save_image(path, color=(255, 0, 0, 255), size=(40, 20), right=None):
    """Writes an image of one colour. If `right` is given, the right half has that colour."""
    image = Image.new("RGBA", size, color)
    if right:
        image.paste(right, (size[0] // 2, 0, *size))
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path)
    return path


def save_obj(path, newline="\n"):
    """Writes an OBJ of a 2 m square that faces +z, with a material file and a green texture in another folder."""
    corners = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    save_image(path.parent / "maps/my skin.png", (0, 255, 0, 255))
    path.with_suffix(".mtl").write_text("newmtl skin\nKd 1 1 1\nmap_Kd maps\\my skin.png\n", newline=newline)
    path.write_text(f"mtllib {path.stem}.mtl\n{corners}usemtl skin\nf 1/1 2/2 3/3 4/4\n", newline=newline)
    return path
