"""Makes a prefab of each template, and an instance with overrides of each object that uses it."""

from diorama.editor.importers.names import node_name
from diorama.editor.importers.node_json import raw_instance
from diorama.editor.importers.tiled.context import Context, LayerStyle
from diorama.editor.importers.tiled.objects import ObjectConverter
from diorama.editor.importers.tiled.reading.model import Template
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import INNER_OVERRIDES

_FIELDS = {node_type.__name__: node_type.fields for node_type in BUILT_IN_TYPES}


class Prefabs:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._prefabs: dict[Template, tuple[str, Json]] = {}

    def instance(self, raw: Json, template: Template) -> Json | None:
        """Returns an instance that gives the same nodes as `raw`, or None if no overrides can."""
        url, prefab = self._prefab(template)
        children, own_children = prefab.get("children", []), raw.get("children", [])
        has_same_nodes = [it["type"] for it in (prefab, *children)] == [it["type"] for it in (raw, *own_children)]
        keeps_class = prefab.get("groups") in (None, raw.get("groups"))
        if not (has_same_nodes and keeps_class and _custom_properties(prefab).keys() <= _custom_properties(raw).keys()):
            return None
        instance = raw_instance(raw["name"], url, **_overrides(prefab, raw))
        if raw.get("groups") != prefab.get("groups"):
            instance["groups"] = raw["groups"]
        inner = {child["name"]: _overrides(child, own) for child, own in zip(children, own_children, strict=True)}
        if any(inner.values()):
            instance[INNER_OVERRIDES] = inner
        return instance

    def _prefab(self, template: Template) -> tuple[str, Json]:
        if template not in self._prefabs:
            root = ObjectConverter(template.object, LayerStyle(), self._context).convert()
            root["name"] = node_name(template.object.name or template.path.stem)
            del root["props"]["position"]
            for entry in _custom_properties(root).values():
                if entry["type"] == "node":  # an id means something only in a map, so instances hold the references
                    entry["value"] = [] if entry.get("list") else ""
            url = self._context.plan.add_prefab(template.path.stem, root, origin=template.path)
            self._prefabs[template] = url, root
        return self._prefabs[template]


def _custom_properties(raw: Json) -> dict[str, Json]:
    return raw["props"].get("customProperties", {})


def _overrides(prefab: Json, raw: Json) -> dict[str, Json]:
    inherited, own = prefab["props"], raw["props"]
    overrides = {name: value for name, value in own.items() if value != inherited.get(name)}
    overrides |= {name: as_json(_FIELDS[raw["type"]][name].default) for name in inherited if name not in own}
    if "customProperties" in overrides:
        declared = _custom_properties(prefab)
        changed = {name: it for name, it in _custom_properties(raw).items() if it != declared.get(name)}
        overrides["customProperties"] = changed
    return overrides
