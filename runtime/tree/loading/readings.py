"""What a node's JSON was read as. Play builds its nodes from the editor's readings, and need not parse them again."""

import copy
from typing import NamedTuple

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.placeholder import PlaceholderNode
from diorama.runtime.nodes.core.source import NodeSource, SceneScope
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.json_text import Json


class NodeReading(NamedTuple):
    """It serves one new node, which takes over its `values`. Later edits of the original node do not change it."""

    node_type: type[Node]
    type_name: str
    name: str
    groups: tuple[str, ...]
    script: str
    script_values: Values
    values: Values
    sources: list[NodeSource]

    def sources_in(self, scope: SceneScope, raw: Json) -> list[NodeSource]:
        """Returns the sources of the new node. They share the diagnostics, but a scope belongs to one tree."""
        sources = [NodeSource(raw, scope, self.sources[0].diagnostics)]
        for prefab in self.sources[1:]:
            inner_scope = copy.copy(prefab.scope)
            inner_scope.outer = sources[-1].scope
            sources.append(NodeSource(prefab.raw, inner_scope, prefab.diagnostics))
        return sources


def reading_of(node: Node) -> NodeReading | None:
    """Returns the reading of a node that holds its JSON's values, or None if the node must be read again.

    A placeholder's class may be out of date, and overrides from further out belong to the scopes of their own tree.
    """
    if node.override_sources or isinstance(node, PlaceholderNode):
        return None
    return NodeReading(
        type(node),
        node.type_name,
        node.name,
        node.groups,
        node.script,
        node.script_values,
        node.values.copy(),
        node.sources,
    )
