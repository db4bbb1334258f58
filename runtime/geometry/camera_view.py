"""What a game's camera sees, in the terms that scripts use."""

from collections.abc import Sequence

import numpy as np

from diorama.runtime.geometry.rotations import Array, Vec, in_3d
from diorama.runtime.geometry.view import View


class CameraView:
    """Converts between the world and the screen. Pixels count from the top left, as `game.input.pointer.place` does.

    Points and directions have two numbers in a 2D scene, and three in a 3D one.
    """

    def __init__(self, view: View) -> None:
        self._view = view
        self._dimension = 2 if view.is_2d else 3

    @property
    def size(self) -> tuple[float, float]:
        """The screen's width and height, in pixels."""
        return self._view.size

    @property
    def position(self) -> Vec:
        """The camera's place in the world. In 2D, that is the point at the middle of the screen."""
        return self._as_vector(self._view.eye)

    @property
    def forward(self) -> Vec:
        """The direction in which a 3D camera looks."""
        return self._as_vector(self._view.forward)

    @property
    def right(self) -> Vec:
        """The direction in the world that points to the right of the screen."""
        return self._as_vector(self._view.camera[:3, 0])

    def to_screen(self, point: Sequence[float]) -> Vec | None:
        """Returns the pixel at which a world point is drawn, or None if the point is behind the camera."""
        pixel = self._view.project(np.array(in_3d(point), float))
        return None if np.isnan(pixel).any() else tuple(pixel.tolist())

    def to_world(self, pixel: Sequence[float], distance: float = 0.0) -> Vec:
        """Returns the world point at a pixel. In 3D, it is `distance` metres from the camera."""
        return self._as_vector(self._view.ray(np.array(pixel, float)).at(distance))

    def ray(self, pixel: Sequence[float]) -> tuple[Vec, Vec]:
        """Returns the origin and the direction of the ray through a pixel, for `game.physics.cast_ray` in 3D."""
        origin, direction = self._view.ray(np.array(pixel, float))
        return self._as_vector(origin), self._as_vector(direction)

    def is_on_screen(self, point: Sequence[float]) -> bool:
        """Returns whether a world point is within the screen, whether or not something hides it."""
        pixel = self.to_screen(point)
        return pixel is not None and all(0 <= part <= side for part, side in zip(pixel, self.size, strict=True))

    def _as_vector(self, vector: Array) -> Vec:
        return tuple(vector[: self._dimension].tolist())
