"""The 3D light nodes."""

import math
from typing import ClassVar

import numpy as np

from diorama.runtime.geometry import rotations, wireframes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Color

MAX_SHADOW_LAMPS = 4

_MIN_SOFTNESS = 0.01  # glTF needs the two angles to differ
_GUIDE_LENGTH = 5.0  # of a cone that has no range


class Light3D(Node3D):
    shows_viewport_icon = True

    color = Color("#ffffff", "The colour of the light.")
    intensity = Number(1.0, "Its strength.", minimum=0)


class DirectionalLight3D(Light3D):
    """Sunlight. It shines from its position toward the origin, whatever its rotation."""

    icon = "mdi6.white-balance-sunny"

    cast_shadow = Flag(False, "Whether it casts shadows. Only the strongest directional light does.")
    shadow_area = Number(
        20.0,
        "How far shadows reach, at least, around what the camera looks at.",
        unit="m",
        minimum=1,
        step=0.2,
        when=lambda light: light.cast_shadow,
    )
    shadow_map_size = Number(2048.0, "The resolution of its shadows.", kept=True)

    def guide(self) -> Array:
        return np.array([[self.world_matrix[:3, 3], np.zeros(3)]])


class Lamp3D(Light3D):
    """A light that shines from a point, fading with the square of the distance."""

    range = Number(0.0, "Where its light ends. 0 is no limit.", unit="m", minimum=0, step=0.05)
    cast_shadow = Flag(
        False,
        f"Whether it casts shadows. The {MAX_SHADOW_LAMPS} such lamps nearest to the camera's line of sight do.",
        incanto=Incanto.NO,
    )


class OmniLight3D(Lamp3D):
    """A lamp that shines every way, fading with the square of the distance."""

    icon = "mdi6.lightbulb-on"

    def guide(self) -> Array | None:
        return wireframes.capsule(0.0).segments * self.range + self.world_matrix[:3, 3] if self.range else None


class SpotLight3D(Lamp3D, incanto=Incanto.NO):
    """A lamp that shines in a cone along its own −z, fading with the square of the distance."""

    icon = "mdi6.spotlight-beam"
    initial_editor_props: ClassVar = {"rotation": [-90, 0, 0], "intensity": 30, "range": 10, "castShadow": True}

    angle_deg = Number(
        35.0, "The angle from the middle of the cone to its edge.", unit="°", minimum=1, maximum=89, step=0.25
    )
    softness = Number(0.3, "The share of that angle over which the light fades out.", minimum=0, maximum=1, step=0.005)

    @property
    def cone_angles(self) -> tuple[float, float]:
        """The angles from its axis, in radians, at which the light starts to fade and at which it ends."""
        outer = math.radians(self.angle_deg)
        return outer * (1 - max(self.softness, _MIN_SOFTNESS)), outer

    @property
    def guide_length(self) -> float:
        return self.range or _GUIDE_LENGTH

    def guide(self) -> Array:
        """Returns the cone's axis, four of its sides, and the rims at which its light fades and ends."""
        rims = [
            wireframes.ring(np.array([0, -math.cos(angle), 0]), math.sin(angle), 3)[..., [0, 2, 1]]
            for angle in self.cone_angles
        ]
        ends = np.vstack([rims[1][:: len(rims[1]) // 4, 0], (0, 0, -1)])
        segments = np.concatenate([*rims, np.stack([np.zeros_like(ends), ends], axis=1)])
        matrix = self.world_matrix
        return segments @ lamp_axes(matrix) * self.guide_length + matrix[:3, 3]


def lamp_axes(matrix: Array) -> Array:
    """Returns a spot light's x, y and z in the world, one in each row, without the scale or shear of its matrix."""
    forward = -matrix[:3, 2] if matrix[:3, 2].any() else np.array([0.0, 0.0, -1.0])
    return rotations.to_matrix(rotations.looking_along(forward)).T
