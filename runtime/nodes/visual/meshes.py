"""`Visual`, which describes what a node draws, and the nodes that draw primitive meshes and rectangles."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from diorama.runtime.assets.material_format import INLINE_FIELDS
from diorama.runtime.assets.shading import Shading
from diorama.runtime.geometry import mesh_colliders, meshes, shapes
from diorama.runtime.geometry.instances import MultiMesh
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.nodes.core.spatial import Node2D, Node3D, Spatial
from diorama.runtime.nodes.visual.shared_material import SharedMaterialNode
from diorama.runtime.scene.colors import linear_rgb, parse_color
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.containers import Record, Values
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number, Vec, Vector
from diorama.runtime.scene.fields.text import Choice, Color
from diorama.runtime.scene.json_address import Address

UNIT_SIZE = (1.0, 1.0, 1.0)

_MIN_SIZE = 1e-3


class Visual(NamedTuple):
    """A unit mesh, stretched to `size`. Colours are linear in 3D, and sRGB in 2D, where nothing is lit."""

    mesh: Mesh
    size: Vec
    color: Vec
    opacity: float = 1.0
    emission: Vec = (0.0, 0.0, 0.0)
    roughness: float = 1.0
    metalness: float = 0.0
    casts_shadow: bool = False
    receives_shadow: bool = False
    corner_radius: float = 0.0
    is_pixel_art: bool = False
    blend: str = ""  # with "normal" or "add", it is a soft, unlit spark or streak that faces the camera
    is_ground_cover: bool = False  # its instances are so many and so alike that some may be skipped
    instances: MultiMesh | None = None  # for `Node.visuals`: the mesh is drawn once for each instance
    shading: Shading | None = None  # in 3D; on a model, it and the values above replace the model's own materials


class Primitive:
    """Turns the `size` prop into the mesh and the collision shape of one kind of primitive."""

    size_parts: Sequence[str]

    def mesh_and_size(self, size: Vec) -> tuple[Mesh, Vec]:
        raise NotImplementedError

    def collision_shape(self, size: Vec, scale: Vec) -> shapes.Shape:
        raise NotImplementedError


class BoxPrimitive(Primitive):
    size_parts = ("x", "y", "z")

    def mesh_and_size(self, size: Vec) -> tuple[Mesh, Vec]:
        return meshes.box(), size

    def collision_shape(self, size: Vec, scale: Vec) -> shapes.Shape:
        return shapes.Box(tuple(side * factor for side, factor in zip(size, scale, strict=True)))


class SpherePrimitive(Primitive):
    size_parts = ("radius",)

    def mesh_and_size(self, size: Vec) -> tuple[Mesh, Vec]:
        return meshes.sphere(), (size[0],) * 3

    def collision_shape(self, size: Vec, scale: Vec) -> shapes.Shape:
        return shapes.Sphere(size[0] * max(scale))


class CylinderPrimitive(Primitive):
    size_parts = ("radius", "height")

    def mesh_and_size(self, size: Vec) -> tuple[Mesh, Vec]:
        return meshes.cylinder(), (size[0], size[1], size[0])

    def collision_shape(self, size: Vec, scale: Vec) -> shapes.Shape:
        return shapes.Cylinder(size[0] * max(scale[0], scale[2]), size[1] * scale[1])


class CapsulePrimitive(Primitive):
    size_parts = ("radius", "height")

    def mesh_and_size(self, size: Vec) -> tuple[Mesh, Vec]:
        return meshes.capsule(size[1] / size[0]), (size[0],) * 3

    def collision_shape(self, size: Vec, scale: Vec) -> shapes.Shape:
        radius = size[0] * max(scale[0], scale[2])
        return shapes.Capsule(radius, max((size[1] + 2 * size[0]) * scale[1] - 2 * radius, 0.0))


class GemPrimitive(Primitive):
    size_parts = ("x", "y", "z")

    def mesh_and_size(self, size: Vec) -> tuple[Mesh, Vec]:
        return meshes.gem(), size

    def collision_shape(self, size: Vec, scale: Vec) -> shapes.Shape:
        points, indices = np.unique(meshes.gem().vertices * size * scale, axis=0, return_inverse=True)
        return mesh_colliders.centred_hull(points, indices.reshape(-1, 3))


PRIMITIVES = {
    "box": BoxPrimitive(),
    "sphere": SpherePrimitive(),
    "cylinder": CylinderPrimitive(),
    "capsule": CapsulePrimitive(),
    "gem": GemPrimitive(),
}


class MeshSize(Vector):
    def coerce(self, value: Any, at: Address) -> Vec:
        """Also takes a lone radius, which is all that a sphere uses."""
        parts = self._coerce_parts(value, at)
        return parts * 3 if len(parts) == 1 else super().coerce(parts, at)

    def component_labels(self, around: Any) -> Sequence[str]:
        return PRIMITIVES[around.mesh].size_parts


def material_colors(material: Values) -> tuple[Vec, float, Vec, float, float]:
    """Returns a visual's colour, opacity, emission, roughness and metalness."""
    emission = linear_rgb(material["emissive"], material["emissiveIntensity"])
    return linear_rgb(material["color"]), material["opacity"], emission, material["roughness"], material["metalness"]


class GeometryInstance(Spatial):
    """A node whose geometry an auto collider can take its shape from."""

    def build_collision_shape(self, scale: Vec, convex: bool) -> shapes.Shape | None:
        """Returns the node's collision shape at this scale. A body that moves needs a `convex` one."""
        raise NotImplementedError


class GeometryInstance3D(Node3D, GeometryInstance):
    """A mesh, a model or a terrain."""


class MaterialNode3D(SharedMaterialNode):
    """A node that draws a mesh with a material of its own, or with a shared one."""

    cast_shadow = Flag(False, "Whether it casts a shadow.")
    receive_shadow = Flag(False, "Whether shadows fall on it.")
    material_file = SharedMaterialNode.material_file  # declared again, so that the inspector has it before `material`
    material = Record(
        "How the surface takes light, unless it has a `materialFile`.",
        INLINE_FIELDS,
        when=lambda node: not node.material_file,
    )

    @property
    def material_values(self) -> Values:
        """The values that it is drawn with."""
        return shared.values if (shared := self.shared_material) else self.material

    def surface_visual(self, mesh: Mesh, size: Vec = UNIT_SIZE) -> Visual:
        """Returns a mesh, stretched to `size`, with the node's material and shadows."""
        shared = self.shared_material
        material = shared.values if shared else self.material
        return Visual(
            mesh.flat_shaded if material["flatShading"] else mesh,
            size,
            *material_colors(material),
            self.cast_shadow,
            self.receive_shadow,
            shading=self.shading_with(shared) if shared else None,
        )


class PrimitiveMeshNode(MaterialNode3D):
    """A node with the props of a primitive mesh and its material."""

    mesh = Choice("box", list(PRIMITIVES), "The shape that is drawn.", closed=False, affects=Affects.GEOMETRY)
    size = MeshSize(
        (1.0, 1.0, 1.0),
        "A box's full sides, or a gem's radii. A capsule's height leaves out its caps.",
        unit="m",
        minimum=0,
        affects=Affects.GEOMETRY,
    )

    @property
    def clamped_size(self) -> Vec:
        return tuple([max(side, _MIN_SIZE) for side in self.size])

    def primitive_visual(self) -> Visual:
        return self.surface_visual(*PRIMITIVES[self.mesh].mesh_and_size(self.clamped_size))


class MeshInstance3D(PrimitiveMeshNode, GeometryInstance3D):
    """Draws a box, sphere, cylinder, capsule or gem."""

    icon = "mdi6.cube"

    def build_collision_shape(self, scale: Vec, convex: bool) -> shapes.Shape:
        """Returns the collision shape. Under uneven scale, a round primitive uses its largest radius."""
        return PRIMITIVES[self.mesh].collision_shape(
            self.clamped_size, tuple(max(abs(factor), _MIN_SIZE) for factor in scale)
        )

    def visual(self) -> Visual:
        return self.primitive_visual()


class ColorRect2D(Node2D):
    """Draws a rectangle, centred on the node."""

    icon = "mdi6.square"

    size = Vector((64.0, 64.0), "Its full width and height.", unit="px", minimum=0, step=1, incanto=Incanto.UNKNOWN)
    color = Color("#ffffff", "Its colour, which may be see-through.", incanto=Incanto.UNKNOWN)
    corner_radius = Number(
        0.0, "Rounds the corners. Half its side makes a disc.", unit="px", minimum=0, step=0.25, incanto=Incanto.NO
    )

    def visual(self) -> Visual:
        *color, opacity = parse_color(self.color)
        return Visual(meshes.square(), (*self.size, 1.0), tuple(color), opacity, corner_radius=self.corner_radius)
