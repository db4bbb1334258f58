"""The Solid3D and Cut3D nodes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from diorama.runtime.assets.model import Model, Submesh, default_vertex_attributes
from diorama.runtime.assets.polygon_mesh import distinct_corners
from diorama.runtime.assets.shading import Shading
from diorama.runtime.geometry import polygons, rotations, shapes, wireframes
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.solids.specs import CUT_SHAPES, SOLID_SHAPES, CutSpec, SolidSpec, opening_outline
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Node3D, Spatial
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.visual.meshes import UNIT_SIZE, GeometryInstance3D, MaterialNode3D, Visual
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.geometry import PointList
from diorama.runtime.scene.fields.numbers import Integer, Number, Vector
from diorama.runtime.scene.fields.text import Choice

if TYPE_CHECKING:
    from diorama.runtime.geometry.solids.cut_solid import CutSolid

MAX_STEPS = 256
MAX_PLAN_POINTS = 256
MAX_CUTS = 128  # in one solid
MAX_METRES = 10_000.0
MIN_METRES = 0.001
USUAL_RISER = 0.2
PLAN_SHAPES = ("slab", "walls")

_GEOMETRY = Affects.GEOMETRY
_PLAIN_SHADING = Shading()
_L_SHAPE = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.0), (0.0, 0.0), (0.0, 0.5), (-0.5, 0.5))


def _is(*shapes: str) -> Callable[[Solid3D], bool]:
    return lambda solid: solid.shape in shapes


def _length(metres: float) -> float:
    return min(max(metres, MIN_METRES), MAX_METRES)


class Solid3D(MaterialNode3D, GeometryInstance3D, incanto=Incanto.NO):
    """A box, wedge, stairs, arch, cylinder, room or floor plan. Each Cut3D under it makes an opening."""

    icon = "mdi6.stairs"
    initial_editor_props: ClassVar = {
        "shape": "stairs",
        "size": [1.2, 1.6, 2.4],
        "castShadow": True,
        "receiveShadow": True,
    }

    shape = Choice("box", SOLID_SHAPES, "A wedge and stairs rise toward −z.", affects=_GEOMETRY)
    size = Vector(UNIT_SIZE, "Its full outer sides.", unit="m", minimum=0, maximum=MAX_METRES, affects=_GEOMETRY)
    steps = Integer(
        0,
        f"How many steps. With 0, there are as many as keep each within {USUAL_RISER * 100:.0f} cm.",
        minimum=0,
        maximum=MAX_STEPS,
        step=0.1,
        when=_is("stairs"),
        affects=_GEOMETRY,
    )
    collide_as_ramp = Flag(False, "Collides as a slope, and not as steps.", when=_is("stairs"), affects=Affects.SHAPE)
    ridge = Number(
        0.0,
        "Where its top edge lies: 0 makes a ramp, and 0.5 a gable roof.",
        minimum=0,
        maximum=1,
        step=0.005,
        when=_is("wedge"),
        affects=_GEOMETRY,
    )
    sides = Integer(
        24, "How many flat sides.", minimum=3, maximum=64, step=0.1, when=_is("cylinder"), affects=_GEOMETRY
    )
    hollow = Flag(False, "Makes it a round room.", when=_is("cylinder"), affects=_GEOMETRY)
    points = PointList(
        _L_SHAPE,
        "The plan's corners, as x and z. They are stretched to span Size.",
        max_count=MAX_PLAN_POINTS,
        when=_is(*PLAN_SHAPES),
        affects=_GEOMETRY,
    )
    closed = Flag(True, "Whether a wall joins the last point to the first.", when=_is("walls"), affects=_GEOMETRY)
    thickness = Number(
        0.2,
        "Of its walls, floor and ceiling, or of an arch's legs and top.",
        unit="m",
        minimum=MIN_METRES,
        maximum=MAX_METRES,
        step=0.005,
        when=lambda solid: solid.has_thickness,
        affects=_GEOMETRY,
    )
    floor = Flag(True, "Whether it has a floor.", when=lambda solid: solid.is_room, affects=_GEOMETRY)
    ceiling = Flag(False, "Whether it has a ceiling.", when=lambda solid: solid.is_room, affects=_GEOMETRY)

    _geometry: CutSolid | None = None

    @property
    def is_room(self) -> bool:
        """Whether it has walls all round an inside."""
        return {"room": True, "cylinder": self.hollow, "walls": self.closed}.get(self.shape, False)

    @property
    def has_thickness(self) -> bool:
        return self.is_room or self.shape in ("arch", "walls")

    @property
    def step_count(self) -> int:
        """How many steps it has as stairs, also when `steps` is 0."""
        count = self.steps if self.steps > 0 else math.ceil(self.size[1] / USUAL_RISER - 1e-6)
        return min(max(int(count), 1), MAX_STEPS)

    @property
    def plan(self) -> Array:
        """The x and z of its points in metres, as `size` stretches them."""
        points = _plan_corners(self.points, self.shape != "walls" or self.closed)
        extent = np.ptp(points, axis=0) if len(points) else np.zeros(2)
        size = [_length(side) for side in self.size[::2]]
        return points * np.divide(size, extent, out=np.ones(2), where=extent >= MIN_METRES)

    @property
    def cuts(self) -> list[Cut3D]:
        """The visible cuts under it, which may be in groups."""
        return list(_visible_cuts(self))

    @property
    def spec(self) -> SolidSpec | None:
        """Its parameters, or None if its points make no plan."""
        shape = self.shape
        spec = SolidSpec(
            shape,
            tuple([_length(side) for side in self.size]),
            thickness=_length(self.thickness) if self.has_thickness else 0.0,
            has_floor=self.is_room and self.floor,
            has_ceiling=self.is_room and self.ceiling,
            steps=self.step_count if shape == "stairs" else 0,
            ridge=min(max(self.ridge, 0.0), 1.0) if shape == "wedge" else 0.0,
            sides=min(max(int(self.sides), 3), 64) if shape == "cylinder" else 0,
        )
        if shape not in PLAN_SHAPES:
            return spec
        is_closed = shape == "slab" or self.closed
        points = tuple(map(tuple, self.plan.tolist()))
        return spec._replace(points=points, is_closed=is_closed) if _is_plan(points, is_closed) else None

    @property
    def uncut_geometry(self) -> CutSolid | None:
        return _built(spec, ()) if (spec := self.spec) else None

    @property
    def geometry(self) -> CutSolid | None:
        if not (spec := self.spec):
            return None
        cuts = tuple([cut.spec for cut in self.cuts[:MAX_CUTS]])
        if not self._geometry or (self._geometry.spec, self._geometry.cuts) != (spec, cuts):
            self._geometry = _built(spec, cuts)
        return self._geometry

    @property
    def generated_element_count(self) -> int:
        return self.step_count if self.shape == "stairs" else len(self.points)

    def visual(self) -> Visual | None:
        if not (geometry := self.geometry) or not geometry.mesh:
            return None
        visual = self.surface_visual(geometry.mesh)
        return visual._replace(mesh=_as_model(visual.mesh), shading=visual.shading or _PLAIN_SHADING)

    def build_collision_shape(self, scale: Vec, convex: bool) -> shapes.Shape | None:
        """Returns the shape with its openings. A body that moves gets it in convex pieces."""
        if not (geometry := self.geometry):
            return None
        if (spec := geometry.spec).steps and self.collide_as_ramp:
            geometry = _built(spec._replace(steps=0, ramp_landing=spec.size[2] / spec.steps), geometry.cuts)
        return geometry.collision_shape(scale, convex)

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not (geometry := self.geometry):
            needs = (
                "3 or more points, and edges that do not cross" if self.shape == "slab" or self.closed else "2 points"
            )
            yield Diagnostic("warning", "bad-polygon", f"The plan is not drawn. It needs {needs}.", ("props", "points"))
        elif (count := len(self.cuts)) > MAX_CUTS:
            message = (
                f"A solid may have {MAX_CUTS} cuts, so the last {count - MAX_CUTS:,} cut nothing. Split it in two."
            )
            yield Diagnostic("warning", "too-many-cuts", message)
        elif not geometry.mesh:
            yield Diagnostic("warning", "empty-solid", "Its cuts leave nothing of it.")


class _WidthAndHeight(Vector):
    def component_labels(self, around: Any) -> tuple[str, ...]:
        return ("w", "h")


class Cut3D(Node3D, incanto=Incanto.NO):
    """A doorway, window or stairwell in the Solid3D above it. It cuts along its own z, through the nearest wall."""

    icon = "mdi6.door-open"

    shape = Choice("rectangle", CUT_SHAPES, "The outline of the opening.", affects=_GEOMETRY)
    size = _WidthAndHeight(
        (1.0, 1.0), "Its full width and height.", unit="m", minimum=0, maximum=MAX_METRES, affects=_GEOMETRY
    )
    depth = Number(
        0.0,
        "How far it goes in, for a niche. With 0, it goes right through one wall.",
        unit="m",
        minimum=0,
        maximum=MAX_METRES,
        affects=_GEOMETRY,
    )

    @property
    def solid(self) -> Solid3D | None:
        """The solid that it cuts."""
        nearest = next((it for it in self.self_and_ancestors() if isinstance(it, Solid3D | Body)), None)
        return nearest if isinstance(nearest, Solid3D) else None

    @property
    def spec(self) -> CutSpec:
        matrix = np.eye(4)
        for node in self.self_and_ancestors():
            if isinstance(node, Solid3D):
                break
            if isinstance(node, Spatial):
                matrix = _local_matrix(*(tuple(node.get(name)) for name in ("position", "rotation", "scale"))) @ matrix
        depth = _length(self.depth) if self.depth > 0 else 0.0
        return CutSpec(self.shape, tuple(map(_length, self.size)), depth, tuple(map(tuple, matrix.tolist())))

    @property
    def span(self) -> tuple[float, float] | None:
        """Where the opening starts and ends along its own z, or None if it misses."""
        geometry = solid.uncut_geometry if (solid := self.solid) else None
        cutter = geometry.cutter(self.spec) if geometry else None
        return cutter.span if cutter else None

    def effects_of(self, prop: str) -> Affects:
        """A hidden cut cuts nothing."""
        return Affects.VISIBILITY | Affects.SHAPE if prop == "visible" else super().effects_of(prop)

    def guide(self) -> Array:
        outline = opening_outline(self.shape, *map(_length, self.size))
        back, front = (np.insert(outline, 2, end, axis=1) for end in self.span or (0.0, 0.0))
        edges = np.stack([back, front], axis=1)[:: 1 if self.shape == "rectangle" else 6]
        segments = np.vstack([wireframes.loop(back), wireframes.loop(front), edges])
        return rotations.transform_points(self.world_matrix, segments)

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not (solid := self.solid):
            message = "A cut needs a Solid3D above it. The Cut tool turns a block into one."
            yield Diagnostic("warning", "wrong-parent", message)
        elif (geometry := solid.uncut_geometry) and not geometry.is_reached_by(self.spec):
            yield Diagnostic("warning", "cut-misses", f"It misses '{solid.name}', so it cuts nothing.")


def _built(spec: SolidSpec, cuts: tuple[CutSpec, ...]) -> CutSolid:
    from diorama.runtime.geometry.solids.cut_solid import cut_solid  # a scene with no solid needs no manifold3d

    return cut_solid(spec, cuts)


def _visible_cuts(parent: Node) -> Iterator[Cut3D]:
    for child in parent.children:
        if not (child.hides_subtree or child.is_template > parent.is_template or isinstance(child, Solid3D | Body)):
            if isinstance(child, Cut3D):
                yield child
            yield from _visible_cuts(child)


@lru_cache(maxsize=4096)
def _local_matrix(position: Vec, rotation: Vec, scale: Vec) -> Array:
    """Rounded, so that a cut turned by a right angle has faces that are exactly level."""
    turn = np.array(rotations.from_euler(rotation))
    return rotations.transform(np.array(position), turn, np.array(scale)).round(12)


def _plan_corners(points: tuple[Vec, ...], is_closed: bool) -> Array:
    if is_closed:
        return distinct_corners(points)
    corners = np.reshape(points, (-1, 2))
    return corners[np.diff(corners, axis=0, prepend=np.inf).any(axis=1)]


@lru_cache(maxsize=256)
def _is_plan(points: tuple[Vec, ...], is_closed: bool) -> bool:
    corners = np.reshape(points, (-1, 2))
    return len(points) > 2 and polygons.is_simple(corners) if is_closed else polygons.is_chain(corners)


@lru_cache(maxsize=64)
def _as_model(mesh: Mesh) -> Model:
    """A plain mesh is taken to be symmetric when it is mirrored, and a model is not."""
    paint, submesh = default_vertex_attributes(len(mesh.vertices)), Submesh(len(mesh.triangles), _PLAIN_SHADING)
    return Model(mesh.vertices, mesh.normals, mesh.triangles, paint, (submesh,), ())
