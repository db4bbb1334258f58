"""The face of a block that an opening is drawn on, and the floor that a doorway in it meets."""

from __future__ import annotations

import math

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.cuts import Block, Opening, as_block, world_mesh
from diorama.editor.tools.blockout.work_plane import UP, WorkPlane, corners_of, facing_axes
from diorama.editor.transform.resize import world_basis
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, normalized, transform_points
from diorama.runtime.geometry.view import Ray, View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import body_of
from diorama.runtime.nodes.solids.solid import Cut3D, Solid3D
from diorama.runtime.tree.drawing.mesh_picking import mesh_hits

FLOOR_REACH = 0.3  # an opening that ends no higher above a floor is a doorway
SMALLEST = 0.05

_FLOOR_PROBES = (0.1, -0.45)  # how far in front of a wall's face to look for a floor


def face_hit(mesh: Mesh | None, ray: Ray) -> tuple[Array, Array] | None:
    """Returns where a ray meets a mesh, and the normal of the flat face there."""
    if not mesh or (distance := mesh.intersect_ray(ray)) == math.inf:
        return None
    corners, point = mesh.vertices[mesh.triangles], ray.at(distance)
    normals = normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    gaps = np.abs(np.sum(normals * (point - corners[:, 0]), axis=1))
    return point, normals[np.where(normals @ ray.direction < 0, gaps, np.inf).argmin()]


def rectangle_around(centre: Array, size: Array) -> Array:
    return np.array([centre - size / 2, centre + size / 2])


class Wall(WorkPlane):
    """A block's face, which may also be a floor or a ceiling. Openings line up with its edges and with each other."""

    def __init__(
        self, edited_scene: EditedScene, block: Block, point: Array, axes: Array, ignored: tuple[Node, ...] = ()
    ) -> None:
        super().__init__(edited_scene, point, axes)
        self._key = block.key  # the node itself is replaced when a mesh becomes a solid
        self._bottom = float(corners_of(block, with_inside=False)[:, 1].min(initial=point[1]))
        self._own_floor: float | None = None
        if isinstance(block, Solid3D) and (spec := block.spec) and spec.has_floor:
            self._own_floor = float(transform_points(block.world_matrix, UP * spec.inner_levels[0])[1])
        self.add_guides(block.world_matrix[None, :3, 3])
        for other in dict.fromkeys([block, *self.nearby_blocks()]):
            if other is block or not self.is_wall:
                self.add_guides(corners_of(other))
            for cut in other.cuts if isinstance(other, Solid3D) else ():
                if cut not in ignored:
                    self._line_up_with(cut)

    @classmethod
    def at(cls, edited_scene: EditedScene, view: View, pixel: Array) -> Wall | None:
        nearest = min(mesh_hits(edited_scene.stage.draw_list, view, pixel), key=lambda it: it[0], default=(0, None))[1]
        return cls.of(edited_scene, nearest, view.ray(pixel))

    @classmethod
    def of(cls, edited_scene: EditedScene, node: Node | None, ray: Ray) -> Wall | None:
        if not (block := as_block(node)) or not (hit := face_hit(world_mesh(block), ray)):
            return None
        return cls(edited_scene, block, hit[0], facing_axes(hit[1], world_basis(block)[:, 0]))

    @property
    def block(self) -> Block:
        block = self._edited_scene.tree.nodes[self._key]
        assert isinstance(block, Block)
        return block

    def floor_near(self, rectangle: Array, reach: float = FLOOR_REACH) -> float | None:
        """Returns the height of the floor, if a rectangle's lower edge is below it or at most `reach` above."""
        if not self.is_wall:
            return None
        low = max(rectangle[0, 1], self._bottom if self._own_floor is None else self._own_floor)
        levels = [self._bottom if self._own_floor is None else self._own_floor]
        if low > levels[0] + reach or self._own_floor is None:
            above = self.in_world(np.array([rectangle[:, 0].mean(), low + FLOOR_REACH]))
            for offset in _FLOOR_PROBES:
                start, body = above + self.axes[:, 2] * offset, body_of(self.block)
                hit = self._edited_scene.physics.cast_ray(start, -UP, FLOOR_REACH + reach, body, static_only=True)
                levels += [round(hit.point[1], 4)] if hit and hit.distance > 0 and hit.normal[1] > 0.99 else []
        return max(levels) if low <= max(levels) + reach else None

    def opening(self, shape: str, rectangle: Array) -> Opening:
        """Returns the opening that fills a rectangle. One that ends near the floor is taken down or up to it."""
        rectangle, name = rectangle.copy(), "Window" if self.is_wall else "Hole"
        if shape != "round" and (floor := self.floor_near(rectangle)) is not None:
            rectangle[:, 1], name = (floor, max(rectangle[1, 1], floor + SMALLEST)), "Doorway"
        return Opening(name, shape, self.pose_at(rectangle.mean(axis=0)), rectangle[1] - rectangle[0])

    def _line_up_with(self, cut: Cut3D) -> None:
        """Takes the edges of a parallel cut as guides, and in a wall the heights of any other."""
        matrix = cut.world_matrix
        points = transform_points(matrix, np.pad(rectangle_around(np.zeros(2), np.array(cut.size)), ((0, 0), (0, 1))))
        normal = normalized(matrix[:3, 2])
        if abs(normal @ self.axes[:, 2]) > 0.999:
            self.add_guides(points)
        elif self.is_wall and abs(normal[1]) < 0.01:
            self.guides = np.vstack([self.guides, np.column_stack([[np.inf] * 2, points[:, 1]])])
