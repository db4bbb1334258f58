"""Traps, and decoys that look like traps but have a way out."""

from tests.support.generated_levels import machines, ways
from tests.support.generated_levels.layout import SLAB


def _pit(level, depth, fill):
    """Walls in whatever `fill` builds from the bottom of the pit. That must end at the top of the far side."""
    level.climb(-depth)
    start = level.origin
    fill()
    along = (float((start - level.origin) @ level.offset(1)) - SLAB, 0)
    if level.player.dimension == 3:
        edge = level.half_width
        level.solid(along, (-depth - SLAB, 0), (-edge - SLAB, -edge))
        level.solid(along, (-depth - SLAB, 0), (edge, edge + SLAB))


def _narrow_pit(level, depth, fill):
    """The player can jump across it. `fill` gets its length, and builds its bottom without moving the cursor."""
    length = max(level.some_gap(0.5, 0.8), level.over(1.6 if level.is_side_view else 2.4))

    def fill_and_cross():
        fill(length)
        level.advance(length)
        level.climb(depth)

    _pit(level, depth, fill_and_cross)


def deep_pit(level):
    depth = level.too_high()

    def fill(length):
        level.solid((0, length), (-SLAB, 0))
        level.trap((0, length), (0, depth))
        if level.random.random() < 0.3:
            level.coin(length / 2)

    _narrow_pit(level, depth, fill)


def deep_pit_with_a_step(level):
    """The step is a way up, but not far enough."""
    step = level.some_rise(0.4, 0.7)
    depth = step + level.too_high()

    def fill(length):
        level.solid((0, length), (-SLAB, 0))
        level.solid((level.under(length / 2), length), (0, step))
        level.trap((0, length), (0, depth))

    _narrow_pit(level, depth, fill)


def shallow_pit(level):
    _narrow_pit(level, level.some_rise(0.6), lambda length: level.solid((0, length), (-SLAB, 0)))


def pit_with_a_hole(level):
    _narrow_pit(level, level.too_high(), lambda length: level.solid((0, level.under(length / 2)), (-SLAB, 0)))


def deadly_pit(level):
    """If the player respawns, half of the floor may be safe, since walking into the spikes is then a way out."""
    is_half_safe = level.player.respawns and level.random.random() < 0.5

    def fill(length):
        level.solid((0, length), (-SLAB, 0))
        machines.add_spikes(level, (length / 2 * is_half_safe, length))

    _narrow_pit(level, level.too_high(), fill)


def _pit_with(level, way_out):
    depth = level.too_high()

    def fill():
        level.coin(level.pace / 2)
        level.floor(level.pace)
        way_out(level, depth)

    _pit(level, depth, fill)


def pit_with_stairs(level):
    _pit_with(level, ways.stairs)


def pit_with_a_ladder(level):
    _pit_with(level, ways.ladder)


def pit_with_a_trampoline(level):
    _pit_with(level, machines.trampoline)


def pit_with_a_lift(level):
    """The shaft has a floor, a little under the lift's lowest stop."""

    def lift_over_a_floor(level, depth):
        level.solid((0, level.pace + SLAB), (-2 * SLAB, -SLAB))
        machines.lift(level, depth)

    _pit_with(level, lift_over_a_floor)


def low_ledge(level):
    """A ledge behind the start, too far below every floor to get back from. Build it last, from the start.

    It is a trap unless the player can jump off it and respawn.
    """
    depth = level.over(-min(it.bounds[1, 1] for it in level.parts)) + level.too_high()
    length, edge = 3 * level.pace, level.half_width
    level.solid((-length, 0), (-depth - SLAB, -depth))
    is_walled = level.player.respawns and level.random.random() < 0.6
    if is_walled:
        up = (-depth - SLAB, level.too_high())
        level.solid((-length - SLAB, -length), up)
        level.solid((0, SLAB), (up[0], -SLAB))
        if level.player.dimension == 3:
            level.solid((-length - SLAB, SLAB), up, (-edge - SLAB, -edge))
            level.solid((-length - SLAB, SLAB), up, (edge, edge + SLAB))
    if is_walled or not level.player.respawns:
        level.trap((-length, 0), (-depth, level.player.height - depth))
