"""Finds a scene's problems: format errors, and warnings about what is valid but probably unintended."""

from contextlib import closing

from diorama.editor.checks import built_in
from diorama.editor.checks.check import Check
from diorama.editor.discovery import discover
from diorama.editor.registry import Registry
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.tree.loading.project import MAX_ELEMENTS, TOO_MANY_ELEMENTS
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.validation import SceneDiagnostic, validate


def built_in_checks() -> Registry[Check]:
    """Returns a new registry that holds the built-in checks."""
    return Registry("check", sorted(discover(built_in, Check), key=lambda check: check.order))


def check_world(
    physics: PhysicsWorld, for_incanto: bool = False, checks: Registry[Check] | None = None
) -> list[SceneDiagnostic]:
    """Returns all of the scene's diagnostics, with errors first."""
    diagnostics = list(validate(physics.tree, for_incanto))
    if sum(node.generated_element_count for node in physics.tree.nodes.values()) > MAX_ELEMENTS:
        message = f"{TOO_MANY_ELEMENTS} Remove some, or the scene will not open again."
        diagnostics.append(SceneDiagnostic.for_node(physics.tree.root, Diagnostic("error", "too-large", message)))
    for check in sorted(checks or built_in_checks(), key=lambda check: check.order):
        found = check.find(physics.tree.of_type(check.node_type), physics)
        diagnostics += [
            SceneDiagnostic.for_node(node, Diagnostic("warning", check.id, message)) for node, message in found
        ]
    return sorted(diagnostics, key=lambda diagnostic: diagnostic.diagnostic.severity != "error")


def check_tree(tree: SceneTree, for_incanto: bool = False) -> list[SceneDiagnostic]:
    with closing(PhysicsWorld(tree, simulate=False)) as physics:
        return check_world(physics, for_incanto)


def quick_fix_for(diagnostic: SceneDiagnostic, tree: SceneTree, checks: Registry[Check]) -> Check | None:
    """Returns the check that can fix a diagnostic in this scene's own file, or None."""
    code, node = diagnostic.diagnostic.code, diagnostic.node
    if code not in checks or node is None or node.key.inner or node not in tree:
        return None
    check = checks[code]
    return check if check.fix_label and check.can_fix(node) else None
