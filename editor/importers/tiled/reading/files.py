"""Opens one of Tiled's files. Its content says whether it is XML or JSON, whatever its name."""

import json
import re
from pathlib import Path

from diorama.editor.importers.tiled.reading import limits
from diorama.editor.importers.tiled.reading.entry import Entry, Source
from diorama.editor.importers.tiled.reading.xml_form import parse_xml
from diorama.runtime.scene.files import read_file
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError

_STARTS_AS_XML = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*<")
_TILE_ARRAY = re.compile(r'"data"\s*:\s*\[(\s*[0-9][0-9,\s]*)\]')
_KINDS = {"map": "map", "tileset": "tile set", "template": "template", "objecttypes": "object types file"}


def open_file(path: Path, kind: str, source: Source) -> Entry:
    """Returns the root of a file, which must be of this kind. Raises SceneError."""
    content = read_file(path)
    source.opened_files.add(path.resolve())
    source.budget.spend(limits.BYTES, len(content))
    try:
        if not content.strip():
            raise ValueError("The file is empty.")
        if _STARTS_AS_XML.match(content):
            source.budget.spend(limits.VALUES, content.count(b"<") - content.count(b"</") + content.count(b"="))
            root: Json = parse_xml(content)
            found = _KINDS.get(root.tag)
        else:
            root = _parse_json(content, source)
            if kind == "object types file":
                root = {"type": "objecttypes", "objecttypes": root}
            found = _KINDS.get(str(root.get("type")), kind) if isinstance(root, dict) else None
    except ValueError as error:
        raise SceneError.in_file(path, "bad-map", str(error)) from None
    if found != kind:
        cause = f"This is a Tiled {found}, and not a {kind}." if found else f"This is not a Tiled {kind}."
        raise SceneError.in_file(path, "bad-map", cause)
    entry = Entry(root, kind, path, source)
    entry.ignore("type", "version", "tiledversion", "editorsettings", "xmlns", "xmlns:xsi", "xsi:schemaLocation")
    return entry


def _parse_json(content: bytes, source: Source) -> Json:
    """Raises ValueError with a message for the user."""
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        raise ValueError(f"It is neither XML nor JSON: byte {error.start} is not {error.encoding.upper()}.") from None
    tile_commas = 0

    def as_csv(match: re.Match[str]) -> str:
        nonlocal tile_commas
        tile_commas += match[1].count(",")
        return f'"data":"{match[1]}"'

    # As Python's lists, millions of tiles would take gigabytes. As text, they are read as a TMX file's CSV is.
    source.budget.spend(limits.VALUES, text.count(":"))
    text = _TILE_ARRAY.sub(as_csv, text)
    source.budget.spend(limits.VALUES, max(text.count(",") - tile_commas - text.count(":"), 0) + text.count("["))
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = "the file ends too early" if error.pos >= len(text.rstrip()) else error.msg.removesuffix(" at").lower()
        raise ValueError(f"Line {error.lineno}: the JSON is damaged ({cause}).") from None
    except RecursionError:
        raise ValueError("The JSON is damaged (its values nest too deep).") from None
    except ValueError:
        raise ValueError("The JSON is damaged (a number has thousands of digits).") from None
