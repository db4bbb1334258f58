"""The HUD's non-interactive elements: text, bars and banners."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from runtime.nodes.declared import handler
from runtime.nodes.hud.strings import Words, spelled
from runtime.nodes.hud.widget import Widget, anchored, pixels, text_size
from runtime.scene.containers import Record, Values
from runtime.scene.fields import Color, Field, Flag, Integer, Number
from runtime.scene.notes import Incanto, Notes

if TYPE_CHECKING:
    from runtime.game import Game

_BLANK = "{}"
_BANNER_OPTIONS = Record("options", {"color": Color("", ""), "seconds": Number(-1.0, "", minimum=0)}, open=True)


class Caption(Widget):
    format = Words("", "Words around its text, with {} where that goes: Score {}.", incanto=Incanto.NO)
    decimals = Integer(0, "How many decimals a number is shown with.", minimum=0, maximum=6, incanto=Incanto.NO)

    def formatted(self, text: str) -> str:
        template, translated = self.in_words(self.format), self.in_words(text)
        return template.replace(_BLANK, translated, 1) if _BLANK in template else template + translated


class UiText(Caption):
    """Words on the screen. Connect a score to its setText."""

    icon = "mdi6.format-text"
    starter_props: ClassVar = {"text": "Text"}

    text = Words("", "What it says. @t:key looks it up in the scene's strings.")
    size = text_size(16.0)
    color = Color("#ffffff", "The colour of its letters.")
    shadow = Flag(False, "A dark edge, which keeps it readable over anything.")

    @property
    def shown_text(self) -> str:
        return self.formatted(self.text)

    def readbacks(self) -> dict[str, Any]:
        return {"shownText": self.shown_text}

    @handler("setText", Field[Any]("", "value"), incanto=Incanto.UNKNOWN)
    def set_text(self, value: object) -> None:
        if (text := spelled(value, int(self.decimals))) != self.text:
            self.text = text


class UiBar(Widget):
    """A bar that fills. Connect healthChanged to its setValue."""

    icon = "mdi6.battery-70"

    value = Number(100.0, "How much it holds.", step=0.5)
    max = Number(100.0, "The value that fills it.", minimum=0, step=0.5)
    width = pixels(200.0, "Its length.", minimum=16)
    color = Color("#5fd38a", "The colour of the filled part.", incanto=Incanto.UNKNOWN)
    label = Words("", "Words on the bar.", incanto=Incanto.UNKNOWN)

    @property
    def share(self) -> float:
        return min(self.value / self.max, 1.0) if self.max > 0 and self.value > 0 else 0.0

    @handler("setValue", Number(0.0, "value"), Number(100.0, "max"), optional=1, incanto=Incanto.UNKNOWN)
    def set_value(self, value: float, maximum: float | None = None) -> None:
        if maximum not in (None, self.max):
            self.set("max", maximum)
        if value != self.value:
            self.value = value


class UiBanner(Caption):
    """Large words that show for a moment, when show is called. Each takes the place of the last."""

    icon = "mdi6.bullhorn-outline"

    anchor = anchored("center")
    size = text_size(40.0, Incanto.UNKNOWN)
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

    def readbacks(self) -> dict[str, Any]:
        return {"shownText": self.shown_text}

    @handler("show", Field[Any]("", "text"), _BANNER_OPTIONS, optional=2)
    def show(self, text: object = "", options: Values | None = None) -> None:
        given = _BANNER_OPTIONS.read(options or {}, (), Notes())
        self._text = spelled(text, int(self.decimals))
        self.opacity = 1.0
        self.shown_color = given["color"] or self.color
        seconds = given["seconds"] if given["seconds"] >= 0 else self.seconds
        self._seconds_left = seconds or None
        self.visible = True

    @handler("clear", incanto=Incanto.UNKNOWN)
    def clear(self) -> None:
        self._text = self._seconds_left = None
        self.announce()

    def update(self, game: Game) -> None:
        """Counts the banner's time down, even while the game is paused, so that a menu can use it."""
        if self._seconds_left is None:
            return
        self._seconds_left -= game.dt
        if self._seconds_left < game.dt / 2:
            self.clear()
        elif self._seconds_left < self._FADE_SECONDS:
            self.opacity = self._seconds_left / self._FADE_SECONDS
            self.announce()
