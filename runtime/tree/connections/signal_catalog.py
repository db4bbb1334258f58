"""Says when each built-in signal is sent, and which values it carries."""

from enum import Enum
from typing import Any, NamedTuple

from diorama.runtime.nodes.core.node import Node, behaviors_of
from diorama.runtime.nodes.core.reflection import Reflected
from diorama.runtime.nodes.core.script_names import is_engine_module


class ValueKind(Enum):
    NUMBER = "a number"
    TEXT = "text"
    VECTOR = "a vector"
    NODE = "a node"

    @property
    def example(self) -> Any:
        """A value to try on a handler's parameter. Only a parameter that takes anything accepts a node."""
        return {"NUMBER": 1, "TEXT": "", "VECTOR": [0, 0, 0], "NODE": object()}[self.name]


class SignalInfo(NamedTuple):
    help: str
    values: dict[str, ValueKind]  # by name, in the order that they are sent

    @property
    def carries_node(self) -> bool:
        return ValueKind.NODE in self.values.values()

    @property
    def examples(self) -> tuple[Any, ...]:
        return tuple(kind.example for kind in self.values.values())


def _when(help: str, **values: ValueKind) -> SignalInfo:
    return SignalInfo(help, values)


_NUMBER, _TEXT, _VECTOR, _NODE = ValueKind

# A name that means different things has an entry for each class, as Class.name.
_SIGNALS = {
    "triggerEnter": _when("Something enters it or touches it.", body=_NODE),
    "triggerExit": _when("Something leaves it or stops touching it.", body=_NODE),
    "crushed": _when("A moving body squeezes it against another.", crusher=_NODE),
    "blocksChanged": _when("A block is set or removed."),
    "timeout": _when("Its time is up."),
    "respawned": _when("It has put its parent back at the start."),
    "animationFinished": _when("An animation that does not loop ends."),
    "AnimationPlayer.started": _when("A clip starts to play.", clip=_TEXT),
    "AnimationPlayer.looped": _when("A looping clip comes round again.", clip=_TEXT),
    "AnimationPlayer.finished": _when("A clip plays to its end.", clip=_TEXT),
    "AudioPlayer.finished": _when("The sound has played to its end."),
    "Particles.finished": _when("Its last particle is gone."),
    "Water3D.entered": _when("A body enters the water.", body=_NODE),
    "Water3D.exited": _when("A body leaves the water.", body=_NODE),
    # Character controllers
    "jumped": _when("The character jumps."),
    "landed": _when("The character lands on the ground.", speed=_NUMBER),
    "footstep": _when("The character has walked one more step."),
    "movementStateChanged": _when("It changes between standing, walking and so on.", state=_TEXT),
    "stomped": _when("The character lands on an enemy.", enemy=_NODE),
    "wallJumped": _when("The character jumps off a wall."),
    "wallSlideStarted": _when("The character starts to slide down a wall."),
    "wallSlideEnded": _when("The character stops sliding down a wall."),
    "climbStarted": _when("The character takes hold of a ladder."),
    "climbEnded": _when("The character lets go of a ladder."),
    "droppedThrough": _when("The character drops through a one-way platform.", platform=_NODE),
    # The HUD
    "pressed": _when("The button is pressed."),
    "choiceMade": _when("The player picks an answer.", choice=_NUMBER),
    "dialogueFinished": _when("The last line is dismissed."),
    "HudLayer.cancelled": _when("The player presses Back in a menu."),
    # Score, health and other state
    "collected": _when("It is picked up.", value=_NUMBER, collector=_NODE, kind=_TEXT),
    "scoreChanged": _when("The score changes, or the game starts.", score=_NUMBER),
    "livesChanged": _when("The lives change, or the game starts.", lives=_NUMBER),
    "lifeLost": _when("A life is lost, and another is left.", lives=_NUMBER),
    "won": _when("The game is won."),
    "ScoreKeeper.lost": _when("The game is lost."),
    "totalChanged": _when("The tally changes, or the game starts.", total=_NUMBER),
    "completed": _when("The tally reaches its goal."),
    "Wallet.changed": _when("The balance changes, or the game starts.", balance=_NUMBER),
    "earned": _when("Something is paid in.", amount=_NUMBER),
    "spent": _when("Something is paid out.", amount=_NUMBER),
    "Wallet.refused": _when("It can't pay or hold an amount.", amount=_NUMBER),
    "damaged": _when("It is hurt.", amount=_NUMBER, health=_NUMBER),
    "healed": _when("It is healed.", amount=_NUMBER, health=_NUMBER),
    "healthChanged": _when("Its health changes, or the game starts.", health=_NUMBER, max=_NUMBER),
    "died": _when("Its health runs out."),
    "revived": _when("It comes back to life.", health=_NUMBER),
    "staggerEnded": _when("It can move again after a hit."),
    "dealtDamage": _when("It hurts something.", amount=_NUMBER, victim=_NODE),
    "phaseChanged": _when("Its health falls into the next phase.", phase=_NUMBER),
    **{f"phase{number}": _when(f"Phase {number} begins.") for number in range(2, 6)},
    "expired": _when("Its lifetime is over."),
    "reached": _when("The checkpoint is reached.", body=_NODE),
    # The game's flow
    "stateChanged": _when("The game starts, pauses, is won and so on.", state=_TEXT),
    "paused": _when("The game is paused."),
    "resumed": _when("The game goes on after a pause."),
    "saved": _when("The game has been saved.", slot=_TEXT),
    "continued": _when("A saved game has been loaded.", slot=_TEXT),
    "saveFound": _when("hasSave finds a saved game.", slot=_TEXT),
    "saveMissing": _when("hasSave finds no saved game.", slot=_TEXT),
    "GameFlow.refused": _when("It can't save or continue.", reason=_TEXT),
    # Movement, sight and combat
    "arrived": _when("It reaches its destination."),
    "reachedPoint": _when("It reaches a waypoint, counted from 0.", index=_NUMBER),
    "turned": _when("It turns round."),
    "aggro": _when("It starts to chase something.", target=_NODE),
    "calmed": _when("It gives up the chase."),
    "spotted": _when("It sees its target.", target=_NODE),
    "Sight.lost": _when("It loses sight of its target.", target=_NODE),
    "acquired": _when("It picks a target.", target=_NODE),
    "locked": _when("It locks on to a target.", target=_NODE),
    "lost": _when("It no longer has a target."),
    "aimed": _when("It has turned to face its target.", target=_NODE),
    "fired": _when("It shoots.", target=_NODE),
    "spawned": _when("It makes a clone.", clone=_NODE),
    "waveStarted": _when("A wave begins.", wave=_NUMBER),
    "waveCleared": _when("The last clone of a wave is gone.", wave=_NUMBER),
    "allCleared": _when("The last wave is cleared."),
    "blasted": _when("It explodes.", hits=_NUMBER),
    "shattered": _when("It breaks into pieces.", body=_NODE),
    # What the player does
    "interacted": _when("The player uses it.", actor=_NODE),
    "focused": _when("The player comes near enough to use it.", actor=_NODE),
    "unfocused": _when("The player can no longer use it.", actor=_NODE),
    "clicked": _when("It is clicked.", node=_NODE),
    "hovered": _when("The pointer moves onto it.", node=_NODE),
    "unhovered": _when("The pointer moves off it.", node=_NODE),
    "cast": _when("The player aims and lets go.", point=_VECTOR, direction=_VECTOR),
    "tapped": _when("The player presses and lets go without aiming."),
    "Aim.cancelled": _when("The player gives up aiming."),
    "grabbed": _when("It picks a body up.", body=_NODE),
    "dropped": _when("It puts a body down.", body=_NODE),
    "thrown": _when("It throws a body.", body=_NODE),
    "mounted": _when("The rider gets on.", steed=_NODE),
    "dismounted": _when("The rider gets off.", steed=_NODE),
    # The world
    "Buoyancy.entered": _when("It starts to float.", body=_NODE),
    "Buoyancy.exited": _when("It leaves the water.", body=_NODE),
    "dawn": _when("The sun rises."),
    "dusk": _when("The sun sets."),
}


def info_for_class(kind: type[Reflected], signal: str) -> SignalInfo | None:
    """Returns what is known of a class's signal. Nothing is known of one that a user's script adds."""
    built_in = [it for it in kind.__mro__ if is_engine_module(it.__module__) and signal in getattr(it, "signals", ())]
    keys = [*(f"{it.__name__}.{signal}" for it in built_in), signal] if built_in else []
    return next((_SIGNALS[key] for key in keys if key in _SIGNALS), None)


def signal_info(node: Node, signal: str) -> SignalInfo | None:
    """Returns what is known of a signal that a node or one of its behaviours sends."""
    sender = next((it for it in (*behaviors_of(node), node) if signal in it.signals), None)
    return info_for_class(type(sender), signal) if sender else None
