"""A node of a Godot scene, before it is written."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from diorama.runtime.export.godot.values import ExternalResource, Literal, node_name, quoted, unique_name
from diorama.runtime.geometry.rotations import Array

NO_DEFAULT = Literal("no default")


class Link(NamedTuple):
    """A NodePath to the node that is made from the level's node at this path."""

    level_path: str


class GodotNode:
    def __init__(self, type_name: str, name: str = "", /, **properties: Any) -> None:
        self.type = type_name
        self.name = name or type_name
        self.properties = properties
        self.defaults: dict[str, Any] = {}  # what an instance writes to undo a property of its prefab
        self.groups: list[str] = []
        self.parent: GodotNode | None = None
        self.children: list[GodotNode] = []
        self.is_from_level = False  # as opposed to a part that Godot needs, such as a CollisionShape3D
        self.scene: ExternalResource | None = None  # the model or prefab that it is an instance of
        self.prefab: int | None = None  # the level's prefab that it was made from
        self.replays = False  # its `finished` signal is connected to its own `play`
        self.own_matrix: Array | None = None  # 4×4. It moves this node, and not the level node's children.

    @property
    def is_spatial(self) -> bool:
        return self.type.endswith(("2D", "3D")) or self.type == "TileMapLayer"

    @property
    def can_be_hidden(self) -> bool:
        return self.type not in ("Node", "Timer", "AudioStreamPlayer", "AnimationPlayer")

    def set(self, name: str, value: Any, default: Any = NO_DEFAULT) -> None:
        """Sets a property, unless the value is Godot's default."""
        if value != default:
            self.properties[name] = value
            self.defaults[name] = default
        else:
            self.properties.pop(name, None)

    def add(self, *children: "GodotNode") -> Self:
        for child in children:
            child.parent = self
        self.children += children
        return self

    def walk(self) -> Iterator["GodotNode"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.children)

    def name_children(self) -> None:
        """Gives each child a valid name of its own. A name that the user chose, and Godot allows, is kept."""
        taken: set[str] = set()
        for child in sorted(self.children, key=lambda it: (not it.is_from_level, node_name(it.name) != it.name)):
            child.name = unique_name(node_name(child.name), taken)

    def path_to(self, other: "GodotNode", property_name: str = "") -> Literal:
        own, others = self._lineage(), other._lineage()
        shared = sum(first is second for first, second in zip(own, others, strict=False))
        steps = [".."] * (len(own) - shared) + [it.name for it in others[shared:]]
        path = ("/".join(steps) or ".") + (f":{property_name}" if property_name else "")
        return Literal(f"NodePath({quoted(path)})")

    def _lineage(self) -> list["GodotNode"]:
        return [*self.parent._lineage(), self] if self.parent else [self]
