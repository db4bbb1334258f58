"""HUD controls for the player's settings, which are kept in `game.stored`."""

from collections.abc import Mapping
from typing import Any, ClassVar

from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.hud.base import pixel_field
from diorama.runtime.nodes.hud.controls import HudControl
from diorama.runtime.nodes.hud.localization import ENGLISH, TranslatableText, languages
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.numbers import Integer, Number, is_number
from diorama.runtime.scene.fields.text import Choice
from diorama.runtime.scene.json_text import Json

_VOLUME_STEP = 0.05
_BUSES = {"master": "Volume", "sfx": "Effects", "music": "Music"}


class SettingControl(HudControl):
    storage_key: ClassVar[str]
    default_label: ClassVar[str]

    label = TranslatableText("", "What it is called. Empty gives it its usual name.")

    @property
    def shown_label(self) -> str:
        return self.translate(self.label) or self.default_label

    @property
    def value(self) -> Json:
        raise NotImplementedError

    def readonly_props(self) -> dict[str, Any]:
        return {"value": self.value}


class UiVolumeSlider(SettingControl):
    """Sets how loud a bus is."""

    icon = "mdi6.tune-variant"

    bus = Choice("master", list(_BUSES), "Which sounds it governs.", closed=False)
    width = pixel_field(280.0, "Its length, with its label.", minimum=120)

    @property
    def shown_label(self) -> str:
        return self.translate(self.label) or _BUSES[self.bus]

    @property
    def value(self) -> float:
        stored = self.stored.get(f"volume.{self.bus}")
        return _clamp_volume(stored) if stored is not None and is_number(stored) else 1.0

    @handler("setValue", Number(1.0, "value"), incanto=Incanto.NO)
    def set_value(self, value: float) -> None:
        """Sets the player's volume for its bus, from 0 to 1."""
        self.stored[f"volume.{self.bus}"] = round(_clamp_volume(value), 2)

    def adjust(self, direction: int) -> bool:
        self.set_value(self.value + direction * _VOLUME_STEP)
        return True


class UiMuteToggle(SettingControl):
    """Turns all sound off and on."""

    icon = "mdi6.volume-off"
    default_label = "Mute"

    @property
    def value(self) -> bool:
        return self.stored.get("muted") is True

    def activate(self) -> None:
        self.stored["muted"] = not self.value

    def adjust(self, direction: int) -> bool:
        self.stored["muted"] = direction > 0
        return True


class OptionSelect(SettingControl):
    """A setting that cycles through options, each a stored value with a label. The first is the default."""

    icon = "mdi6.form-select"
    fixed_options: ClassVar[Mapping[Json, str]]

    @classmethod
    def stored_choice(cls, stored: Mapping[str, Json]) -> Json:
        """Returns the option that the player has picked, or None if there is none."""
        return next((it for it in cls.fixed_options if it == stored.get(cls.storage_key)), None)

    @property
    def options(self) -> Mapping[Json, str]:
        return self.fixed_options

    @property
    def value(self) -> Json:
        values = list(self.options)
        return next((it for it in values if it == self.stored.get(self.storage_key)), values[0])

    def activate(self) -> None:
        self.step(1)

    def adjust(self, direction: int) -> bool:
        self.step(direction)
        return True

    @handler("step", Integer(1, "how many options on"), incanto=Incanto.NO)
    def step(self, count: int) -> None:
        """Moves through the options by this many, wrapping round at the ends."""
        values = list(self.options)
        self.stored[self.storage_key] = values[(values.index(self.value) + int(count)) % len(values)]


class UiQualitySelect(OptionSelect):
    """Sets how fine the shadows and edges are."""

    storage_key = "quality"
    default_label = "Quality"
    fixed_options: ClassVar = {"auto": "Auto", "low": "Low", "medium": "Medium", "high": "High"}


class UiRenderScaleSelect(OptionSelect):
    """Draws the world with fewer pixels, for speed. The HUD stays sharp."""

    storage_key = "renderScale"
    default_label = "Resolution"
    fixed_options: ClassVar = {1: "100%", 0.5: "50%", 0.75: "75%"}


class UiFrameCapSelect(OptionSelect):
    """Limits how many frames are drawn a second. The game's steps stay the same."""

    storage_key = "frameCap"
    default_label = "Frame cap"
    fixed_options: ClassVar = {0: "None", 30: "30", 60: "60", 120: "120"}


class UiLanguageSelect(OptionSelect):
    """Picks among the languages of the scene's strings."""

    icon = "mdi6.translate"
    storage_key = "language"
    default_label = "Language"
    fixed_options: ClassVar = {ENGLISH: ENGLISH}

    @property
    def options(self) -> Mapping[Json, str]:
        return {code: code for code in languages(self)}


def _clamp_volume(value: float) -> float:
    return float(min(value, 1)) if value > 0 else 0.0
