"""What a piece of a shattered body draws, as the JSON of its child node."""

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.asset_ref import url_from_scene
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.nodes.visual.shared_material import MATERIAL_FILE_PROP, SharedMaterialNode
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.scene.json_text import Json

_MODEL_PROPS = ("targetHeight", "tint", "castShadow", "receiveShadow", "onlyPart")
_SPRITE_PROPS = ("tint", "flipX", "flipY", "pixelArt", "transparentColor", "region")


def plain_block(original: Spatial, size: Array) -> Json:
    """Returns a box or a rectangle in the original's colour or material."""
    color = original.values.get("color") or original.values.get("tint", "#ffffff")
    if original.dimension == 2:
        return {"name": "Rect", "type": "ColorRect2D", "props": {"size": size.tolist(), "color": color}}
    props = {"size": size.tolist(), "material": {"color": color}}
    props |= _set_props(original, "material", "castShadow", "receiveShadow")
    if isinstance(original, SharedMaterialNode) and (url := url_from_scene(original, MATERIAL_FILE_PROP)):
        props[MATERIAL_FILE_PROP] = url
    return {"name": "Mesh", "type": "MeshInstance3D", "props": props}


def own_look(original: Spatial, size: Array, cell: Array) -> Json:
    """Returns a small copy of a model, or a slice of a sprite. Anything else gives a plain block.

    `cell` holds the two corners of the piece's place in the original, as fractions of what that draws.
    """
    if isinstance(original, ModelInstance3D) and original.shown:
        props = _set_props(original, *_MODEL_PROPS) | {"model": url_from_scene(original, "model")}
        if original.prop_layer_of("parts").scope.file.folder == original.tree.scope.file.folder:
            props |= _set_props(original, "parts")  # its paths start from that folder
        return {"name": "Model", "type": "ModelInstance3D", "props": props | _fitted(drawn_box(original), size)}
    if isinstance(original, Sprite2D) and original.image:
        props = _set_props(original, *_SPRITE_PROPS) | {"texture": url_from_scene(original, "texture")}
        box = drawn_box(original)
        corners = box[0] + cell * (box[1] - box[0])
        if isinstance(original, AnimatedSprite2D):  # a frame may lie anywhere in its sheet, so it is not sliced
            width, height = original.image.size
            props |= {"frame": original.frame, "frameWidth": width, "frameHeight": height, "anchor": original.anchor}
            return {"name": "Sprite", "type": "AnimatedSprite2D", "props": props | _fitted(box, size)}
        region = _region_under(original, corners)
        props |= {"region": region, "scale": (size / region[2:]).tolist()}
        return {"name": "Sprite", "type": "Sprite2D", "props": props}
    return plain_block(original, size)


def drawn_box(node: Spatial) -> Array:
    """Returns the two corners of what a node draws, in its own space."""
    visual = node.visual()
    assert visual
    box: Array = (visual.mesh.bounds * visual.size)[:, : node.dimension]
    return box


def _set_props(node: Spatial, *names: str) -> Json:
    return {name: node.values[name] for name in names if name in node.values}


def _fitted(box: Array, size: Array) -> Json:
    """Returns the transform that stretches a box to a size, around the origin."""
    scale = size / np.maximum(np.ptp(box, axis=0), 1e-3)
    return {"scale": scale.tolist(), "position": (-box.mean(axis=0) * scale).tolist()}


def _region_under(sprite: Sprite2D, corners: Array) -> list[int]:
    """Returns the part of a sprite's texture that is drawn between two corners in the sprite's own space."""
    assert sprite.image
    size = np.array(sprite.image.size)
    pixels = corners + sprite.anchor * size
    low, high = np.sort(np.where((sprite.flip_x, sprite.flip_y), size - pixels, pixels), axis=0).round()
    low = np.minimum(low, size - 1)
    origin = np.round(sprite.region[:2]) if sprite.region else 0
    return [*map(int, low + origin), *map(int, np.maximum(high - low, 1))]
