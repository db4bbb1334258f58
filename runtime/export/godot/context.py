"""What the functions that convert one node share."""

from collections.abc import Callable, Hashable, Iterable

from diorama.runtime.export.godot.layers import GodotLayers
from diorama.runtime.export.godot.project_files import ProjectFiles
from diorama.runtime.export.godot.values import Resource
from diorama.runtime.level.data import Level, LevelNode


class Context:
    """One scene that is being converted: the level itself, or one of its prefabs."""

    def __init__(
        self,
        level: Level,
        nodes: list[LevelNode],
        files: ProjectFiles,
        layers: GodotLayers,
        cache: dict[Hashable, Resource],
    ) -> None:
        self.level = level
        self.files = files
        self.layers = layers
        self.dimension: int = level["dimension"]
        self.nodes = {node["path"]: node for node in nodes}
        self.children: dict[str, list[LevelNode]] = {path: [] for path in self.nodes}
        for node in nodes[1:]:
            self.children[node["parent"]].append(node)
        self.approximations: dict[str, list[str]] = {}  # each warning, with the paths that it is true of
        self.ground_heights: list[float] = []  # worked out for the first Respawn
        self._cache = cache

    def typed(self, name: str) -> str:
        """Returns the name of a class in this dimension, such as Area3D for Area."""
        return f"{name}{self.dimension}D"

    def target_of(self, node: LevelNode, text: str) -> LevelNode | None:
        """Returns the node that a path in a node's props leads to."""
        return self.nodes.get(node.get("targets", {}).get(text))

    def descendants(self, node: LevelNode) -> list[LevelNode]:
        return [it for child in self.children[node["path"]] for it in (child, *self.descendants(child))]

    def cached(self, key: Hashable, make: Callable[[], Resource]) -> Resource:
        """Returns a resource that is made once for the whole export."""
        if (resource := self._cache.get(key)) is None:
            resource = self._cache[key] = make()
        return resource

    def warn_if_changed(self, node: LevelNode, names: Iterable[str], what_happens: str) -> None:
        for name in names:
            if name in node["changedProps"]:
                self.warn(node, f"{node['type']}'s '{name}' {what_happens}.")

    def warn(self, node: LevelNode, message: str) -> None:
        self.approximations.setdefault(message, []).append(node["path"])
