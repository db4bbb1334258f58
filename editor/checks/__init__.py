"""Finds a scene's problems: format errors, and warnings about what is valid but probably unintended."""

from contextlib import closing

from editor.checks import colliders, joints, meshes, placement, vehicles
from editor.checks.rule import Rule
from runtime.physics.world import PhysicsWorld
from runtime.scene.notes import Fault
from runtime.tree.project import MAX_BULK, TOO_BULKY
from runtime.tree.scene_tree import SceneTree
from runtime.tree.validation import Finding, validate

RULES: dict[str, type[Rule]] = {
    rule.code: rule
    for rule in (
        placement.ScaledBody,
        placement.StartsInside,
        colliders.NoCollider,
        colliders.ColliderDiffers,
        colliders.MovingTrimesh,
        meshes.SeveralMeshes,
        meshes.UnevenScale,
        meshes.ConcaveMover,
        meshes.DenseMesh,
        joints.AnchorsApart,
        joints.AxesDisagree,
        joints.OutsideLimits,
        joints.WeakMotor,
        vehicles.SharedControls,
    )
}


def check_world(physics: PhysicsWorld, for_incanto: bool = False) -> list[Finding]:
    """Returns all of the scene's diagnostics, with errors first."""
    diagnostics = list(validate(physics.tree, for_incanto))
    if sum(node.bulk for node in physics.tree.nodes.values()) > MAX_BULK:
        message = f"{TOO_BULKY} Take some away, or it will not open again."
        diagnostics.append(Finding.on(physics.tree.root, Fault("error", "too-large", message)))
    node_types = {rule.subject for rule in RULES.values()}
    nodes_by_type = {node_type: physics.tree.of_type(node_type) for node_type in node_types}
    for code, rule in RULES.items():
        found = rule(physics).find(nodes_by_type[rule.subject])
        diagnostics += [Finding.on(node, Fault("warning", code, message)) for node, message in found]
    return sorted(diagnostics, key=lambda diagnostic: diagnostic.fault.severity != "error")


def check_tree(tree: SceneTree, for_incanto: bool = False) -> list[Finding]:
    with closing(PhysicsWorld(tree, simulate=False)) as physics:
        return check_world(physics, for_incanto)


def fixer_of(diagnostic: Finding, physics: PhysicsWorld) -> Rule | None:
    """Returns the rule that can fix a diagnostic in this scene's own file, or None."""
    rule, node = RULES.get(diagnostic.fault.code), diagnostic.node
    if rule is None or not rule.fix_label or node is None or node.key.inner or node not in physics.tree:
        return None
    fixer = rule(physics)
    return fixer if fixer.can_fix(node) else None
