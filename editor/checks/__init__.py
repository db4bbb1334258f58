"""Finds a scene's problems: format errors, and warnings about what is valid but probably unintended."""

from contextlib import closing

from diorama.editor.checks import built_in
from diorama.editor.checks.check import Check
from diorama.editor.checks.checker import SceneChecker
from diorama.editor.discovery import discover
from diorama.editor.registry import Registry
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.validation import SceneDiagnostic


def built_in_checks() -> Registry[Check]:
    """Returns a new registry that holds the built-in checks."""
    return Registry("check", sorted(discover(built_in, Check), key=lambda check: check.order))


def check_world(
    physics: PhysicsWorld, for_incanto: bool = False, checks: Registry[Check] | None = None
) -> list[SceneDiagnostic]:
    """Returns all of the scene's diagnostics, with errors first."""
    checker = SceneChecker(physics, checks or built_in_checks(), for_incanto)
    return sorted(filter(None, checker.steps()), key=lambda it: it.diagnostic.severity != "error")


def check_tree(tree: SceneTree, for_incanto: bool = False) -> list[SceneDiagnostic]:
    with closing(PhysicsWorld(tree, simulate=False)) as physics:
        return check_world(physics, for_incanto)


def quick_fix_for(diagnostic: SceneDiagnostic, tree: SceneTree, checks: Registry[Check]) -> Check | None:
    """Returns the check that can fix a diagnostic in this scene's own file, or None."""
    code, node = diagnostic.diagnostic.code, diagnostic.node
    if code not in checks or node is None or node not in tree:
        return None
    check = checks[code]
    is_in_reach = check.fixes_prefab_parts or not node.key.inner
    return check if check.fix_label and is_in_reach and check.can_fix(node) else None
