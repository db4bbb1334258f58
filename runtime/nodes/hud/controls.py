"""The base of the HUD's interactive controls, and the button."""

from typing import Any, ClassVar

from runtime.nodes.declared import handler
from runtime.nodes.hud.strings import Words
from runtime.nodes.hud.widget import Widget, text_size
from runtime.nodes.node import Toggled
from runtime.scene.fields import Flag
from runtime.scene.notes import Incanto


class Control(Widget, Toggled):
    enabled = Flag(True, "When off, it is greyed and can't be worked.", incanto=Incanto.UNKNOWN)

    @property
    def is_usable(self) -> bool:
        return self.enabled and self.is_shown

    @handler("press", incanto=Incanto.NO)
    def press(self) -> None:
        """Activates the control as a click does. Nothing happens while it is hidden or disabled."""
        if self.is_usable:
            self.activate()

    def activate(self) -> None: ...

    def adjust(self, direction: int) -> bool:
        """Handles left (−1) or right (1), and returns whether the control used it."""
        return False


class UiButton(Control):
    """A button for the mouse, keys and pad."""

    icon = "mdi6.gesture-tap-button"
    signals = ("pressed",)
    starter_props: ClassVar = {"text": "Button"}

    text = Words("", "What it says. @t:key looks it up in the scene's strings.")
    size = text_size(16.0)

    def readbacks(self) -> dict[str, Any]:
        return {"shownText": self.in_words(self.text)}

    def activate(self) -> None:
        self.emit("pressed")
