"""What a running game draws, and which of that a player could take for ground."""

import re
from typing import NamedTuple

import numpy as np

from diorama.editor.explore.groups import DECORATION_GROUP
from diorama.editor.explore.play.run import Run
from diorama.runtime.geometry.instances import instance_matrices
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.waves import WaterMesh
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, body_of
from diorama.runtime.nodes.scatter.grid_map import GridMap3D
from diorama.runtime.nodes.solids.solid import Solid3D
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.visual.meshes import ColorRect2D, MeshInstance3D
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.nodes.visual.parallax import Parallax2D
from diorama.runtime.nodes.visual.polygon import Polygon2D

MAX_TILT = np.radians(2)  # a drawing that slopes more, as a roof or a rock does, is not taken for a floor

_GROUND_TYPES = (MeshInstance3D, ModelInstance3D, Solid3D, GridMap3D, ColorRect2D, Polygon2D, TileMap2D)
_MIN_OPACITY = 0.95
# Shape alone does not tell a flat cloud or a sheet of water from a platform.
_DECORATION_NAME = re.compile(
    r"(backdrop|background|bg|cloud|decor|decoration|foliage|lake|lava|leaves|ocean|pond|river|scenery|sea|water)s?"
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


class Copies(NamedTuple):
    """One mesh, with the node, the world matrix and the opacity of each copy of it."""

    mesh: Mesh
    owners: Array
    matrices: Array
    opacities: Array

    def only(self, rows: Array) -> "Copies":
        return Copies(self.mesh, self.owners[rows], self.matrices[rows], self.opacities[rows])

    def spheres(self) -> tuple[Array, Array]:
        """Returns the centre and the radius of a sphere around each copy."""
        axes, bounds = self.matrices[:, :3, :3], self.mesh.bounds
        radii = np.linalg.norm(np.abs(axes) @ np.ptp(bounds, axis=0), axis=1) / 2
        return axes @ bounds.mean(axis=0) + self.matrices[:, :3, 3], radii

    def triangles(self) -> Array:
        """Returns the world corners, by copy and by triangle."""
        points = self.mesh.vertices @ self.matrices[:, :3, :3].transpose(0, 2, 1) + self.matrices[:, None, :3, 3]
        return np.asarray(points[:, self.mesh.triangles])


def drawn_in(run: Run) -> list[Copies]:
    """Leaves out the player, parallax layers, water, grass and sparks."""
    tree = run.game.tree
    layers = [it for it in tree.of_type(Parallax2D) if it.displaces_children]
    left_out = {node for top in (run.body, *layers) for node in top.walk()}
    found = []
    for key, batch in run.game.stage.draw_list.meshes.batches.items():
        if key.blend or key.is_cover or isinstance(key.mesh, WaterMesh) or not len(key.mesh.triangles):
            continue
        owners, opacities = np.fromiter(batch.owners, object), batch.rows["paint"][:, 3]
        copies = Copies(key.mesh, owners, instance_matrices(batch.rows, tree.poses.matrices), opacities)
        found.append(copies.only(np.array([it not in left_out for it in owners], bool) & (opacities > 0)))
    return [it for it in found if len(it.owners)]


def ground_like(copies: Copies) -> Array:
    """Returns whether each copy is opaque, of a kind that levels are built from, and not marked as decoration."""
    verdicts = {it: _may_be_ground(it) for it in set(copies.owners)}
    return np.asarray(np.array([verdicts[it] for it in copies.owners], bool) & (copies.opacities >= _MIN_OPACITY))


def is_marked_as_decoration(node: Node) -> bool:
    return any(DECORATION_GROUP in it.groups for it in node.self_and_ancestors())


def solid_for_player(node: Node, run: Run) -> Body | None:
    """Returns the body that a node is drawn for, if that stops the player."""
    body = body_of(node)
    if body and body.kind is not BodyKind.AREA and body.enabled and run.game.physics.has_body(body):
        return body if run.body.meets(body) else None
    return None


def _may_be_ground(node: Node) -> bool:
    body = body_of(node)
    if not isinstance(node, _GROUND_TYPES) or not node.has_real_size or (body and body.kind is not BodyKind.STATIC):
        return False
    below_root = [it for it in node.self_and_ancestors() if it.parent]
    words = (word.lower() for it in below_root for word in _WORD.findall(it.name)[-1:])
    is_scenery = any(map(_DECORATION_NAME.fullmatch, words)) or any(isinstance(it, Parallax2D) for it in below_root)
    return not (is_scenery or is_marked_as_decoration(node))
