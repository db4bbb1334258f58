"""Picks the solids that are worth querying at each position of a character's sweep."""

import math
from collections.abc import Sequence

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.rounded_box import RADIUS_MARGIN, RoundedBox
from diorama.runtime.physics.sync.body_registry import BodyRegistry

_DISTANCE_ERROR_METRES = 1e-4  # this and the next are more than an engine's
_NORMAL_ERROR = 2e-3
_SAME_ROTATION = 1e-9


class NearbySolids:
    """The solids around one shape, none of which may move while this is in use.

    Leaving out the others changes no result, since each is out of reach, or is known to be out of the way.
    """

    def __init__(
        self, colliders: BodyRegistry, mover: CollisionObject, rotation: Array, solids: list[CollisionObject]
    ) -> None:
        error = _DISTANCE_ERROR_METRES * mover.node.scene_units_per_metre
        own = _box_about_origin(colliders, mover, rotation)
        # Each box is grown by the mover's, which leaves the mover a point.
        self._boxes = [
            (
                solid.body,
                x - own.x,
                y - own.y,
                z - own.z,
                half_x + own.half_x,
                half_y + own.half_y,
                half_z + own.half_z,
                radius + own.radius + error,
                is_exact and own.is_exact,
            )
            for solid in solids
            for x, y, z, half_x, half_y, half_z, radius, is_exact in [colliders.rounded_box_of(solid)]
        ]

    def within(self, position: Array, reach: float) -> list[int]:
        """Returns the bodies that may be within `reach` of the shape at `position`."""
        return self.in_the_way(position, reach, (0.0, 0.0, 0.0), gap=math.inf)

    def in_the_way(self, position: Array, reach: float, heading: Sequence[float], gap: float) -> list[int]:
        """Returns those of them whose nearest surface may come within `gap`, on a move of `reach` along `heading`."""
        ahead_x, ahead_y, ahead_z = heading
        at_x, at_y, at_z = position.tolist()
        found = []
        for body, x, y, z, half_x, half_y, half_z, radius, is_exact in self._boxes:
            # The offset of the position from the nearest point of the box.
            x, y, z = at_x - x, at_y - y, at_z - z
            x = x - half_x if x > half_x else x + half_x if x < -half_x else 0.0
            y = y - half_y if y > half_y else y + half_y if y < -half_y else 0.0
            z = z - half_z if z > half_z else z + half_z if z < -half_z else 0.0
            length = math.hypot(x, y, z)
            if length - radius > reach:
                continue
            if is_exact and length:
                closing = -(x * ahead_x + y * ahead_y + z * ahead_z) / length
                if length - radius - gap > max(closing + _NORMAL_ERROR, 0.0) * reach:
                    continue
            found.append(body)
        return found


def _box_about_origin(colliders: BodyRegistry, mover: CollisionObject, rotation: Array) -> RoundedBox:
    x, y, z, *held_rotation = colliders.pose_of(mover).tolist()
    if math.dist(rotation.tolist(), held_rotation) > _SAME_ROTATION:
        return RoundedBox(0, 0, 0, 0, 0, 0, mover.placed.shape.bounding_radius * RADIUS_MARGIN, is_exact=False)
    box = colliders.rounded_box_of(mover)
    return RoundedBox(box.x - x, box.y - y, box.z - z, *box[3:])
