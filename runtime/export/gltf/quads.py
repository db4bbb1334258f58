"""Turns what a 2D node shows into flat, unlit glTF meshes: rectangles, polygons, sprites, tiles and labels."""

from functools import cache
from pathlib import Path

import numpy as np

from diorama.runtime.assets.fonts import FontData
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.model import AssetContent, ImageData
from diorama.runtime.assets.text_image import render_text
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.materials import (
    PIXEL_ART_SAMPLER,
    REPEATING_PIXEL_ART_SAMPLER,
    REPEATING_SAMPLER,
    SMOOTH_SAMPLER,
    add_texture,
    add_unlit_material,
    png_of,
)
from diorama.runtime.export.gltf.primitives import add_geometry, add_mesh
from diorama.runtime.export.gltf.tile_quads import TileTexture
from diorama.runtime.export.gltf.transforms import PIXELS_PER_METRE, points_in_metres, trs
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import Level, LevelNode, read_level_file
from diorama.runtime.scene.json_text import Json

_LAYER_GAP = 0.001
_MAX_STACK_DEPTH = 0.5  # metres from the first drawing to the last, so that all lie within the colliders' depth
_CORNERS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]])  # with y down; anticlockwise once y is up
_MAX_CORNER_SEGMENTS = 64
_DRAWINGS = frozenset(("rect", "polygon", "sprite", "tiles", "label"))


class QuadWriter:
    def __init__(self, document: GltfDocument, level: Level, folder: Path) -> None:
        self._document = document
        self._folder = folder
        drawn = [node for node in level["nodes"] if not _DRAWINGS.isdisjoint(node)]
        gap = min(_LAYER_GAP, _MAX_STACK_DEPTH / max(len(drawn), 1))
        ordered = sorted(drawn, key=lambda node: node["drawOrder"])
        self._depths = {node["path"]: round(rank * gap, 8) for rank, node in enumerate(ordered)}
        self._image = cache(self._read_image)
        self._texture = cache(self._add_texture)
        self._rounded_rect = cache(self._add_rounded_rect)
        self._quad = cache(self._add_quad)
        self._tile_texture = cache(lambda index: TileTexture(level["tileSets"][index], self._image))

    def parts_of(self, node: LevelNode) -> list[Json]:
        """Returns the glTF node that draws a 2D node, if any. What is drawn later lies nearer to the camera."""
        scale = [1.0, 1.0]
        if rect := node.get("rect"):
            mesh, scale = self._rect(rect)
        elif polygon := node.get("polygon"):
            mesh = self._polygon(polygon)
        elif sprite := node.get("sprite"):
            mesh = self._sprite(sprite)
        elif (tiles := node.get("tiles")) and np.max(tiles["cells"], initial=-1) >= 0:
            mesh = self._tiles(tiles)
        elif (label := node.get("label")) and label["text"].strip():
            mesh = self._label(label)
        else:
            return []
        return [{"mesh": mesh, **trs([0, 0, self._depths[node["path"]]], [0, 0, 0, 1], [*scale, 1])}]

    def _rect(self, rect: Json) -> tuple[int, list[float]]:
        """Returns the mesh and its scale. Square-cornered rectangles share one unit square."""
        material = add_unlit_material(self._document, rect["color"])
        radius = min(rect["cornerRadius"], min(rect["size"]) / 2)
        if radius or not min(rect["size"]):
            return add_mesh(self._document, self._rounded_rect(*rect["size"], radius), material), [1, 1]
        square = self._quad((-PIXELS_PER_METRE / 2,) * 2, (PIXELS_PER_METRE,) * 2)
        return add_mesh(self._document, square, material), [side / PIXELS_PER_METRE for side in rect["size"]]

    def _polygon(self, polygon: Json) -> int:
        vertices, texture = points_in_metres(np.array(polygon["points"])), polygon["texture"]
        triangles = np.array(polygon["triangles"])[:, ::-1]  # anticlockwise once y is up
        normals = np.tile([0.0, 0, 1], (len(vertices), 1))
        uvs = np.array(texture["uvs"]) if texture else None
        geometry = add_geometry(self._document, vertices, triangles, normals, uvs=uvs)
        if not texture:
            return add_mesh(self._document, geometry, add_unlit_material(self._document, polygon["color"]))
        image = self._image(texture["file"])
        return self._textured(geometry, polygon["color"], self._texture(image, polygon["pixelArt"], repeats=True))

    def _sprite(self, sprite: Json) -> int:
        left, top, width, height = sprite["region"]
        is_frame = [width, height] != sprite["imageSize"]
        inset = (0.01 if sprite["pixelArt"] else 0.5) if is_frame else 0  # so that no neighbouring frame shows
        u = [edge / sprite["imageSize"][0] for edge in (left + inset, left + width - inset)]
        v = [edge / sprite["imageSize"][1] for edge in (top + inset, top + height - inset)]
        uv_box = (*(u[::-1] if sprite["flipX"] else u), *(v[::-1] if sprite["flipY"] else v))
        quad = self._quad(tuple(sprite["bounds"][:2]), tuple(sprite["bounds"][2:]), uv_box)
        return self._textured(quad, sprite["color"], self._texture(self._image(sprite["file"]), sprite["pixelArt"]))

    def _tiles(self, tiles: Json) -> int:
        texture = self._tile_texture(tiles["tileSet"])
        geometry = self._add_quads(*texture.quads(tiles, _CORNERS))
        return self._textured(geometry, tiles["color"], self._texture(texture.image, tiles["pixelArt"]))

    def _label(self, label: Json) -> int:
        face = FontData(read_level_file(label["font"], self._folder)) if "font" in label else None
        image, texel = render_text(
            *(label[key] for key in ("text", "fontSize", "align", "wrapWidth", "bold", "italic")), face=face
        )
        size = np.multiply(image.size, texel)
        quad = self._quad(tuple(-size * label["anchor"]), tuple(size), (0, 1, 0, 1))
        return self._textured(quad, label["color"], self._texture(image, False))

    def _textured(self, geometry: Json, color: list[float], texture: int) -> int:
        return add_mesh(self._document, geometry, add_unlit_material(self._document, color, texture))

    def _read_image(self, file: str) -> ImageData:
        return read_image(AssetContent(read_level_file(file, self._folder), None))

    def _add_texture(self, image: ImageData, is_pixel_art: bool, repeats: bool = False) -> int:
        if repeats:
            sampler = REPEATING_PIXEL_ART_SAMPLER if is_pixel_art else REPEATING_SAMPLER
        else:
            sampler = PIXEL_ART_SAMPLER if is_pixel_art else SMOOTH_SAMPLER
        return add_texture(self._document, png_of(image.pixels), sampler)

    def _add_quad(self, corner: tuple[float, ...], size: tuple[float, ...], uv_box: tuple[float, ...] = ()) -> Json:
        """`uv_box` holds the u of the left and right edges, and then the v of the top and bottom."""
        uvs = np.where(_CORNERS, uv_box[1::2], uv_box[::2]) if uv_box else None
        return self._add_quads((_CORNERS * size + corner)[None], uvs)

    def _add_quads(self, corners: Array, uvs: Array | None) -> Json:
        mesh = meshes.quads(points_in_metres(corners))
        return add_geometry(self._document, mesh.vertices, mesh.triangles, mesh.normals, uvs=uvs)

    def _add_rounded_rect(self, width: float, height: float, radius: float) -> Json:
        segments = min(2 + round(radius**0.5), _MAX_CORNER_SEGMENTS)  # each strays from the arc by under half a pixel
        angles = (np.arange(4)[:, None] + np.linspace(0, 1, segments + 1)) * np.pi / 2
        centres = np.array([[1, -1], [-1, -1], [-1, 1], [1, 1]]) * (width / 2 - radius, height / 2 - radius)
        outline = (centres[:, None] + radius * np.stack([np.cos(angles), -np.sin(angles)], axis=-1)).reshape(-1, 2)
        edges = np.arange(len(outline))
        triangles = np.column_stack([np.full_like(edges, len(outline)), edges, np.roll(edges, -1)])
        vertices = points_in_metres(np.vstack([outline, [0, 0]]))
        return add_geometry(self._document, vertices, triangles, np.tile([0.0, 0, 1], (len(vertices), 1)))
