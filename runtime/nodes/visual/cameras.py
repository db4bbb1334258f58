"""The 2D and 3D camera nodes, and blending from one camera to another."""

import math
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry import rotations, wireframes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import GAME_SIZE, Size, View
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node2D, Node3D, Spatial
from diorama.runtime.scene.diagnostics import Incanto, ReferenceKind
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Interval, Number
from diorama.runtime.scene.fields.references import ReferenceField

_FRUSTUM_METRES = 1.2
_MIN_FOV = 0.01  # a script may leave the range of `fov`
_CURRENT_HELP = "Whether the game starts with this camera. If none is current, the first is used."
_BLEND_SECONDS = Number(0.0, "How long makeCurrent takes to fly here. 0 cuts.", unit="s", minimum=0)


class CameraState(NamedTuple):
    position: Array
    basis: Array
    fov_or_zoom: float  # a field of view, or a zoom


class _CameraBlend(NamedTuple):
    start: CameraState
    seconds: float
    elapsed: float


class Camera(Spatial):
    shows_viewport_icon = True

    current: Flag
    blend_seconds: Number

    _blend: _CameraBlend | None = None

    def view(self, matrix: Array, size: Size) -> View:
        """Returns the camera's view when its world matrix is `matrix`."""
        raise NotImplementedError

    def guide(self) -> Array:
        """Returns the outline of the camera's frame. In 3D it adds the frustum, and a triangle that points up."""
        view = self.view(self.world_matrix, GAME_SIZE)
        width, height = GAME_SIZE
        rays = map(view.ray, [(0, 0), (width, 0), (width, height), (0, height), (width / 2, -height / 4)])
        points = np.array(
            [ray.at(1 if view.is_2d else _FRUSTUM_METRES / (ray.direction @ view.forward)) for ray in rays]
        )
        if view.is_2d:
            return wireframes.loop(points[:4])
        edges = [[view.eye, corner] for corner in points[:4]] + [[points[4], corner] for corner in points[:2]]
        return np.concatenate([wireframes.loop(points[:4]), edges])

    @handler("makeCurrent", Number(0.0, "seconds"), optional=1)
    def make_current(self, seconds: float | None = None) -> None:
        """Switches to this camera, blending from the previous one over `seconds`, or `blendSeconds` by default."""
        previous = self.tree.camera
        if seconds is None:
            seconds = self.blend_seconds
        if previous and previous is not self:
            start = previous.blended_state(previous.world_matrix)
            self._blend = _CameraBlend(start, seconds, 0.0) if seconds > 0 else None
        for camera in self.tree.of_type(Camera):
            camera.current = camera is self

    def late_update(self, dt: float) -> None:
        """Advances the blend. It is called at the end of a tick, after everything else has moved."""
        if blend := self._blend:
            elapsed = blend.elapsed + dt
            self._blend = _CameraBlend(blend.start, blend.seconds, elapsed) if elapsed < blend.seconds else None

    def blended_state(self, matrix: Array) -> CameraState:
        """Returns the camera's state, interpolated from the previous camera's during a blend."""
        own = self._unblended_state(matrix)
        if not self._blend:
            return own
        start = self._blend.start
        weight = self._blend.elapsed / self._blend.seconds
        weight *= weight * (3 - 2 * weight)  # smoothstep
        return CameraState(
            start.position + (own.position - start.position) * weight,
            rotations.to_matrix(
                rotations.slerp(rotations.from_matrix(start.basis), rotations.from_matrix(own.basis), weight)
            ),
            start.fov_or_zoom + (own.fov_or_zoom - start.fov_or_zoom) * weight,
        )

    def _unblended_state(self, matrix: Array) -> CameraState:
        raise NotImplementedError


class Camera3D(Camera, Node3D):
    """What the player sees. It looks down its own −z."""

    icon = "mdi6.video"

    current = Flag(False, _CURRENT_HELP)
    fov = Number(60.0, "The vertical field of view.", unit="°", minimum=1, maximum=179, step=0.25)
    min_horizontal_fov = Number(
        0.0, "Widens the view in a narrow window, until this much shows.", unit="°", minimum=0, maximum=179, step=0.25
    )
    near = Number(0.1, "Nothing closer is drawn.", unit="m", minimum=0.001, incanto=Incanto.UNKNOWN)
    far = Number(1000.0, "Nothing farther is drawn.", unit="m", minimum=0.01, step=1)
    look_at = ReferenceField(ReferenceKind.NODE, "", "A node that it keeps looking at.")
    blend_seconds = _BLEND_SECONDS

    def view(self, matrix: Array, size: Size) -> View:
        state = self.blended_state(matrix)
        unscaled = np.eye(4)
        unscaled[:3] = np.column_stack([state.basis, state.position])
        widened = 2 * math.atan(math.tan(math.radians(self.min_horizontal_fov) / 2) * size[1] / size[0])
        return View.perspective(
            unscaled, max(state.fov_or_zoom, math.degrees(widened), _MIN_FOV), self.near, self.far, size, focus=10
        )

    def late_update(self, dt: float) -> None:
        super().late_update(dt)
        if (rotation := self._look_at_rotation()) is not None:
            self.tree.poses.place_in_world(np.array([self.pose_slot]), np.array([[*self.rigid_pose[:3], *rotation]]))

    def _unblended_state(self, matrix: Array) -> CameraState:
        """Returns the state without any blend.

        In a game `late_update` has already applied `lookAt`, so that the rotation is interpolated between ticks.
        """
        rotation = None if self.tree.physics else self._look_at_rotation()
        axes = rotations.nearest_rotation(matrix[:3, :3]) if rotation is None else rotations.to_matrix(rotation)
        return CameraState(matrix[:3, 3], axes, self.fov)

    def _look_at_rotation(self) -> Array | None:
        target = self.tree.find(self.look_at, self) if self.look_at else None
        if target is None or self in target.self_and_ancestors():
            return None
        return rotations.looking_along(self.tree.poses.rigid_of(target.pose_slot)[:3] - self.rigid_pose[:3])


def _limit_field(edges: str, axis: int) -> Interval:
    def around(camera: Spatial) -> list[float]:
        return [round(camera.position[axis] + side * GAME_SIZE[axis]) for side in (-1, 1)]

    return Interval(f"The {edges} edges of what it may show.", around, unit="px", step=2, incanto=Incanto.UNKNOWN)


class Camera2D(Camera, Node2D):
    """What the player sees, centred on the node and always level. Under the player, it follows."""

    icon = "mdi6.video"

    current = Flag(False, _CURRENT_HELP, incanto=Incanto.UNKNOWN)
    zoom = Number(1.0, "Above 1 magnifies.", positive=True, incanto=Incanto.UNKNOWN)
    fit_height = Number(
        0.0,
        "Shows this much height at a zoom of 1, in any window. 0 is off.",
        unit="px",
        minimum=0,
        step=2,
        incanto=Incanto.NO,
    )
    limit_x = _limit_field("left and right", 0)
    limit_y = _limit_field("top and bottom", 1)
    relative_limits = Flag(
        False,
        "Measures the limits from its parent, so that a room's camera works wherever the room is put.",
        incanto=Incanto.NO,
        when=lambda it: bool(it.limit_x or it.limit_y or it.relative_limits),
    )
    blend_seconds = _BLEND_SECONDS.with_incanto(Incanto.UNKNOWN)

    @property
    def limit_origin(self) -> Array:
        """The point in the world that `limitX` and `limitY` are measured from."""
        return self.parent.world_matrix[:2, 3] if self.relative_limits and self.parent else np.zeros(2)

    @property
    def world_limits(self) -> list[list[float]]:
        """The limits on x and on y, in the world. An axis that has none has an empty list."""
        stored = zip((self.limit_x, self.limit_y), self.limit_origin.tolist(), strict=True)
        return [[edge + origin for edge in edges] for edges, origin in stored]

    def view(self, matrix: Array, size: Size) -> View:
        state = self.blended_state(matrix)
        centre = state.position.copy()
        zoom = state.fov_or_zoom * (size[1] / self.fit_height if self.fit_height else 1)
        for axis, limits in enumerate(self.world_limits):
            if limits:
                half = min(size[axis] / zoom, limits[1] - limits[0]) / 2
                centre[axis] = min(max(centre[axis], limits[0] + half), limits[1] - half)
        return View.for_2d(centre, zoom, size)

    def _unblended_state(self, matrix: Array) -> CameraState:
        return CameraState(matrix[:3, 3], np.eye(3), self.zoom)
