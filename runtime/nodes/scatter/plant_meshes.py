"""Builds low-poly plant meshes of height 1 that stand on the origin. Each instance supplies its own colour."""

import itertools
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from diorama.runtime.assets.model import Model, default_vertex_attributes
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, normalized

TREE_VARIANTS = 4  # of each type; all nodes share them, so that a forest takes few draw calls

_UP = np.array([0.0, 1.0, 0.0])
_ROOT_DEPTH = 0.05  # so that a trunk on a slope does not hang in the air
_NO_FACES = np.zeros((0, 3, 3))


class TreeMeshes(NamedTuple):
    wood: Mesh
    leaves: Mesh


def _horizontal_directions(turns: Array | float) -> Array:
    """Returns horizontal unit vectors for angles that are given as fractions of a full turn."""
    angles = 2 * np.pi * np.asarray(turns)
    return np.stack([np.sin(angles), np.zeros_like(angles), np.cos(angles)], axis=-1)


def _fan(ring: Array, tip: Array) -> Array:
    return np.stack([ring, np.roll(ring, -1, axis=0), np.broadcast_to(tip, ring.shape)], axis=1)


def _limb(joints: Sequence[Array], radii: Sequence[float], sides: int = 5) -> Array:
    """Returns the faces of a tube through the joints, which ends in a point at the last one."""
    ring = _horizontal_directions(np.arange(sides) / sides)
    direction = normalized(joints[-1] - joints[0])
    ring = normalized(ring - np.outer(ring @ direction, direction))
    rings = [joint + ring * radius for joint, radius in zip(joints, radii, strict=False)]
    faces = [_fan(rings[-1], joints[-1])]
    for low, high in itertools.pairwise(rings):
        faces += [_fan(low, np.roll(high, -1, axis=0)), _fan(high, low)[:, ::-1]]
    return np.concatenate(faces)


@cache
def _icosphere() -> tuple[Array, Array]:
    """Returns the vertices and triangles of an icosahedron whose faces are split in four."""
    faces = meshes.gem().vertices.reshape(-1, 3, 3)
    middles = normalized(faces + np.roll(faces, -1, axis=1))
    tips = np.stack([faces, middles, np.roll(middles, 1, axis=1)], axis=2).reshape(-1, 3, 3)
    corners, indices = np.unique(np.concatenate([tips, middles]).reshape(-1, 3).round(6), axis=0, return_inverse=True)
    return corners, indices.reshape(-1, 3)


def _leaf_clump(random: Generator, centre: Array, radius: float) -> Array:
    corners, triangles = _icosphere()
    lumpy = corners + random.uniform(-0.13, 0.13, corners.shape)
    return np.asarray((lumpy * (1, 0.82, 1) * radius + centre)[triangles])


def _trunk(random: Generator, height: float, radius: float) -> tuple[Array, Array]:
    """Returns a trunk's faces, and the point halfway up where its branches start."""
    fork = _UP * height / 2 + _horizontal_directions(random.random()) * 0.02
    joints = [-_UP * _ROOT_DEPTH, _UP * 0.06, fork, _UP * height]
    return _limb(joints, [radius * 1.6, radius, radius * 0.75], sides=6), fork


def _conifer(random: Generator) -> tuple[Array, Array]:
    tiers = int(random.integers(4, 6))
    skirts = []
    for fraction in np.linspace(0, 1, tiers):
        foot, radius = 0.17 + 0.57 * fraction, 0.27 - 0.16 * fraction
        is_tip = np.arange(12) % 2
        ring = _horizontal_directions((np.arange(12) + random.uniform(0, 12)) / 12) * radius
        ring *= (0.8 + 0.2 * is_tip + random.uniform(-0.06, 0.06, 12))[:, None]
        ring[:, 1] = foot - 0.025 * is_tip + random.uniform(-0.008, 0.008, 12)
        skirts += [_fan(ring, _UP * (foot + 0.36 - 0.1 * fraction)), _fan(ring[::-1], _UP * (foot + 0.04))]
    return _trunk(random, 0.7, 0.028)[0], np.concatenate(skirts)


def _broadleaf(random: Generator) -> tuple[Array, Array]:
    trunk, fork = _trunk(random, 0.66, 0.042)
    wood = [trunk]
    leaves = [_leaf_clump(random, _UP * 0.76, 0.28)]
    count = int(random.integers(3, 5))
    for direction in _horizontal_directions((np.arange(count) + random.uniform(-0.2, 0.2, count)) / count):
        centre = direction * random.uniform(0.2, 0.26) + _UP * random.uniform(0.53, 0.66)
        wood.append(_limb([fork - _UP * 0.04, (fork + centre) / 2 - _UP * 0.02, centre], [0.024, 0.017]))
        leaves.append(_leaf_clump(random, centre, random.uniform(0.17, 0.22)))
    return np.concatenate(wood), np.concatenate(leaves)


def _dead(random: Generator) -> tuple[Array, Array]:
    trunk, fork = _trunk(random, 1.0, 0.045)
    wood = [trunk]
    for index, fraction in enumerate(np.linspace(0, 1, 5)):
        turn, reach = index * 0.38 + random.uniform(-0.08, 0.08), 0.3 - 0.16 * fraction
        start = fork * (0.5, 0, 0.5) + _UP * (0.32 + 0.42 * fraction)
        elbow = start + (_horizontal_directions(turn) * 0.6 + _UP * 0.4) * reach
        wood.append(
            _limb(
                [start, elbow, elbow + (_horizontal_directions(turn) * 0.3 + _UP * 0.7) * reach],
                [reach / 13, reach / 20],
            )
        )
        wood.append(
            _limb(
                [elbow, elbow + (_horizontal_directions(turn + 0.15) * 0.5 + _UP * 0.2) * reach], [reach / 26], sides=3
            )
        )
    return np.concatenate(wood), _NO_FACES


def _bush(random: Generator) -> tuple[Array, Array]:
    directions = _horizontal_directions((np.arange(3) + random.uniform(-0.25, 0.25, 3)) / 3)
    sides = [_leaf_clump(random, direction * 0.42 + _UP * 0.26, random.uniform(0.36, 0.46)) for direction in directions]
    return _NO_FACES, np.concatenate([_leaf_clump(random, _UP * 0.5, 0.58), *sides])


_TREE_BUILDERS: dict[str, Callable[[Generator], tuple[Array, Array]]] = {
    "conifer": _conifer,
    "broadleaf": _broadleaf,
    "dead": _dead,
    "bush": _bush,
}


@cache
def tree(kind: str, variant: int) -> TreeMeshes:
    random = np.random.default_rng(variant)
    wood, leaves = _TREE_BUILDERS[kind](random)
    top = np.concatenate([wood, leaves])[..., 1].max()
    return TreeMeshes(_shaded_mesh(wood / top, random), _shaded_mesh(leaves / top, random))


def _shaded_mesh(faces: Array, random: Generator) -> Mesh:
    """Returns a mesh in which each face has its own shade. Higher faces are lighter and warmer."""
    if not len(faces):
        return meshes.EMPTY_MESH
    mesh = meshes.flat_shaded_mesh(faces)
    paint = default_vertex_attributes(3 * len(faces))
    heights = faces[..., 1].mean(axis=1, keepdims=True)
    shades = ((0.62, 0.7, 0.8) + heights * (0.62, 0.45, 0.2)) * random.uniform(0.9, 1.1, heights.shape)
    paint[:, :3] = shades.repeat(3, axis=0)
    return Model.from_mesh(mesh, paint)


def _two_sided(faces: Array, normals: Array) -> Mesh:
    """Returns a two-sided mesh. Both sides share their normals, so a blade is lit alike from front and back."""
    front = np.arange(3 * len(faces)).reshape(-1, 3)
    vertices = faces.reshape(-1, 3)
    return Mesh(
        vertices, normalized(np.broadcast_to(normals, faces.shape).reshape(-1, 3)), np.vstack([front, front[:, ::-1]])
    )


def _blades(turns: Array, tips: Array, spread: float, width: float) -> Mesh:
    """Returns a mesh of grass blades.

    `tips` holds how far each leans out and how high it reaches. The normals at the base tilt away from the sky, so the
    base is darker.
    """
    out, across = _horizontal_directions(turns), _horizontal_directions(turns + 0.25) * width / 2
    faces = np.stack([out * spread - across, out * spread + across, out * tips[:, :1] + _UP * tips[:, 1:]], axis=1)
    return _two_sided(faces, np.stack([out * 0.6 + _UP, out * 0.6 + _UP, _UP + 0 * out], axis=1))


@cache
def tuft() -> Mesh:
    return _blades(np.array([0.0, 0.36, 0.68]), np.array([[0.32, 1.0], [0.6, 0.8], [0.5, 0.66]]), 0.12, 0.26)


@cache
def flower_stem() -> Mesh:
    tips = np.array([[0.0, 0.95], [0.0, 0.95], [0.34, 0.42], [0.3, 0.34]])
    stalk = _blades(np.array([0.0, 0.25]), tips[:2], 0.0, 0.06)
    return meshes.merge_meshes([stalk, _blades(np.array([0.1, 0.62]), tips[2:], 0.0, 0.18)])


@cache
def flower_petals() -> Mesh:
    turns = np.arange(5) / 5
    heart = np.tile(_UP * 0.9, (5, 1))
    left, right = (_horizontal_directions(turns + side) * 0.17 + _UP * 0.98 for side in (-0.085, 0.085))
    faces = [
        np.stack([heart, left, right], axis=1),
        np.stack([left, _horizontal_directions(turns) * 0.24 + _UP, right], axis=1),
    ]
    return _two_sided(np.concatenate(faces), _UP)


@cache
def flower_centre() -> Mesh:
    return meshes.flat_shaded_mesh(_fan(_horizontal_directions(np.arange(5) / 5) * 0.07 + _UP * 0.945, _UP))
