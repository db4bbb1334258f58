"""Incanto's built-in behaviours whose props are known. Diorama edits and checks them, and Play runs none."""

from collections.abc import Iterator
from typing import Any

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.measures import Length, Offset, Place, Route
from runtime.nodes.declared import Handler
from runtime.scene.containers import ListOf, Numbers, Record
from runtime.scene.fields import Choice, Field, Flag, Integer, Link, Number, Text, Vector
from runtime.scene.notes import Refers

SHELF = "PrefabShelf"  # its every child is a template

_AMOUNT = Number(1.0, "amount")


class _Units:
    dimension = 3

    def length(self, metres: float, help: str, required: bool = False, per: str = "") -> Number:
        return Length(metres, help, per, required=required)

    def speed(self, metres: float, help: str = "How fast it goes.", required: bool = True) -> Number:
        return self.length(metres, help, required, per="/s")

    def place(self, help: str, required: bool = False, kind: type[Vector] = Place) -> Vector:
        return Place(help, required=required) if kind is Place else Offset((0.0, 0.0, 0.0), help)


def _kind(
    group: str,
    name: str,
    help: str,
    signals: str = "",
    handlers: str | dict[str, tuple[Field[Any], ...]] = "",
    /,
    **props: Field[Any],
) -> type[Behavior]:
    named = dict.fromkeys(handlers.split(), ()) if isinstance(handlers, str) else handlers
    members = {"__doc__": help, "category": group, "signals": tuple(signals.split()), "runs": False}
    kind: Any = type(name, (Behavior,), members | props | {"holds_templates": name == SHELF})
    kind.handlers |= {name: Handler("readbacks", it, optional=len(it)) for name, it in named.items()}
    return kind


def _seconds(default: float, help: str, required: bool = False) -> Number:
    return Number(default, help, unit="s", minimum=0, required=required)


def _node(help: str, default: str = "") -> Link:
    return Link(Refers.NODE, default, help)


def _facing() -> dict[str, Field[Any]]:
    return {
        "facePath": _node("The node that turns to face the way it goes."),
        "turnSpeed": Number(100.0, "How fast that turns.", unit="rad/s", minimum=0, step=0.1),
    }


def _state(units: _Units) -> Iterator[type[Behavior]]:
    yield _kind(
        "State",
        "Health",
        "Hit points that can be lost and regained.",
        "damaged healed healthChanged died revived staggerEnded",
        {"damage": (_AMOUNT,), "heal": (_AMOUNT,), "kill": (), "revive": (), "reviveFull": ()}
        | {"protect": (Number(1.0, "seconds"),)},
        max=Number(100.0, "Its full health.", minimum=0, step=0.5, required=True),
        invulnerableFor=_seconds(0, "How long it is safe after a hit."),
        freeOnDeath=Flag(False, "Removes the node when it dies."),
        freeParent=Flag(False, "Removes its parent instead."),
        knockback=units.speed(0, "How hard a hit shoves it.", required=False),
        knockbackSeconds=_seconds(0.15, "How long the shove lasts."),
        knockUp=units.speed(0, "How hard a hit lifts it.", required=False),
        staggerSeconds=_seconds(0, "How long a hit stops it."),
        applyKnockback=Flag(True, "Whether it moves the body itself."),
    )
    yield _kind(
        "State",
        "Phases",
        "Announces each stage as health falls.",
        "phaseChanged phase2 phase3 phase4 phase5",
        at=Numbers((), "The shares of health at which a new phase starts."),
        health=_node("The node with the Health."),
    )
    yield _kind(
        "State",
        "Lifetime",
        "Removes its node after a while.",
        "expired",
        "startTimer",
        seconds=_seconds(3, "How long it lasts.", required=True),
        freeParent=Flag(False, "Removes its parent instead."),
        startOnSignal=Flag(False, "Waits for startTimer."),
    )
    yield _kind(
        "State",
        "ScoreKeeper",
        "Counts the score and lives.",
        "lifeLost lost won",
        {"addScore": (_AMOUNT,), "loseLife": ()},
        lives=Integer(3, "How many it starts with.", minimum=0, step=0.1, required=True),
    )
    yield _kind(
        "State",
        "Pickup",
        "On an area: is collected by touch, and then removed.",
        "collected",
        value=Number(1.0, "What it is worth.", step=0.1, required=True),
        kind=Text("coin", "What sort of thing it is.", required=True),
        collectorGroup=Text("player", "Who can collect it."),
    )
    yield _kind(
        "State",
        "Interactable",
        "Can be used from nearby with a button.",
        "interacted",
        action=Link(Refers.ACTION, "", "The button that uses it."),
        range=units.length(2, "How near the user must be.", required=True),
        prompt=Text("", "What is shown in range."),
        actorGroup=Text("player", "Who can use it.", required=True),
    )
    yield _kind(
        "State",
        "GameFlow",
        "Title, pause and end screens.",
        "",
        dict.fromkeys(["resume", "restart", "back", "save"], ()) | {"screen": (_node("path"),)},
        pausePanelPath=_node("The panel shown while paused."),
        titlePanelPath=_node("The panel shown at the start."),
    )


def _movement(units: _Units) -> Iterator[type[Behavior]]:
    move_parent = Flag(False, "Moves its parent instead.")
    yield _kind(
        "Movement",
        "Patrol",
        "Goes from point to point.",
        "reachedPoint",
        points=ListOf(units.place("A waypoint."), "Where it goes.", required=True),
        speed=units.speed(2),
        mode=Choice("loop", ["loop", "pingpong"], "Whether it goes round, or to and fro."),
        pauseAt=_seconds(0, "How long it waits at each point."),
        moveParent=move_parent,
        **_facing(),
    )
    yield _kind(
        "Movement",
        "PathFollow",
        "Goes along the children of another node.",
        "",
        "start stop",
        path=Route(Refers.NODE, "", "The node whose children are the waypoints."),
        speed=units.speed(2),
        loop=Flag(True, "Starts again at the end.", required=True),
        autoStart=Flag(True, "Starts by itself.", required=True),
        **_facing(),
    )
    yield _kind(
        "Movement",
        "MoveTo",
        "Glides to one place.",
        "arrived",
        "start finish",
        to=units.place("Where it ends.", required=True),
        duration=_seconds(1, "How long it takes.", required=True),
        ease=Choice("easeInOut", ["easeInOut", "linear", "easeIn", "easeOut"], "How it speeds up and slows."),
        startOnSignal=Flag(False, "Waits for start."),
    )
    yield _kind(
        "Movement",
        "Chase",
        "Goes after another node.",
        target=_node("Whom it chases."),
        speed=units.speed(3),
        stopRange=units.length(1, "How close it comes.", required=True),
        moveParent=move_parent,
        requireSight=Flag(False, "Chases only what it sees."),
        **_facing(),
    )


def _combat(units: _Units) -> Iterator[type[Behavior]]:
    when = Text("died", "The signal that sets it off.")
    yield _kind(
        "Combat",
        "DamageOnContact",
        "On an area: hurts what touches it.",
        "dealtDamage",
        amount=Number(10.0, "How much.", minimum=0, step=0.25, required=True),
        targetGroup=Text("player", "Whom it hurts.", required=True),
        oncePerTarget=Flag(False, "Hurts each only once.", required=True),
        repeatEvery=_seconds(0, "Hurts again this often. At 0, only on entry."),
    )
    yield _kind(
        "Combat",
        "Sight",
        "Watches for a group in a cone.",
        "spotted lost",
        range=units.length(12, "How far it sees."),
        coneDeg=Number(70.0, "How wide.", unit="°", minimum=0, maximum=360, step=0.5),
        targetGroup=Text("player", "Whom it looks for."),
        facingPath=_node("The node whose facing it takes.", "../Skin"),
        eyeHeight=units.length(0.6, "Where it looks from."),
        chestHeight=units.length(0.3, "Where it looks at."),
        fillSeconds=_seconds(0, "How long noticing takes."),
        los=Flag(True, "Whether walls block it."),
    )
    yield _kind(
        "Combat",
        "Turret",
        "Shoots at the nearest of a group.",
        "acquired fired lost",
        targetGroup=Text("enemy", "Whom it shoots."),
        range=units.length(6, "How far."),
        requireSight=Flag(False, "Whether walls block it."),
        damage=Number(10.0, "For each shot.", minimum=0, step=0.25),
        cooldown=_seconds(0.6, "Between shots."),
        shelf=_node("The PrefabShelf that holds its shot."),
        prefab=Text("", "The shot's name on the shelf."),
        arc=Choice("flat", ["flat", "low", "high"], "How the shot flies."),
        **_facing(),
    )
    yield _kind(
        "Combat",
        "Projectile",
        "Flies in a line or an arc.",
        speed=units.speed(8),
        direction=Offset((1.0, 0.0, 0.0), "Which way.", required=True),
        gravity=units.length(0, "Positive pulls it down.", required=True, per="/s²"),
    )
    yield _kind(
        "Combat",
        "Blast",
        "Hurts everything around it.",
        "blasted",
        "blast",
        radius=units.length(4, "How far it reaches."),
        damage=Number(40.0, "At its centre.", minimum=0, step=0.25),
        falloff=Choice("linear", ["linear", "none"], "How that fades with distance."),
        groups=Text("", "Whom it hurts, with commas between. Empty is everyone."),
        when=when,
        throughWalls=Flag(True, "Whether it passes through walls."),
    )
    yield _kind(
        "Combat",
        "Shatter",
        "Breaks into loose pieces.",
        "shattered",
        "break",
        pieces=Integer(8, "How many.", minimum=1, step=0.1),
        impulse=Number(4.0, "How hard they fly apart.", minimum=0),
        spin=Number(6.0, "How fast they turn.", minimum=0),
        lifetime=_seconds(2.5, "How long they last."),
        when=when,
        mesh=_node("The mesh whose size and look they take."),
        free=Flag(True, "Removes the node itself."),
    )


def _spawning(units: _Units) -> Iterator[type[Behavior]]:
    template = Link(Refers.TEMPLATE, "", "The child that is cloned.")
    interval = _seconds(1, "Between clones.", required=True)
    yield _kind(
        "Spawning",
        "Spawner",
        "Clones one of its children, again and again.",
        "",
        "spawn",
        prefab=template,
        interval=interval,
        max=Integer(5, "How many at most.", minimum=0, step=0.1, required=True),
        at=units.place("Where they appear, from this node.", kind=Vector),
        autoStart=Flag(True, "Starts by itself.", required=True),
    )
    wave: dict[str, Field[Any]] = {
        "prefab": template,
        "count": Integer(3, "How many.", minimum=0, step=0.1, required=True),
        "interval": interval,
        "delayBefore": _seconds(1, "The wait before it.", required=True),
    }
    yield _kind(
        "Spawning",
        "WaveSpawner",
        "Clones its children in waves.",
        "waveStarted allCleared",
        "start",
        waves=ListOf(Record("One wave.", wave, open=True), "The waves, in order."),
        autoStart=Flag(True, "Starts by itself."),
    )
    yield _kind("Spawning", SHELF, "Holds its children as templates for others to clone.")


def _cameras(units: _Units) -> Iterator[type[Behavior]]:
    if units.dimension == 3:
        yield _kind(
            "Cameras",
            "ChaseCamera",
            "Keeps a camera behind a node.",
            "",
            "snap",
            target=_node("Whom it follows."),
            back=units.length(8, "How far behind."),
            up=units.length(3, "How far above."),
            smoothing=Number(0.85, "How lazily.", minimum=0, maximum=1, step=0.005),
        )


DECLARED_ONLY = [kind for family in (_state, _movement, _combat, _spawning, _cameras) for kind in family(_Units())]
