"""Fits colliders to the meshes, models, terrain and polygons under a body."""

import re
from collections.abc import Iterator

import numpy as np

from diorama.runtime.geometry import mesh_colliders, meshes, rotations
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Ground, Spatial
from diorama.runtime.nodes.visual.meshes import GeometryInstance
from diorama.runtime.scene.fields.containers import Values

AUTO_SHAPES = ("auto", "heightfield")
GIRTHS = (1.0, 0.5, 0.0)  # the widths at which a round shape counts as fitted

_MIN_SIZE = 1e-3


def attached_nodes(body: Node) -> Iterator[Node]:
    """Yields the descendants of a body, leaving out other bodies and a vehicle's wheels."""
    has_wheels = any("wheels" in child.fields for child in body.children)
    for child in body.children:
        if "collider" not in child.fields and not (has_wheels and re.fullmatch(r"Wheel\d+", child.name)):
            yield child
            yield from attached_nodes(child)


def attached_geometry(body: Node) -> Iterator[GeometryInstance]:
    return (node for node in attached_nodes(body) if isinstance(node, GeometryInstance))


def relative_transform(body: Node, descendant: Node) -> tuple[Array, Array, Array]:
    """Returns a descendant's position, rotation and scale in the body's space. Shear is lost."""
    position, rotation, scale = np.zeros(3), np.array(rotations.IDENTITY), np.ones(3)
    for node in descendant.self_and_ancestors():
        if node is body:
            break
        if isinstance(node, Spatial):
            node_rotation = np.array(rotations.from_euler(node.rotation_prop_to_euler(node.get("rotation"))))
            node_scale = rotations.in_3d(node.scale, 1)
            position = rotations.in_3d(node.position) + rotations.rotate(node_rotation, position * node_scale)
            axes = rotations.to_matrix(rotation).T
            scale = scale * np.copysign(np.linalg.norm(axes * node_scale, axis=1), axes**2 @ node_scale)
            rotation = rotations.multiply(node_rotation, rotation)
    return position, rotation, scale


def _relative_matrix(body: Node, descendant: Node) -> Array:
    """Returns the matrix from a descendant's space to the body's, with the shear that it is drawn with."""
    matrix = np.eye(4)
    for node in descendant.self_and_ancestors():
        if node is body:
            break
        if isinstance(node, Spatial) and node.parent:
            matrix = rotations.transform(*relative_transform(node.parent, node)) @ matrix
    return matrix


def collider_source(body: Node, shape: str) -> GeometryInstance | None:
    """Returns the node that an auto or heightfield collider takes its shape from, if there is one."""
    if shape not in AUTO_SHAPES:
        return None
    return next((it for it in attached_geometry(body) if shape == "auto" or isinstance(it, Ground)), None)


def auto_shape(body: Node, offset: Vec, convex: bool, shape_name: str = "auto") -> PlacedShape | None:
    geometry = collider_source(body, shape_name)
    if geometry is None:
        return None
    position, rotation, scale = relative_transform(body, geometry)
    position = position + rotations.in_3d(offset)
    nonzero_scale = np.copysign(np.maximum(np.abs(scale), _MIN_SIZE), scale)
    shape = geometry.build_collision_shape(tuple(nonzero_scale.round(9).tolist()), convex)
    return PlacedShape.at(shape, tuple(position.tolist()), tuple(rotation.tolist())) if shape else None


def why_no_shape(geometry: Spatial) -> str:
    """Returns the reason that a mesh, model or polygon gave no collision shape, as a sentence."""
    if geometry.dimension == 2:
        return f"'{geometry.name}' is not a polygon with an area, whose edges do not cross."
    if geometry.has_real_size and not geometry.visual():
        return f"'{geometry.name}' has nothing to draw."
    visual = geometry.visual()
    refusal = mesh_colliders.too_many_triangles(len(visual.mesh.triangles)) if visual else ""
    return f"'{geometry.name}' is too dense. {refusal}" if refusal else f"'{geometry.name}' did not load."


def combined_visual_mesh(body: Node) -> Mesh | None:
    """Returns the visuals under a body as one mesh, in the body's space."""
    parts = []
    for node in attached_nodes(body):
        if node.has_real_size and (visual := node.visual()):
            parts.append(visual.mesh.transformed(_relative_matrix(body, node) * [*visual.size, 1]))
    return meshes.merge_meshes(parts) if parts else None


def along_axes(surface: Mesh, axes: Array) -> Mesh:
    """Returns a mesh in the space whose axes are the columns of a rotation matrix."""
    return Mesh(surface.vertices @ axes, surface.normals @ axes, surface.triangles)


def fitted_shape_values(shape: str, surface: Mesh, dimension: int, girth: float = 1.0) -> Values:
    """Returns the collider values that fit a shape to the surface. A shape uses only some of them.

    A round shape is as wide as the surface's widest side at a `girth` of 1, and as its narrowest at 0.
    """
    low, high = surface.bounds[:, :dimension]
    sides, centre = np.maximum(high - low, _MIN_SIZE), (low + high) / 2
    across = sides if shape in ("sphere", "circle") else np.delete(sides, 1)
    radius = float(across.max() - (1 - girth) * np.ptp(across)) / 2
    height = sides[1] if shape == "cylinder" else max(sides[1] - 2 * radius, 0.0)
    values = {"size": sides.tolist(), "radius": radius, "height": float(height), "offset": centre.tolist()}
    if shape == "polygon":
        values["vertices"] = (meshes.square().vertices[:, :2] * sides).ravel().tolist()
    elif shape == "chain":  # along the top
        values["vertices"] = (meshes.square().vertices[:2, :2] * sides).ravel().tolist()
    elif shape == "convex":
        hull = mesh_colliders.convex_hull(surface.vertices)
        values["vertices"] = (hull.points + hull.centre - centre).ravel().tolist()
    elif shape == "trimesh":
        points, merged = np.unique((surface.vertices - centre).round(4), axis=0, return_inverse=True)
        values |= {"vertices": points.ravel().tolist(), "indices": merged[surface.triangles].ravel().tolist()}
    return values
