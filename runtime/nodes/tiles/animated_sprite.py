"""A sprite that steps through the frames of a sheet."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from diorama.runtime.assets.aseprite.sheet import AsepriteSheet
from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.sprite_clip import SpriteClip
from diorama.runtime.assets.sprite_sheet import SpriteSheet
from diorama.runtime.nodes.animation.animated_skin import AnimatedSkin
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.containers import ListOf, MapOf, Record, Values
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Integer, Number, is_number
from diorama.runtime.scene.fields.text import Text, as_choice
from diorama.runtime.scene.problems import did_you_mean, excerpt


def _is_a_run(animation: Values) -> bool:
    return not animation["frames"]


ANIMATION = Record(
    "A run of frames, or a list of them.",
    {
        "from": Integer(0, "Its first frame.", minimum=0, step=0.05, when=_is_a_run),
        "to": Integer(0, "Its last frame. Below the first, it plays backward.", minimum=0, step=0.05, when=_is_a_run),
        "frames": ListOf(
            Integer(0, "A frame of the sheet.", minimum=0, step=0.05),
            "Its frames in any order, in place of from and to.",
            when=lambda animation: bool(animation["frames"]),
            incanto=Incanto.NO,
        ),
        "durations": ListOf(
            Number(1.0, "2 shows the frame for twice as long.", minimum=0.001, step=0.05),
            "How long each of its frames lasts, as a multiple of 1 / fps. One that is left out is 1.",
            when=lambda animation: bool(animation["durations"]),
            incanto=Incanto.NO,
        ),
        "fps": Number(10.0, "Frames a second.", minimum=0, maximum=1000, step=0.1),
        "loop": Flag(True, "When off, it stops on its last frame."),
    },
)


def _frame_size_field(side: str) -> Integer:
    return Integer(
        0,
        f"The {side} of a frame. At 0 it is what the sheet's asset or Aseprite file says, or else the picture's.",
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
    animations = MapOf(ANIMATION, "Its animations, by name. An Aseprite file adds one for each tag.", group="Animation")
    autoplay = Text("", "The animation that it starts with.", group="Animation")
    frame = Integer(0, "The frame that it shows.", minimum=0, step=0.05, group="Animation")

    playing = ""
    _seconds = 0.0
    _sheet: SpriteSheet | None = None
    _clips: tuple[Values | None, AsepriteSheet | None, dict[str, SpriteClip]] = (None, None, {})  # with their sources

    @property
    def sheet(self) -> SpriteSheet | None:
        asset = None
        if self.file.value:
            asset = self.prop_layer_of("texture").scope.file.data.get("assets", {}).get(self.texture[1:])
        sides = [self.get(name) or (asset or {}).get(name, 0) for name in ("frameWidth", "frameHeight")]
        usual = aseprite.frame_size if (aseprite := self.aseprite) else (0, 0)
        cell = tuple(side if is_number(side) and side > 0 else it for side, it in zip(sides, usual, strict=True))
        self._sheet = SpriteSheet.from_image(picture, cell) if (picture := self.picture) else None
        return self._sheet

    @property
    def image(self) -> ImageData | None:
        return sheet.frame(min(int(self.frame), len(sheet) - 1)) if (sheet := self.sheet) else None

    @property
    def tag_clips(self) -> dict[str, SpriteClip]:
        """The animations that the tags of its Aseprite file give."""
        return aseprite.clips if (aseprite := self.aseprite) else {}

    @property
    def clips(self) -> dict[str, SpriteClip]:
        """All that it can play, by name. One of its own `animations` takes the place of a tag of the same name."""
        own, aseprite = self.get("animations"), self.aseprite
        if own is not self._clips[0] or aseprite is not self._clips[1]:
            self._clips = own, aseprite, self.tag_clips | {name: _clip_of(it) for name, it in own.items()}
        return self._clips[2]

    def clip_named(self, name: str) -> str:
        """Returns the animation that a name stands for, or "" if there is none. A tag's capitals do not matter."""
        if name in self.clips:
            return name
        return next((tag for tag in self.tag_clips if tag.lower() == name.lower()), "")

    def has_animation(self, animation: str) -> bool:
        return bool(self.clip_named(animation))

    def ensure_playing(self, animation: str, loops: bool) -> None:
        if self.clip_named(animation) != self.playing:
            self.play(animation)

    @handler("play", Text("", "The animation's name."))
    def play(self, animation: str) -> None:
        """Starts an animation from its first frame."""
        self.playing = self.clip_named(animation) or animation
        self._seconds = 0.0
        self._advance(0)

    @handler("stop")
    def stop(self) -> None:
        """Stops the animation."""
        self.playing = ""

    def ready(self, game: GameContext) -> None:
        self.play(self.playing or self.autoplay)

    def fixed_update(self, game: GameContext) -> None:
        self._advance(0 if self.is_held_still else game.dt)

    def readonly_props(self) -> dict[str, Any]:
        return {"playing": self.playing}

    def inspector_field_for(self, field: Field[Any]) -> Field[Any]:
        return as_choice(field, self.autoplay, list(self.clips)) if field.name == "autoplay" else field

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        yield from super().check()
        if self.autoplay and not self.has_animation(self.autoplay):
            message = f"It has no animation {excerpt(self.autoplay)}.{did_you_mean(self.autoplay, self.clips)}"
            yield Diagnostic("warning", "unplayed-clip", message, ("props", "autoplay"))
        for name, clip in self.animations.items():
            if (sheet := self.sheet) and max(clip["frames"] or (clip["from"], clip["to"])) >= len(sheet):
                message = f"{excerpt(name)} runs past the sheet's last frame, which is {len(sheet) - 1}."
                yield Diagnostic("warning", "out-of-range", message, ("props", "animations", name))

    @property
    def aseprite(self) -> AsepriteSheet | None:
        """Its texture, if that is an Aseprite file."""
        return image if isinstance(image := self.file.value, AsepriteSheet) else None

    def _advance(self, seconds: float) -> None:
        if not (clip := self.clips.get(self.playing)):
            return
        self._seconds += seconds
        step, has_finished = clip.step_at(self._seconds)
        if self.frame != clip.frames[step]:
            self.frame = clip.frames[step]
        if has_finished:
            self.stop()
            self.emit("animationFinished")


def _clip_of(animation: Values) -> SpriteClip:
    first, last = int(animation["from"]), int(animation["to"])
    step = 1 if last >= first else -1
    frames = [int(it) for it in animation["frames"]] or range(first, last + step, step)
    return SpriteClip(frames, animation["fps"], animation["loop"], animation["durations"][: len(frames)])
