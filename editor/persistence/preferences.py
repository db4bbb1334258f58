"""The user's preferences for the tools and the viewport, which apply to every scene."""

from dataclasses import dataclass
from enum import Enum

from diorama.runtime.render.quality import Quality


class PlacementType(Enum):
    """The type of body that a model or an image gets when it is added to a scene."""

    STATIC = "StaticBody"
    RIGID = "RigidBody"
    AREA = "Area"
    DECORATION = ""


@dataclass
class Preferences:
    local_space: bool = False
    snaps: bool = False  # Ctrl does the opposite
    snap_metres: float = 0.5
    snap_pixels: float = 10.0
    snap_degrees: float = 15.0
    snap_percent: float = 10.0
    role: PlacementType = PlacementType.STATIC
    grid: bool = True
    metre_grid: bool = True
    rulers: bool = True
    last_run: bool = True
    hud: bool = False
    touch_by_mouse: bool = False
    fog: bool = False
    quality: Quality = Quality.AUTO

    def snap_length(self, dimension: int) -> float:
        return self.snap_metres if dimension == 3 else self.snap_pixels
