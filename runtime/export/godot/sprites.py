"""Converts 2D sprites, rectangles and labels."""

import math

import numpy as np

from diorama.runtime.assets.text_image import ITALIC_SLANT
from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.values import (
    WHITE,
    Resource,
    color,
    constructed,
    packed,
    string_name,
    unique_name,
    vector,
)
from diorama.runtime.level.data import LevelNode
from diorama.runtime.scene.json_text import Json

_FILTER_NEAREST, _FILTER_LINEAR = 1, 2
_AUTOWRAP_WORD_SMART = 3
_EMBOLDEN = 0.8
_STEPS_PER_ROOT_OF_RADIUS = 1.5  # which keeps a corner within a seventh of a pixel of round
_ALIGNMENTS = {"left": 0, "center": 1, "right": 2}
_GROW_DIRECTIONS = (1, 2, 0)  # away from an anchor at the start, in the middle and at the end
_LINE_HEIGHT, _LETTER_WIDTH = 1.25, 0.6  # as shares of the font's size


def set_tint_and_filter(converted: GodotNode, drawing: Json) -> None:
    converted.set("self_modulate", color(drawing["color"]), WHITE)
    set_filter(converted, drawing)


def set_filter(converted: GodotNode, drawing: Json) -> None:
    converted.set("texture_filter", _FILTER_NEAREST if drawing["pixelArt"] else _FILTER_LINEAR)


def convert_sprite(node: LevelNode, context: Context) -> GodotNode:
    sprite = node["sprite"]
    texture = context.files.image(sprite["file"])
    converted = GodotNode("AnimatedSprite2D" if "frames" in sprite else "Sprite2D")
    set_tint_and_filter(converted, sprite)
    if "frames" in sprite:
        _set_animations(converted, sprite, node["props"]["autoplay"], texture)
    else:
        converted.set("texture", texture)
        if sprite["region"][2:] != sprite["imageSize"]:
            converted.set("region_enabled", True, False)
            converted.set("region_rect", constructed("Rect2", sprite["region"]))
            converted.set("region_filter_clip_enabled", True, False)
    left, top, width, height = sprite["bounds"]
    converted.set("offset", vector((left + width / 2, top + height / 2)), vector((0, 0)))
    converted.set("flip_h", sprite["flipX"], False)
    converted.set("flip_v", sprite["flipY"], False)
    return converted


def _set_animations(converted: GodotNode, sprite: Json, autoplay: str, texture: Resource) -> None:
    def animation(name: str, clip: Json) -> Json:
        regions = [constructed("Rect2", sprite["frames"][index]) for index in clip["frames"]]
        textures = [Resource("AtlasTexture", atlas=texture, region=it, filter_clip=True) for it in regions]
        durations = clip.get("durations", [1] * len(textures))
        frames = [{"duration": float(time), "texture": it} for time, it in zip(durations, textures, strict=True)]
        return {"frames": frames, "loop": clip["loop"], "name": string_name(name), "speed": float(clip["fps"])}

    clips = dict(sprite["animations"])
    shown, frame = autoplay, 0
    if autoplay not in clips:  # it stands still on one frame of the sheet
        shown, frame = unique_name("default", set(clips)), sprite["frames"].index(sprite["region"])
        clips[shown] = {"frames": range(len(sprite["frames"])), "fps": 10, "loop": True}
    converted.set("sprite_frames", Resource("SpriteFrames", animations=[animation(*it) for it in clips.items()]))
    converted.set("animation", string_name(shown), string_name("default"))
    converted.set("autoplay", autoplay if shown == autoplay else "", "")
    converted.set("frame", frame, 0)


def convert_rect(node: LevelNode, context: Context) -> GodotNode:
    """Returns a Polygon2D, since Godot's ColorRect is not a Node2D, and has no round corners."""
    rect = node["rect"]
    half_width, half_height = rect["size"][0] / 2, rect["size"][1] / 2
    radius = min(rect["cornerRadius"], half_width, half_height)
    steps = math.ceil(math.sqrt(radius) * _STEPS_PER_ROOT_OF_RADIUS)
    points: list[tuple[float, float]] = []
    for quarter, (x, y) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        centre_x, centre_y = x * (half_width - radius), y * (half_height - radius)
        for step in range(steps + 1):
            angle = (quarter + step / max(steps, 1)) * math.pi / 2
            points.append(
                (round(centre_x + radius * math.cos(angle), 3), round(centre_y + radius * math.sin(angle), 3))
            )
    converted = GodotNode("Polygon2D")
    converted.set("color", color(rect["color"]), WHITE)
    converted.set("polygon", packed("Vector2", list(dict.fromkeys(points)) if half_width and half_height else []))
    return converted


def convert_label(node: LevelNode, context: Context) -> GodotNode:
    """Returns a Node2D with a Label that grows away from its anchor, whatever the size of Godot's font."""
    label = node["label"]
    lines, anchor = label["text"].split("\n"), np.array(label["anchor"])
    nearest = np.round(anchor * 2).clip(0, 2).astype(int)
    guessed_size = np.array([max(map(len, lines)) * _LETTER_WIDTH, len(lines) * _LINE_HEIGHT]) * label["fontSize"]
    x, y = ((nearest / 2 - anchor) * guessed_size).tolist()
    text = GodotNode("Label")
    left, right = x, x
    if width := label["wrapWidth"]:
        left, right = -label["anchor"][0] * width, (1 - label["anchor"][0]) * width
    for side, offset in (("left", left), ("top", y), ("right", right), ("bottom", y)):
        text.set(f"offset_{side}", offset, 0.0)
    text.set("grow_horizontal", _GROW_DIRECTIONS[nearest[0]], 1)
    text.set("grow_vertical", _GROW_DIRECTIONS[nearest[1]], 1)
    text.set("theme_override_colors/font_color", color(label["color"]))
    text.set("theme_override_constants/line_spacing", -round(label["fontSize"] / 8))
    text.set("theme_override_font_sizes/font_size", max(round(label["fontSize"]), 1))
    font: Resource | None = context.files.font(label["font"]) if "font" in label else None
    if label["bold"] or label["italic"]:
        base = {"base_font": font} if font else {}
        slant = constructed("Transform2D", (1, ITALIC_SLANT * label["italic"], 0, 1, 0, 0))
        font = Resource("FontVariation", base, variation_embolden=_EMBOLDEN * label["bold"], variation_transform=slant)
    text.set("theme_override_fonts/font", font, None)
    text.set("text", label["text"], "")
    text.set("autowrap_mode", _AUTOWRAP_WORD_SMART if width else 0, 0)
    text.set("horizontal_alignment", _ALIGNMENTS.get(label["align"], 1), 0)
    return GodotNode("Node2D").add(text)
