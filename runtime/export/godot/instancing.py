"""Turns a tree of Godot nodes into a scene file's sections. An instance is written as what differs from its prefab."""

from typing import Any, NamedTuple

from diorama.runtime.export.godot.node import NO_DEFAULT, GodotNode
from diorama.runtime.export.godot.text_format import Section, scene_text
from diorama.runtime.export.godot.values import ExternalResource
from diorama.runtime.scene.values import same_value

_NOT_INHERITED = "metadata/connections"  # an instance has its prefab's, though the level does not list them on it


class Prefab(NamedTuple):
    root: GodotNode
    file: ExternalResource


def scene_file(root: GodotNode, prefabs: list[Prefab]) -> bytes:
    """Returns a .tscn. It sets `scene` on each node that it writes as an instance."""
    writer = _SectionWriter(prefabs)
    writer.add_node(root, None)
    editable = [Section("editable", {"path": path}, {}) for path in writer.editable]
    return scene_text([*writer.nodes, *writer.connections, *editable])


class _SectionWriter:
    def __init__(self, prefabs: list[Prefab]) -> None:
        self._prefabs = prefabs
        self.nodes: list[Section] = []
        self.connections: list[Section] = []
        self.editable: dict[str, None] = {}  # Godot's editor keeps changes only inside these instances

    def add_node(self, node: GodotNode, parent_path: str | None) -> None:
        path = _path_of(node, parent_path)
        prefab = None if node.prefab is None else self._prefabs[node.prefab]
        if prefab and _can_be_instance(node, prefab.root):
            node.scene = prefab.file
            self._add_section(node, parent_path, prefab.root, {"instance": prefab.file})
            self._add_differences(node, prefab.root, path, [] if parent_path is None else [path])
            return
        self._add_section(node, parent_path, None, {"instance": node.scene} if node.scene else {"type": node.type})
        if node.replays:
            ends = {"signal": "finished", "from": path, "to": path, "method": "play"}
            self.connections.append(Section("connection", ends, {}))
        for child in node.children:
            self.add_node(child, path)

    def _add_differences(self, node: GodotNode, original: GodotNode, path: str, instances: list[str]) -> None:
        """Adds what differs below a node. `instances` has the paths of those that the node is, or is inside."""
        originals = {it.name: it for it in original.children}
        for child in node.children:
            if inherited := originals.get(child.name):
                child.scene = inherited.scene
                if _changed_properties(child, inherited) or child.groups != inherited.groups:
                    self.editable |= dict.fromkeys(instances)
                    self._add_section(child, path, inherited, {})
                child_path = _path_of(child, path)
                self._add_differences(child, inherited, child_path, instances + [child_path] * bool(child.scene))
            else:
                self.editable |= dict.fromkeys(it for it in instances if it != path)
                self.add_node(child, path)

    def _add_section(
        self, node: GodotNode, parent_path: str | None, original: GodotNode | None, source: dict[str, Any]
    ) -> None:
        attributes = {"name": node.name, **source}
        if parent_path is not None:
            attributes["parent"] = parent_path
        if groups := [it for it in node.groups if not original or it not in original.groups]:
            attributes["groups"] = groups
        properties = _changed_properties(node, original) if original else node.properties
        self.nodes.append(Section("node", attributes, properties))


def _path_of(node: GodotNode, parent_path: str | None) -> str:
    if parent_path is None:
        return "."
    return node.name if parent_path == "." else f"{parent_path}/{node.name}"


def _changed_properties(node: GodotNode, original: GodotNode) -> dict[str, Any]:
    own, inherited = node.properties, original.properties
    changed = {name: value for name, value in own.items() if not same_value(value, inherited.get(name, NO_DEFAULT))}
    undone = [name for name in inherited if name not in own and name != _NOT_INHERITED]
    return changed | {name: original.defaults.get(name, NO_DEFAULT) for name in undone}


def _can_be_instance(node: GodotNode, original: GodotNode) -> bool:
    """Returns whether overrides can turn the original into the node. They can't remove or replace a node or a group."""
    is_same_model = original.prefab is not None or node.scene == original.scene
    if (node.type, node.replays) != (original.type, original.replays) or not is_same_model:
        return False
    changes = _changed_properties(node, original)
    if (
        "script" in changes
        or any(it is NO_DEFAULT for it in changes.values())
        or set(original.groups) - set(node.groups)
    ):
        return False
    children = {it.name: it for it in node.children}
    return all(it.name in children and _can_be_instance(children[it.name], it) for it in original.children)
