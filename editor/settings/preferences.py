"""The user's preferences for the tools and the viewport, which apply to every scene."""

from contextlib import suppress
from dataclasses import dataclass
from enum import Enum

from diorama.editor.settings.user_settings import load_json_setting, save_json_setting
from diorama.runtime.render.quality import Quality
from diorama.runtime.scene.fields.numbers import MAX_NUMBER, is_number

_OPTIONS_KEY = "options"


class PlacementType(Enum):
    """The type of body that a model or an image gets when it is added to a scene."""

    STATIC = "StaticBody"
    RIGID = "RigidBody"
    AREA = "Area"
    DECORATION = ""


class SplitQuality(Enum):
    """How closely a model's convex pieces follow it."""

    LOW = "low"
    MEDIUM = "medium"
    HIGH = "high"


class PaneLayout(Enum):
    """How the viewport is split."""

    SINGLE = "single"
    SIDE_BY_SIDE = "side_by_side"
    STACKED = "stacked"
    FOUR = "four"


@dataclass
class Preferences:
    local_space: bool = False
    snaps: bool = False  # Ctrl does the opposite
    snap_metres: float = 0.5
    snap_pixels: float = 10.0
    grid_follows_tiles: bool = True
    snap_steps_per_cell: float = 1.0
    snap_degrees: float = 15.0
    snap_percent: float = 10.0
    key_snaps: bool = True  # in the Animation panel
    key_snap_seconds: float = 0.05
    role: PlacementType = PlacementType.STATIC
    grid: bool = True
    metre_grid: bool = True
    rulers: bool = True
    palette_width: int = 312
    pane_layout: PaneLayout = PaneLayout.SINGLE
    pane_width_share: float = 0.5  # of the left panes
    pane_height_share: float = 0.5  # of the top panes
    dims_other_tile_maps: bool = False
    last_run: bool = True
    connections: bool = True
    parallax: bool = True
    hud: bool = False
    touch_by_mouse: bool = False
    fog: bool = False
    quality: Quality = Quality.AUTO
    split_quality: SplitQuality = SplitQuality.MEDIUM
    region_snaps: bool = False
    region_cell_width: int = 16
    region_cell_height: int = 16
    region_margin: int = 0
    region_spacing: int = 0

    def snap_length(self, dimension: int) -> float:
        return self.snap_metres if dimension == 3 else self.snap_pixels


def save_preferences(options: Preferences) -> None:
    plain = {name: value.value if isinstance(value, Enum) else value for name, value in vars(options).items()}
    save_json_setting(_OPTIONS_KEY, plain)


def load_preferences() -> Preferences:
    """A value that is missing or damaged gets its default."""
    options, stored = Preferences(), load_json_setting(_OPTIONS_KEY)
    for name, default in vars(Preferences()).items():
        with suppress(KeyError, TypeError, ValueError):
            if not is_number(default) or _is_in_range(name, stored[name]):
                setattr(options, name, type(default)(stored[name]))
    return options


def _is_in_range(name: str, number: float) -> bool:
    is_snap_step = "snap_" in name
    return 0 <= number <= MAX_NUMBER and (number > 0 or not is_snap_step)
