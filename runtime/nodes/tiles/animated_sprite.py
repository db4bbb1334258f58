"""A sprite that steps through the frames of a sheet."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.sprite_sheet import SpriteSheet
from diorama.runtime.nodes.animation.animated_skin import AnimatedSkin
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.containers import MapOf, Record
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Integer, Number, is_number
from diorama.runtime.scene.fields.text import Text, as_choice
from diorama.runtime.scene.problems import did_you_mean, excerpt

_ANIMATION = Record(
    "A run of frames.",
    {
        "from": Integer(0, "Its first frame.", minimum=0, step=0.05),
        "to": Integer(0, "Its last frame. Below the first, it plays backward.", minimum=0, step=0.05),
        "fps": Number(10.0, "Frames a second.", minimum=0, maximum=1000, step=0.1),
        "loop": Flag(True, "When off, it stops on its last frame."),
    },
)


def _frame_size_field(side: str) -> Integer:
    return Integer(
        0,
        f"The {side} of a frame. At 0 it is what the sheet's asset says, or else the picture's.",
        unit="px",
        minimum=0,
        step=0.25,
        group="Animation",
    )


class AnimatedSprite2D(Sprite2D, AnimatedSkin, incanto=Incanto.UNKNOWN):
    """Draws one frame of a sheet at a time. Frames are counted from 0, along each row from the top."""

    icon = "mdi6.filmstrip"
    signals = (*Sprite2D.signals, "animationFinished")

    frame_width = _frame_size_field("width")
    frame_height = _frame_size_field("height")
    animations = MapOf(_ANIMATION, "Its animations, by name.", group="Animation")
    autoplay = Text("", "The animation that it starts with.", group="Animation")
    frame = Integer(0, "The frame that it shows.", minimum=0, step=0.05, group="Animation")

    playing = ""
    _seconds = 0.0
    _sheet: SpriteSheet | None = None

    @property
    def sheet(self) -> SpriteSheet | None:
        asset = None
        if self.file.value:
            asset = self.prop_layer_of("texture").scope.file.data.get("assets", {}).get(self.texture[1:])
        sides = [self.get(name) or (asset or {}).get(name, 0) for name in ("frameWidth", "frameHeight")]
        cell = tuple(side if is_number(side) and side > 0 else 0 for side in sides)
        self._sheet = SpriteSheet.from_image(picture, cell) if (picture := self.picture) else None
        return self._sheet

    @property
    def image(self) -> ImageData | None:
        return sheet.frame(min(int(self.frame), len(sheet) - 1)) if (sheet := self.sheet) else None

    def has_animation(self, animation: str) -> bool:
        return animation in self.animations

    def ensure_playing(self, animation: str, loops: bool) -> None:
        if animation != self.playing:
            self.play(animation)

    @handler("play", Text("", "The animation's name."))
    def play(self, animation: str) -> None:
        """Starts an animation from its first frame."""
        self.playing = animation
        self._seconds = 0.0
        self._advance(0)

    @handler("stop")
    def stop(self) -> None:
        """Stops the animation."""
        self.playing = ""

    def ready(self, game: GameContext) -> None:
        self.play(self.playing or self.autoplay)

    def fixed_update(self, game: GameContext) -> None:
        self._advance(game.dt)

    def readonly_props(self) -> dict[str, Any]:
        return {"playing": self.playing}

    def inspector_field_for(self, field: Field[Any]) -> Field[Any]:
        return as_choice(field, self.autoplay, list(self.animations)) if field.name == "autoplay" else field

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        yield from super().check()
        if self.autoplay and not self.has_animation(self.autoplay):
            message = f"It has no animation {excerpt(self.autoplay)}.{did_you_mean(self.autoplay, self.animations)}"
            yield Diagnostic("warning", "unplayed-clip", message, ("props", "autoplay"))
        for name, clip in self.animations.items():
            if (sheet := self.sheet) and max(clip["from"], clip["to"]) >= len(sheet):
                message = f"{excerpt(name)} runs past the sheet's last frame, which is {len(sheet) - 1}."
                yield Diagnostic("warning", "out-of-range", message, ("props", "animations", name))

    def _advance(self, seconds: float) -> None:
        if not (clip := self.animations.get(self.playing)):
            return
        self._seconds += seconds
        count = abs(clip["to"] - clip["from"]) + 1
        frames_elapsed = int(self._seconds * clip["fps"] + 1e-6)
        step = frames_elapsed % count if clip["loop"] else min(frames_elapsed, count - 1)
        frame = clip["from"] + (step if clip["to"] > clip["from"] else -step)
        if self.frame != frame:
            self.frame = frame
        if frames_elapsed >= count and not clip["loop"]:
            self.stop()
            self.emit("animationFinished")
