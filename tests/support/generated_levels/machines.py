"""Pieces that move, hurt or open."""

from tests.support.generated_levels.layout import SLAB, TILE
from tests.support.generated_levels.player import UNREACHABLE
from tests.support.generated_levels.ways import side_branch

_THROW = 3.0  # what a moving platform's speed may add to a jump


def _platform(level, along, top, travel, mover=None):
    """It is a pace long, and takes 2 to 3 s each way if that keeps it under 2.5 m/s."""
    seconds = round(max(level.random.uniform(2, 3), max(map(abs, travel)) / 2.5), 1)
    details = {"mover": mover or level.random.choice(["patrol", "oscillate", "keyframes"]), "seconds": seconds}
    spans = (along, along + level.pace), (top - TILE, top), (-1, 1)
    return level.box("platform", *spans, travel=level.offset(*travel), boost=_THROW, details=details)


def _too_far(level):
    return level.over(UNREACHABLE * level.player.gap_limit())


def ferry(level):
    length = _too_far(level)
    _platform(level, TILE, 0, (length - level.pace - 2 * TILE, 0))
    level.advance(length)


def two_ferries(level):
    """They keep time with each other, and meet in the middle."""
    half = level.over(max(0.7 * _too_far(level), 2.5 * level.pace))
    way = half - level.pace - 2 * TILE
    first = _platform(level, TILE, 0, (way, 0))
    second = _platform(level, 2 * half - level.pace - TILE, 0, (-way, 0))
    second.details = first.details
    level.advance(2 * half)


def lift(level, up=None):
    up = up or level.too_high()
    _platform(level, 0.05, 0, (0, up))
    level.advance(level.pace + TILE)
    level.climb(up)


def falling_platforms(level):
    """Each comes back, so a failed crossing can be tried again."""
    for _ in range(2):
        level.advance(level.some_gap(0.35, 0.55))
        along, across = (0, level.pace), (-1, 1)
        platform = level.box("falling", along, (-TILE, 0), across, details={"delay": level.random.choice([0.6, 1.0])})
        sensor = level.expect(level.box("switch", along, (0, TILE), across))
        level.connections.append((sensor.name, "triggerEnter", f"{platform.name}Animation", "play"))
        level.advance(level.pace)
    level.advance(level.some_gap(0.35, 0.55))


def trampoline(level, up=None):
    """Each bounce is higher than the last, without limit."""
    up, length = up or level.too_high(), 1.5 * level.pace
    level.box("trampoline", (0, length), (-SLAB, 0), details={"restitution": level.random.choice([1.3, 1.5])})
    level.advance(length)
    level.climb(up)


def add_spikes(level, along, floor=0.0, across=None):
    """They kill by damage or by a connection."""
    by_damage = level.random.random() < 0.5
    part = level.box("spikes", along, (floor, floor + TILE), across, details={"damage": 100 * by_damage})
    if not by_damage:
        receiver = ("Player/Catch", "respawn") if level.player.respawns else ("Flow", "lose")
        level.connections.append((part.name, "triggerEnter", *receiver))


def spikes(level):
    """A top-down player can't jump, so it gets a way round."""
    length = level.some_gap(0.2, 0.45)
    add_spikes(level, (SLAB, SLAB + length), across=(-level.half_width, 1.4) if level.player.is_top_down else None)
    level.floor(length + 2 * SLAB)


def enemy(level):
    """In a side view it walks between two kerbs. Otherwise it crosses the way, and guards a coin."""
    length, details = 2 * level.pace + SLAB, {"damage": level.random.choice([34, 100])}
    if level.is_side_view:
        level.solid((0, TILE), (0, TILE))
        level.solid((length - TILE, length), (0, TILE))
        level.box("walker", (length / 2 - 0.2, length / 2 + 0.2), (0.01, 0.33), details=details)
    else:
        edge, details = level.half_width, details | {"mover": "patrol", "seconds": 2.0}
        spans = (length / 2 - 0.3, length / 2 + 0.3), (0, 0.8), (-edge, 0.6 - edge)
        level.box("guard", *spans, travel=level.offset(0, 0, 2 * edge - 0.6), details=details)
        level.coin(length / 2)
    level.floor(length)


def _door(level, opener, signal):
    """In 3D it stands in a wall that reaches out to both sides."""
    up, edge = (0, level.too_high()), level.half_width
    level.floor(level.pace)
    door = level.box("door", (0, SLAB), up)
    if level.player.dimension == 3:
        level.solid((0, SLAB), up, (-edge - 3, -edge))
        level.solid((0, SLAB), up, (edge, edge + 3))
    handler = level.random.choice(["queueFree", "disable"] + ["play"] * (not level.player.is_top_down))
    if handler == "play":
        door.travel = level.offset(0, -up[1] - TILE)
    level.connections.append((opener.name, signal, door.name + "Animation" * (handler == "play"), handler))
    level.floor(SLAB)


def key_and_door(level):
    _door(level, side_branch(level, "key"), "collected")


def switch_and_door(level):
    _door(level, side_branch(level, "switch"), "triggerEnter")


def lever_and_door(level):
    _door(level, side_branch(level, "lever"), "interacted")
