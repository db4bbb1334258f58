"""The plane that a shape or a cut is drawn on, and snapping in it to the edges of the solids around."""

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.cuts import Block, blocks_near
from diorama.editor.tools.tool import ViewportPointer
from diorama.editor.transform.resize import world_basis
from diorama.editor.transform.surface_snap import MAX_RAY_METRES, ground_plane_point
from diorama.runtime.geometry.meshes import box_corners
from diorama.runtime.geometry.rotations import Array, normalized, transform_points
from diorama.runtime.geometry.view import Ray
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.solids.solid import PLAN_SHAPES, Solid3D

UP = np.array([0.0, 1.0, 0.0])
FINE_METRES = 0.05  # the step without snapping

_MAGNET_PIXELS = 8
_MAX_MAGNET_METRES = 0.4
_NEIGHBOUR_METRES = 12.0
_MAX_NEIGHBOURS = 8
_MAX_METRES = 1000.0  # a ray that grazes the plane meets it absurdly far away


def solid_of(node: Node | None) -> Solid3D | None:
    """Returns the node if it is a solid, or else the solid that its collider follows."""
    source = node.auto_collider_source if isinstance(node, Body) else node
    return source if isinstance(source, Solid3D) else None


def facing_axes(normal: Array, sideways: Array) -> Array:
    """Returns axes, as columns, whose z is `normal`. Their x is level, and on a floor it is `sideways`."""
    across = np.cross(UP, normal) if abs(normal[1]) < 0.999 else sideways - normal * (sideways @ normal)
    across = normalized(across) if across.any() else np.array([1.0, 0, 0])
    return np.column_stack([across, np.cross(normal, across), normal])


class WorkPlane:
    """A plane whose coordinates are metres along the first two of its axes, from the world's origin."""

    def __init__(self, edited_scene: EditedScene, point: Array, axes: Array) -> None:
        self.axes = axes
        self.start = point @ axes[:, :2]
        self._edited_scene = edited_scene
        self._point = point
        self._last = self.start
        self.guides = np.zeros((0, 2))  # points whose coordinates attract, each on its own

    @property
    def is_wall(self) -> bool:
        return bool(self.axes[1, 1] > 0.999)

    def add_guides(self, points: Array) -> None:
        self.guides = np.vstack([self.guides, points @ self.axes[:, :2]])

    def nearby_blocks(self) -> list[Block]:
        return _nearest_blocks(self._edited_scene, self._point)

    def in_world(self, coordinates: Array) -> Array:
        return self._point + (coordinates - self.start) @ self.axes[:, :2].T

    def pose_at(self, coordinates: Array) -> Array:
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = self.axes, self.in_world(coordinates)
        return pose

    def under(self, pointer: ViewportPointer) -> Array:
        """Returns the coordinates under the pointer, or the last ones while it is off the plane."""
        point = pointer.ray.intersect_plane(self._point, self.axes[:, 2])
        if point is not None and np.linalg.norm(point - self._point) < _MAX_METRES:
            self._last = point @ self.axes[:, :2]
        return self._last

    def step(self, pointer: ViewportPointer) -> float:
        return self._edited_scene.options.snap_metres if pointer.snaps else FINE_METRES

    def snapped(self, coordinates: Array, pointer: ViewportPointer) -> Array:
        return coordinates + self.snap_shift(coordinates[None], pointer)

    def snap_shift(self, points: Array, pointer: ViewportPointer) -> Array:
        """Returns the shift that puts one of the points in line with a near guide, or else the first on the grid."""
        step = self.step(pointer)
        shift = np.round(points[0] / step) * step - points[0]
        reach = min(_MAGNET_PIXELS * abs(pointer.view.pixel_size(self.in_world(points[0]))), _MAX_MAGNET_METRES)
        for axis in range(2 if len(self.guides) else 0):
            gaps = (self.guides[:, axis, None] - points[:, axis]).ravel()
            gap = gaps[np.abs(gaps).argmin()]
            if abs(gap) < (min(reach, abs(shift[axis])) if pointer.snaps else reach):
                shift[axis] = gap
        return shift


def _nearest_blocks(edited_scene: EditedScene, point: Array) -> list[Block]:
    blocks = blocks_near(edited_scene, point, _NEIGHBOUR_METRES)
    blocks.sort(key=lambda it: np.linalg.norm(it.world_matrix[:3, 3] - point) - max(it.size) / 2)
    return blocks[:_MAX_NEIGHBOURS]


def _is_hidden(node: Node) -> bool:
    return any(it.hides_subtree for it in node.self_and_ancestors())


def _corner_under(
    edited_scene: EditedScene, pointer: ViewportPointer, surface: Array, depth: float
) -> tuple[Solid3D, Array] | None:
    """Returns the solid's corner nearest to the pointer, unless it is behind the surface that is `depth` away."""
    ray, found = pointer.ray, []
    between = ray.at(float(np.linalg.norm(surface - ray.origin)) - _NEIGHBOUR_METRES / 2)
    for solid in dict.fromkeys(it for near in (surface, between) for it in _nearest_blocks(edited_scene, near)):
        if isinstance(solid, Solid3D) and not _is_hidden(solid):
            corners = corners_of(solid)
            gaps = np.linalg.norm(pointer.view.project(corners) - pointer.pixel, axis=1)
            is_near = (gaps <= _MAGNET_PIXELS) & ((corners - ray.origin) @ ray.direction < depth + _MAX_MAGNET_METRES)
            found += [(gaps[it], solid, corners[it]) for it in np.flatnonzero(is_near)]
    return min(found, key=lambda it: it[0])[1:] if found else None


def corners_of(block: Block, with_inside: bool = True) -> Array:
    """Returns the corners that others line up with, in world space: of a plan or a room, or else of its bounds."""
    if isinstance(block, Solid3D) and (geometry := block.uncut_geometry) and geometry.mesh:
        spec = geometry.spec
        if spec.shape in (*PLAN_SHAPES, "room") and (with_inside or not spec.is_closed):
            return transform_points(block.world_matrix, geometry.mesh.unique_vertices)
        if spec.shape in PLAN_SHAPES:
            rings = [np.insert(spec.footprint, 1, side * spec.size[1] / 2, axis=1) for side in (-1, 1)]
            return transform_points(block.world_matrix, np.vstack(rings))
    if not (visual := block.visual()):
        return np.zeros((0, 3))
    return transform_points(block.world_matrix, box_corners(visual.mesh.bounds * visual.size))


def hidden_bodies_along(edited_scene: EditedScene, ray: Ray) -> frozenset[Node]:
    """Returns the hidden bodies before the first that is shown, so that one can draw under a hidden roof."""
    hidden: frozenset[Node] = frozenset()
    while hit := edited_scene.physics.cast_ray(*ray, MAX_RAY_METRES, hidden):
        if not _is_hidden(solid_of(hit.node) or hit.node):
            break
        hidden |= {hit.node}
    return hidden


def floor_plane_at(edited_scene: EditedScene, pointer: ViewportPointer) -> tuple[WorkPlane, Solid3D | None]:
    """Returns the level plane that a shape stands on, and the solid there. A view from the side gets an upright one.

    The top of a wall is hard to hit, so a near corner counts, and a wall's side stands for its top or its foot.
    """
    view, ray = pointer.view, pointer.ray
    hit = edited_scene.physics.cast_ray(*ray, MAX_RAY_METRES, hidden_bodies_along(edited_scene, ray), static_only=True)
    body: Node | None
    point, body = (hit.point, hit.node) if hit else (ground_plane_point(view, ray, np.zeros(3)).point, None)
    is_side_view = view.is_orthographic and abs(ray.direction[1]) < 0.05
    if corner := _corner_under(edited_scene, pointer, point, hit.distance if hit else np.inf):
        body, point = corner
    elif hit and hit.normal[1] < 0.5 and not is_side_view:
        top = edited_scene.stage.draw_list.world_bounds(hit.node.walk())[:, 1, 1].max(initial=point[1])
        below = edited_scene.physics.cast_ray(point + hit.normal * 0.02, -UP, top - point[1], static_only=True)
        point, body = np.array([point[0], below.point[1] if below else top, point[2]]), below.node if below else body
    solid = solid_of(body)
    sideways = world_basis(solid)[:, 0] if solid else np.array([1.0, 0, 0])
    normal = np.round(-ray.direction * (1, 0, 1)) if is_side_view else UP
    plane = WorkPlane(edited_scene, point.round(4), facing_axes(normalized(normal), sideways))
    for block in plane.nearby_blocks():
        outer = corners_of(block, with_inside=False)
        is_beside_walls = len(outer) > 0 and outer[:, 1].max() > point[1] + 0.01
        plane.add_guides(corners_of(block) if is_beside_walls else outer)
    return plane, solid
