"""A solid with its cuts taken out: its mesh and its collision shapes."""

from functools import cached_property, lru_cache

import numpy as np
from manifold3d import Manifold, OpType

from diorama.runtime.geometry import shapes
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Vec
from diorama.runtime.geometry.solids.convex_pieces import convex_shape
from diorama.runtime.geometry.solids.cutters import Cutter, cutter_for
from diorama.runtime.geometry.solids.specs import CutSpec, SolidSpec
from diorama.runtime.geometry.solids.uncut import arrays_of, uncut_solid

_SMOOTH_DEGREES = 20.0  # faces that meet at less than this are shaded as one curve
_SLIVER = 1e-6


class CutSolid:
    def __init__(self, spec: SolidSpec, cuts: tuple[CutSpec, ...]) -> None:
        self.spec = spec
        self.cuts = cuts
        self._collision_shapes: dict[tuple[Vec, bool], shapes.Shape | None] = {}

    def cutter(self, cut: CutSpec) -> Cutter | None:
        return cutter_for(self.spec, cut)

    def is_reached_by(self, cut: CutSpec) -> bool:
        """Returns whether a cut takes anything from the uncut solid."""
        cutter = self.cutter(cut)
        return cutter is not None and (cutter.volume ^ uncut_solid(self.spec).manifold).volume() > _SLIVER

    @cached_property
    def manifold(self) -> Manifold:
        whole = uncut_solid(self.spec).manifold
        if not (volumes := [it.volume for cut in self.cuts if (it := self.cutter(cut))]):
            return whole
        return Manifold.batch_boolean([whole, *volumes], OpType.Subtract).as_original().simplify(_SLIVER)

    @cached_property
    def mesh(self) -> Mesh | None:
        """What is drawn, or None if nothing is left."""
        if self.manifold.is_empty():
            return None
        rows, triangles = arrays_of(self.manifold.calculate_normals(_SMOOTH_DEGREES))
        return Mesh(np.ascontiguousarray(rows[:, :3]), np.ascontiguousarray(rows[:, 3:6]), triangles)

    def collision_shape(self, scale: Vec, convex: bool) -> shapes.Shape | None:
        """Returns a box or a hull where that is exact. Otherwise it is triangles, or with `convex` several hulls."""
        if (scale, convex) not in self._collision_shapes:
            if len(self._collision_shapes) > 8:  # a script may change the scale on every step
                self._collision_shapes.clear()
            self._collision_shapes[scale, convex] = self._build_collision_shape(scale, convex)
        return self._collision_shapes[scale, convex]

    def _build_collision_shape(self, scale: Vec, convex: bool) -> shapes.Shape | None:
        if self.manifold.is_empty():
            return None
        if self.spec.shape == "box" and not self.cuts:
            return shapes.Box(tuple(np.abs(np.multiply(self.spec.size, scale)).tolist()))
        scaled = self.manifold.scale(scale)
        if convex or (self.spec.is_convex and not self.cuts):
            return convex_shape(scaled)
        points, triangles = arrays_of(scaled)
        return shapes.ClosedTriangleMesh(tuple(points.ravel().tolist()), tuple(triangles.ravel().tolist()))


@lru_cache(maxsize=64)
def cut_solid(spec: SolidSpec, cuts: tuple[CutSpec, ...]) -> CutSolid:
    """Equal solids are the same object, so that they are drawn in one batch."""
    return CutSolid(spec, cuts)
