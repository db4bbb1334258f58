"""Behaviours that move a node: waypoint following, chasing, tweens and cameras."""

from diorama.runtime.behaviors.motion.cameras import ChaseCamera, FollowCamera, GroupCamera
from diorama.runtime.behaviors.motion.chase_and_wander import Chase, Wander, ZombieAI
from diorama.runtime.behaviors.motion.platform_patrol import PlatformPatrol
from diorama.runtime.behaviors.motion.tweens import MoveTo, Oscillate
from diorama.runtime.behaviors.motion.waypoints import PathFollow, Patrol
from diorama.runtime.nodes.core.behavior import Behavior

BEHAVIORS: tuple[type[Behavior], ...] = (
    Patrol,
    PlatformPatrol,
    PathFollow,
    MoveTo,
    Oscillate,
    Chase,
    Wander,
    ZombieAI,
    FollowCamera,
    ChaseCamera,
    GroupCamera,
)
