"""Which collision layers a scene names, and where. A layer exists while a node or the project names it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import Reflected
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.nodes.core.spatial import TRANSFORM_PROPS
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.collision_layers import (
    DEFAULT_LAYER,
    CollisionFilter,
    LayerMask,
    LayerNames,
    Layers,
    layer_order,
)
from diorama.runtime.scene.json_address import Address
from diorama.runtime.tree.observer import TreeObserver
from diorama.runtime.tree.scene_tree import SceneTree

_props_by_class: WeakKeyDictionary[type, list[tuple[str, bool]]] = WeakKeyDictionary()


class LayerUse(NamedTuple):
    """A prop of a node or of its behaviour that names layers."""

    address: Address
    names: Layers
    is_mask: bool


def layer_uses(node: Node) -> Iterator[LayerUse]:
    for prop, is_mask in _layer_props(type(node)):
        if (names := node.get(prop)) is not None:
            yield LayerUse(("props", prop), names, is_mask)
    for prop, is_mask in _layer_props(type(node.behavior)) if node.behavior else ():
        if (names := node.script_values.get(prop)) is not None:
            yield LayerUse(("script", "props", prop), names, is_mask)


def _layer_props(kind: type[Reflected]) -> list[tuple[str, bool]]:
    """Returns the name of each prop that holds layers, and whether it is a mask."""
    if kind not in _props_by_class:
        fields = kind.fields.items()
        _props_by_class[kind] = [(name, isinstance(it, LayerMask)) for name, it in fields if isinstance(it, LayerNames)]
    return _props_by_class[kind]


class SceneLayers:
    """The layers of a scene at one moment. Templates count, since their clones will be in the game."""

    def __init__(self, filters: Counter[CollisionFilter], uses: Counter[LayerUse], of_project: Layers = ()) -> None:
        self.of_project = of_project
        self.filters = filters  # how many bodies have each
        self.body_counts: Counter[str] = Counter()
        self.mask_counts: Counter[str] = Counter()
        for use, count in uses.items():
            (self.mask_counts if use.is_mask else self.body_counts).update(dict.fromkeys(use.names, count))

    @cached_property
    def names(self) -> list[str]:
        return sorted({DEFAULT_LAYER, *self.of_project, *self.body_counts, *self.mask_counts}, key=layer_order)


class LayerIndex(TreeObserver):
    """Follows a tree, so that asking for its layers costs only as much as what has changed."""

    def __init__(self, scope: SceneScope) -> None:
        self._scope = scope
        self._stale: dict[Node, None] = {}
        self._entries: dict[Node, tuple[CollisionFilter | None, tuple[LayerUse, ...]]] = {}
        self._filters: Counter[CollisionFilter] = Counter()
        self._uses: Counter[LayerUse] = Counter()
        self._named: dict[Node, None] = {}
        self._layers: SceneLayers | None = None

    @staticmethod
    def of(tree: SceneTree) -> LayerIndex:
        """Returns a tree's index, which is made when it is first asked for."""
        index = next((it for it in tree.observers if isinstance(it, LayerIndex)), None)
        if index is None:
            tree.add_observer(index := LayerIndex(tree.scope))
        return index

    @property
    def layers(self) -> SceneLayers:
        """It is the same object for as long as nothing about the layers changes."""
        self._update()
        of_project = tuple(self._scope.project_file.layers) if self._scope.project_file else ()
        if not self._layers or self._layers.of_project != of_project:
            self._layers = SceneLayers(+self._filters, +self._uses, of_project)
        return self._layers

    @property
    def nodes_with_named_layers(self) -> list[Node]:
        """The nodes that name any layer but the default one."""
        self._update()
        return list(self._named)

    def added(self, top: Node) -> None:
        self._stale.update(dict.fromkeys(top.walk()))

    def removed(self, top: Node) -> None:
        for node in top.walk():
            self._stale.pop(node, None)
            self._forget(node)

    def changed(self, node: Node, prop: str) -> None:
        if prop not in TRANSFORM_PROPS:
            self._stale[node] = None

    def json_changed(self, node: Node) -> None:
        self._stale[node] = None

    def _update(self) -> None:
        stale, self._stale = self._stale, {}
        for node in stale:
            own, uses = node.collision_filter if isinstance(node, Body) else None, tuple(layer_uses(node))
            if (own, uses) == self._entries.get(node, (None, ())) or node not in node.tree:
                continue
            self._forget(node)
            self._entries[node] = (own, uses)
            self._count(node, 1)
            if any(name != DEFAULT_LAYER for use in uses for name in use.names):
                self._named[node] = None

    def _forget(self, node: Node) -> None:
        if node in self._entries:
            self._count(node, -1)
            del self._entries[node]
            self._named.pop(node, None)

    def _count(self, node: Node, change: int) -> None:
        own, uses = self._entries[node]
        if own is not None:
            self._filters[own] += change
        for use in uses:
            self._uses[use] += change
        self._layers = None


def layers_in(tree: SceneTree) -> SceneLayers:
    return LayerIndex.of(tree).layers
