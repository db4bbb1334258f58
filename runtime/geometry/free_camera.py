"""Cameras that are not nodes: the editor's camera, and the fallback for a scene that has none."""

import math
from dataclasses import dataclass, field

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.meshes import box_corners
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import Size, View

_FOV = 50.0
_ORTHOGRAPHIC_DEPTH = 400.0


def enclosing_box(boxes: Array) -> Array:
    """Returns the box that encloses an (n, 2, 3) array of lowest and highest corners."""
    return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])


@dataclass
class OrbitCamera:
    target: Array = field(default_factory=lambda: np.zeros(3))
    yaw: float = math.radians(32)
    pitch: float = math.radians(27)
    distance: float = 12.0
    is_parallel: bool = False
    is_squared_up: bool = False  # aligned to an axis, and orthographic only until it is orbited

    @property
    def axes(self) -> Array:
        """The rotation matrix, whose columns are right, up and backward."""
        return rotations.to_matrix(rotations.from_yaw_pitch(self.yaw, self.pitch))

    @property
    def eye(self) -> Array:
        return self.target + self.axes[:, 2] * self.distance

    def view(self, size: Size) -> View:
        depth = max(_ORTHOGRAPHIC_DEPTH, 4 * self.distance) if self.is_parallel else self.distance
        camera = rotations.transform(self.target, rotations.from_yaw_pitch(self.yaw, self.pitch))
        camera[:3, 3] += camera[:3, 2] * depth
        if self.is_parallel:
            return View.orthographic(camera, 2 * self.distance * math.tan(math.radians(_FOV) / 2), size, depth)
        near = self.distance / 100
        return View.perspective(camera, _FOV, near, max(2000.0, near * 1e4), size, self.distance)

    def frame(self, boxes: Array, size: Size, closest: float = 4.0) -> None:
        """Centres the boxes, and moves back until all of them are in view."""
        self.target = enclosing_box(boxes).mean(axis=0)
        corners = box_corners(boxes)
        seen = (corners - self.target) @ self.axes
        slopes = math.tan(math.radians(_FOV) / 2) * np.array([size[0] / size[1], 1]) * 0.92
        needed = float((seen[:, 2:] + np.abs(seen[:, :2]) / slopes).max())
        self.distance = max(needed, closest)

    def look_from(self, backward: Array) -> None:
        """Turns the camera to face its target from this direction."""
        x, y, z = backward.tolist()
        self.yaw, self.pitch = math.atan2(x, z), math.atan2(y, math.hypot(x, z))

    def match_view(self, view: View) -> None:
        """Moves the camera to the position and direction of a view."""
        self.is_parallel = False
        self.look_from(-view.forward)
        self.target = self.target + view.eye - self.eye

    def align_to_axis(self, backward: Array) -> None:
        self.look_from(backward)
        if not self.is_parallel:
            self.is_squared_up = True
        self.is_parallel = True

    def toggle_projection(self) -> None:
        self.is_squared_up = False
        self.is_parallel = not self.is_parallel

    def orbit(self, pixels: Array) -> None:
        if self.is_squared_up:
            self.toggle_projection()
        self.yaw -= float(pixels[0]) * 0.007
        self.pitch = min(max(self.pitch + float(pixels[1]) * 0.007, -math.pi / 2), math.pi / 2)

    def look(self, pixels: Array) -> None:
        """Turns the camera about its eye, and not about its target."""
        eye = self.eye
        self.orbit(pixels * 0.55)
        self.target = self.target + eye - self.eye

    def fly(self, direction: Array, seconds: float) -> None:
        """Moves the camera. `direction` is right, up and backward, where up is the world's up."""
        heading = self.axes @ (direction * (1, 0, 1)) + (0, direction[1], 0)
        self.target = self.target + heading * min(max(self.distance * 0.6, 3.0), 60.0) * seconds

    def pan(self, pixels: Array, size: Size) -> None:
        self.target = self.target + self.axes[:, :2] @ (pixels * (-1, 1)) * self.view(size).pixel_size(self.target)

    def zoom(self, notches: float, pixel: Array, size: Size) -> None:
        """Zooms so that the point under `pixel`, at the target's depth, stays under it."""
        before = self.distance
        self.distance = min(max(before * 0.87**notches, 0.05), 1e5)
        self.pan((np.divide(size, 2) - pixel) * (before / self.distance - 1), size)


@dataclass
class FreeCamera2D:
    target: Array = field(default_factory=lambda: np.zeros(3))
    magnification: float = 1.0

    def view(self, size: Size) -> View:
        return View.for_2d(self.target, self.magnification, size)

    def frame(self, boxes: Array, size: Size, closest: float = 4.0) -> None:
        low, high = enclosing_box(boxes)
        self.target = (low + high) / 2
        self.magnification = min(float((0.88 * np.array(size) / np.maximum((high - low)[:2], 1)).min()), 8 / closest)

    def match_view(self, view: View) -> None:
        self.target = view.eye
        self.magnification = 1 / view.pixel_size(view.eye)

    def pan(self, pixels: Array, size: Size) -> None:
        self.target = self.target - np.array([*pixels, 0]) / self.magnification

    def zoom(self, notches: float, pixel: Array, size: Size) -> None:
        """Zooms so that the point under `pixel` stays under it."""
        before = self.view(size).ray(pixel).origin
        self.magnification = min(max(self.magnification * 1.15**notches, 1e-3), 100.0)
        self.target = self.target + before - self.view(size).ray(pixel).origin


FreeCamera = OrbitCamera | FreeCamera2D


def free_camera(dimension: int) -> FreeCamera:
    return OrbitCamera() if dimension == 3 else FreeCamera2D()
