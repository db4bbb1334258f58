"""Cameras."""

import math

import numpy as np

from runtime.geometry import outlines, rotations
from runtime.geometry.rotations import Array
from runtime.geometry.view import Size, View
from runtime.nodes.declared import handler
from runtime.nodes.spatial import Node2D, Node3D, Spatial
from runtime.scene.fields import Flag, Link, Number
from runtime.scene.notes import Incanto, Refers

GAME_SIZE = (1280, 720)  # of the window that `diorama play` opens

_FRUSTUM_METRES = 1.2
_CURRENT = "Whether the game starts with this camera. If none is current, the first is used."


class Camera(Spatial):
    marked = True

    current: Flag

    def view(self, matrix: Array, size: Size) -> View:
        """What the camera sees when its world matrix is `matrix`."""
        raise NotImplementedError

    def guide(self) -> Array:
        """Its frame, and in 3D the frustum up to that, with a peak for up."""
        view, (width, height) = self.view(self.world_matrix, GAME_SIZE), GAME_SIZE
        rays = map(view.ray, [(0, 0), (width, 0), (width, height), (0, height), (width / 2, -height / 4)])
        points = np.array(
            [ray.at(1 if view.is_flat else _FRUSTUM_METRES / (ray.direction @ view.forward)) for ray in rays]
        )
        if view.is_flat:
            return outlines.loop(points[:4])
        edges = [[view.eye, corner] for corner in points[:4]] + [[points[4], corner] for corner in points[:2]]
        return np.concatenate([outlines.loop(points[:4]), edges])

    @handler("makeCurrent")
    def make_current(self) -> None:
        for camera in self.tree.of_type(Camera):
            camera.current = camera is self


class Camera3D(Camera, Node3D):
    """What the player sees. It looks down its own −z."""

    icon = "mdi6.video"

    current = Flag(False, _CURRENT)
    fov = Number(60.0, "The vertical field of view.", unit="°", minimum=1, maximum=179, step=0.25)
    min_horizontal_fov = Number(
        0.0, "Widens the view in a narrow window, until this much shows.", unit="°", minimum=0, maximum=179, step=0.25
    )
    near = Number(0.1, "Nothing closer is drawn.", unit="m", minimum=0.001, incanto=Incanto.UNKNOWN)
    far = Number(1000.0, "Nothing farther is drawn.", unit="m", minimum=0.01, step=1)
    look_at = Link(Refers.NODE, "", "A node that it keeps looking at.", kept=True)
    blend_seconds = Number(0.0, "How long switching to it takes.", unit="s", kept=True)

    def view(self, matrix: Array, size: Size) -> View:
        unscaled = matrix.copy()
        unscaled[:3, :3] = rotations.nearest_rotation(matrix[:3, :3])
        widened = 2 * math.atan(math.tan(math.radians(self.min_horizontal_fov) / 2) * size[1] / size[0])
        return View.perspective(unscaled, max(self.fov, math.degrees(widened)), self.near, self.far, size, focus=10)


class Camera2D(Camera, Node2D):
    """What the player sees, centred on the node and always level. Under the player, it follows."""

    icon = "mdi6.video"

    current = Flag(False, _CURRENT, incanto=Incanto.UNKNOWN)
    zoom = Number(1.0, "Above 1 magnifies.", positive=True, incanto=Incanto.UNKNOWN)

    def view(self, matrix: Array, size: Size) -> View:
        return View.flat(matrix[:3, 3], self.zoom, size)
