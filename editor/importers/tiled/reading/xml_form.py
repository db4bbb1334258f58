"""Parses Tiled's XML, and gives each element the keys that the same thing has in Tiled's JSON."""

from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from diorama.runtime.scene.json_text import Json

_LAYERS = dict.fromkeys(("layer", "objectgroup", "imagelayer", "group"), "layers")
# For each element, the children that repeat, and the key of the list that holds them.
_REPEATED = {
    "map": _LAYERS | {"tileset": "tilesets"},
    "group": _LAYERS,
    "objectgroup": {"object": "objects"},
    "tileset": {"tile": "tiles"},
    "data": {"chunk": "chunks", "tile": "data"},
    "chunk": {"tile": "data"},
    "wangset": {
        "wangcolor": "colors",
        "wangcornercolor": "cornercolors",
        "wangedgecolor": "edgecolors",
        "wangtile": "wangtiles",
    },
    "property": {"item": "value"},
    "item": {"item": "value"},
    "objecttypes": {"objecttype": "objecttypes"},
    "objecttype": {"property": "properties"},
}
# The elements that only hold a list, with the key of that list and the tag of its entries.
_LISTS = {
    "properties": ("properties", "property"),
    "animation": ("animation", "frame"),
    "terraintypes": ("terrains", "terrain"),
    "wangsets": ("wangsets", "wangset"),
}
_TEXT_KEYS = {"property": "value", "item": "value", "text": "text", "data": "data", "chunk": "data"}
_IMAGE_KEYS = {"source": "image", "trans": "transparentcolor", "width": "imagewidth", "height": "imageheight"}
_MARKERS = ("ellipse", "point", "capsule")


def parse_xml(content: bytes) -> Element:
    """Raises ValueError with a message for the user."""
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    # Either kind of declaration lets a small file expand to a huge one, and Tiled writes neither.
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise ValueError(f"Line {error.lineno}: the XML is damaged ({expat.ErrorString(error.code)}).") from None
    except _HasDeclarations:
        raise ValueError("Its DOCTYPE declares XML entities or attributes, which a Tiled file never does.") from None
    except (LookupError, ValueError):
        raise ValueError("Its text is in an encoding that Diorama can't read. Save it as UTF-8.") from None
    return builder.close()


class _HasDeclarations(Exception):
    pass


def _refuse_declaration(*_: object) -> NoReturn:
    raise _HasDeclarations


def json_form(element: Element) -> dict[str, Json]:
    """Returns an element's attributes and children by key. Attributes stay text, and children stay elements."""
    values: dict[str, Json] = dict(element.attrib)
    repeated = _REPEATED.get(element.tag, {})
    lists: dict[str, list[Element]] = {}
    for child in element:
        if child.tag in repeated:
            lists.setdefault(repeated[child.tag], []).append(child)
        else:
            for key, value in _single_child(child).items():
                values[f"{key} (repeated)" if key in values else key] = value
    if element.tag in _TEXT_KEYS and element.text and not len(element):
        values.setdefault(_TEXT_KEYS[element.tag], element.text)
    if element.tag in _LAYERS:
        values["type"] = "tilelayer" if element.tag == "layer" else element.tag
    return values | lists


def _single_child(child: Element) -> dict[str, Json]:
    if child.tag in _LISTS:
        key, tag = _LISTS[child.tag]
        return {key: child.findall(tag)} | {it.tag: it for it in child if it.tag != tag}
    if child.tag == "image":
        values = {_IMAGE_KEYS.get(key, f"image {key}"): value for key, value in child.attrib.items()}
        return values | {f"image {it.tag}": it for it in child}
    if child.tag == "data":
        return {"data": ""} | json_form(child) if child.find("data") is None else {"data": child}
    if child.tag in ("polygon", "polyline"):
        return {child.tag: child.get("points", "")}
    return {child.tag: True if child.tag in _MARKERS else child}
