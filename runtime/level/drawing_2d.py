"""What a resolved 2D node shows: its `sprite`, `tiles`, `rect`, `polygon`, `label`, `parallax` or `camera`."""

import numpy as np

from diorama.runtime.assets.image_parts import region_within
from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.png import png_data_uri
from diorama.runtime.assets.sprite_clip import SpriteClip
from diorama.runtime.assets.sprite_sheet import SpriteSheet
from diorama.runtime.level.art_2d import resolve_parallax, resolve_polygon
from diorama.runtime.level.data import numbers
from diorama.runtime.level.tables import LevelTables
from diorama.runtime.level.tiles import resolve_tiles
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.visual.cameras import Camera2D
from diorama.runtime.nodes.visual.meshes import ColorRect2D, Visual
from diorama.runtime.nodes.visual.parallax import Parallax2D
from diorama.runtime.nodes.visual.polygon import Polygon2D
from diorama.runtime.nodes.visual.sprites import Label, Sprite2D
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.json_text import Json


def resolve_drawing_2d(node: Node, tables: LevelTables) -> Json:
    """Returns the keys to add to the node's data."""
    if isinstance(node, Sprite2D) and (image := node.file.value):
        return {"sprite": _sprite(node, image, tables)}
    if isinstance(node, Sprite2D | ColorRect2D):  # a sprite with no image shows a placeholder
        return {"rect": _rect(node.visual())}
    if isinstance(node, TileMap2D):
        return {"tiles": resolve_tiles(node, tables)}
    if isinstance(node, Polygon2D) and (mesh := node.mesh):
        return {"polygon": resolve_polygon(node, mesh, tables)}
    if isinstance(node, Parallax2D):
        return {"parallax": resolve_parallax(node)}
    if isinstance(node, Label):
        return {"label": _label(node, tables)}
    if isinstance(node, Camera2D):
        return {"camera": _camera(node)}
    return {}


def _sprite(sprite: Sprite2D, image: ImageData, tables: LevelTables) -> Json:
    assert sprite.file.asset and sprite.picture
    if sprite.transparent_color:  # the pixels are embedded, so that no reader has to take the colour out
        image, region = sprite.picture, [0, 0, *sprite.picture.size]
        if image not in tables.data_uris:
            tables.data_uris[image] = png_data_uri(image, sprite.name)
        file = tables.data_uris[image]
    else:
        region = list(region_within(image, tuple(sprite.region)))
        file = tables.add_file(sprite.file.asset.source)
    data: Json = {
        "file": file,
        "imageSize": list(image.size),
        "region": region,
        "flipX": sprite.flip_x,
        "flipY": sprite.flip_y,
        "color": list(parse_color(sprite.tint)),
        "pixelArt": sprite.pixel_art,
    }
    if isinstance(sprite, AnimatedSprite2D) and (sheet := sprite.sheet):
        frames = np.add(_regions(sheet), (*region[:2], 0, 0)).tolist()
        animations = {name: _animation(clip, len(frames)) for name, clip in sprite.clips.items()}
        data |= {"region": frames[min(int(sprite.frame), len(frames) - 1)], "frames": frames, "animations": animations}
    size = np.array(data["region"][2:])
    return data | {"bounds": numbers([*(-size * sprite.anchor), *size])}


def _animation(clip: SpriteClip, frame_count: int) -> Json:
    shown = clip.frames_within(frame_count)
    durations = {"durations": [clip.duration_of(step) for step in range(len(shown))]} if clip.durations else {}
    return {"frames": shown, "fps": clip.fps, "loop": clip.loop, **durations}


def _regions(sheet: SpriteSheet) -> list[list[int]]:
    columns, rows = sheet.columns_and_rows
    width, height = sheet.cell
    lefts = [sheet.margin + column * (width + sheet.spacing) for column in range(columns)]
    tops = [sheet.margin + row * (height + sheet.spacing) for row in range(rows)]
    return [[left, top, width, height] for top in tops for left in lefts]


def _rect(visual: Visual) -> Json:
    return {
        "size": list(visual.size[:2]),
        "color": [*visual.color, visual.opacity],
        "cornerRadius": visual.corner_radius,
    }


def _label(label: Label, tables: LevelTables) -> Json:
    font = label.font_file.asset
    return {
        "text": label.text,
        "fontSize": label.font_size,
        "color": list(parse_color(label.color)),
        "align": label.align,
        "anchor": list(label.anchor),
        "wrapWidth": label.wrap_width,
        "bold": label.bold,
        "italic": label.italic,
        **({"font": tables.add_file(font.source)} if font and font.value else {}),
    }


def _camera(camera: Camera2D) -> Json:
    return {
        "isCurrent": camera is camera.tree.camera,
        "zoom": camera.zoom,
        "fitHeight": camera.fit_height,
        "limitX": camera.world_limits[0] or None,
        "limitY": camera.world_limits[1] or None,
    }
