"""Makes models from the parts of another: one part alone, or the whole with some parts hidden or restyled."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.model import Model, ModelPart, Submesh
from diorama.runtime.assets.shading import Shading
from diorama.runtime.geometry.rotations import Array

_MATERIAL_COLUMNS = np.array([0, 1, 2, 3, 6, 7, 8, 9, 10])  # of the vertex attributes


class PartLook(NamedTuple):
    """A material that takes the place of a part's own."""

    shading: Shading
    values: tuple[float, ...]  # colour, opacity, roughness, metalness and emission


@dataclass(frozen=True, eq=False)
class ModelSubset(Model):
    source_vertices: Array  # the number that each of its vertices has in the model that it was made from

    def following(self, posed: Model) -> Model:
        """Returns these parts as they lie in a pose of the whole model."""
        return replace(self, vertices=posed.vertices[self.source_vertices], normals=posed.normals[self.source_vertices])


def part_alone(model: Model, name: str) -> Model | None:
    """Returns a part's own triangles about its own origin, at rest, or None if there is no such part or it is empty."""
    key: Hashable = ("alone", name)
    if (alone := model.derived_cache.get(key)) is None:
        part = model.parts_by_name.get(name)
        if not part or not (subset := only_these_parts(model, [part])):
            return None
        mesh = subset.transformed(np.linalg.pinv(model.part_matrices.get(name, np.eye(4))))
        ends = np.cumsum([0, *(it.triangles for it in subset.submeshes)]).tolist()
        alone = model.derived_cache[key] = replace(
            subset,
            vertices=mesh.vertices,
            normals=mesh.normals,
            triangles=np.ascontiguousarray(mesh.triangles),
            parts=(ModelPart(name, None, tuple(map(range, ends, ends[1:]))),),
        )
    return alone


def only_these_parts(model: Model, parts: Iterable[ModelPart]) -> ModelSubset | None:
    """Returns the parts where they lie in the model, or None if they are empty."""
    return _subset(model, [(part, None) for part in parts])


def with_parts_changed(model: Model, hidden: frozenset[str], looks: Mapping[str, PartLook]) -> ModelSubset | None:
    """Returns None if nothing is left to draw. Equal requests share one model, so that they are drawn in one batch."""
    key = (hidden, frozenset(looks.items()))
    if (subset := model.derived_cache.get(key)) is None:
        shown = [(part, looks.get(part.name)) for part in model.parts if part.name not in hidden]
        if subset := _subset(model, shown):
            model.derived_cache[key] = subset
    return subset


def _subset(model: Model, parts: Iterable[tuple[ModelPart, PartLook | None]]) -> ModelSubset | None:
    ends = np.cumsum([it.triangles for it in model.submeshes])
    groups: dict[tuple[int, Shading], list[tuple[range, PartLook | None]]] = {}
    for part, look in parts:
        for run in filter(None, part.ranges):
            number = int(np.searchsorted(ends, run.start, "right"))
            shading = model.submeshes[number].shading
            if look:  # a cape or a leaf is a single sheet, whatever it is made of
                shading = replace(look.shading, is_double_sided=look.shading.is_double_sided or shading.is_double_sided)
            groups.setdefault((number, shading), []).append((run, look))
    if not (runs := [it for group in groups.values() for it in group]):
        return None
    corners = np.concatenate([model.triangles[run.start : run.stop] for run, _ in runs])
    used, triangles = np.unique(corners, return_inverse=True)
    triangles, attributes, start = triangles.reshape(-1, 3), model.vertex_attributes[used], 0
    for run, look in runs:
        if look:
            attributes[np.ix_(np.unique(triangles[start : start + len(run)]), _MATERIAL_COLUMNS)] = look.values
        start += len(run)
    return ModelSubset(
        model.vertices[used],
        model.normals[used],
        triangles,
        attributes,
        tuple(Submesh(sum(len(run) for run, _ in group), shading) for (_, shading), group in groups.items()),
        (),
        used,
        second_uvs=None if model.second_uvs is None else model.second_uvs[used],
    )
