"""Gameplay rules: health, damage, score, pickups, checkpoints and timers."""

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.rules.checkpoint import Checkpoint
from runtime.behaviors.rules.damage_on_contact import DamageOnContact
from runtime.behaviors.rules.health import Health
from runtime.behaviors.rules.interactable import Interactable
from runtime.behaviors.rules.lifetime import Lifetime
from runtime.behaviors.rules.phases import Phases
from runtime.behaviors.rules.pickups import Collector, Pickup, Wallet
from runtime.behaviors.rules.score import ScoreKeeper

BEHAVIORS: tuple[type[Behavior], ...] = (
    Health,
    Phases,
    Lifetime,
    ScoreKeeper,
    Pickup,
    Collector,
    Wallet,
    DamageOnContact,
    Interactable,
    Checkpoint,
)
