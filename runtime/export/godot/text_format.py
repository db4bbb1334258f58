"""Writes Godot's text scenes and resources: .tscn and .tres."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from diorama.runtime.export.godot.values import ExternalResource, Literal, Resource, quoted

_FORMAT = 4  # Godot 4.3's, which has byte arrays in base64


class Section(NamedTuple):
    """One `[node …]`, `[connection …]` or `[editable …]`, and the properties under it."""

    tag: str
    attributes: dict[str, Any]
    properties: dict[str, Any]


def scene_text(sections: Iterable[Section]) -> bytes:
    return _Writer().text(f"[gd_scene format={_FORMAT}]", sections)


def resource_text(resource: Resource) -> bytes:
    header = f"[gd_resource type={quoted(resource.type)} format={_FORMAT}]"
    return _Writer().text(header, [Section("resource", {}, resource.properties)])


class _Writer:
    def __init__(self) -> None:
        self._references: dict[str, str] = {}  # by the resource's key
        self._counts: Counter[str] = Counter()
        self._external: list[str] = []
        self._internal: list[str] = []

    def text(self, header: str, sections: Iterable[Section]) -> bytes:
        body = [self._section(*section) for section in sections]
        blocks = [header + "\n", "".join(self._external), *self._internal, *body]
        return "\n".join(filter(None, blocks)).encode()

    def _section(self, tag: str, attributes: dict[str, Any], properties: dict[str, Any]) -> str:
        heading = "".join([f" {name}={self._value(value)}" for name, value in attributes.items()])
        lines = "".join([f"{name} = {self._value(value)}\n" for name, value in properties.items()])
        return f"[{tag}{heading}]\n{lines}"

    def _value(self, value: Any) -> str:
        if isinstance(value, str):
            return value if isinstance(value, Literal) else quoted(value)
        if isinstance(value, Resource):
            return self._references.get(value.key) or self._add_resource(value)
        if isinstance(value, bool):
            return "true" if value else "false"
        if isinstance(value, float) or (isinstance(value, int) and abs(value) >= 1 << 63):
            return repr(float(f"{value:.10g}") + 0.0)
        if isinstance(value, list):
            return f"[{', '.join(map(self._value, value))}]"
        if isinstance(value, dict):
            return "{" + ", ".join(f"{quoted(key)}: {self._value(entry)}" for key, entry in value.items()) + "}"
        return "null" if value is None else str(int(value))

    def _add_resource(self, resource: Resource) -> str:
        self._counts[resource.type] += 1
        identifier = f"{resource.type}_{self._counts[resource.type]}"
        if isinstance(resource, ExternalResource):
            attributes = {"type": resource.type, **resource.properties, "id": identifier}
            self._external.append(self._section("ext_resource", attributes, {}))
            reference = f'ExtResource("{identifier}")'
        else:
            section = self._section("sub_resource", {"type": resource.type, "id": identifier}, resource.properties)
            self._internal.append(section)  # after those that it uses
            reference = f'SubResource("{identifier}")'
        self._references[resource.key] = reference
        return reference
