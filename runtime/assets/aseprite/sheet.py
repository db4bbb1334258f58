"""An Aseprite file as one image, which has its frames side by side and knows its animations."""

import math
from collections import Counter
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from diorama.runtime.assets.aseprite.drawing import FramePainter
from diorama.runtime.assets.aseprite.file import AsepriteFile, Direction, Tag, parse_aseprite
from diorama.runtime.assets.model import AssetError, ImageData
from diorama.runtime.assets.sprite_clip import SpriteClip

MAX_TAG_FRAMES = 1 << 20  # over all tags, with their repeats written out


@dataclass(frozen=True, eq=False)
class AsepriteSheet(ImageData):
    frame_size: tuple[int, int] = (0, 0)
    frame_count: int = 1
    clips: dict[str, SpriteClip] = field(default_factory=dict)


def read_aseprite(data: bytes, max_size: int) -> AsepriteSheet:
    """The frames go on in further rows where one row would be wider than `max_size`."""
    file = parse_aseprite(data)
    (width, height), frame_count = file.size, len(file.frames)
    columns = min(frame_count, max_size // width)
    if not columns or (rows := math.ceil(frame_count / columns)) * height > max_size:
        raise AssetError(f"Its frames do not fit on a sheet of {max_size} pixels a side.")
    clips, painter = _clips(file), FramePainter(file)
    pixels = np.zeros((rows * height, columns * width, 4), np.uint8)
    for index, frame in enumerate(file.frames):
        row, column = divmod(index, columns)
        painter.draw(frame, pixels[row * height :, column * width :][:height, :width])
    warnings = tuple(dict.fromkeys(file.warnings + painter.warnings))
    return AsepriteSheet(pixels, warnings=warnings, frame_size=file.size, frame_count=frame_count, clips=clips)


def _clips(file: AsepriteFile) -> dict[str, SpriteClip]:
    """Returns a clip for each tag. Several frames with no tag make one clip, called "default"."""
    last = len(file.frames) - 1
    tags = file.tags or ([Tag("default", 0, last, Direction.FORWARD, 0)] if last else [])
    if sum((tag.last - tag.first + 1) * (tag.repeat or 2) for tag in tags) > MAX_TAG_FRAMES:
        raise AssetError(f"Its tags play more than {MAX_TAG_FRAMES:,} frames, counting their repeats.")
    clips: dict[str, SpriteClip] = {}
    next_numbers = {tag.name: count(2) for tag in tags}
    for tag in tags:
        name = tag.name or "default"
        while name in clips:  # Aseprite lets tags share a name
            name = f"{tag.name or 'default'} {next(next_numbers[tag.name])}"
        frames = _frames_of(tag)
        times = [file.frames[frame].milliseconds for frame in frames]
        usual = Counter(times).most_common(1)[0][0]
        clips[name] = SpriteClip(frames, 1000 / usual, not tag.repeat, [time / usual for time in times])
    return clips


def _frames_of(tag: Tag) -> list[int]:
    frames = list(range(tag.first, tag.last + 1))
    if tag.direction in (Direction.REVERSE, Direction.PING_PONG_REVERSE):
        frames.reverse()
    if tag.direction in (Direction.FORWARD, Direction.REVERSE) or len(frames) == 1:
        return frames * (tag.repeat or 1)
    there_and_back = frames + frames[-2:0:-1]  # the frame at each turn is shown once
    return (there_and_back * tag.repeat)[: tag.repeat * (len(frames) - 1) + 1] if tag.repeat else there_and_back
