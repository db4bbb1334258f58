"""The fields of each collider shape, and their validation."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Unpack

import numpy as np

from diorama.runtime.geometry import mesh_colliders, polygons, rotations, shapes
from diorama.runtime.geometry.shapes import PlacedShape, Shape
from diorama.runtime.scene.diagnostics import Diagnostics, Incanto
from diorama.runtime.scene.fields.containers import ListOf, NumberList, Record, Values, Variant
from diorama.runtime.scene.fields.field import Field, FieldOptions, Fields, Flag
from diorama.runtime.scene.fields.numbers import Number, Vector
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import did_you_mean
from diorama.runtime.scene.values import FrozenDict

MAX_PARTS = 256
MAX_PRIMITIVE_PARTS_3D = 16  # pybullet silently drops any more. All of a compound's hulls together count as one.

_INCANTO_KEYS = {
    3: ("shape", "size", "radius", "height", "offset", "vertices", "indices"),
    2: ("shape", "size", "radius", "height", "offset", "oneWay"),
}
_BODY_PROPS = ("friction", "restitution", "mass")


class ShapeRecord(Record):
    """The fields of one collider shape. `build` is None if the shape comes from another node."""

    def __init__(
        self,
        help: str,
        fields: Fields,
        build: Callable[[Values], Shape] | None,
        error: Callable[[Values], str] | None = None,
        **options: Unpack[FieldOptions],
    ) -> None:
        super().__init__(help, fields, **options)
        self.build = build
        self._validate = error
        # Another shape's keys are allowed, so that a script can change `shape` alone.
        self._allowed = tuple(dict.fromkeys([*_INCANTO_KEYS[len(fields["offset"].default)], "rotation", *fields]))

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Values:
        """Converts a collider. Invalid values get an `error` key, so that they can still be shown and fixed."""
        count_before = len(diagnostics.entries)
        values = super().convert(value, at, diagnostics)
        error = self._validate(values) if self._validate else ""
        if error:
            if len(diagnostics.entries) == count_before:
                diagnostics.error("bad-trimesh" if "indices" in self.fields else "bad-shape", error, at)
            return FrozenDict(values, error=error)
        return values

    def report_unknown(self, name: str, at: Address, diagnostics: Diagnostics) -> None:
        if name in self._allowed:
            diagnostics.warn("unused-collider-key", f"This collider's shape does not use '{name}'.", (*at, name))
        else:
            hint = " It is a prop of the body." if name in _BODY_PROPS else did_you_mean(name, self._allowed)
            diagnostics.error("unknown-collider-key", f"Collider has no key '{name}'.{hint}", (*at, name))

    def constraints(self) -> dict[str, Json]:
        return super().constraints() | {"propertyNames": {"enum": list(self._allowed)}}


def points_of(collider: Values, dimension: int) -> rotations.Array:
    return np.array(collider["vertices"], dtype=float).reshape(-1, dimension)


def part_pose(part: Values) -> tuple[rotations.Vec, rotations.Vec]:
    """Returns the position and rotation of a shape in its body, or of a part in its compound."""
    offset, angles = part["offset"], part.get("rotation", 0.0)
    position = tuple(np.add(offset, part.get("translation", 0.0)).tolist())
    return rotations.in_3d(position), rotations.from_euler(angles if isinstance(angles, tuple) else (0, 0, angles))


def is_turned(collider: Values) -> bool:
    angles = collider.get("rotation", 0.0)
    return any(angles) if isinstance(angles, tuple) else bool(angles)


def _trimesh_error(collider: Values) -> str:
    vertices, indices = collider["vertices"], collider["indices"]
    for name, numbers, unit in (("vertices", vertices, "vertex"), ("indices", indices, "triangle")):
        if not numbers or len(numbers) % 3:
            return f"A trimesh's '{name}' must hold three numbers for each {unit}, and it has {len(numbers)}."
    count = len(vertices) // 3
    if refusal := mesh_colliders.too_many_triangles(len(indices) // 3):
        return refusal
    bad_index = next((index for index in indices if index != int(index) or not 0 <= index < count), None)
    return (
        ""
        if bad_index is None
        else f"A trimesh's 'indices' holds {bad_index}, and its vertices count 0 to {count - 1}."
    )


def _convex_error(collider: Values) -> str:
    count = len(collider["vertices"])
    if count % 3:
        return f"A convex's 'vertices' must hold three numbers for each point, and it has {count}."
    if count > 3 * mesh_colliders.MAX_HULL_POINTS:
        return f"A convex may list {mesh_colliders.MAX_HULL_POINTS:,} points."
    return (
        ""
        if mesh_colliders.has_volume(points_of(collider, 3))
        else "A convex needs four points that are not in one plane."
    )


def _polygon_error(collider: Values) -> str:
    count = len(collider["vertices"])
    if count % 2 or count < 6:
        return f"A polygon needs x and y of 3 or more corners, and 'vertices' has {count} numbers."
    if not polygons.is_simple(points_of(collider, 2)):
        return "A polygon's edges must not cross or lie on each other."
    return ""


def _chain_error(collider: Values) -> str:
    count = len(collider["vertices"])
    if count % 2 or count < 4:
        return f"A chain needs x and y of 2 or more points, and 'vertices' has {count} numbers."
    return "" if polygons.is_chain(points_of(collider, 2)) else "A chain must not have the same point twice in a row."


# A body builds its shape whenever it is asked for it, and these two take long to build.
@lru_cache(maxsize=2 * MAX_PARTS)
def _hull(vertices: rotations.Vec) -> Shape:
    return mesh_colliders.convex_hull(np.array(vertices, dtype=float).reshape(-1, 3))


@lru_cache(maxsize=32)
def _polygon(vertices: rotations.Vec) -> Shape:
    return shapes.Polygon.from_points(np.array(vertices, dtype=float).reshape(-1, 2))


def _compound_error(collider: Values) -> str:
    parts = collider["parts"]
    if not 0 < len(parts) <= MAX_PARTS:
        return f"A compound must have 1 to {MAX_PARTS} parts, and it has {len(parts)}."
    if not all(part and "error" not in part for part in parts):
        return "One of the compound's parts makes no shape."
    hulls = sum(part["shape"] == "convex" for part in parts)
    most = MAX_PRIMITIVE_PARTS_3D - bool(hulls)
    if len(collider["offset"]) == 3 and len(parts) - hulls > most:
        return f"A compound may have {most} parts that are not 'convex', and it has {len(parts) - hulls}."
    return ""


def _compound_record(primitives: dict[str, ShapeRecord], common: Fields) -> ShapeRecord:
    offset = common["offset"]
    pose_fields = {
        "offset": offset,
        "translation": Vector(
            offset.default, "Adds to the offset.", unit=offset.unit, when=lambda it: any(it["translation"])
        ),
        "rotation": _rotation_field(len(offset.default), "Turns the part."),
    }
    cases = {
        name: ShapeRecord(
            it.help,
            {key: it.fields[key] for key in it.fields if key not in (*common, "rotation")} | pose_fields,
            it.build,
            it._validate,
        )
        for name, it in primitives.items()
    }

    def build(collider: Values) -> Shape:
        builds = ((cases[part["shape"]].build, part) for part in collider["parts"])
        return shapes.Compound.from_parts(
            [PlacedShape.at(make(part), *part_pose(part)) for make, part in builds if make]
        )

    parts = ListOf(Variant("One of its shapes.", "shape", cases, required=True), "Its shapes.", required=True)
    return ShapeRecord("Several shapes as one.", {"parts": parts, **common}, build, _compound_error, incanto=Incanto.NO)


def _size_fields(dimension: int, side: float, unit: str, step: float) -> tuple[Fields, Fields, Fields, Fields]:
    """Returns the fields that every shape has, then the full fields of a box, a sphere and a capsule."""
    size = Vector((side,) * dimension, "Its full sides.", unit=unit, step=step, positive=True, required=True)
    radius = Number(side / 2, "Its radius.", unit=unit, step=step / 2, positive=True, required=True)
    height = Number(side, "Its length between the round caps.", unit=unit, step=step, minimum=0, required=True)
    common: dict[str, Field[Any]] = {
        "offset": Vector((0.0,) * dimension, "Moves the shape inside the body.", unit=unit, step=step)
    }
    if dimension == 2:
        common["oneWay"] = Flag(False, "Characters jump up through it and land on it.")
    rotation = _rotation_field(dimension, "Turns the shape inside the body.").with_incanto(Incanto.NO)
    return (
        common,
        {"size": size, **common, "rotation": rotation},
        {"radius": radius, **common},
        {"radius": radius, "height": height, **common, "rotation": rotation},
    )


def _rotation_field(dimension: int, help: str) -> Field[Any]:
    if dimension == 3:
        return Vector((0.0, 0.0, 0.0), help, unit="°", step=0.5)
    return Number(0.0, help, unit="°", step=0.5)


def shape_records_3d() -> dict[str, ShapeRecord]:
    common, box, sphere, capsule = _size_fields(3, 1.0, "m", 0.01)
    cylinder = {**capsule, "height": Number(1.0, "Its full height.", unit="m", positive=True, required=True)}
    points = NumberList(
        (-0.5, 0, -0.5, -0.5, 0, 0.5, 0.5, 0, 0.5, 0.5, 0, -0.5, 0, 1, 0), "x, y and z of each point.", required=True
    )
    indices = NumberList((0, 1, 2, 0, 2, 3), "Three vertex numbers for each triangle.", required=True)
    primitives = {
        "box": ShapeRecord("A box.", box, lambda it: shapes.Box(it["size"])),
        "sphere": ShapeRecord("A ball.", sphere, lambda it: shapes.Sphere(it["radius"])),
        "capsule": ShapeRecord("An upright pill.", capsule, lambda it: shapes.Capsule(it["radius"], it["height"])),
        "cylinder": ShapeRecord(
            "An upright drum.", cylinder, lambda it: shapes.Cylinder(it["radius"], it["height"]), incanto=Incanto.NO
        ),
        "convex": ShapeRecord(
            "The smallest convex solid around some points.",
            {"vertices": points, **common},
            lambda it: _hull(it["vertices"]),
            _convex_error,
            incanto=Incanto.NO,
        ),
    }
    return {
        "auto": ShapeRecord("The shape of the mesh or model under the body.", common, None),
        **primitives,
        "compound": _compound_record(primitives, common),
        "trimesh": ShapeRecord(
            "A shell of triangles.",
            {"vertices": points, "indices": indices, **common},
            lambda it: shapes.TriangleMesh(it["vertices"], it["indices"]),
            _trimesh_error,
        ),
        "heightfield": ShapeRecord("The ground of a Terrain3D child.", common, None),
    }


def shape_records_2d() -> dict[str, ShapeRecord]:
    common, box, sphere, capsule = _size_fields(2, 64.0, "px", 1)
    corners = NumberList((-32, 32, 0, -32, 32, 32), "x and y of each corner, in order.", required=True)
    primitives = {
        "rect": ShapeRecord("A rectangle.", box, lambda it: shapes.Rect(it["size"])),
        "circle": ShapeRecord("A disc.", sphere, lambda it: shapes.Circle(it["radius"])),
        "capsule": ShapeRecord("An upright pill.", capsule, lambda it: shapes.Capsule2D(it["radius"], it["height"])),
        "polygon": ShapeRecord(
            "An outline, which may be concave.",
            {"vertices": corners, **common},
            lambda it: _polygon(it["vertices"]),
            _polygon_error,
            incanto=Incanto.NO,
        ),
    }
    chain = ShapeRecord(
        "A line through some points, with no inside.",
        {"vertices": NumberList((-64, 0, 0, -32, 64, 0), "x and y of each point, in order.", required=True), **common},
        lambda it: shapes.Chain(it["vertices"]),
        _chain_error,
        incanto=Incanto.NO,
    )
    auto = ShapeRecord("The outline of the Polygon2D under the body.", common, None, incanto=Incanto.NO)
    tiles = ShapeRecord(
        "The tiles that have a tag, in the tile map that is the area's parent. It follows painting.",
        {"tag": Text("", "The tag of the tiles that it covers.", required=True), "offset": common["offset"]},
        None,
        incanto=Incanto.NO,
    )
    return primitives | {"auto": auto, "compound": _compound_record(primitives, common), "chain": chain, "tiles": tiles}
