"""The animated sprites of 2D players and enemies. A player's is its skin, which its controller turns and animates."""

import re
from collections.abc import Sequence

from diorama.runtime.behaviors.motion.platform_patrol import PlatformPatrol
from diorama.runtime.nodes.animation.animated_skin import FALLBACK_ANIMATIONS
from diorama.runtime.nodes.controllers.character_2d import CharacterController2D
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D


def missing_skin_name(body: Node) -> str:
    """Returns the name under which a 2D player's controller would find a new child as its skin, if it has none yet."""
    for controller in body.children:
        if isinstance(controller, CharacterController2D) and not body.tree.find(controller.skin_path, controller):
            return found[1] if (found := re.fullmatch(r"\.\./(\w+)", controller.skin_path)) else ""
    return ""


def first_animation(names: Sequence[str], body: Node | None) -> str:
    """Returns the animation that a body's new sprite should start with. A patrolling enemy never stands idle."""
    walks = body is not None and PlatformPatrol.find_on_node(body) is not None
    wanted = FALLBACK_ANIMATIONS["walk" if walks else "idle"]
    return next((name for it in wanted for name in names if name.lower() == it), names[0])


def controllers_animating(sprite: AnimatedSprite2D) -> list[CharacterController2D]:
    return [it for it in sprite.tree.of_type(CharacterController2D) if it.animated_skin() is sprite]


def sprites_to_animate(nodes: Sequence[Node]) -> list[AnimatedSprite2D]:
    """Returns the one selected node if it is an animated sprite, or else the animated sprites on that body."""
    if len(nodes) != 1:
        return []
    candidates = nodes[0].children if isinstance(nodes[0], Body) else nodes
    return [it for it in candidates if isinstance(it, AnimatedSprite2D)]
