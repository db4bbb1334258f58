"""A solid with its cuts taken out: its mesh and its collision shapes."""

import atexit
from functools import cached_property, lru_cache

import numpy as np
from manifold3d import Manifold, OpType

from diorama.runtime.geometry import shapes
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.solids.convex_pieces import convex_shape
from diorama.runtime.geometry.solids.cutters import Cutter, cutter_for
from diorama.runtime.geometry.solids.specs import CutSpec, SolidSpec
from diorama.runtime.geometry.solids.uncut import arrays_of, uncut_solid

_SMOOTH_DEGREES = 20.0  # faces that meet at less than this are shaded as one curve
_SLIVER = 1e-6

# manifold3d prints a list of its objects that are left at exit, so only these two caches keep any.
atexit.register(uncut_solid.cache_clear)
atexit.register(cutter_for.cache_clear)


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

    @property
    def mesh(self) -> Mesh | None:
        """What is drawn, or None if nothing is left."""
        return self._surfaces[0] if self._surfaces else None

    @cached_property
    def _surfaces(self) -> tuple[Mesh, Array, Array] | None:
        """The mesh, and the points and triangles of the same surface with no seams for normals."""
        if (manifold := self._subtracted()).is_empty():
            return None
        rows, triangles = arrays_of(manifold.calculate_normals(_SMOOTH_DEGREES))
        return Mesh(rows[:, :3].copy(), rows[:, 3:6].copy(), triangles), *arrays_of(manifold)

    def _subtracted(self) -> Manifold:
        whole = uncut_solid(self.spec).manifold
        if not (volumes := [it.volume for cut in self.cuts if (it := self.cutter(cut))]):
            return whole
        return Manifold.batch_boolean([whole, *volumes], OpType.Subtract).as_original().simplify(_SLIVER)

    def collision_shape(self, scale: Vec, convex: bool) -> shapes.Shape | None:
        """Returns a box or a hull where that is exact. Otherwise it is triangles, or with `convex` several hulls."""
        if (scale, convex) not in self._collision_shapes:
            if len(self._collision_shapes) > 8:  # a script may change the scale on every step
                self._collision_shapes.clear()
            self._collision_shapes[scale, convex] = self._build_collision_shape(scale, convex)
        return self._collision_shapes[scale, convex]

    def _build_collision_shape(self, scale: Vec, convex: bool) -> shapes.Shape | None:
        if not self._surfaces:
            return None
        if self.spec.shape == "box" and not self.cuts:
            return shapes.Box(tuple(np.abs(np.multiply(self.spec.size, scale)).tolist()))
        if convex or (self.spec.is_convex and not self.cuts):
            return convex_shape(self._subtracted().scale(scale))
        _, points, triangles = self._surfaces
        points, triangles = points * scale, triangles[:, ::-1] if np.prod(scale) < 0 else triangles
        return shapes.ClosedTriangleMesh(points, triangles)


@lru_cache(maxsize=64)
def cut_solid(spec: SolidSpec, cuts: tuple[CutSpec, ...]) -> CutSolid:
    """Equal solids are the same object, so that they are drawn in one batch."""
    return CutSolid(spec, cuts)
