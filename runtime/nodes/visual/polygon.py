"""The Polygon2D node."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np

from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.polygon_mesh import PolygonMesh, polygon_mesh, triangulated
from diorama.runtime.geometry import polygons, shapes
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.nodes.core.asset_ref import AssetRef
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.spatial import Node2D
from diorama.runtime.nodes.visual.meshes import UNIT_SIZE, GeometryInstance, Visual
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.geometry import PointList
from diorama.runtime.scene.fields.numbers import Number, Vector
from diorama.runtime.scene.fields.references import FileReference
from diorama.runtime.scene.fields.text import Color


def _is_textured(polygon: Polygon2D) -> bool:
    return bool(polygon.texture)


class Polygon2D(Node2D, GeometryInstance, incanto=Incanto.NO):
    """Draws a filled polygon, which may be concave. The auto collider of a body above it follows its outline."""

    icon = "mdi6.pentagon"
    initial_editor_props: ClassVar = {"points": [[-64, 48], [-40, -32], [16, -48], [64, -8], [56, 48]]}

    points = PointList((), "Its corners, in order. Its edges must not cross.", affects=Affects.GEOMETRY)
    color = Color("#ffffff", "Its colour, which multiplies the texture's and may be see-through.")
    texture = FileReference("texture", IMAGE_SUFFIXES, "An image that repeats across it.")
    texture_scale = Vector((1.0, 1.0), "Above 1 enlarges the image.", positive=True, when=_is_textured)
    texture_offset = Vector((0.0, 0.0), "Where the image's top left lies.", unit="px", step=0.5, when=_is_textured)
    texture_rotation = Number(0.0, "Turns the image clockwise.", unit="°", step=0.5, when=_is_textured)
    pixel_art = Flag(False, "Keeps the image's pixels square and sharp when it is enlarged.", when=_is_textured)

    _mesh: PolygonMesh | None = None
    _mesh_inputs: tuple[object, ...] = ()

    @cached_property
    def file(self) -> AssetRef[ImageData]:
        return AssetRef(self, "texture", read_image)

    def finish_loading(self) -> None:
        self.file.wait_until_loaded()

    @property
    def mesh(self) -> PolygonMesh | None:
        """What it draws, or None if its points make no simple polygon."""
        image = self.file.value
        inputs = (self.points, image, tuple(self.texture_scale), tuple(self.texture_offset), self.texture_rotation)
        if inputs != self._mesh_inputs:
            filled = triangulated(self.points)
            self._mesh = polygon_mesh(*filled, image, self._texels_at(filled[0])) if filled else None
            self._mesh_inputs = inputs
        return self._mesh

    def visual(self) -> Visual | None:
        if not (mesh := self.mesh):
            return None
        *color, opacity = parse_color(self.color)
        return Visual(mesh, UNIT_SIZE, tuple(color), opacity, is_pixel_art=self.pixel_art)

    def build_collision_shape(self, scale: Vec, convex: bool) -> shapes.Shape | None:
        """Returns the whole outline even for a body that moves, since a 2D body may be concave."""
        if not (mesh := self.mesh):
            return None
        corners = mesh.vertices[:, :2] * scale[:2]
        return shapes.Polygon.from_points(corners) if polygons.is_simple(corners) else None

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not self.mesh:
            cause = "it needs 3 or more points" if len(self.points) < 3 else "its edges cross or lie on each other"
            yield Diagnostic("warning", "bad-polygon", f"The polygon is not drawn, since {cause}.", ("props", "points"))
        if warning := self.file.load_warning:
            yield Diagnostic("warning", "placeholder-image", warning, ("props", "texture"))

    def _texels_at(self, corners: Array) -> Array:
        angle = math.radians(self.texture_rotation)
        image_axes = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
        return np.asarray((corners - self.texture_offset) @ image_axes / self.texture_scale)
