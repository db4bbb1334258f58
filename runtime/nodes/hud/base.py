"""The base classes of the HUD's nodes, and the panel that groups them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar, Unpack

from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.fonts import FontData, read_font
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.model import ImageData
from diorama.runtime.nodes.core.asset_ref import AssetRef
from diorama.runtime.nodes.core.font_prop import font_field, font_warnings
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.hud.localization import ENGLISH, missing_strings, translated
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.field import FieldOptions, Flag
from diorama.runtime.scene.fields.numbers import Number, Vector
from diorama.runtime.scene.fields.references import FileReference
from diorama.runtime.scene.fields.text import Choice, Color
from diorama.runtime.scene.json_text import Json

ANCHORS = ("topLeft", "top", "topRight", "left", "center", "right", "bottomLeft", "bottom", "bottomRight")
STATE_CHANGE = "state"  # announced in place of a prop's name when other displayed state has changed
MAX_HUD_PIXELS = 4000


def pixel_field(
    default: float, help: str, minimum: float = 0, maximum: float = MAX_HUD_PIXELS, **options: Unpack[FieldOptions]
) -> Number:
    options["unit"] = "px"
    return Number(default, help, minimum=minimum, maximum=maximum, step=0.25, **options)


def text_size_field(default: float, incanto: Incanto = Incanto.YES) -> Number:
    return pixel_field(default, "The height of its letters.", minimum=6, maximum=200).with_incanto(incanto)


def anchor_field(default: str) -> Choice:
    help = "Where on the screen it sits. Those that share an anchor are stacked."
    return Choice(default, ANCHORS, help, closed=False, when=lambda it: not it.panel)


def image_field(help: str) -> FileReference:
    return FileReference("texture", IMAGE_SUFFIXES, help, incanto=Incanto.NO)


def image_border_field() -> Number:
    help = "How much of each side of the image is not stretched, so that a frame keeps its corners."
    return pixel_field(0.0, help, incanto=Incanto.NO, when=lambda it: it.image)


class HudNode(Node):
    category = "HUD"
    is_layer: ClassVar[bool] = False

    visible = Flag(True, "When off, it and all under it are hidden.")
    font = font_field("The font of its text, and of the widgets under it.")

    game: GameContext | None = None  # None in the editor's preview

    @property
    def hud_chain(self) -> list[HudNode]:
        """This node, followed by its ancestors that are HUD nodes."""
        return [it for it in self.self_and_ancestors() if isinstance(it, HudNode)]

    @property
    def is_on_layer(self) -> bool:
        return not self.is_template and any(it.is_layer for it in self.hud_chain)

    @property
    def is_shown(self) -> bool:
        return all(it.visible for it in self.hud_chain) and self.is_on_layer

    @property
    def stored(self) -> dict[str, Json]:
        return self.game.stored if self.game else {}

    @cached_property
    def font_file(self) -> AssetRef[FontData]:
        return AssetRef(self, "font", read_font)

    @property
    def shown_font(self) -> AssetRef[FontData] | None:
        """The nearest font that has loaded, of its own and those of the panels and the layer above it."""
        return next((it.font_file for it in self.hud_chain if it.font_file.value), None)

    def finish_loading(self) -> None:
        self.font_file.wait_until_loaded()

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        yield from font_warnings(self.font_file)

    def ready(self, game: GameContext) -> None:
        self.game = game

    def translate(self, text: str) -> str:
        return translated(text, self, str(self.stored.get("language", ENGLISH)))

    def announce_state_change(self) -> None:
        self.tree.notify_changed(self, STATE_CHANGE)

    @handler("show", incanto=Incanto.UNKNOWN)
    def show(self) -> None:
        """Turns `visible` on."""
        self.visible = True

    @handler("hide", incanto=Incanto.UNKNOWN)
    def hide(self) -> None:
        """Turns `visible` off."""
        self.visible = False


class HudElement(HudNode):
    anchor = anchor_field("topLeft")
    offset = Vector(
        (0.0, 0.0),
        "Moves it from its anchor. +y is down.",
        unit="px",
        minimum=-MAX_HUD_PIXELS,
        maximum=MAX_HUD_PIXELS,
        step=0.5,
        incanto=Incanto.UNKNOWN,
        when=lambda it: not it.panel,
    )

    @property
    def panel(self) -> UiPanel | None:
        """The panel that lays this element out, if it is in one."""
        return next((it for it in self.hud_chain[1:] if isinstance(it, UiPanel)), None)

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not self.panel and not any(it.is_layer for it in self.hud_chain) and self.parent:
            yield Diagnostic("warning", "needs-hud-layer", f"A {self.type_name} is shown only under a HudLayer.")
        yield from missing_strings(self)
        yield from super().check()


class ImageElement(HudElement):
    """An element that has an `image` prop."""

    @cached_property
    def image_file(self) -> AssetRef[ImageData]:
        return AssetRef(self, "image", read_image)

    def finish_loading(self) -> None:
        super().finish_loading()
        self.image_file.wait_until_loaded()

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        yield from super().check()
        if (asset := self.image_file.asset) and asset.error:
            message = f"It is shown without its image {self.image_file.name}. {asset.error}"
            yield Diagnostic("warning", "placeholder-image", message, ("props", "image"))


class UiPanel(ImageElement):
    """A box that lays out the widgets under it."""

    icon = "mdi6.view-agenda-outline"

    layout = Choice("column", ["column", "row"], "Which way its widgets follow each other.", closed=False)
    gap = pixel_field(8.0, "The space between its widgets.")
    padding = pixel_field(12.0, "The space around them.")
    background = Color("rgba(14,18,27,0.86)", "Its colour.", when=lambda it: not it.image)
    radius = pixel_field(10.0, "How round its corners are.", when=lambda it: not it.image)
    image = image_field("An image that is stretched behind its widgets, in place of its colour.")
    image_border = image_border_field()
    menu = Flag(
        False, "While it shows, it takes the menu keys and frees the pointer, though play goes on.", incanto=Incanto.NO
    )
