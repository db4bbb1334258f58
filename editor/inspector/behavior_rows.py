"""The rows of a node's extra behaviours, which the inspector shows on the node itself."""

import dataclasses
from collections.abc import Sequence

from diorama.editor.inspector.multi_edit import shared_rows
from diorama.editor.inspector.rows import InspectorRow, after_behaviors, behavior_section, rows_of
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.tree.scene_tree import tree_of


def shared_extras(nodes: Sequence[Node]) -> dict[str, list[Node]]:
    """Returns the ExtraBehavior children that all the nodes have, by name. Each list has one for each node."""
    shared: dict[tuple[str, str], list[Node]] = {}
    for index, node in enumerate(nodes):
        own = {(it.name, it.script): it for it in node.children if it.lends_behavior and it.script}
        shared = {key: shared.get(key, []) for key in own if key in shared or not index}
        if not shared:
            break
        for key, extras in shared.items():
            extras.append(own[key])
    return {name: extras for (name, _), extras in shared.items()}


def with_extra_rows(rows: list[InspectorRow], extras: dict[str, list[Node]]) -> list[InspectorRow]:
    """Returns a selection's rows, with those of its `shared_extras` after those of its own behaviour."""
    added = []
    taken = {row.section for row in rows}
    for name, nodes in extras.items():
        last = nodes[-1]
        title = behavior_section(name if name.startswith(last.script) else f"{name} ({last.script})")
        if title in taken:
            title += " (extra)"
        for row in shared_rows(nodes) if nodes[1:] else rows_of(tree_of(last), last):
            if row.address[0] == "script":
                section = title if row.section == behavior_section(last.script) else f"{name}: {row.section}"
                added.append(dataclasses.replace(row, section=section, extra=name))
    return after_behaviors(rows, added)
