"""Runs the format's validation and the registered checks on a whole scene, and puts the results in order."""

from collections.abc import Iterable, Iterator

from diorama.editor.checks.check import Check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.tree.loading.project import MAX_ELEMENTS, TOO_MANY_ELEMENTS
from diorama.runtime.tree.validation import SceneDiagnostic, Validator


class SceneChecker(Validator):
    def __init__(self, physics: PhysicsWorld, checks: Iterable[Check], for_incanto: bool = False) -> None:
        super().__init__(physics.tree, for_incanto)
        self.physics = physics
        self.checks = checks

    def steps(self) -> Iterator[SceneDiagnostic | None]:
        yield from super().steps()
        yield from self._check_size()
        for check in sorted(self.checks, key=lambda check: check.order):
            yield from self._list_warnings(check)

    def nodes_for(self, check: Check) -> list[Node]:
        return check.nodes(self.tree)

    def run_check(self, check: Check, node: Node) -> Iterable[SceneDiagnostic | None]:
        for warning in check.warnings(node, self.physics):
            if warning:
                diagnostic = Diagnostic("warning", check.id, warning.message)
                yield SceneDiagnostic(diagnostic, node, node.sources[0].scope, warning.other)
            else:
                yield None

    def _check_size(self) -> Iterator[SceneDiagnostic | None]:
        count = 0
        for node in self.tree.root.walk():
            count += node.generated_element_count
            yield None
        if count > MAX_ELEMENTS:
            message = f"{TOO_MANY_ELEMENTS} Remove some, or the scene will not open again."
            yield SceneDiagnostic.for_node(self.tree.root, Diagnostic("error", "too-large", message))

    def _list_warnings(self, check: Check) -> Iterator[SceneDiagnostic | None]:
        listed_pairs = set()
        for node in self.nodes_for(check):
            yield None
            for warning in self.run_check(check, node):
                if warning and warning.other:
                    if (warning.other, node) in listed_pairs:
                        continue
                    listed_pairs.add((node, warning.other))
                yield warning
