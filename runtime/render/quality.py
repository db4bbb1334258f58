"""Render quality levels, and the settings that each stands for."""

import math
from enum import Enum
from typing import NamedTuple


class RenderSettings(NamedTuple):
    antialiased: bool
    shadow_map_size: int
    soft_shadows: bool
    max_ground_cover: int  # the most tufts of grass that a frame draws
    max_triangles: float = math.inf  # in a frame with more, distant meshes and mesh colliders are drawn coarsely

    @property
    def lamp_shadow_size(self) -> int:
        return min(self.shadow_map_size // 3, 1024)


SOFTWARE_TRIANGLES = 200_000
HIGH_QUALITY = RenderSettings(antialiased=True, shadow_map_size=4096, soft_shadows=True, max_ground_cover=200_000)


class Quality(Enum):
    AUTO = "auto"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    def render_settings(self, is_software: bool, is_still: bool) -> RenderSettings:
        """Returns this level's settings. Antialiasing is slow in software OpenGL, so Medium uses it only when idle."""
        max_triangles = SOFTWARE_TRIANGLES if is_software else math.inf
        if self is Quality.LOW:
            return RenderSettings(
                antialiased=False,
                shadow_map_size=1024,
                soft_shadows=False,
                max_ground_cover=600,
                max_triangles=max_triangles,
            )
        if self is Quality.MEDIUM or (self is Quality.AUTO and is_software):
            return RenderSettings(
                antialiased=is_still,
                shadow_map_size=1536,
                soft_shadows=is_still,
                max_ground_cover=1000,
                max_triangles=max_triangles,
            )
        return HIGH_QUALITY
