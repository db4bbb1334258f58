"""Behaviours for the player's input: clicking, aiming, target lock and gamepad rumble."""

from diorama.runtime.behaviors.player.aim import Aim
from diorama.runtime.behaviors.player.clickable import Clickable
from diorama.runtime.behaviors.player.rumble import Rumble
from diorama.runtime.behaviors.player.target_lock import TargetLock
from diorama.runtime.nodes.core.behavior import Behavior

BEHAVIORS: tuple[type[Behavior], ...] = (Clickable, Aim, TargetLock, Rumble)
