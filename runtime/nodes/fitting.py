"""Colliders that take their shape or size from what a body draws."""

import re
from collections.abc import Iterator

import numpy as np

from runtime.geometry import meshes, rotations, solids
from runtime.geometry.meshes import Mesh
from runtime.geometry.rotations import Array, Vec
from runtime.geometry.shapes import PlacedShape
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial
from runtime.nodes.visuals import Figure
from runtime.scene.containers import Values

FOLLOWING_SHAPES = ("auto", "heightfield")

_THINNEST = 1e-3


def carried(body: Node) -> Iterator[Node]:
    """The nodes under a body, leaving out other bodies and a vehicle's wheels."""
    has_wheels = any("wheels" in child.fields for child in body.children)
    for child in body.children:
        if "collider" not in child.fields and not (has_wheels and re.fullmatch(r"Wheel\d+", child.name)):
            yield child
            yield from carried(child)


def carried_figures(body: Node) -> Iterator[Figure]:
    return (node for node in carried(body) if isinstance(node, Figure))


def frame_within(body: Node, inner: Node) -> tuple[Array, Array, Array]:
    """A descendant's position, rotation and scale in the body's space. Shear is lost."""
    position, rotation, scale = np.zeros(3), np.array(rotations.IDENTITY), np.ones(3)
    for node in inner.lineage():
        if node is body:
            break
        if isinstance(node, Spatial):
            turn = np.array(rotations.from_euler(node.euler(node.get("rotation"))))
            stretch = rotations.in_3d(node.scale, 1)
            position = rotations.in_3d(node.position) + rotations.rotate(turn, position * stretch)
            axes = rotations.to_matrix(rotation).T
            scale = scale * np.copysign(np.linalg.norm(axes * stretch, axis=1), axes**2 @ stretch)
            rotation = rotations.multiply(turn, rotation)
    return position, rotation, scale


def followed_figure(body: Node, shape: str) -> Figure | None:
    """What a collider of this shape takes its form from, if anything."""
    figures = carried_figures(body) if shape in FOLLOWING_SHAPES else iter(())
    return next((it for it in figures if shape == "auto" or it.is_ground), None)


def auto_shape(body: Node, offset: Vec, convex: bool, shape_name: str = "auto") -> PlacedShape | None:
    figure = followed_figure(body, shape_name)
    if figure is None:
        return None
    position, rotation, scale = frame_within(body, figure)
    shape = figure.solid(tuple(np.copysign(np.maximum(np.abs(scale), _THINNEST), scale).round(9).tolist()), convex)
    return PlacedShape.at(shape, tuple((position + offset).tolist()), tuple(rotation.tolist())) if shape else None


def drawn_surface(body: Node) -> Mesh | None:
    """All that a body draws, in its own space."""
    parts = []
    for node in carried(body):
        if node.has_real_size and (visual := node.visual()):
            position, rotation, scale = frame_within(body, node)
            parts.append(visual.mesh.transformed(rotations.transform(position, rotation, scale * visual.size)))
    return meshes.joined(parts) if parts else None


def fitted_keys(shape: str, surface: Mesh, dimension: int) -> Values:
    """Values for whichever of these keys the shape has, that make it as large as the surface."""
    low, high = surface.bounds[:, :dimension]
    sides, centre = np.maximum(high - low, _THINNEST), (low + high) / 2
    radius = float((sides if shape in ("sphere", "circle") else np.delete(sides, 1)).max() / 2)
    height = sides[1] if shape == "cylinder" else max(sides[1] - 2 * radius, 0.0)
    keys = {"size": sides.tolist(), "radius": radius, "height": float(height), "offset": centre.tolist()}
    if shape == "polygon":
        keys["vertices"] = (meshes.square().vertices[:, :2] * sides).ravel().tolist()
    elif shape == "convex":
        hull = solids.hull_around(surface.vertices)
        keys["vertices"] = (hull.points + hull.centre - centre).ravel().tolist()
    elif shape == "trimesh":
        points, merged = np.unique((surface.vertices - centre).round(4), axis=0, return_inverse=True)
        keys |= {"vertices": points.ravel().tolist(), "indices": merged[surface.triangles].ravel().tolist()}
    return keys
