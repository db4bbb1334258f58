"""Validates a tree against the scene format: values, names, references and connections."""

from collections.abc import Iterator
from typing import NamedTuple

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.scene.diagnostics import Diagnostic, Diagnostics, Incanto, ReferenceKind
from diorama.runtime.scene.json_address import format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import Problem, did_you_mean
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.connections.declared import resolved_connections
from diorama.runtime.tree.node_paths import NodePathError
from diorama.runtime.tree.references import ReferenceUse
from diorama.runtime.tree.scene_tree import SceneTree


class SceneDiagnostic(NamedTuple):
    """A diagnostic and its location. `node` is None for the scene's own settings."""

    diagnostic: Diagnostic
    node: Node | None
    scope: SceneScope

    @classmethod
    def for_node(cls, node: Node, fault: Diagnostic) -> "SceneDiagnostic":
        return cls(fault, node, node.sources[0].scope)

    @property
    def problem(self) -> Problem:
        path = self.node.path if self.node else ""
        return Problem(
            str(self.scope.file.path), self.diagnostic.severity, path, self.diagnostic.code, self.diagnostic.message
        )


def validate(tree: SceneTree, for_incanto: bool = False, under: Node | None = None) -> Iterator[SceneDiagnostic]:
    """Yields the tree's diagnostics, or with `under` only those in that subtree."""
    findings = _all_diagnostics(tree, for_incanto, under or tree.root)
    return (it for it in findings if under is None or (it.node and under in it.node.self_and_ancestors()))


def _all_diagnostics(tree: SceneTree, for_incanto: bool, top: Node) -> Iterator[SceneDiagnostic]:
    for scope in tree.references.scopes():
        holder = scope.root if scope.outer else None
        yield from (SceneDiagnostic(fault, holder, scope) for fault in _recorded_diagnostics(scope.notes, for_incanto))
    uids: dict[tuple[SceneScope, str], Node] = {}
    for node in top.walk():
        for raw, scope, notes in node.prop_layers:
            if notes:
                yield from (SceneDiagnostic(fault, node, scope) for fault in _recorded_diagnostics(notes, for_incanto))
            if isinstance(uid := raw.get("uid"), str) and uid and uids.setdefault((scope, uid), node) is not node:
                message = f"The uid '{uid}' is also that of {uids[scope, uid].path}."
                yield SceneDiagnostic(Diagnostic("warning", "duplicate-uid", message), node, scope)
        yield from (SceneDiagnostic.for_node(node, fault) for fault in node.check())
        if node.behavior:
            yield from (SceneDiagnostic.for_node(node, fault) for fault in node.behavior.check())
        if node.is_instance:
            yield from _unused_override_warnings(node)
        if len(node.children) > 1:
            yield from _duplicate_names(node)
    for use in tree.references.uses(*ReferenceKind):
        if use.reference.if_dangling and (message := _dangling_message(use, tree)):
            fault = Diagnostic(
                use.reference.if_dangling, f"missing-{use.reference.kind.value}", message, use.reference.address
            )
            yield SceneDiagnostic(fault, use.start if use.owner or use.scope.outer else None, use.scope)
    for connection in resolved_connections(tree.references.scopes()):
        yield from (
            SceneDiagnostic(fault, connection.receiver, connection.scope)
            for fault in connection.diagnostics(for_incanto)
        )


def _recorded_diagnostics(notes: Diagnostics, for_incanto: bool) -> Iterator[Diagnostic]:
    yield from notes.entries
    if not for_incanto:
        return
    for support, address in notes.incanto_unsupported:
        if support is Incanto.NO:
            message = f"'{format_address(address)}' is Diorama's extension, which Incanto would refuse."
            yield Diagnostic("error", "diorama-extension", message, address)
        else:
            yield Diagnostic(
                "warning", "unknown-to-incanto", f"Incanto may not have '{format_address(address)}'.", address
            )


def _unused_override_warnings(instance: Node) -> Iterator[SceneDiagnostic]:
    for raw, scope, _ in instance.sources:
        for path in unused_overrides(instance, raw):
            message = f"The prefab has no node '{path}' now. Its overrides are kept, and not used."
            yield SceneDiagnostic(
                Diagnostic("warning", "stray-override", message, (INNER_OVERRIDES, path)), instance, scope
            )


def unused_overrides(instance: Node, raw: Json) -> list[str]:
    if not isinstance(overrides := raw.get(INNER_OVERRIDES), dict):
        return []
    used = {id(patch.props) for node in instance.walk() for patch in node.override_sources}
    return [path for path, props in overrides.items() if id(props) not in used]


def _duplicate_names(parent: Node) -> Iterator[SceneDiagnostic]:
    seen = set()
    for child in parent.children:
        if child.name in seen:
            yield SceneDiagnostic.for_node(
                child, Diagnostic("error", "duplicate-name", f"A sibling is already named '{child.name}'.")
            )
        seen.add(child.name)


def _dangling_message(use: ReferenceUse, tree: SceneTree) -> str:
    text = use.reference.text
    location = format_address(use.reference.address)
    if use.reference.kind is ReferenceKind.ASSET:
        assets = use.scope.settings["assets"]
        if text.startswith("$") and text[1:] not in assets:
            return f"'{location}' names the asset '{text[1:]}', which the scene lacks.{did_you_mean(text[1:], assets)}"
    elif use.reference.kind is ReferenceKind.ACTION:
        actions = tree.settings["input"]
        if text not in actions:
            return f"'{location}' names the action '{text}', which the scene lacks.{did_you_mean(text, actions)}"
    else:
        try:
            use.resolve()
        except NodePathError as error:
            return f"'{location}' is '{text}', which leads nowhere. {error}"
    return ""
