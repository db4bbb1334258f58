"""The distances between what a level draws and what collides, and the colours that show them."""

from dataclasses import dataclass, field

import numpy as np

from diorama.runtime.assets.model import Model
from diorama.runtime.geometry.meshes import EMPTY_MESH, Mesh
from diorama.runtime.geometry.rotations import Array, Vec

Instances = list[tuple[Mesh, Array]]  # each mesh with its world matrices

STOP_METRES = (0.02, 0.08, 0.25, 0.5)
# The red, green, blue and opacity at each stop.
DRAWN_COLORS = ((0.33, 0.56, 0.58, 1.0), (0.98, 0.88, 0.35, 1.0), (1.0, 0.55, 0.18, 1.0), (0.95, 0.16, 0.2, 1.0))
UNDRAWN_COLORS = ((0.62, 0.45, 1.0, 0.0), (0.62, 0.45, 1.0, 0.22), (0.7, 0.38, 1.0, 0.45), (0.78, 0.3, 1.0, 0.7))
UNMEASURED_COLOR = (0.45, 0.47, 0.52, 1.0)


@dataclass(frozen=True)
class DistanceMap:
    """What the distance view shows. In `drawn` and `undrawn`, the x of each normal is the distance there."""

    is_pending: bool = False
    measured: Instances = field(default_factory=list)  # they lie on colliders, except where `drawn` covers them
    unmeasured: Instances = field(default_factory=list)
    drawn: Mesh = EMPTY_MESH  # the parts of what is drawn that are away from any collider
    undrawn: Mesh = EMPTY_MESH  # the parts of colliders that are away from anything drawn
    region: Vec = (0.0, 0.0, 0.0, np.inf)  # the centre and radius of the ball that was measured
    picture: Model | None = None  # in 2D, a textured rectangle in world space that takes the place of the rest
