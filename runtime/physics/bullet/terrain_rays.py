"""Casts long rays at heightfields. Bullet skips blocks of cells along such a ray, sometimes the one that it hits."""

import math

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.heightfield import Heightfield, HeightMap
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import Ray
from diorama.runtime.physics.backend import ContactPoint

_SHORT_RAY_CELLS = 4  # Bullet's blocks are 16 cells wide, and it walks every cell of a shorter ray


def is_long_ray(shape: Heightfield, length: float) -> bool:
    return bool(length > _SHORT_RAY_CELLS * shape.height_map.cell_size.min())


def cast_at_heightfield(body: int, shape: Heightfield, pose: Array, start: Array, end: Array) -> ContactPoint | None:
    """Returns the first point where a ray passes through the surface, from either side."""
    ground = shape.height_map
    axes = rotations.to_matrix(rotations.multiply(pose[3:], rotations.inverse(np.array(shape.base_rotation))))
    if shape.is_mirrored:  # which puts the cells' diagonals where a HeightMap has them
        ground, axes = HeightMap(ground.heights[:, ::-1], ground.size), axes * (-1, 1, 1)
    direction = rotations.normalized(end - start)
    ray = Ray((start - pose[:3]) @ axes + shape.centre, direction @ axes)
    distances, is_downward = ground.crossings(ray, math.dist(start, end))
    if not len(distances):
        return None
    normal = axes @ ground.normal_at(ray.at(distances[0])) * (1 if is_downward[0] else -1)
    return ContactPoint(body, start + direction * distances[0], normal, float(distances[0]))
