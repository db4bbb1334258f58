"""Chooses names that are unique among siblings, for many nodes in one edit."""

from collections.abc import Iterable

from diorama.runtime.export.scene_json.asset_table import unique_name
from diorama.runtime.nodes.core.node import Node


class UniqueNames:
    """Hands out the names that `unique_name` would, without counting through the same series again for each."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._skip_to: dict[str, str] = {}  # a later name in the same series, with no free name between the two

    def take(self, name: str) -> str:
        passed = []
        while name in self._taken:
            passed.append(name)
            name = self._skip_to.get(name) or unique_name(name, [name])
        self._skip_to.update(dict.fromkeys(passed, name))
        self._taken.add(name)
        return name


class ChildNames:
    """The names under each parent. Use it for one edit, since it knows only of the names that it has handed out."""

    def __init__(self) -> None:
        self._by_parent: dict[Node, UniqueNames] = {}

    def take(self, name: str, parent: Node) -> str:
        if parent not in self._by_parent:
            self._by_parent[parent] = UniqueNames(child.name for child in parent.children)
        return self._by_parent[parent].take(name)
