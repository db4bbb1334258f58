"""Writes Tiled's custom properties as Diorama's, and turns references to objects into node paths."""

import posixpath
from collections.abc import Callable, Iterator, Sequence

from diorama.editor.importers.plan import ImportPlan
from diorama.editor.importers.tiled.reading.model import Properties, Property
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json


def color_text(color: Sequence[float]) -> str:
    """Takes red, green, blue and alpha from 0 to 255."""
    parts = [round(it) for it in color]
    return "#" + bytes(parts[:3] if parts[3] == 255 else parts).hex()


class PropertyWriter:
    def __init__(self, plan: ImportPlan, class_defaults: Callable[[str], Properties]) -> None:
        self._plan = plan
        self._class_defaults = class_defaults
        self._objects: dict[int, Json] = {}

    def with_defaults(self, class_name: str, properties: Properties) -> Properties:
        return self._class_defaults(class_name) | properties

    def to_json(self, properties: Properties, owner: str, *, can_link: bool = True) -> Json:
        """Returns the prop `customProperties`, or MISSING. A reference holds its object's id until `link` is called."""
        entries = {}
        for name, it in properties.items():
            if not name:
                self._plan.leave_out("Properties without a name", owner)
                continue
            if it.type == "node" and not can_link:
                self._plan.leave_out("References to objects from a tile set", owner, any(_values_of(it)))
                it = it._replace(value=[] if it.is_list else 0)
            values = [self._value(it.type, value) for value in _values_of(it)]
            entry: Json = {"type": it.type, "choices": list(it.choices)} if it.choices else {"type": it.type}
            entries[name] = entry | ({"list": True, "value": values} if it.is_list else {"value": values[0]})
        return entries or MISSING

    def add_target(self, object_id: int, raw: Json) -> None:
        self._objects.setdefault(object_id, raw)

    def link(self, root: Json) -> None:
        """Replaces the ids in a finished scene with node paths."""
        nodes = list(_with_paths(root, "/"))
        paths = {id(raw): path for raw, path in nodes}
        for raw, path in nodes:
            entries = (raw.get("props") or raw.get("overrides") or {}).get("customProperties", {})
            for entry in entries.values():
                if entry["type"] == "node":
                    ids = entry["value"] if entry.get("list") else [entry["value"]]
                    linked = [self._path_to(it, path, paths) for it in ids]
                    entry["value"] = linked if entry.get("list") else linked[0]

    def _path_to(self, object_id: int | str, start: str, paths: dict[int, str]) -> str:
        if isinstance(object_id, str):
            return object_id
        if object_id not in self._objects:
            self._plan.leave_out("References to objects that the map does not have", f"object {object_id}")
            return ""
        return posixpath.relpath(paths[id(self._objects[object_id])], start)

    def _value(self, type_name: str, value: Json) -> Json:
        if type_name == "color":
            return color_text(value)
        if type_name == "file":
            return self._plan.url_of(value) if value else ""
        return value or "" if type_name == "node" else value


def _values_of(it: Property) -> list[Json]:
    return it.value if it.is_list else [it.value]


def _with_paths(raw: Json, path: str) -> Iterator[tuple[Json, str]]:
    yield raw, path
    for child in raw.get("children", ()):
        yield from _with_paths(child, posixpath.join(path, child["name"]))
