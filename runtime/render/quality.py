"""Render quality levels, and the settings that each stands for."""

from enum import Enum
from typing import NamedTuple


class Detail(NamedTuple):
    antialiased: bool
    shadow_side: int
    soft_shadows: bool
    most_cover: int  # the most tufts of grass that a frame draws


FINEST = Detail(antialiased=True, shadow_side=4096, soft_shadows=True, most_cover=200_000)


class Quality(Enum):
    AUTO = "auto"
    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"

    def detail(self, is_software: bool, is_still: bool) -> Detail:
        """Returns this level's settings. Antialiasing is slow in software OpenGL, so Medium uses it only when idle."""
        if self is Quality.LOW:
            return Detail(antialiased=False, shadow_side=1024, soft_shadows=False, most_cover=600)
        if self is Quality.MEDIUM or (self is Quality.AUTO and is_software):
            return Detail(antialiased=is_still, shadow_side=1536, soft_shadows=is_still, most_cover=1000)
        return FINEST
