"""Every problem of a scene: the format's own, and warnings about what is legal but probably not meant."""

from editor.checks.physics import RULES
from runtime.nodes.bodies import Body
from runtime.tree.scene_tree import SceneTree
from runtime.tree.validation import Finding, validate


def check_tree(tree: SceneTree, for_incanto: bool = False) -> list[Finding]:
    """Errors come first."""
    findings = list(validate(tree, for_incanto))
    bodies = [body for body in tree.of_type(Body) if body.collider]
    for rule in RULES:
        findings += [Finding.on(body, fault) for body, fault in rule(tree, bodies)]
    return sorted(findings, key=lambda finding: finding.fault.severity != "error")
