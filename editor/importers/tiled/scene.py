"""Converts a map and its layers to a scene."""

from pathlib import Path

import numpy as np

from diorama.editor.importers.names import node_name
from diorama.editor.importers.node_json import omit_default, raw_node
from diorama.editor.importers.plan import ImportPlan
from diorama.editor.importers.tiled.collision_rules import solid_flag
from diorama.editor.importers.tiled.context import Context, LayerStyle
from diorama.editor.importers.tiled.custom_properties import PropertyWriter, color_text
from diorama.editor.importers.tiled.objects import ObjectConverter, in_group
from diorama.editor.importers.tiled.opaque_boxes import OpaqueBoxes
from diorama.editor.importers.tiled.reading.entry import Source
from diorama.editor.importers.tiled.reading.maps import MapReader
from diorama.editor.importers.tiled.reading.model import Layer, MapObject
from diorama.editor.importers.tiled.templates import Prefabs
from diorama.editor.importers.tiled.tile_layers import TileLayers
from diorama.editor.importers.tiled.tile_objects import image_props
from diorama.editor.importers.tiled.tile_sets import TileSetWriter
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import raise_if_cancelled

_USUAL_NAMES = {"tilelayer": "Tiles", "objectgroup": "Objects", "imagelayer": "Image", "group": "Group"}


def plan_map(path: Path, plan: ImportPlan) -> None:
    """Adds a map's scene, tile sets and prefabs to the plan. Raises SceneError or SourceError."""
    source = Source(path, plan.leave_out)
    reader = MapReader(path, source)
    tiled_map = reader.read()
    plan.used_files |= source.opened_files
    properties = PropertyWriter(plan, reader.properties.defaults)
    context = Context(tiled_map, plan, properties, TileSetWriter(plan, properties), OpaqueBoxes())
    converter = _LayerConverter(context)
    for tile_set in tiled_map.tile_sets.values():
        context.tile_sets.url_of(tile_set)
    layers = [converter.convert(it, LayerStyle()) for it in tiled_map.layers]
    own = properties.to_json(properties.with_defaults(tiled_map.class_name, tiled_map.properties), "the map")
    root = in_group(raw_node(path.stem, "Node2D", layers, customProperties=own), tiled_map.class_name)
    properties.link(root)
    background = tiled_map.background
    plan.add_scene(root, environment={"background": color_text(background)} if background else MISSING)


class _LayerConverter:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._tile_layers = TileLayers(context)
        self._prefabs = Prefabs(context)

    def convert(self, layer: Layer, outer: LayerStyle) -> Json:
        properties = self._context.properties.with_defaults(layer.class_name, layer.properties)
        style = outer.inside(layer, solid_flag(properties))
        self._check_name(layer.name)
        children = self._contents(layer, style)
        type_name, props = "Node2D", {}
        if layer.kind != "group" and (style.parallax != (1, 1) or (layer.image and any(layer.repeats))):
            type_name, props = "Parallax2D", self._parallax_props(layer, style)
        elif layer.kind in ("tilelayer", "imagelayer") and len(children) == 1:
            only = children.pop()
            type_name, props = only["type"], only["props"]
        raw = raw_node(
            layer.name or _USUAL_NAMES[layer.kind],
            type_name,
            children,
            position=omit_default(0, layer.offset),
            visible=omit_default(True, layer.is_visible),
            **props,
            customProperties=self._context.properties.to_json(properties, layer.name),
        )
        return in_group(raw, layer.class_name)

    def _contents(self, layer: Layer, style: LayerStyle) -> list[Json]:
        if layer.kind == "tilelayer":
            return self._tile_layers.tile_maps(layer, style)
        if layer.image:
            look = {"anchor": [0, 0], "tint": style.tint_prop(), "pixelArt": self._context.is_pixel_art or MISSING}
            return [raw_node("Image", "Sprite2D", **image_props(layer.image, self._context), **look)]
        return [self._object(it, style) for it in layer.objects] + [self.convert(it, style) for it in layer.layers]

    def _parallax_props(self, layer: Layer, style: LayerStyle) -> dict[str, Json]:
        """In Tiled, every layer is in its place when the middle of the view is at the map's parallax origin."""
        offset = np.subtract(style.parallax, 1) * self._context.map.parallax_origin
        return {
            "scrollScale": omit_default(1, style.parallax),
            "scrollOffset": omit_default(0, offset),
            "repeatSize": omit_default(0, np.multiply(layer.image.size, layer.repeats)) if layer.image else MISSING,
        }

    def _object(self, obj: MapObject, style: LayerStyle) -> Json:
        raise_if_cancelled()
        self._check_name(obj.name)
        raw = ObjectConverter(obj, style, self._context).convert()
        if obj.template:
            instance = self._prefabs.instance(raw, obj.template)
            what = "The link to a template, from objects that need other nodes or another class than it has"
            self._context.plan.leave_out(what, obj.label, instance is None)
            raw = instance or raw
        self._context.properties.add_target(obj.id, raw)
        return raw

    def _check_name(self, name: str) -> None:
        is_changed = node_name(name, "") != name.strip()
        self._context.plan.leave_out("The characters of a name that a node's name can't hold", name, is_changed)
