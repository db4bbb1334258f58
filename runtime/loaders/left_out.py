"""Collects what a loader can't build, and warns of each kind once."""

import warnings

from diorama.runtime.level.data import Level, LevelNode, is_mesh_area
from diorama.runtime.scene.problems import and_more

_PATHS_SHOWN = 3
_NEEDS_RUNTIME = "need Diorama's runtime, and are left out"
_CONTENT_KEYS = ("body", "surfaces", "model", "light", "camera", "sprite", "rect", "label")
_PLAIN_TYPES = ("Node", "Node2D", "Node3D", "Joint2D", "Joint3D")
_ACTIVE_TYPES = ("Water3D",)  # they have content, and also act on the level


class LeftOutWarning(UserWarning):
    """`add_to_pymunk` or `add_to_pybullet` left out a part of the level, or built it differently."""


class LeftOut:
    def __init__(self, level: Level) -> None:
        """Starts with what no physics engine can do."""
        self._name = level["name"]
        self._paths: dict[str, dict[str, None]] = {}
        templates = {node["path"] for node in level["nodes"] if node["isTemplate"]}
        for node in level["nodes"]:
            if node["isTemplate"]:
                continue
            if node["script"]:
                self.add(f"{node['script']['name']} behaviours {_NEEDS_RUNTIME}", node["path"])
            if is_mesh_area(node):
                self.add("Areas of triangles are built as shells, with no inside", node["path"])
            if kind := _runtime_kind(node):
                self.add(f"{kind} nodes {_NEEDS_RUNTIME}", node["path"])
            elif node["type"] != node["baseType"]:
                self.add(f"{node['type']} nodes are built as plain {node['baseType']} nodes", node["path"])
        for connection in level["connections"]:
            if connection["from"] not in templates:
                self.add(f"Signal connections {_NEEDS_RUNTIME}", connection["from"])

    def add(self, statement: str, path: str) -> None:
        self._paths.setdefault(statement, {})[path] = None

    def warn(self) -> None:
        """Call it straight from a public function, so that each warning points at that function's caller."""
        for statement, paths in self._paths.items():
            shown = ", ".join(list(paths)[:_PATHS_SHOWN]) + and_more(len(paths) - _PATHS_SHOWN)
            warnings.warn(f"{self._name}: {statement}: {shown}.", LeftOutWarning, stacklevel=3)


def _runtime_kind(node: LevelNode) -> str | None:
    """Returns the name of a node's kind, if the node does its job only in a running game."""
    base = node["baseType"]
    if base == "HudLayer" or base.startswith("Ui"):
        return "HUD"
    is_passive = base in _PLAIN_TYPES or (base not in _ACTIVE_TYPES and any(key in node for key in _CONTENT_KEYS))
    return None if is_passive and node["isKnown"] else node["type"]
