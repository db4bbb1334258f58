"""Behaviours for the player's input: clicking, aiming, target lock and gamepad rumble."""

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.player.aim import Aim
from runtime.behaviors.player.clickable import Clickable
from runtime.behaviors.player.rumble import Rumble
from runtime.behaviors.player.target_lock import TargetLock

BEHAVIORS: tuple[type[Behavior], ...] = (Clickable, Aim, TargetLock, Rumble)
