"""The base of the HUD's interactive controls, and the button."""

from typing import Any, ClassVar

from diorama.runtime.nodes.core.node import ToggleableNode
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.hud.base import HudElement, ImageElement, image_border_field, image_field, text_size_field
from diorama.runtime.nodes.hud.localization import TranslatableText
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.field import Flag


class HudControl(HudElement, ToggleableNode):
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


class UiButton(HudControl, ImageElement):
    """A button for the mouse, keys and pad."""

    icon = "mdi6.gesture-tap-button"
    signals = ("pressed",)
    initial_editor_props: ClassVar = {"text": "Button"}

    text = TranslatableText("", "What it says. @t:key looks it up in the scene's strings.")
    size = text_size_field(16.0)
    image = image_field("An image that is stretched behind its text, in place of the plain button.")
    image_border = image_border_field()

    def readonly_props(self) -> dict[str, Any]:
        return {"shownText": self.translate(self.text)}

    def activate(self) -> None:
        self.emit("pressed")
