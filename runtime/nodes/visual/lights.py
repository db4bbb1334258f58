"""The 3D light nodes."""

import numpy as np

from diorama.runtime.geometry import wireframes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Color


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


class OmniLight3D(Light3D):
    """A lamp that shines every way, fading with the square of the distance."""

    icon = "mdi6.lightbulb-on"

    range = Number(0.0, "Where its light ends. 0 is no limit.", unit="m", minimum=0, step=0.05)

    def guide(self) -> Array | None:
        return wireframes.capsule(0.0).segments * self.range + self.world_matrix[:3, 3] if self.range else None
