"""An index of every reference that a scene makes to a node, an asset or an action."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from runtime.nodes.node import Node
from runtime.scene.notes import Reference, Refers
from runtime.tree.observer import TreeObserver
from runtime.tree.paths import BrokenPath, resolve
from runtime.tree.scope import Scope

if TYPE_CHECKING:
    from runtime.tree.scene_tree import SceneTree


class Use(NamedTuple):
    """A reference and its location: on the node `owner`, or in the scope's settings if `owner` is None."""

    reference: Reference
    scope: Scope
    owner: Node | None

    @property
    def start(self) -> Node:
        return self.owner or self.scope.root

    @property
    def root(self) -> Node:
        """The node that /root means. In a prefab's connections, that is the instance."""
        return self.owner.tree.root if self.owner else self.scope.root

    def resolve(self) -> Node:
        return resolve(self.reference.text, self.start, self.root)

    def target(self) -> Node | None:
        try:
            return self.resolve()
        except BrokenPath:
            return None


class ReferenceIndex(TreeObserver):
    """Tracks only the few nodes that hold references, so that a query never visits the rest."""

    def __init__(self, tree: SceneTree) -> None:
        self._tree = tree
        self._owners: dict[Node, None] = {}
        self._cloners: dict[Node, None] = {}  # the owners that name or hold templates
        self._templates: set[Node] = set()

    def scopes(self) -> Iterator[Scope]:
        yield self._tree.scope
        for owner in self._owners:
            yield from (source.scope for source in owner.sources[1:])

    def uses(self, *kinds: Refers) -> list[Use]:
        in_settings = [Use(it, scope, None) for scope in self.scopes() for it in scope.notes.references]
        on_nodes = [use for owner in self._owners for use in _uses_on(owner)]
        return [use for use in in_settings + on_nodes if use.reference.kind in kinds]

    def links(self) -> list[tuple[Use, Node]]:
        """Returns each node path that resolves, with its target. Default paths count, although no JSON holds them."""
        implied = [
            Use(Reference(Refers.NODE, link.default, ("props", link.name)), owner.sources[0].scope, owner)
            for owner in self._owners
            for link in owner.default_paths
            if owner.get(link.name) == link.default
        ]
        return [(use, target) for use in self.uses(Refers.NODE, Refers.TEMPLATE) + implied if (target := use.target())]

    def added(self, top: Node) -> None:
        for node in top.walk():
            self._track(node)
        self._mark_templates()

    def removed(self, top: Node) -> None:
        for node in top.walk():
            self._owners.pop(node, None)
            self._cloners.pop(node, None)
        self._mark_templates()

    def moved(self, top: Node, old_parent: Node) -> None:
        self._mark_templates()

    def reread(self, node: Node) -> None:
        self._track(node)
        self._mark_templates()

    def _track(self, node: Node) -> None:
        self._cloners.pop(node, None)
        if len(node.layers) > 1 or node.sources[0].notes.references or node.script or node.default_paths:
            self._owners[node] = None
            if _template_uses(node) or (node.behavior and node.behavior.holds_templates):
                self._cloners[node] = None
        else:
            self._owners.pop(node, None)

    def _mark_templates(self) -> None:
        tops = [top for owner in self._cloners for top in _templates_of(owner)]
        templates = {node for top in tops for node in top.walk()}
        changed = templates ^ self._templates
        self._templates = templates
        for node in changed:
            node.is_template = node in templates
        for node in changed:
            if node in self._tree:
                self._tree.announce_change(node, "template")


def _uses_on(owner: Node) -> list[Use]:
    return [Use(it, source.scope, owner) for source in owner.layers for it in source.notes.references]


def _template_uses(owner: Node) -> list[Use]:
    return [use for use in _uses_on(owner) if use.reference.kind is Refers.TEMPLATE]


def _templates_of(owner: Node) -> list[Node]:
    named = [it for use in _template_uses(owner) if (it := use.target()) and it not in owner.lineage()]
    return named + (owner.behavior.templates() if owner.behavior else [])
