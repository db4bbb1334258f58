"""An index of every reference that a scene makes to a node, an asset or an action."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from diorama.runtime.nodes.core.node import TEMPLATE_CHANGE, Node
from diorama.runtime.nodes.core.source import NodeSource, SceneScope
from diorama.runtime.scene.diagnostics import Reference, ReferenceKind
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.json_address import MISSING, Address, value_at
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.node_paths import NodePathError, resolve
from diorama.runtime.tree.observer import TreeObserver

if TYPE_CHECKING:
    from diorama.runtime.tree.scene_tree import SceneTree

_default_paths_by_type: WeakKeyDictionary[type[Node], list[ReferenceField]] = WeakKeyDictionary()


class ReferenceUse(NamedTuple):
    """A reference and its location: on the node `owner`, or in the scope's settings if `owner` is None."""

    reference: Reference
    scope: SceneScope
    owner: Node | None

    @property
    def start(self) -> Node:
        return self.owner or self.scope.root

    @property
    def root(self) -> Node:
        """The node that /root means. In a prefab's connections, that is the instance."""
        return self.owner.tree.root if self.owner else self.scope.root

    @property
    def is_custom_property(self) -> bool:
        return self.owner is not None and _address_in_props(self.reference)[:1] == (CUSTOM_PROPERTIES,)

    @property
    def prop(self) -> str:
        """The owner's prop that holds it, at any depth. For a reference in a script's props, that is its own key."""
        return str((_address_in_props(self.reference) or self.reference.address[-1:])[0])

    def resolve(self) -> Node:
        return resolve(self.reference.text, self.start, self.root)

    def target(self) -> Node | None:
        try:
            return self.resolve()
        except NodePathError:
            return None


class ReferenceIndex(TreeObserver):
    """Tracks only the few nodes that hold references, so that a query never visits the rest."""

    def __init__(self, tree: SceneTree) -> None:
        self._tree = tree
        self._owners: dict[Node, None] = {}
        self._template_owners: dict[Node, None] = {}  # the owners that name or hold templates
        self._templates: set[Node] = set()
        self._are_templates_stale = False

    def scopes(self) -> Iterator[SceneScope]:
        yield self._tree.scope
        for owner in self._owners:
            yield from (source.scope for source in owner.sources[1:])

    def uses(self, *kinds: ReferenceKind) -> list[ReferenceUse]:
        in_settings = [ReferenceUse(it, scope, None) for scope in self.scopes() for it in scope.diagnostics.references]
        on_nodes = [use for owner in self._owners for use in uses_on(owner)]
        return [use for use in in_settings + on_nodes if use.reference.kind in kinds]

    def links(self) -> list[tuple[ReferenceUse, Node]]:
        """Returns each node path that resolves, with its target. Default paths count, although no JSON holds them."""
        implied = [
            ReferenceUse(
                Reference(ReferenceKind.NODE, link.default, ("props", link.name)), owner.sources[0].scope, owner
            )
            for owner in self._owners
            for link in _default_path_fields(type(owner))
            if owner.get(link.name) == link.default
        ]
        return [
            (use, target)
            for use in self.uses(ReferenceKind.NODE, ReferenceKind.TEMPLATE) + implied
            if (target := use.target())
        ]

    def added(self, top: Node) -> None:
        for node in top.walk():
            self._track(node)
        self._mark_templates()

    def removed(self, top: Node) -> None:
        for node in top.walk():
            self._owners.pop(node, None)
            self._template_owners.pop(node, None)
        self._mark_templates()

    def moved(self, top: Node, old_parent: Node) -> None:
        self._mark_templates()

    def json_changed(self, node: Node) -> None:
        self._track(node)
        self._mark_templates()

    def batch_finished(self) -> None:
        if self._are_templates_stale:
            self._mark_templates()

    def _track(self, node: Node) -> None:
        self._template_owners.pop(node, None)
        has_paths = node.sources[0].diagnostics.references or _default_path_fields(type(node))
        if len(node.prop_layers) > 1 or node.script or has_paths:
            self._owners[node] = None
            if _template_uses(node) or (node.behavior and node.behavior.holds_templates):
                self._template_owners[node] = None
        else:
            self._owners.pop(node, None)

    def _mark_templates(self) -> None:
        """Updates `is_template` on all nodes. That resolves every template's path, so a batch does it only once."""
        self._are_templates_stale = self._tree.is_in_batch
        if self._are_templates_stale:
            return
        tops = [top for owner in self._template_owners for top in _templates_of(owner)]
        templates = {node for top in tops for node in top.walk()}
        changed = templates ^ self._templates
        self._templates = templates
        for node in changed:
            node.is_template = node in templates
        for node in changed:
            if node in self._tree:
                self._tree.notify_changed(node, TEMPLATE_CHANGE)


def _default_path_fields(node_type: type[Node]) -> list[ReferenceField]:
    """Returns the node path props whose default already names a node."""
    if (found := _default_paths_by_type.get(node_type)) is None:
        paths = (it for it in node_type.fields.values() if isinstance(it, ReferenceField))
        found = _default_paths_by_type[node_type] = [it for it in paths if it.kind is ReferenceKind.NODE and it.default]
    return found


def uses_on(owner: Node) -> list[ReferenceUse]:
    """Returns the references in a node's layers, but for a prefab's node paths that an instance has overridden."""
    layers = owner.prop_layers
    return [
        ReferenceUse(it, layer.scope, owner)
        for depth, layer in enumerate(layers)
        for it in layer.diagnostics.references
        if not (depth and it.kind is ReferenceKind.NODE and _is_overridden(it, layers[:depth]))
    ]


def _is_overridden(reference: Reference, outer_layers: Sequence[NodeSource]) -> bool:
    address = _address_in_props(reference)
    replaced = address[: 2 if address[:1] == (CUSTOM_PROPERTIES,) else 1]
    return bool(replaced) and any(value_at(layer.props, replaced) is not MISSING for layer in outer_layers)


def _address_in_props(reference: Reference) -> Address:
    """Returns a node's reference's address from the name of its prop on. That is empty for one in its script."""
    key = reference.address[0]
    return reference.address[2:] if key == INNER_OVERRIDES else () if key == "script" else reference.address[1:]


def _template_uses(owner: Node) -> list[ReferenceUse]:
    return [use for use in uses_on(owner) if use.reference.kind is ReferenceKind.TEMPLATE]


def _templates_of(owner: Node) -> list[Node]:
    named = [it for use in _template_uses(owner) if (it := use.target()) and it not in owner.self_and_ancestors()]
    return named + (owner.behavior.templates() if owner.behavior else [])
