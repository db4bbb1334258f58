"""The HUD's non-interactive elements: text, images, bars and banners."""

from __future__ import annotations

from typing import Any, ClassVar

from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.hud.base import (
    MAX_HUD_PIXELS,
    HudElement,
    ImageElement,
    anchor_field,
    image_field,
    pixel_field,
    text_size_field,
)
from diorama.runtime.nodes.hud.localization import TranslatableText, format_value
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostics, Incanto
from diorama.runtime.scene.fields.containers import Record, Values
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Integer, Number
from diorama.runtime.scene.fields.text import Color

_FORMAT_PLACEHOLDER = "{}"
_ICON_PER_TEXT_SIZE = 1.25
_PLACEHOLDER_SIZE = (64, 64)
_BANNER_OPTIONS = Record("options", {"color": Color("", ""), "seconds": Number(-1.0, "", minimum=0)}, open=True)


class FormattedText(HudElement):
    format = TranslatableText("", "Words around its text, with {} where that goes: Score {}.", incanto=Incanto.NO)
    decimals = Integer(0, "How many decimals a number is shown with.", minimum=0, maximum=6, incanto=Incanto.NO)

    def formatted(self, text: str) -> str:
        template, translated = self.translate(self.format), self.translate(text)
        return (
            template.replace(_FORMAT_PLACEHOLDER, translated, 1)
            if _FORMAT_PLACEHOLDER in template
            else template + translated
        )


class UiText(FormattedText, ImageElement):
    """Words on the screen. Connect a score to its setText."""

    icon = "mdi6.format-text"
    initial_editor_props: ClassVar = {"text": "Text"}

    text = TranslatableText("", "What it says. @t:key looks it up in the scene's strings.")
    size = text_size_field(16.0)
    color = Color("#ffffff", "The colour of its letters.")
    shadow = Flag(False, "A dark edge, which keeps it readable over anything.")
    image = image_field("An icon to the left of its text.")
    image_height = pixel_field(
        0.0,
        "The icon's height. At 0, it follows the size of the letters.",
        incanto=Incanto.NO,
        when=lambda it: it.image,
    )

    @property
    def shown_image_size(self) -> tuple[int, int]:
        image = self.image_file.value
        return _fitted_size(image.size, 0, self.image_height or self.size * _ICON_PER_TEXT_SIZE) if image else (0, 0)

    @property
    def shown_text(self) -> str:
        return self.formatted(self.text)

    def readonly_props(self) -> dict[str, Any]:
        return {"shownText": self.shown_text}

    @handler("setText", Field[Any]("", "value"), incanto=Incanto.UNKNOWN)
    def set_text(self, value: object) -> None:
        """Shows a text or a number."""
        if (text := format_value(value, int(self.decimals))) != self.text:
            self.text = text


class UiImage(ImageElement, incanto=Incanto.NO):
    """An image on the screen, such as a logo, a portrait or a crosshair."""

    icon = "mdi6.image-outline"

    image = image_field("The image.")
    width = pixel_field(0.0, "Its width. At 0, it keeps the image's proportions.")
    height = pixel_field(0.0, "Its height. At 0, it keeps the image's proportions.")
    tint = Color("#ffffff", "Multiplies its colours, and may make it see-through.")
    pixel_art = Flag(False, "Keeps its pixels square and sharp when it is enlarged.")

    @property
    def shown_image_size(self) -> tuple[int, int]:
        image = self.image_file.value
        return _fitted_size(image.size if image else _PLACEHOLDER_SIZE, self.width, self.height)


def _fitted_size(natural: tuple[int, int], width: float, height: float) -> tuple[int, int]:
    """Returns a size in which a width or a height of 0 follows from the other, or else from the image."""
    scale = width / natural[0] or height / natural[1] or 1
    x, y = (
        min(max(round(it), 1), MAX_HUD_PIXELS) for it in (width or natural[0] * scale, height or natural[1] * scale)
    )
    return x, y


class UiBar(HudElement):
    """A bar that fills. Connect healthChanged to its setValue."""

    icon = "mdi6.battery-70"

    value = Number(100.0, "How much it holds.", step=0.5)
    max = Number(100.0, "The value that fills it.", minimum=0, step=0.5)
    width = pixel_field(200.0, "Its length.", minimum=16)
    color = Color("#5fd38a", "The colour of the filled part.", incanto=Incanto.UNKNOWN)
    label = TranslatableText("", "Words on the bar.", incanto=Incanto.UNKNOWN)

    @property
    def fill_fraction(self) -> float:
        return min(self.value / self.max, 1.0) if self.max > 0 and self.value > 0 else 0.0

    @handler("setValue", Number(0.0, "value"), Number(100.0, "max"), optional=1, incanto=Incanto.UNKNOWN)
    def set_value(self, value: float, maximum: float | None = None) -> None:
        """Sets the value, and the maximum too if one is given."""
        if maximum not in (None, self.max):
            self.set("max", maximum)
        if value != self.value:
            self.value = value


class UiBanner(FormattedText):
    """Large words that show for a moment, when show is called. Each takes the place of the last."""

    icon = "mdi6.bullhorn-outline"

    anchor = anchor_field("center")
    size = text_size_field(40.0, Incanto.UNKNOWN)
    color = Color("#ffffff", "The colour of its letters, unless show gives one.", incanto=Incanto.UNKNOWN)
    seconds = Number(
        2.0, "How long it stays, unless show says. 0 is until clear.", unit="s", minimum=0, incanto=Incanto.UNKNOWN
    )

    shown_color = ""
    opacity = 1.0

    _FADE_SECONDS = 0.25
    _text: str | None = None
    _seconds_left: float | None = None

    @property
    def shown_text(self) -> str:
        return "" if self._text is None else self.formatted(self._text)

    def readonly_props(self) -> dict[str, Any]:
        return {"shownText": self.shown_text}

    @handler("show", Field[Any]("", "text"), _BANNER_OPTIONS, optional=2)
    def show(self, text: object = "", options: Values | None = None) -> None:
        """Shows a message. The options are its `color`, and the `seconds` that it stays."""
        given = _BANNER_OPTIONS.read(options or {}, (), Diagnostics())
        self._text = format_value(text, int(self.decimals))
        self.opacity = 1.0
        self.shown_color = given["color"] or self.color
        seconds = given["seconds"] if given["seconds"] >= 0 else self.seconds
        self._seconds_left = seconds or None
        self.visible = True

    @handler("clear", incanto=Incanto.UNKNOWN)
    def clear(self) -> None:
        """Takes the message away."""
        self._text = self._seconds_left = None
        self.announce_state_change()

    def update(self, game: GameContext) -> None:
        """Counts the banner's time down, even while the game is paused, so that a menu can use it."""
        if self._seconds_left is None:
            return
        self._seconds_left -= game.dt
        if self._seconds_left < game.dt / 2:
            self.clear()
        elif self._seconds_left < self._FADE_SECONDS:
            self.opacity = self._seconds_left / self._FADE_SECONDS
            self.announce_state_change()
