"""Validates a tree against the scene format: values, names, references and connections."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.nodes.visual.shared_material import SharedMaterialNode
from diorama.runtime.scene.diagnostics import Diagnostic, Diagnostics, Incanto, ReferenceKind
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.json_address import format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import Problem, did_you_mean
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.autoloads import autoload_previews, autoloads_of, find_in_autoloads, load_error
from diorama.runtime.tree.connections.declared import Connection, resolve_connection
from diorama.runtime.tree.connections.diagnostics import diagnose
from diorama.runtime.tree.files.missing import missing_files_of_connection, missing_files_of_node
from diorama.runtime.tree.node_paths import NodePathError
from diorama.runtime.tree.references import ReferenceUse, uses_on
from diorama.runtime.tree.scene_tree import SceneTree


class SceneDiagnostic(NamedTuple):
    """A diagnostic and its location. `node` is None for the scene's own settings."""

    diagnostic: Diagnostic
    node: Node | None
    scope: SceneScope
    other: Node | None = None  # the second node of a problem between two

    @classmethod
    def for_node(cls, node: Node, diagnostic: Diagnostic) -> "SceneDiagnostic":
        return cls(diagnostic, node, node.sources[0].scope)

    @property
    def problem(self) -> Problem:
        path = self.node.path if self.node else ""
        return Problem(
            str(self.scope.file.path), self.diagnostic.severity, path, self.diagnostic.code, self.diagnostic.message
        )


def validate(tree: SceneTree, for_incanto: bool = False, under: Node | None = None) -> Iterator[SceneDiagnostic]:
    """Yields the tree's diagnostics, or with `under` only those in that subtree."""
    diagnostics = filter(None, Validator(tree, for_incanto, under).steps())
    return (it for it in diagnostics if under is None or (it.node and under in it.node.self_and_ancestors()))


class Validator:
    """Validates a tree in small steps. A subclass can keep the results of `check_node` and `check_references`."""

    def __init__(self, tree: SceneTree, for_incanto: bool = False, top: Node | None = None) -> None:
        self.tree = tree
        self._for_incanto = for_incanto
        self._top = top or tree.root
        self._checks_project = top is None

    def steps(self) -> Iterator[SceneDiagnostic | None]:
        """Yields the diagnostics in order. It also yields None often, so that its caller can pause."""
        scopes = []
        for scope in self.tree.references.scopes():
            scopes.append(scope)
            holder = scope.root if scope.outer else None
            for diagnostic in _recorded_diagnostics(scope.diagnostics, self._for_incanto):
                yield SceneDiagnostic(diagnostic, holder, scope)
            yield None
        yield from (SceneDiagnostic(it, None, self.tree.scope) for it in self.tree.panorama.check())
        if self._checks_project:
            yield from (SceneDiagnostic(it, None, self.tree.scope) for it in _project_diagnostics(self.tree))
        yield from self._node_steps()
        yield from self._reference_steps(scopes)
        yield from self._connection_steps(scopes)

    def check_node(self, node: Node) -> Sequence[SceneDiagnostic]:
        """Returns what a node and its behaviour find wrong with themselves."""
        diagnostics = [*node.check(), *(node.behavior.check() if node.behavior else ()), *missing_files_of_node(node)]
        if isinstance(node, SharedMaterialNode):
            diagnostics += node.material_warnings()
        found = [SceneDiagnostic.for_node(node, diagnostic) for diagnostic in diagnostics]
        if node.is_instance:
            found += _unused_override_warnings(node)
        return found

    def check_references(self, node: Node) -> Sequence[SceneDiagnostic]:
        """Returns a diagnostic for each node, asset or action that a node names and the scene lacks."""
        return [found for use in uses_on(node) if (found := _check_reference(use, self.tree))]

    def check_connection_files(self, connection: Connection) -> Sequence[Diagnostic]:
        return list(missing_files_of_connection(connection))

    def _node_steps(self) -> Iterator[SceneDiagnostic | None]:
        uids: dict[tuple[SceneScope, str], Node] = {}
        for node in self._top.walk():
            for raw, scope, diagnostics in node.prop_layers:
                if diagnostics:
                    for diagnostic in _recorded_diagnostics(diagnostics, self._for_incanto):
                        yield SceneDiagnostic(diagnostic, node, scope)
                if isinstance(uid := raw.get("uid"), str) and uid and uids.setdefault((scope, uid), node) is not node:
                    message = f"The uid '{uid}' is also that of {uids[scope, uid].path}."
                    yield SceneDiagnostic(Diagnostic("warning", "duplicate-uid", message), node, scope)
            yield from self.check_node(node)
            if len(node.children) > 1:
                yield from _duplicate_names(node)
            yield None

    def _reference_steps(self, scopes: list[SceneScope]) -> Iterator[SceneDiagnostic | None]:
        for scope in scopes:
            for reference in scope.diagnostics.references:
                yield _check_reference(ReferenceUse(reference, scope, None), self.tree)
        for node in self._top.walk():
            yield from self.check_references(node)
            yield None

    def _connection_steps(self, scopes: list[SceneScope]) -> Iterator[SceneDiagnostic | None]:
        behaviors = self.tree.builder.project.behaviors(self.tree.dimension)
        for scope in scopes:
            for index in range(len(scope.settings["connections"])):
                if connection := resolve_connection(scope, index):
                    missing = self.check_connection_files(connection)
                    for diagnostic in (*diagnose(connection, behaviors, self._for_incanto), *missing):
                        yield SceneDiagnostic(diagnostic, connection.receiver or connection.emitter, scope)
                yield None


def _project_diagnostics(tree: SceneTree) -> Iterator[Diagnostic]:
    """Yields the faults of a scene's project file, and what keeps each of its autoloads from running here."""
    if not (project := tree.scope.project_file):
        return
    for found in project.check():
        yield Diagnostic(found.severity, found.code, f"In {project.path.name}: {found.message}")
    for autoload in autoloads_of(tree):
        if (error := load_error(autoload, tree)) and error.code == "wrong-dimension":
            message = f"The autoload '{autoload.name}' is left out of this {tree.dimension}D scene, as it is not one."
            yield Diagnostic("warning", error.code, message)
        elif error and is_file(autoload.path):
            yield Diagnostic("error", "broken-autoload", f"The autoload '{autoload.name}' can't be read. {error}")
    for autoload, preview in autoload_previews(tree):
        in_settings = (SceneDiagnostic(it, None, preview.scope) for it in preview.scope.diagnostics.entries)
        found_in_preview = chain(in_settings, validate(preview, under=preview.root))
        if fault := next((it for it in found_in_preview if it.diagnostic.severity == "error"), None):
            where = autoload.path.name + (f" at {fault.node.path}" if fault.node else "")
            message = f"The autoload '{autoload.name}' has an error, in {where}. {fault.diagnostic.message}"
            yield Diagnostic("error", "broken-autoload", message)


def _recorded_diagnostics(diagnostics: Diagnostics, for_incanto: bool) -> Iterator[Diagnostic]:
    yield from diagnostics.entries
    if not for_incanto:
        return
    for support, address in diagnostics.incanto_unsupported:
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


def _check_reference(use: ReferenceUse, tree: SceneTree) -> SceneDiagnostic | None:
    reference = use.reference
    if not reference.if_dangling or not (message := _dangling_message(use, tree)):
        return None
    diagnostic = Diagnostic(reference.if_dangling, f"missing-{reference.kind.value}", message, reference.address)
    return SceneDiagnostic(diagnostic, use.start if use.owner or use.scope.outer else None, use.scope)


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
            is_from_root = use.root is tree.root and (text.startswith("/") or use.start is tree.root)
            if is_from_root and find_in_autoloads(tree, text):
                return ""
            return f"'{location}' is '{text}', which leads nowhere. {error}"
    return ""
