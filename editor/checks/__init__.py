"""Finds a scene's problems: format errors, and warnings about what is valid but probably unintended."""

from contextlib import closing

from diorama.editor.checks import colliders, joints, meshes, placement, vehicles
from diorama.editor.checks.rule import Rule
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.tree.loading.project import MAX_ELEMENTS, TOO_MANY_ELEMENTS
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.validation import SceneDiagnostic, validate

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
        meshes.ConcaveModel,
        meshes.DenseMesh,
        joints.AnchorsApart,
        joints.AxesDisagree,
        joints.OutsideLimits,
        joints.WeakMotor,
        vehicles.SharedControls,
    )
}


def check_world(physics: PhysicsWorld, for_incanto: bool = False) -> list[SceneDiagnostic]:
    """Returns all of the scene's diagnostics, with errors first."""
    diagnostics = list(validate(physics.tree, for_incanto))
    if sum(node.generated_element_count for node in physics.tree.nodes.values()) > MAX_ELEMENTS:
        message = f"{TOO_MANY_ELEMENTS} Remove some, or the scene will not open again."
        diagnostics.append(SceneDiagnostic.for_node(physics.tree.root, Diagnostic("error", "too-large", message)))
    node_types = {rule.node_type for rule in RULES.values()}
    nodes_by_type = {node_type: physics.tree.of_type(node_type) for node_type in node_types}
    for code, rule in RULES.items():
        found = rule(physics).find(nodes_by_type[rule.node_type])
        diagnostics += [SceneDiagnostic.for_node(node, Diagnostic("warning", code, message)) for node, message in found]
    return sorted(diagnostics, key=lambda diagnostic: diagnostic.diagnostic.severity != "error")


def check_tree(tree: SceneTree, for_incanto: bool = False) -> list[SceneDiagnostic]:
    with closing(PhysicsWorld(tree, simulate=False)) as physics:
        return check_world(physics, for_incanto)


def quick_fix_for(diagnostic: SceneDiagnostic, physics: PhysicsWorld) -> Rule | None:
    """Returns the rule that can fix a diagnostic in this scene's own file, or None."""
    rule, node = RULES.get(diagnostic.diagnostic.code), diagnostic.node
    if rule is None or not rule.fix_label or node is None or node.key.inner or node not in physics.tree:
        return None
    fixer = rule(physics)
    return fixer if fixer.can_fix(node) else None
