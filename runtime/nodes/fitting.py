"""Fits colliders to the meshes, models and terrain under a body."""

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
    """Yields the descendants of a body, leaving out other bodies and a vehicle's wheels."""
    has_wheels = any("wheels" in child.fields for child in body.children)
    for child in body.children:
        if "collider" not in child.fields and not (has_wheels and re.fullmatch(r"Wheel\d+", child.name)):
            yield child
            yield from carried(child)


def carried_figures(body: Node) -> Iterator[Figure]:
    return (node for node in carried(body) if isinstance(node, Figure))


def frame_within(body: Node, descendant: Node) -> tuple[Array, Array, Array]:
    """Returns a descendant's position, rotation and scale in the body's space. Shear is lost."""
    position, rotation, scale = np.zeros(3), np.array(rotations.IDENTITY), np.ones(3)
    for node in descendant.lineage():
        if node is body:
            break
        if isinstance(node, Spatial):
            node_rotation = np.array(rotations.from_euler(node.euler(node.get("rotation"))))
            node_scale = rotations.in_3d(node.scale, 1)
            position = rotations.in_3d(node.position) + rotations.rotate(node_rotation, position * node_scale)
            axes = rotations.to_matrix(rotation).T
            scale = scale * np.copysign(np.linalg.norm(axes * node_scale, axis=1), axes**2 @ node_scale)
            rotation = rotations.multiply(node_rotation, rotation)
    return position, rotation, scale


def followed_figure(body: Node, shape: str) -> Figure | None:
    """Returns the node that an auto or heightfield collider takes its shape from, if there is one."""
    if shape not in FOLLOWING_SHAPES:
        return None
    return next((it for it in carried_figures(body) if shape == "auto" or it.is_ground), None)


def auto_shape(body: Node, offset: Vec, convex: bool, shape_name: str = "auto") -> PlacedShape | None:
    geometry = followed_figure(body, shape_name)
    if geometry is None:
        return None
    position, rotation, scale = frame_within(body, geometry)
    nonzero_scale = np.copysign(np.maximum(np.abs(scale), _THINNEST), scale)
    shape = geometry.solid(tuple(nonzero_scale.round(9).tolist()), convex)
    return PlacedShape.at(shape, tuple((position + offset).tolist()), tuple(rotation.tolist())) if shape else None


def drawn_surface(body: Node) -> Mesh | None:
    """Returns the visuals under a body as one mesh, in the body's space."""
    parts = []
    for node in carried(body):
        if node.has_real_size and (visual := node.visual()):
            position, rotation, scale = frame_within(body, node)
            parts.append(visual.mesh.transformed(rotations.transform(position, rotation, scale * visual.size)))
    return meshes.joined(parts) if parts else None


def fitted_keys(shape: str, surface: Mesh, dimension: int) -> Values:
    """Returns the collider values that fit a shape around the surface. A shape uses only some of them."""
    low, high = surface.bounds[:, :dimension]
    sides, centre = np.maximum(high - low, _THINNEST), (low + high) / 2
    radius = float((sides if shape in ("sphere", "circle") else np.delete(sides, 1)).max() / 2)
    height = sides[1] if shape == "cylinder" else max(sides[1] - 2 * radius, 0.0)
    values = {"size": sides.tolist(), "radius": radius, "height": float(height), "offset": centre.tolist()}
    if shape == "polygon":
        values["vertices"] = (meshes.square().vertices[:, :2] * sides).ravel().tolist()
    elif shape == "convex":
        hull = solids.hull_around(surface.vertices)
        values["vertices"] = (hull.points + hull.centre - centre).ravel().tolist()
    elif shape == "trimesh":
        points, merged = np.unique((surface.vertices - centre).round(4), axis=0, return_inverse=True)
        values |= {"vertices": points.ravel().tolist(), "indices": merged[surface.triangles].ravel().tolist()}
    return values
