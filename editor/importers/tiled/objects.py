"""Converts an object to a node."""

from collections.abc import Sequence

from diorama.editor.importers.node_json import raw_node
from diorama.editor.importers.tiled.collision_rules import (
    AREA_NAMES,
    Role,
    body_type,
    solid_flag,
    stated_names,
    stated_role,
)
from diorama.editor.importers.tiled.context import Context, LayerStyle
from diorama.editor.importers.tiled.custom_properties import color_text
from diorama.editor.importers.tiled.reading.model import MapObject, Point, Text, Tile, TileReference
from diorama.editor.importers.tiled.shapes import centre_of, collider_of, point_in_layer
from diorama.editor.importers.tiled.tile_objects import TileObject
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json

_FRACTIONS = {"left": 0, "top": 0, "center": 0.5, "right": 1, "bottom": 1}


def in_group(raw: Json, class_name: str) -> Json:
    """Returns the node with its Tiled class as its group."""
    return {"name": raw["name"], "type": raw["type"], "groups": [class_name]} | raw if class_name else raw


class ObjectConverter:
    def __init__(self, obj: MapObject, style: LayerStyle, context: Context) -> None:
        self._object, self._style, self._context = obj, style, context
        tile = obj.tile.tile if obj.tile else Tile()
        self._class_name = obj.class_name or tile.class_name
        self._properties = context.properties.with_defaults(self._class_name, tile.properties | obj.properties)
        self._stated_role = stated_role(self._class_name, self._properties)

    def convert(self) -> Json:
        obj = self._object
        if obj.tile:
            raw = self._tile(obj.tile)
        elif obj.text:
            raw = self._label(obj.text)
        elif collider := collider_of(obj):
            is_hollow = obj.shape == "polygon" and collider["shape"] == "chain"
            self._context.plan.leave_out("The inside of polygons that cross themselves", obj.label, is_hollow)
            raw = self._body(self._role("solid"), collider, centre_of(obj), [])
        else:
            raw = self._node("Node2D")
        return in_group(raw, self._class_name)

    def _role(self, usual: Role) -> Role:
        """An object with a class is an area, unless it or its layer asks to be solid."""
        if self._stated_role:
            return self._stated_role
        if self._style.is_solid is not None:
            return usual if self._style.is_solid else "area"
        return "area" if self._class_name else usual

    def _tile(self, reference: TileReference) -> Json:
        tile = TileObject(self._object, reference, self._context)
        has_body = tile.collision.role or self._stated_role or self._style.is_solid
        if solid_flag(self._properties) is False and not tile.collision.polygons:
            has_body = not AREA_NAMES.isdisjoint(stated_names(self._class_name, self._properties))
        if has_body and (collider := tile.collider()):
            role = self._role(tile.collision.role or "solid")
            return self._body(role, collider, (0, 0), [tile.child_node(self._style)])
        if tile.is_animated:
            return self._node("Node2D", (0, 0), [tile.child_node(self._style)])
        return self._node("Sprite2D", **tile.sprite_props(self._style))

    def _label(self, text: Text) -> Json:
        obj = self._object
        anchor = _FRACTIONS[text.horizontal_align], _FRACTIONS[text.vertical_align]
        return self._node(
            "Label",
            (anchor[0] * obj.size[0], anchor[1] * obj.size[1]),
            text=text.text,
            fontSize=text.size,
            color=color_text((*text.color[:3], text.color[3] * self._style.opacity * obj.opacity)),
            align=text.horizontal_align,
            anchor=anchor,
            wrapWidth=obj.size[0] if text.wraps and obj.size[0] > 0 else MISSING,
            bold=text.is_bold or MISSING,
            italic=text.is_italic or MISSING,
        )

    def _body(self, role: Role, collider: Json, centre: Point, children: list[Json]) -> Json:
        collider |= {"oneWay": True} if role == "oneWay" else {}
        is_rigid = role == "solid" and body_type(self._properties) == "dynamic" and collider["shape"] != "chain"
        type_name = "Area2D" if role == "area" else "RigidBody2D" if is_rigid else "StaticBody2D"
        return self._node(type_name, centre, children, collider=collider)

    def _node(self, type_name: str, local_point: Point = (0, 0), children: Sequence[Json] = (), **props: Json) -> Json:
        obj = self._object
        return raw_node(
            obj.name or self._class_name or _usual_name(obj),
            type_name,
            children,
            position=point_in_layer(obj, local_point),
            rotation=obj.rotation or MISSING,
            visible=MISSING if obj.is_visible else False,
            **props,
            customProperties=self._context.properties.to_json(self._properties, obj.label),
        )


def _usual_name(obj: MapObject) -> str:
    if obj.template:
        return obj.template.path.stem
    if obj.tile:
        tile = obj.tile.tile
        return tile.image.path.stem if tile.image and not tile.region else "Tile"
    return "Text" if obj.text else obj.shape.capitalize()
