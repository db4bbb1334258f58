"""Behaviours that move a node: waypoint following, chasing, tweens and cameras."""

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.motion.cameras import ChaseCamera, FollowCamera, GroupCamera
from runtime.behaviors.motion.roaming import Chase, Wander, ZombieAI
from runtime.behaviors.motion.routes import PathFollow, Patrol
from runtime.behaviors.motion.tweens import MoveTo, Oscillate

BEHAVIORS: tuple[type[Behavior], ...] = (
    Patrol,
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
