"""Makes a level's meshes visible in pybullet's GUI and camera images.

A body has one visual shape, with one colour. So a body of several colours takes them from a texture that is a palette.
"""

import tempfile
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import Level, LevelNode, world_matrix_of
from diorama.runtime.loaders.bodies import Axes, LevelBody
from diorama.runtime.loaders.left_out import LeftOut
from diorama.runtime.physics.bullet.client import BoundClient
from diorama.runtime.platforms.bullet_limits import own_limits
from diorama.runtime.platforms.process import utf8_file_names
from diorama.runtime.scene.json_text import Json

_BYTES_PER_CORNER = 68  # a position, a normal, a UV and an index
_MAX_SURFACE_TRIANGLES = 600_000
_GROUND_COVER = ("Foliage3D", "Flowers3D")  # too much for the software renderer behind camera images
_SHADES = 32  # of each of red, green and blue
_PALETTE_WIDTH, _PALETTE_HEIGHT = 256, 128
_GREY, _HIDDEN = (0.7, 0.7, 0.7, 1.0), (0.0, 0.0, 0.0, 0.0)


class _Triangles(NamedTuple):
    corners: Array
    normals: Array
    colors: Array  # one for each triangle, in sRGB with alpha


class _Visual(NamedTuple):
    shape: int
    color: tuple[float, ...]
    uses_palette: bool


class VisualBuilder:
    def __init__(
        self, client: BoundClient, level: Level, axes: Axes, owners: dict[str, LevelBody | None], left_out: LeftOut
    ) -> None:
        self._client = client
        self._level = level
        self._left_out = left_out
        limits = own_limits()
        self._max_triangles = min(limits.vertices, limits.upload_bytes // _BYTES_PER_CORNER) // 3  # of one shape
        self._to_world = np.eye(4)
        self._to_world[:3, :3] = axes.matrix
        self._meshes: dict[int, _Triangles] = {}
        self._shared: dict[bytes, _Visual] = {}
        self._visuals: dict[LevelBody, _Visual] = {}
        self._surfaces: dict[LevelBody | None, list[tuple[LevelNode, Json]]] = {}
        self._bodies_with_models: set[LevelBody | None] = set()
        for node in level["nodes"]:
            if node["isVisible"] and not node["isTemplate"]:
                self._collect(node, owners[node["path"]])

    def shape_of(self, body: LevelBody) -> int:
        """Returns the id of a body's visual shape, or -1 if it has none. Then pybullet draws its collider."""
        if body not in self._surfaces:
            return -1
        to_body = np.linalg.inv(rotations.transform(body.pose[:3], body.pose[3:]))
        triangles = _merged([self._triangles(*it, to_body) for it in self._surfaces[body]])
        if len(triangles.colors) <= self._max_triangles:
            self._visuals[body] = self._visual(triangles)
            return self._visuals[body].shape
        if body.data["kind"] == "static":
            self._surfaces.setdefault(None, []).extend(self._surfaces[body])
        else:
            self._left_out.add("Bodies with too many triangles for pybullet are drawn as their colliders", body.path)
        return -1

    def paint(self, body: LevelBody, number: int, collider_link: int) -> None:
        """Colours a body that has just been made. Areas, and the invisible walls of a drawn level, are hidden."""
        for link in range(self._client.getNumJoints(number)):
            self._client.changeVisualShape(number, link, rgbaColor=_HIDDEN)
        if visual := self._visuals.get(body):
            self._apply(visual, number)
            return
        is_bare_wall = body.data["kind"] == "static" and self._surfaces and body not in self._bodies_with_models
        is_hidden = is_bare_wall or not body.is_solid or not body.node["isVisible"]
        self._client.changeVisualShape(number, collider_link, rgbaColor=_HIDDEN if is_hidden else _GREY)

    def add_scenery(self) -> None:
        """Adds the meshes that belong to no body, as bodies that nothing collides with."""
        parts = [self._triangles(*it, np.eye(4)) for it in self._surfaces.get(None, ())]
        for opacity in sorted({part.colors[0, 3] for part in parts}, reverse=True):
            whole = _merged([part for part in parts if part.colors[0, 3] == opacity])
            for start in range(0, len(whole.colors), self._max_triangles):
                visual = self._visual(_Triangles(*(array[start : start + self._max_triangles] for array in whole)))
                number = self._client.createMultiBody(baseVisualShapeIndex=visual.shape)
                self._client.setCollisionFilterGroupMask(number, -1, 0, 0)
                self._apply(visual, number)

    def _collect(self, node: LevelNode, owner: LevelBody | None) -> None:
        if "model" in node or node.get("modelCopies"):
            self._bodies_with_models.add(owner)
            self._left_out.add("Models are not drawn in pybullet, where a bare body shows its collider", node["path"])
        for surface in node.get("surfaces", ()):
            if "maps" in self._level["materials"][surface["material"]]:
                self._left_out.add("Materials are drawn without their images in pybullet", node["path"])
            copies = len(surface["instances"]["matrices"]) if "instances" in surface else 1
            count = copies * len(self._level["meshes"][surface["mesh"]]["triangles"])
            if count > _MAX_SURFACE_TRIANGLES or node["baseType"] in _GROUND_COVER:
                self._left_out.add("Grass, flowers and very dense meshes are not drawn in pybullet", node["path"])
            elif count:
                self._surfaces.setdefault(owner, []).append((node, surface))

    def _triangles(self, node: LevelNode, surface: Json, from_world: Array) -> _Triangles:
        mesh, material = self._mesh(surface["mesh"]), self._level["materials"][surface["material"]]
        instances = surface.get("instances", {"matrices": [np.eye(4)[:3]]})
        placement = from_world @ self._to_world @ world_matrix_of(node)
        matrices = placement[:3, :3] @ np.array(instances["matrices"]) * (*surface["scale"], 1)
        linear, offsets = matrices[:, :, :3], matrices[:, :, 3] + placement[:3, 3]
        corners = mesh.corners @ linear.swapaxes(1, 2)[:, None] + offsets[:, None, None]
        normals = rotations.normalized(mesh.normals @ np.linalg.pinv(linear)[:, None])
        is_mirrored = np.linalg.det(linear) < 0
        corners[is_mirrored], normals[is_mirrored] = corners[is_mirrored, :, ::-1], normals[is_mirrored, :, ::-1]
        tints = np.array(instances.get("colors", np.ones((len(matrices), 3))))
        colors = _srgb((tints[:, None] * mesh.colors * material["color"][:3]).reshape(-1, 3) + material["emission"])
        opacities = np.full((len(colors), 1), material["color"][3])
        return _Triangles(corners.reshape(-1, 3, 3), normals.reshape(-1, 3, 3), np.hstack([colors, opacities]))

    def _mesh(self, index: int) -> _Triangles:
        """Returns one of the level's meshes. Its colours are linear, and have no alpha."""
        if index not in self._meshes:
            mesh = self._level["meshes"][index]
            indices = np.array(mesh["triangles"])
            colors = np.array(mesh["colors"])[indices].mean(axis=1) if "colors" in mesh else np.ones((len(indices), 3))
            self._meshes[index] = _Triangles(
                np.array(mesh["vertices"])[indices], np.array(mesh["normals"])[indices], colors
            )
        return self._meshes[index]

    def _visual(self, triangles: _Triangles) -> _Visual:
        key = b"".join((np.round(array, 4) + 0.0).tobytes() for array in triangles)
        if key not in self._shared:
            colors = triangles.colors
            is_plain = (colors == colors[0]).all()
            color = tuple(colors[0].tolist()) if is_plain else (1.0, 1.0, 1.0, float(colors[:, 3].max()))
            shape = self._client.createVisualShape(
                self._client.GEOM_MESH,
                vertices=triangles.corners.reshape(-1, 3).tolist(),
                indices=list(range(3 * len(colors))),
                normals=triangles.normals.reshape(-1, 3).tolist(),
                uvs=np.repeat(_palette_uvs(colors), 3, axis=0).tolist(),
                rgbaColor=color,
                specularColor=(0, 0, 0),
            )
            self._shared[key] = _Visual(shape, color, not is_plain)
        return self._shared[key]

    def _apply(self, visual: _Visual, number: int) -> None:
        texture = {"textureUniqueId": self._palette} if visual.uses_palette else {}
        self._client.changeVisualShape(number, -1, rgbaColor=visual.color, **texture)

    @cached_property
    def _palette(self) -> int:
        shades = np.linspace(0, 255, _SHADES).round().astype(np.uint8)
        pixels = shades[np.indices((_SHADES,) * 3).reshape(3, -1).T].reshape(_PALETTE_HEIGHT, _PALETTE_WIDTH, 3)
        # pybullet reads a texture only from a file.
        with tempfile.TemporaryDirectory() as folder, utf8_file_names():
            path = Path(folder) / "palette.png"
            Image.fromarray(pixels).save(path)
            return self._client.loadTexture(str(path))


def _palette_uvs(colors: Array) -> Array:
    entries = np.round(colors[:, :3] * (_SHADES - 1)) @ (_SHADES**2, _SHADES, 1)
    rows, columns = np.divmod(entries, _PALETTE_WIDTH)
    return np.column_stack([(columns + 0.5) / _PALETTE_WIDTH, 1 - (rows + 0.5) / _PALETTE_HEIGHT])


def _merged(parts: list[_Triangles]) -> _Triangles:
    return _Triangles(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))


def _srgb(linear: Array) -> Array:
    linear = np.clip(linear, 0, 1)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
