"""Makes one mesh of an OBJ file, with its objects and groups as parts."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np

from diorama.runtime.assets.gltf.limits import Budget, Limit
from diorama.runtime.assets.model import AssetError, Model, ModelPart, Submesh, unique_names
from diorama.runtime.assets.obj.materials import Materials
from diorama.runtime.assets.obj.mtl import MaterialLibraries
from diorama.runtime.assets.obj.polygons import Polygons
from diorama.runtime.assets.obj.statements import Faces, Statements
from diorama.runtime.assets.obj.text import plain_lines
from diorama.runtime.assets.shading import Shading
from diorama.runtime.geometry.rotations import Array, normalized

MAX_TRIANGLES = 5_000_000

T = TypeVar("T", bound=Hashable)
_Group = tuple[str, str]  # an object's name and a group's, either of which may be empty

_MAX_COORDINATE = 1e9


def read_obj(data: bytes, path: Path) -> Model:
    with np.errstate(all="ignore"):  # what overflows is refused as out of range
        return _read_model(plain_lines(data), path)


def _read_model(text: bytes, path: Path) -> Model:
    statements, budget = Statements(text), Budget()
    budget.add_file(len(text))
    faces = _checked_faces(statements, budget)
    points = statements.rows(b"v", 3, 6)
    corner_points = points[faces.corners[:, 0], :3]
    if not 0 < np.ptp(corner_points, axis=0).max() <= np.abs(corner_points).max() * 2 < 2 * _MAX_COORDINATE:
        raise AssetError("Its vertices are all in one place, or out of range.")
    polygons = Polygons(corner_points, faces.sizes)

    # A surface is the faces of one group that have one material.
    groups, group_of_face = _in_force(_group_switches(statements), ("", ""), faces.lines)
    names, material_of_face = _in_force(statements.names(b"usemtl"), "", faces.lines)
    surfaces, surface_of_face = np.unique(group_of_face * len(names) + material_of_face, return_inverse=True)
    budget.spend(Limit.PRIMITIVES, len(surfaces))
    library = Materials(MaterialLibraries(text, path.parent), path.parent, budget)
    materials = list(map(library.material, names))
    group_of_surface, material_of_surface = np.divmod(surfaces, len(names))
    submeshes: dict[Shading, list[int]] = {}
    for surface, material in enumerate(material_of_surface):
        submeshes.setdefault(materials[material].shading, []).append(surface)
    order = np.concatenate(list(submeshes.values()))

    normals, normal_of_corner = _normals(statements, faces, polygons)
    is_used = polygons.triangles[:, 0] >= 0
    surface_of_triangle = surface_of_face[polygons.faces[is_used]]
    triangles = polygons.triangles[is_used][np.argsort(np.argsort(order)[surface_of_triangle], kind="stable")]
    counts = np.bincount(surface_of_triangle, minlength=len(surfaces))
    runs = [range(*it) for it in pairwise(accumulate(counts[order].tolist(), initial=0))]
    surface_of_corner = surface_of_face.repeat(faces.sizes)
    corners, vertex_of_corner = _distinct(surface_of_corner, *faces.corners.T[:2], normal_of_corner)

    rows = np.array([it.vertex_attributes for it in materials])[material_of_surface[surface_of_corner[corners]]]
    rows[:, :3] *= _vertex_colors(points)[faces.corners[corners, 0]]
    uvs = np.nan_to_num(np.vstack([statements.rows(b"vt", 1, 2), (0, 0)]), posinf=0, neginf=0)
    rows[:, 4:6] = (uvs * (1, -1) + (0, 1))[faces.corners[corners, 1]]
    return Model(
        corner_points[corners],
        normals[normal_of_corner[corners]],
        vertex_of_corner[triangles],
        rows,
        tuple(Submesh(int(counts[own].sum()), shading) for shading, own in submeshes.items()),
        tuple(library.errors),
        parts=_parts(groups, dict(zip(runs, group_of_surface[order].tolist(), strict=True)), path.stem),
        texture_errors=library.errors,
        warnings=(*_warnings(statements, polygons), *library.warnings),
    )


def _checked_faces(statements: Statements, budget: Budget) -> Faces:
    faces = statements.faces()
    if not (is_face := faces.sizes >= 3).any():
        has_vertices = len(statements.lines_of(b"v"))
        raise AssetError("It has no triangles." if has_vertices else "It is not an OBJ file, or it is damaged.")
    if not is_face.all():
        faces = Faces(faces.lines[is_face], faces.sizes[is_face], faces.corners[is_face.repeat(faces.sizes)])
    if len(faces.corners) - 2 * len(faces.sizes) > MAX_TRIANGLES:
        raise AssetError(f"It has more than {MAX_TRIANGLES:,} triangles.")
    budget.spend(Limit.VERTICES, len(faces.corners))
    return faces


def _in_force(switches: Mapping[int, T], initial: T, lines: Array) -> tuple[list[T], Array]:
    """Returns the values that hold at any of the lines, and the number of each line's. `switches` are by line."""
    values, numbers = [initial, *switches.values()], dict[T, int]()
    latest = np.searchsorted(np.array(list(switches), int), lines)
    used = np.flatnonzero(np.bincount(latest))
    table = np.zeros(len(values), int)
    table[used] = [numbers.setdefault(values[it], len(numbers)) for it in used.tolist()]
    return list(numbers), table[latest]


def _group_switches(statements: Statements) -> dict[int, _Group]:
    objects, groups = statements.names(b"o"), statements.names(b"g")
    switches, current = {}, ""
    for line in sorted(objects | groups):
        current = objects.get(line, current)
        switches[line] = (current, groups.get(line, ""))
    return switches


def _normals(statements: Statements, faces: Faces, polygons: Polygons) -> tuple[Array, Array]:
    """Returns normals, and each corner's: the file's own, or else its smoothing group's, or else its face's."""
    given = normalized(np.nan_to_num(statements.rows(b"vn", 3, 3), posinf=0, neginf=0))
    face_of_corner = np.arange(len(faces.sizes)).repeat(faces.sizes)
    has_own = np.append(given.any(axis=1), False)[faces.corners[:, 2]]
    chosen = np.where(has_own, faces.corners[:, 2], len(given) + face_of_corner)
    names, group_of_face = _in_force(statements.names(b"s"), "off", faces.lines)
    is_smooth = np.array([it.partition("#")[0].strip() not in ("off", "0", "") for it in names])[group_of_face]
    smoothed = np.flatnonzero(is_smooth[face_of_corner] & ~has_own)
    _, shared = _distinct(faces.corners[smoothed, 0], group_of_face[face_of_corner[smoothed]])
    sums = np.column_stack([np.bincount(shared, it) for it in polygons.normals[face_of_corner[smoothed]].T])
    chosen[smoothed] = len(given) + len(faces.sizes) + shared
    computed = np.vstack([polygons.normals, sums])
    return np.vstack([given, normalized(computed / np.abs(computed).max(axis=1, keepdims=True).clip(1e-300))]), chosen


def _distinct(*columns: Array) -> tuple[Array, Array]:
    """Returns one row for each distinct combination of whole numbers from -1 up, and which of those each row has."""
    keys = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        size = int(column.max(initial=0)) + 2
        if (int(keys.max(initial=0)) + 1) * size >= 2**63:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys * size + column + 1
    distinct, numbers = np.unique(keys, return_inverse=True)
    rows = np.empty(len(distinct), int)
    rows[numbers] = np.arange(len(numbers))
    return rows, numbers


def _vertex_colors(points: Array) -> Array:
    """Colours follow a position, from 0 to 1 or as bytes."""
    colors = np.where(np.isnan(points[:, 5:]), np.nan, points[:, 3:])
    return np.nan_to_num(colors / (255 if (colors > 1.01).any() else 1), nan=1).clip(0, 1)


def _parts(groups: list[_Group], group_of_run: dict[range, int], file_name: str) -> tuple[ModelPart, ...]:
    """A group is a part under its object's, unless it is all of that object."""
    sizes = Counter(owner for owner, _ in groups)
    keys = [(owner, "" if owner and sizes[owner] == 1 else group) for owner, group in groups]
    ranges: dict[_Group, list[range]] = {}
    for owner, group in keys:
        if owner:
            ranges.setdefault((owner, ""), [])
        ranges.setdefault((owner, group), [])
    for run, number in group_of_run.items():
        ranges[keys[number]].append(run)
    names = dict(zip(ranges, unique_names(group or owner or file_name for owner, group in ranges), strict=True))
    return tuple(
        ModelPart(names[owner, group], names[owner, ""] if owner and group else None, tuple(runs))
        for (owner, group), runs in ranges.items()
    )


def _warnings(statements: Statements, polygons: Polygons) -> Iterator[str]:
    if any(len(statements.lines_of(it)) for it in (b"p", b"l", b"curv", b"surf")):
        yield "has points, lines, curves or free-form surfaces, which are not drawn."
    if count := polygons.uncut_count:
        yield f"has {count:,} concave face(s) that cross themselves or are too many to cut, and may be drawn wrongly."
