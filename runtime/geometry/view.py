"""A camera's projection from the world to pixels, and back."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array

Size = tuple[float, float]

GAME_SIZE = (1280, 720)  # of the window that `diorama play` opens


class Ray(NamedTuple):
    origin: Array
    direction: Array  # of length 1

    def at(self, distance: float) -> Array:
        return self.origin + self.direction * distance

    def intersect_plane(self, point: Array, normal: Array) -> Array | None:
        facing = float(self.direction @ normal)
        distance = float((point - self.origin) @ normal) / facing if abs(facing) > 1e-6 else -1
        return self.at(distance) if distance >= 0 else None


@dataclass(frozen=True, eq=False)
class View:
    """A camera's view. Pixels are logical ones, counted from the top left, and the camera looks down its own -z."""

    camera: Array
    projection: Array
    size: Size
    focus: float = 0.0  # the distance to the point of interest
    is_2d: bool = False  # whether it shows a 2D scene
    scrolls_layers: bool = True  # when false, the children of parallax layers are drawn once, at their positions

    @classmethod
    def perspective(cls, camera: Array, fov: float, near: float, far: float, size: Size, focus: float) -> "View":
        zoom = 1 / math.tan(math.radians(fov) / 2)
        far = max(far, near * 2)
        projection = np.diag([zoom * size[1] / size[0], zoom, (far + near) / (near - far), 0])
        projection[2, 3], projection[3, 2] = 2 * far * near / (near - far), -1
        return cls(camera, projection, size, focus)

    @classmethod
    def for_2d(cls, centre: Array, zoom: float, size: Size) -> "View":
        """Returns a 2D view, with +y down."""
        camera = rotations.transform(np.array([centre[0], centre[1], 0.0]), np.array(rotations.IDENTITY))
        return cls(camera, np.diag([2 * zoom / size[0], -2 * zoom / size[1], -0.01, 1]), size, is_2d=True)

    @classmethod
    def orthographic(cls, camera: Array, height: float, size: Size, focus: float) -> "View":
        """Returns an orthographic view, which sees as far behind its focus as it stands in front."""
        projection = np.diag([2 / height * size[1] / size[0], 2 / height, -1 / focus, 1])
        projection[2, 3] = -1
        return cls(camera, projection, size, focus)

    @property
    def is_orthographic(self) -> bool:
        return bool(self.projection[3, 3])

    @property
    def lens_shift(self) -> Array:
        """Where the camera's axis is in the picture, from -1 to 1 each way. It is 0 unless the view is cropped."""
        return self.projection[:2, 3] if self.is_orthographic else -self.projection[:2, 2]

    @property
    def visible_extent(self) -> float:
        """The approximate size of the visible part of the world."""
        return 2 / abs(float(self.projection[1, 1])) if self.is_orthographic else self.focus

    @property
    def eye(self) -> Array:
        return self.camera[:3, 3]

    @property
    def forward(self) -> Array:
        return -self.camera[:3, 2]

    @property
    def focal_point(self) -> Array:
        return self.eye + self.forward * self.focus

    @cached_property
    def matrix(self) -> Array:
        """The matrix from world space to clip space."""
        return self.projection @ np.linalg.inv(self.camera)

    def cropped(self, corner: Size, size: Size) -> "View":
        """Returns the view of a rectangle of this one's pixels, which may reach beyond its edges."""
        crop = np.diag([*np.divide(self.size, size), 1, 1])
        crop[:2, 3] = (np.subtract(self.size, size) - np.multiply(corner, 2)) / size * (1, -1)
        return replace(self, projection=crop @ self.projection, size=size)

    def shifted(self, shift: Array) -> "View":
        """Returns the view in which every point appears where this view shows that point plus `shift`."""
        if not shift.any():
            return self
        camera = self.camera.copy()
        camera[:3, 3] -= shift
        return replace(self, camera=camera)

    def project(self, points: Array) -> Array:
        """Returns the pixel of each point. Points behind the camera give NaN."""
        clip = points @ self.matrix[:, :3].T + self.matrix[:, 3]
        depth = np.where(clip[..., 3:] > 1e-9, clip[..., 3:], np.nan)
        return (clip[..., :2] / depth * (0.5, -0.5) + 0.5) * self.size

    def ray(self, pixel: Array | Size) -> Ray:
        across = ((np.divide(pixel, self.size) - 0.5) * (2, -2) - self.lens_shift) / self.projection.diagonal()[:2]
        if self.is_orthographic:
            z = 1.0 if self.is_2d else 0.0
            return Ray(rotations.transform_points(self.camera, np.array([*across, z])), self.forward)
        return Ray(self.eye, rotations.normalized(self.camera[:3, :3] @ (*across, -1.0)))

    def toward_eye(self, point: Array) -> Array:
        return -self.forward if self.is_orthographic else rotations.normalized(self.eye - point)

    def pixel_size(self, point: Array) -> float:
        """Returns the length in the world that one pixel covers at this point."""
        return float(self.pixel_sizes(point))

    def pixel_sizes(self, points: Array) -> Array:
        depth = points @ self.matrix[3, :3] + self.matrix[3, 3]
        return 2 * depth / (abs(float(self.projection[1, 1])) * self.size[1])
