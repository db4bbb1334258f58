"""Chooses whose walkable surface the viewport shows."""

from typing import NamedTuple

from diorama.editor.edited_scene import EditedScene
from diorama.runtime.behaviors.motion.base import SteeringBehavior
from diorama.runtime.behaviors.motion.chase_and_wander import Chase, ZombieAI
from diorama.runtime.behaviors.path_finding.walker import Walker, walker_of
from diorama.runtime.behaviors.rules.health import living_in_group
from diorama.runtime.behaviors.world_transform import nearest_node, world_position
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, CharacterBody


class Subject(NamedTuple):
    node: Spatial
    walker: Walker
    target: Node | None = None  # whom it would find its way to


def subject_of(edited_scene: EditedScene) -> Subject | None:
    """Returns the selected character, or else the player, or else the first node that finds its way."""
    tree, physics = edited_scene.tree, edited_scene.physics
    controllers = [it for it in tree.of_type(CharacterController) if isinstance(it.parent, it.body_type)]
    players = {it.parent: it for it in sorted(controllers, key=lambda it: not it.enabled)}  # a ride waits disabled
    # A behaviour without findPath may be moving a lift, which has no use for a surface.
    movers = [it for it in tree.behaviors_of_type(SteeringBehavior) if it.find_path or _can_walk(it.body)]
    behaviors = {it.body: it for it in sorted(movers, key=lambda it: it.find_path)}
    selected = primary.self_and_ancestors() if (primary := edited_scene.selection.primary) else ()
    for node in (*selected, *players, *(it.body for it in movers if it.find_path)):
        if not isinstance(node, Spatial):
            continue
        if behavior := behaviors.get(node):
            walker = walker_of(node, physics, behavior.keeps_to_ground(node), behavior.agent_radius)
            return Subject(node, walker, _target_of(behavior, node) if behavior.find_path else None)
        if controller := players.get(node):
            return Subject(node, walker_of(node, physics, keeps_to_ground=controller.can_jump))
        if isinstance(node, CharacterBody):
            return Subject(node, walker_of(node, physics, keeps_to_ground=bool(physics.gravity.any())))
    return None


def _target_of(behavior: SteeringBehavior, body: Spatial) -> Node | None:
    if isinstance(behavior, ZombieAI):
        return nearest_node(living_in_group(body, behavior.target_group), world_position(body))
    return behavior.find(behavior.target) if isinstance(behavior, Chase) else None


def _can_walk(node: Node | None) -> bool:
    return isinstance(node, Body) and node.is_movable_body
