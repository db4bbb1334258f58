"""Keeps each node's diagnostics, so that after an edit only the nodes that it can have affected are checked again."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial

from diorama.editor.checks.change_tracker import ChangeTracker
from diorama.editor.checks.check import Check
from diorama.editor.checks.checker import SceneChecker
from diorama.runtime.nodes.core.linked_files import has_linked_files
from diorama.runtime.nodes.core.local_check import is_local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.references import LinkedFile
from diorama.runtime.tree.connections.declared import Connection
from diorama.runtime.tree.files.missing import missing_files_of_connection
from diorama.runtime.tree.validation import SceneDiagnostic


class _Results:
    """What one kind of check found on each node, and the nodes for which that may be out of date."""

    def __init__(self, find: Callable[[Node], Iterable[SceneDiagnostic | None]]) -> None:
        self.found: dict[Node, Sequence[SceneDiagnostic]] = {}  # only the nodes that have any
        self.stale: set[Node] = set()
        self._find = find

    def recheck(self, node: Node) -> Generator[None, None, bool]:
        """Checks a node again in steps, and returns whether its diagnostics have changed."""
        new = []
        for found in self._find(node) if node in node.tree else ():
            if found:
                new.append(found)
            yield
        old = self.found.pop(node, [])
        if new:
            self.found[node] = new
        self.stale.remove(node)
        return new != old


class IncrementalChecker(SceneChecker):
    """Gives the same diagnostics as a SceneChecker, in the same order. It follows its scene until it is closed."""

    def __init__(self, physics: PhysicsWorld, checks: Iterable[Check]) -> None:
        super().__init__(physics, checks)
        self.diagnostics: list[SceneDiagnostic] | None = None  # from the last finished update, with errors first
        self.by_node: dict[Node, list[SceneDiagnostic]] = {}  # the same, without those of the scene's settings
        self._changes = ChangeTracker(physics)
        self._of_nodes = _Results(super().check_node)
        self._of_references = _Results(super().check_references)
        self._of_checks: dict[Check, _Results] = {}
        self._non_local_nodes: set[Node] = set()  # their own or their behaviour's `check` may read anything
        self._file_connections: list[tuple[Connection, Sequence[Diagnostic]]] = []  # those that name files
        self._needs_listing = True

    def close(self) -> None:
        self._changes.close()

    def update(self) -> Iterator[None]:
        """Brings `diagnostics` up to date, and yields after each small piece of the work.

        Abandon it if the scene or the checks change meanwhile. The next update goes on with what was left.
        """
        yield from self._follow_registry()
        yield from self._changes.find_affected()
        yield from self._mark_stale()
        for results in (self._of_nodes, self._of_references, *self._of_checks.values()):
            for node in list(results.stale):
                if (yield from results.recheck(node)):
                    self._needs_listing = True
                yield
        if self._needs_listing or self._changes.outline_changed or self._have_files_come_or_gone():
            yield from self._list_diagnostics()

    def check_node(self, node: Node) -> Sequence[SceneDiagnostic]:
        return self._of_nodes.found.get(node, ())

    def check_references(self, node: Node) -> Sequence[SceneDiagnostic]:
        return self._of_references.found.get(node, ())

    def check_connection_files(self, connection: Connection) -> Sequence[Diagnostic]:
        found = super().check_connection_files(connection)
        if any(isinstance(it, LinkedFile) for it in connection.parameters):
            self._file_connections.append((connection, found))
        return found

    def nodes_for(self, check: Check) -> list[Node]:
        return super().nodes_for(check) if self._of_checks[check].found else []

    def run_check(self, check: Check, node: Node) -> Sequence[SceneDiagnostic]:
        return self._of_checks[check].found.get(node, ())

    def _have_files_come_or_gone(self) -> bool:
        return any(list(missing_files_of_connection(it)) != found for it, found in self._file_connections)

    def _run_check_now(self, check: Check, node: Node) -> Iterable[SceneDiagnostic | None]:
        is_skipped = node.is_template and not check.includes_templates
        return [] if is_skipped or not isinstance(node, check.node_type) else super().run_check(check, node)

    def _follow_registry(self) -> Iterator[None]:
        for check in self._of_checks.keys() - self.checks:
            del self._of_checks[check]
            self._needs_listing = True
        for check in self.checks:
            if check not in self._of_checks:
                self._of_checks[check] = _Results(partial(self._run_check_now, check))
                self._of_checks[check].stale.update(check.nodes(self.tree))
                yield

    def _mark_stale(self) -> Iterator[None]:
        affected = self._changes.affected
        for node in affected:
            if node in self.tree and not _has_only_local_checks(node):
                self._non_local_nodes.add(node)
            else:
                self._non_local_nodes.discard(node)
            yield
        self._of_nodes.stale |= affected | self._non_local_nodes
        self._of_references.stale |= affected
        for check, results in self._of_checks.items():
            yield
            results.stale.update(affected.intersection(results.found))  # a script can change the root's type
            if check.is_local:
                results.stale.update(node for node in affected if isinstance(node, check.node_type))
            else:
                results.stale.update(check.nodes(self.tree), results.found)
        affected.clear()

    def _list_diagnostics(self) -> Iterator[None]:
        self._file_connections, self._needs_listing = [], True
        errors: list[SceneDiagnostic] = []
        warnings: list[SceneDiagnostic] = []
        for found in self.steps():
            if found:
                (errors if found.diagnostic.severity == "error" else warnings).append(found)
            yield
        diagnostics = errors + warnings
        if diagnostics != self.diagnostics:
            by_node: dict[Node, list[SceneDiagnostic]] = {}
            for found in diagnostics:
                if found.node:
                    by_node.setdefault(found.node, []).append(found)
                yield
            self.diagnostics, self.by_node = diagnostics, by_node
        self._needs_listing = self._changes.outline_changed = False


def _has_only_local_checks(node: Node) -> bool:
    if has_linked_files(node):  # they are looked for on the disk
        return False
    return is_local_check(node.check) and (node.behavior is None or is_local_check(node.behavior.check))
