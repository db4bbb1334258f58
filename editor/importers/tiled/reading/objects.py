"""Reads objects."""

from collections.abc import Mapping

from diorama.editor.importers.tiled.reading import limits
from diorama.editor.importers.tiled.reading.entry import Entry, as_number
from diorama.editor.importers.tiled.reading.model import (
    GID_FLIP_X,
    GID_FLIP_Y,
    GID_NUMBER_BITS,
    GID_SWAP_AXES,
    MapObject,
    Point,
    Template,
    Text,
    Tile,
    TileReference,
    TileSet,
)
from diorama.editor.importers.tiled.reading.properties import PropertyReader
from diorama.editor.importers.tiled.reading.tile_data import MAX_GID
from diorama.runtime.scene.fields.geometry import MAX_POINTS
from diorama.runtime.scene.fields.numbers import MAX_NUMBER
from diorama.runtime.scene.problems import excerpt

_BLACK = (0, 0, 0, 255)
_NO_TEMPLATE = MapObject()


def read_class(entry: Entry) -> str:
    """Tiles and objects keep their class under "type", except in Tiled 1.9."""
    old, new = entry.text("type"), entry.text("class")
    return new or old


def read_object(
    entry: Entry, properties: PropertyReader, tile_sets: Mapping[int, TileSet], template: Template | None = None
) -> MapObject:
    """`tile_sets` are those of the object's own file, by their first gids."""
    base = template.object if template else _NO_TEMPLATE
    shape, points = _shape(entry) or (base.shape, base.points)
    found = MapObject(
        id=entry.integer("id"),
        name=entry.text("name") or base.name,
        class_name=read_class(entry) or base.class_name,
        position=entry.point("x", "y"),
        size=entry.point("width", "height", base.size),
        rotation=entry.number("rotation", base.rotation),
        opacity=entry.number("opacity", base.opacity, 0, 1),
        is_visible=entry.flag("visible", base.is_visible),
        shape=shape,
        points=points,
        text=_text(entry) if "text" in entry else base.text,
        tile=base.tile,
        properties=base.properties | properties.read(entry),
        template=template,
    )
    if gid := entry.integer("gid", 0, high=MAX_GID):
        found.tile = _tile(entry, gid, tile_sets)
        found.shape = "rectangle" if found.tile else "point"
    tile = found.tile.tile if found.tile else Tile()
    properties.count_inherited(entry, found.class_name or tile.class_name, tile.properties, base.properties)
    budget = entry.source.budget
    budget.spend(limits.POINTS, len(points))
    budget.spend(limits.LETTERS, len(found.name + (found.class_name or tile.class_name)))
    budget.spend(limits.LETTERS, len(found.text.text) if found.text else 0)
    return found


def _shape(entry: Entry) -> tuple[str, tuple[Point, ...]] | None:
    markers = [name for name in ("ellipse", "capsule", "point") if entry.flag(name)]
    for name in ("polygon", "polyline"):
        if name in entry:
            return name, _points(entry, name)
    return (markers[0], ()) if markers else None


def _points(entry: Entry, key: str) -> tuple[Point, ...]:
    value = entry.raw(key)
    count = value.count(",") if isinstance(value, str) else len(entry.items(key))
    if count >= MAX_POINTS:  # one is spare, to close a polygon that becomes a chain
        entry.fail(f"the {key} has {count:,} points, and must have fewer than {MAX_POINTS:,}", "too-large")
    if not isinstance(value, str):
        return tuple(it.point("x", "y") for it in entry.entries(key, "point"))
    points = []
    for pair in value.split(maxsplit=MAX_POINTS):
        x, y = (as_number(it) for it in pair.partition(",")[::2])
        if x is None or y is None or not (abs(x) <= MAX_NUMBER and abs(y) <= MAX_NUMBER):
            entry.fail(f"the {key} has {excerpt(pair)} where a point such as 16,32 should be")
        points.append((x, y))
    return tuple(points)


def _tile(entry: Entry, gid: int, tile_sets: Mapping[int, TileSet]) -> TileReference | None:
    number = gid & GID_NUMBER_BITS
    first = max((it for it in tile_sets if it <= number), default=None)
    if first is None or not tile_sets[first].picture_of(number - first):
        entry.leave_out("Tiles that no tile set has")
        return None
    if gid & GID_SWAP_AXES:
        entry.leave_out("The diagonal flip of tile objects")
    return TileReference(tile_sets[first], number - first, bool(gid & GID_FLIP_X), bool(gid & GID_FLIP_Y))


def _text(owner: Entry) -> Text:
    with owner.entry("text", "text") as entry:
        align = entry.choice("halign", ("left", "center", "right", "justify"), "left")
        unsupported = {
            "The font family of text": entry.text("fontfamily").lower() not in ("", "sans-serif", "sans serif"),
            "Underlining of text": entry.flag("underline"),
            "Striking out of text": entry.flag("strikeout"),
            "Turning off the kerning of text": not entry.flag("kerning", True),
            "Justifying of text, which is aligned left": align == "justify",
        }
        for what, applies in unsupported.items():
            if applies:
                owner.leave_out(what)
        return Text(
            text=entry.text("text"),
            size=entry.integer("pixelsize", 16, 1, 1000),
            color=entry.color("color") or _BLACK,
            wraps=entry.flag("wrap"),
            is_bold=entry.flag("bold"),
            is_italic=entry.flag("italic"),
            horizontal_align="left" if align == "justify" else align,
            vertical_align=entry.choice("valign", ("top", "center", "bottom"), "top"),
        )
