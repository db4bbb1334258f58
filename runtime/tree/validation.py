"""Validates a tree against the scene format: values, names, references and connections."""

from collections.abc import Iterator
from typing import NamedTuple

from runtime.nodes.node import Node
from runtime.scene.addresses import describe
from runtime.scene.jsontext import Json
from runtime.scene.notes import Fault, Incanto, Notes, Refers
from runtime.scene.problems import Problem, did_you_mean
from runtime.scene.urls import INNER_OVERRIDES
from runtime.tree.connections import connections
from runtime.tree.paths import BrokenPath
from runtime.tree.references import Use
from runtime.tree.scene_tree import SceneTree
from runtime.tree.scope import Scope


class Finding(NamedTuple):
    """A diagnostic and its location. `node` is None for the scene's own settings."""

    fault: Fault
    node: Node | None
    scope: Scope

    @classmethod
    def on(cls, node: Node, fault: Fault) -> "Finding":
        return cls(fault, node, node.sources[0].scope)

    @property
    def problem(self) -> Problem:
        path = self.node.path if self.node else ""
        return Problem(str(self.scope.file.path), self.fault.severity, path, self.fault.code, self.fault.message)


def validate(tree: SceneTree, for_incanto: bool = False, under: Node | None = None) -> Iterator[Finding]:
    """Yields the tree's diagnostics, or with `under` only those in that subtree."""
    findings = _findings(tree, for_incanto, under or tree.root)
    return (it for it in findings if under is None or (it.node and under in it.node.lineage()))


def _findings(tree: SceneTree, for_incanto: bool, top: Node) -> Iterator[Finding]:
    for scope in tree.references.scopes():
        holder = scope.root if scope.outer else None
        yield from (Finding(fault, holder, scope) for fault in _noted(scope.notes, for_incanto))
    uids: dict[tuple[Scope, str], Node] = {}
    for node in top.walk():
        for raw, scope, notes in node.layers:
            if notes:
                yield from (Finding(fault, node, scope) for fault in _noted(notes, for_incanto))
            if isinstance(uid := raw.get("uid"), str) and uid and uids.setdefault((scope, uid), node) is not node:
                message = f"The uid '{uid}' is also that of {uids[scope, uid].path}."
                yield Finding(Fault("warning", "duplicate-uid", message), node, scope)
        yield from (Finding.on(node, fault) for fault in node.check())
        if node.behavior:
            yield from (Finding.on(node, fault) for fault in node.behavior.check())
        if node.is_instance:
            yield from _stray_overrides(node)
        if len(node.children) > 1:
            yield from _namesakes(node)
    for use in tree.references.uses(*Refers):
        if use.reference.if_dangling and (message := _dangling(use, tree)):
            fault = Fault(
                use.reference.if_dangling, f"missing-{use.reference.kind.value}", message, use.reference.address
            )
            yield Finding(fault, use.start if use.owner or use.scope.outer else None, use.scope)
    for connection in connections(tree):
        yield from (Finding(fault, connection.receiver, connection.scope) for fault in connection.faults(for_incanto))


def _noted(notes: Notes, for_incanto: bool) -> Iterator[Fault]:
    yield from notes.faults
    if not for_incanto:
        return
    for support, address in notes.foreign:
        if support is Incanto.NO:
            message = f"'{describe(address)}' is Diorama's extension, which Incanto would refuse."
            yield Fault("error", "diorama-extension", message, address)
        else:
            yield Fault("warning", "unknown-to-incanto", f"Incanto may not have '{describe(address)}'.", address)


def _stray_overrides(instance: Node) -> Iterator[Finding]:
    for raw, scope, _ in instance.sources:
        for path in stray_overrides(instance, raw):
            message = f"The prefab has no node '{path}' now. Its overrides are kept, and not used."
            yield Finding(Fault("warning", "stray-override", message, (INNER_OVERRIDES, path)), instance, scope)


def stray_overrides(instance: Node, raw: Json) -> list[str]:
    if not isinstance(overrides := raw.get(INNER_OVERRIDES), dict):
        return []
    used = {id(patch.props) for node in instance.walk() for patch in node.patches}
    return [path for path, props in overrides.items() if id(props) not in used]


def _namesakes(parent: Node) -> Iterator[Finding]:
    seen = set()
    for child in parent.children:
        if child.name in seen:
            yield Finding.on(child, Fault("error", "duplicate-name", f"A sibling is already named '{child.name}'."))
        seen.add(child.name)


def _dangling(use: Use, tree: SceneTree) -> str:
    text = use.reference.text
    location = describe(use.reference.address)
    if use.reference.kind is Refers.ASSET:
        assets = use.scope.settings["assets"]
        if text.startswith("$") and text[1:] not in assets:
            return f"'{location}' names the asset '{text[1:]}', which the scene lacks.{did_you_mean(text[1:], assets)}"
    elif use.reference.kind is Refers.ACTION:
        actions = tree.settings["input"]
        if text not in actions:
            return f"'{location}' names the action '{text}', which the scene lacks.{did_you_mean(text, actions)}"
    else:
        try:
            use.resolve()
        except BrokenPath as error:
            return f"'{location}' is '{text}', which leads nowhere. {error}"
    return ""
