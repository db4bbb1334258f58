"""Pieces of still ground. Each starts at the end of a floor, and leaves the cursor where the next floor starts."""

import math

from tests.support.generated_levels.layout import COIN_RADIUS, SLAB, TILE

_LAUNCH = 1.0  # what running off the top of a slope or of stairs may add to a jump


def gap(level):
    up = level.under(level.player.single_rise * level.random.choice([-0.8, 0, 0, 0.5]))
    length = level.some_gap(0.55, up=up)
    if level.random.random() < 0.5:
        level.target("coin", length / 2, level.player.height + 0.4 * level.player.single_rise)
    level.advance(length, up)


def ledge(level):
    level.climb(level.some_rise(0.6))


def steps(level):
    for _ in range(2):
        level.climb(level.some_rise(0.25, 0.6))
        level.floor(level.pace - SLAB)


def one_way_drop(level):
    level.climb(-level.too_high())


def slope(level):
    length = 2 * level.pace
    up = level.under(length * math.tan(math.radians(level.random.uniform(12, 33)))) * level.random.choice([1, 1, -1])
    angle, half = math.atan2(up, length), math.hypot(length, up) / 2
    along, height = length / 2 + math.sin(angle) * TILE / 2, up / 2 - math.cos(angle) * TILE / 2
    spans = (along - half, along + half), (height - TILE / 2, height + TILE / 2)
    level.box("slope", *spans, tilt=math.degrees(angle), boost=_LAUNCH)
    level.advance(length, up)


def stairs(level, total=None):
    """A tile may be higher than the player steps, and then these stairs take hops."""
    riser = max(level.under(0.8 * level.player.step_height), TILE * level.has_tiles)
    left = total or 6 * riser
    while left > 1e-6:
        up = min(riser, left)
        left -= up
        level.advance(0, up)
        level.floor(TILE if level.is_side_view else 2 * TILE, depth=up)
        level.parts[-1].boost = _LAUNCH


def coin_in_the_air(level):
    level.target("coin", level.pace / 2, level.player.height + level.some_rise(0.5) + COIN_RADIUS)
    level.floor(level.pace)


def low_ceiling(level):
    length, clearance = 2 * level.pace, level.over(level.player.height * level.random.uniform(1.15, 1.4))
    level.solid((0, length), (clearance, clearance + level.too_high()))
    level.coin(length / 2)
    level.floor(length)


def pillars(level):
    half = 0.4 if level.is_side_view else level.random.choice([0.5, 0.7])
    for number in range(2):
        up = level.under(level.player.single_rise * level.random.uniform(-0.4, 0.4))
        level.advance(level.some_gap(0.3, 0.6, up), up)
        across = level.random.uniform(-0.6, 0.6)
        level.solid((0, 2 * half), (-3, 0), (across - half, across + half))
        if number:
            level.coin(half, across=across)
        level.advance(2 * half)
    level.advance(level.some_gap(0.3, 0.6))


def two_floors(level):
    """Blocks lead up to a deck. There is a coin on it and one under it."""
    deck, pace = level.over(1.3 * level.player.height + TILE), level.pace
    count = math.ceil(deck / (0.7 * level.player.single_rise))
    for number in range(count):
        level.solid((number * pace / 2, (number + 1) * pace / 2), (0, level.under(deck * (number + 1) / count)))
    start = count * pace / 2 + level.over(3 * level.player.radius + TILE)
    level.solid((start, start + 2 * pace), (deck - TILE, deck))
    level.coin(start + pace, deck)
    level.coin(start + pace)
    level.floor(start + 2 * pace)


def side_branch(level, kind="coin"):
    """A target on a shelf overhead, or on an island to one side. The player can get back from both."""
    pace = level.pace
    if level.is_side_view:
        up = max(level.some_rise(0.6), level.over(level.player.height + TILE + 0.04))
        level.solid((0, pace), (up - TILE, up))
        target = level.coin(pace / 2, up, kind=kind)
    elif level.player.is_top_down:
        target = level.coin(pace / 2, across=level.random.choice([-2, 2]), kind=kind)
    else:
        side, near = level.random.choice([-1, 1]), level.half_width + min(level.some_gap(0.4, 0.8), 4)
        level.solid((0, pace), (-SLAB, 0), sorted((side * near, side * (near + pace))))
        target = level.coin(pace / 2, across=side * (near + pace / 2), kind=kind)
    level.floor(pace)
    return target


def one_way_platforms(level):
    spacing = level.under(0.8 * level.player.single_rise)
    count = math.ceil(level.too_high() / spacing)
    for number in range(1, count):
        level.box("one way", (0, level.pace), (number * spacing - TILE, number * spacing))
    level.floor(level.pace)
    level.climb(count * spacing)


def drop_through(level):
    """A wall bars the way on, and a passage under a one-way floor leads beneath it."""
    depth, pace = level.over(level.player.height + 2 * SLAB), level.pace
    level.box("one way", (SLAB, SLAB + pace), (-TILE, 0))
    level.solid((SLAB + pace, 2 * SLAB + pace), (-TILE, level.too_high()))
    level.climb(-depth)
    level.floor(pace + SLAB)


def ladder(level, up=None):
    up = up or level.too_high()
    level.box("ladder", (level.pace - 2 * TILE, level.pace), (0, up))
    level.floor(level.pace)
    level.climb(up)


def wall_jump_shaft(level):
    up, width = level.too_high() + 1, level.random.choice([1.0, 1.2])
    level.solid((0, SLAB), (level.over(level.player.height + TILE), up))
    level.floor(SLAB + width)
    level.climb(up)


def maze(level):
    """Three by three cells, with a coin in the cell that is furthest from the way in."""
    cell, half = 1.8, 2.7
    depths, path, passages = {(0, 1): 0}, [(0, 1)], {((-1, 1), (0, 1)), ((2, 1), (3, 1))}
    while path:
        row, column = here = path[-1]
        around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
        if fresh := [it for it in around if it not in depths and min(it) >= 0 and max(it) < 3]:
            there = level.random.choice(fresh)
            depths[there] = len(path)
            passages.add((min(here, there), max(here, there)))
            path.append(there)
        else:
            path.pop()
    up = (0, level.too_high())
    for line in range(4):
        for place in range(3):
            thin, long = (line * cell, line * cell + TILE), (place * cell, (place + 1) * cell + TILE)
            if ((line - 1, place), (line, place)) not in passages:
                level.solid(thin, up, [it - half - TILE / 2 for it in long])
            if ((place, line - 1), (place, line)) not in passages:
                level.solid(long, up, [it - half - TILE / 2 for it in thin])
    row, column = max(depths, key=depths.get)
    level.coin((row + 0.5) * cell + TILE / 2, across=(column - 1) * cell)
    level.solid((0, 3 * cell + TILE), (-SLAB, 0), (-half - TILE / 2, half + TILE / 2))
    level.advance(3 * cell + TILE)


def columns(level):
    """Two rows of columns, with a coin behind one."""
    for along, places in ((0, (-2, 0, 2)), (2, (-1, 1))):
        for across in (it for it in places if abs(it) + 0.4 <= level.half_width):
            level.solid((along, along + 0.8), (0, 3), (across - 0.4, across + 0.4))
    level.coin(1.4)
    level.floor(2.8)
