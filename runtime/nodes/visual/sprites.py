"""The nodes that draw images and text in 2D."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.fonts import FontData, read_font
from diorama.runtime.assets.image_parts import cropped, with_transparent_color
from diorama.runtime.assets.images import read_image, sprite_quad
from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.text_image import MAX_CHARACTERS, render_text
from diorama.runtime.geometry import meshes
from diorama.runtime.nodes.core.asset_ref import AssetRef
from diorama.runtime.nodes.core.font_prop import font_field, font_warnings
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.spatial import Node2D
from diorama.runtime.nodes.visual.meshes import Visual
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.geometry import ImageRegion
from diorama.runtime.scene.fields.numbers import Number, Vector
from diorama.runtime.scene.fields.references import FileReference
from diorama.runtime.scene.fields.text import Choice, Color, MultilineText

_PLACEHOLDER = Visual(meshes.square(), (64.0, 64.0, 1.0), (0.68, 0.72, 0.82), opacity=0.6, corner_radius=10)
_GUESSED = Incanto.UNKNOWN


def _anchor_field() -> Vector:
    help = "The point that lies on the node: 0, 0 is the top left, and 0.5, 1 the middle of the bottom."
    return Vector((0.5, 0.5), help, step=0.005, incanto=_GUESSED)


class Sprite2D(Node2D):
    """Draws an image. One that can't be loaded shows as a placeholder."""

    icon = "mdi6.image"
    has_guessed_props = True

    texture = FileReference("texture", IMAGE_SUFFIXES, "The image.", incanto=_GUESSED)
    region = ImageRegion(
        "The part of the image that it draws: x, y, width and height. If empty, it draws all of it.",
        unit="px",
        minimum=0,
        step=0.25,
        incanto=Incanto.NO,
    )
    tint = Color("#ffffff", "Multiplies its colours, and may make it see-through.")
    flip_x = Flag(False, "Mirrors it from left to right.", incanto=_GUESSED)
    flip_y = Flag(False, "Turns it upside down.", incanto=_GUESSED)
    anchor = _anchor_field()
    pixel_art = Flag(False, "Keeps its pixels square and sharp when it is enlarged.", incanto=_GUESSED)
    transparent_color = Color("", "Pixels of exactly this colour are not drawn.", incanto=Incanto.NO)

    # An image's cache keeps only what something else holds.
    _part: ImageData | None = None
    _picture: ImageData | None = None

    @cached_property
    def file(self) -> AssetRef[ImageData]:
        return AssetRef(self, "texture", read_image)

    @property
    def has_real_size(self) -> bool:
        return self.file.value is not None

    def finish_loading(self) -> None:
        self.file.wait_until_loaded()

    @property
    def picture(self) -> ImageData | None:
        """The region of the texture, without its transparent colour. An animated sprite cuts its frames from this."""
        whole = self.file.value
        self._part = cropped(whole, tuple(self.region)) if whole else None
        self._picture = with_transparent_color(self._part, self.transparent_color) if self._part else None
        return self._picture

    @property
    def image(self) -> ImageData | None:
        return self.picture

    def visual(self) -> Visual:
        if (image := self.image) is None:
            return _PLACEHOLDER
        *color, opacity = parse_color(self.tint)
        quad = sprite_quad(image, self.anchor, (self.flip_x, self.flip_y))
        return Visual(quad, (1.0, 1.0, 1.0), tuple(color), opacity, is_pixel_art=self.pixel_art)

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if warning := self.file.load_warning:
            yield Diagnostic("warning", "placeholder-image", warning, ("props", "texture"))
        elif (whole := self.file.value) and self.region:
            x, y, width, height = map(round, self.region)
            if not (0 < width <= whole.size[0] - x and 0 < height <= whole.size[1] - y):
                message = "The region is empty, or reaches past the image, which is {} × {} px.".format(*whole.size)
                yield Diagnostic("warning", "out-of-range", message, ("props", "region"))


class Label(Node2D):
    """Draws text in the scene."""

    icon = "mdi6.format-text"
    has_guessed_props = True
    initial_editor_props: ClassVar = {"text": "Label"}

    text = MultilineText("", "What it says.", incanto=_GUESSED)
    font_size = Number(24.0, "The height of a line.", unit="px", minimum=1, maximum=1000, step=0.25, incanto=_GUESSED)
    color = Color("#ffffff", "Its colour, which may be see-through.", incanto=_GUESSED)
    align = Choice(
        "center",
        ["left", "center", "right"],
        "How its lines sit.",
        closed=False,
        when=lambda label: "\n" in label.text or label.wrap_width > 0,
        incanto=_GUESSED,
    )
    anchor = _anchor_field()
    wrap_width = Number(
        0.0, "The width at which its lines break. 0 is off.", unit="px", minimum=0, step=1, incanto=Incanto.NO
    )
    bold = Flag(False, "Draws it in a bold face.", incanto=Incanto.NO)
    italic = Flag(False, "Slants its letters.", incanto=Incanto.NO)
    font = font_field("Its font, in place of the system's.")

    @cached_property
    def font_file(self) -> AssetRef[FontData]:
        return AssetRef(self, "font", read_font)

    def finish_loading(self) -> None:
        self.font_file.wait_until_loaded()

    @property
    def has_real_size(self) -> bool:
        """False, because the text's size depends on the machine's fonts."""
        return False

    def visual(self) -> Visual | None:
        if not self.text.strip():
            return None
        image, texel = render_text(
            self.text, self.font_size, self.align, self.wrap_width, self.bold, self.italic, self.font_file.value
        )
        *color, opacity = parse_color(self.color)
        return Visual(sprite_quad(image, self.anchor), (texel, texel, 1.0), tuple(color), opacity)

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        yield from font_warnings(self.font_file)
        if (font := self.font_file.value) and not font.can_draw(self.text[:MAX_CHARACTERS]):
            message = f"The default font stands in for {self.font_file.name}, in which some letters are damaged."
            yield Diagnostic("warning", "missing-font", message, ("props", "font"))
        if len(self.text) > MAX_CHARACTERS:
            yield Diagnostic("warning", "out-of-range", f"Only the first {MAX_CHARACTERS:,} letters are drawn.")
