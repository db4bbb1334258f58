"""Gameplay rules: health, damage, score, pickups, checkpoints and timers."""

from diorama.runtime.behaviors.rules.checkpoint import Checkpoint
from diorama.runtime.behaviors.rules.damage_on_contact import DamageOnContact
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.behaviors.rules.interactable import Interactable
from diorama.runtime.behaviors.rules.lifetime import Lifetime
from diorama.runtime.behaviors.rules.phases import Phases
from diorama.runtime.behaviors.rules.pickups import Collector, Pickup, Wallet
from diorama.runtime.behaviors.rules.score import ScoreKeeper
from diorama.runtime.nodes.core.behavior import Behavior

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
