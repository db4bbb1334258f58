"""Chains random pieces into a level.

The end can be reached from every floor that is not in a trap, and each key or switch is next to its door. So the
planted traps are the only ones.
"""

from dataclasses import dataclass
from random import Random

import numpy as np

from tests.support.generated_levels import machines, out_of_reach, pits, ways
from tests.support.generated_levels.layout import SLAB, KnownTarget, Layout, Region
from tests.support.generated_levels.player import Player, random_player
from tests.support.generated_levels.scene_writer import Projection, scene_of

_DOORS = [machines.key_and_door, machines.switch_and_door, machines.lever_and_door]
_TRAPS = [pits.deep_pit, pits.deep_pit, pits.deep_pit_with_a_step]
_CORNER = 3.0  # the floor before and after a turn, which keeps the pieces on its two sides apart


@dataclass(frozen=True, eq=False)
class Level:
    seed: int
    scene: dict
    player: Player
    targets: list[KnownTarget]
    traps: list[Region]
    pieces: list[Region]
    projection: Projection

    def distance_to(self, region, position):
        """Returns how many metres a position in the scene is outside a region."""
        point = self.projection.from_scene(position)
        apart = np.maximum(np.maximum(region.bounds[0] - point, point - region.bounds[1]), 0)
        return float(np.linalg.norm(apart))


def generate(dimension, seed, size=1):
    """`size` multiplies the number of pieces, and so the area of floor. The player stays the same."""
    random = Random(f"{dimension} {seed}")
    player = random_player(random, dimension, is_top_down=dimension == 2 and seed % 10 == 9)
    level = Layout(random, player, has_tiles=dimension == 2 and not player.is_top_down and random.random() < 0.4)
    projection = Projection(player, yaw=random.choice([0, 0, random.randrange(360)]) if dimension == 3 else 0)
    has_title, count = random.random() < 0.2, random.randint(5, 7)
    level.build(start)
    rests = []
    for _ in range(size):
        for piece in _choose_pieces(level, count):
            level.build(piece)
            rests.append(level.origin + level.offset(level.pace / 2))
            _add_landing(level)
    level.build(goal)
    if player.is_top_down:
        level.build(outer_walls)
    else:
        _add_outliers(level, rests, size)
    scene = scene_of(level, projection, has_title)
    return Level(seed, scene, player, level.targets, level.traps, level.regions, projection)


def start(level):
    level.floor(2 * level.pace)


def goal(level):
    along = (level.pace / 2, level.pace)
    part = level.expect(level.box("goal", along, (0, 1.5), (-0.5, 0.5)))
    level.connections.append((part.name, "triggerEnter", "Flow", "win"))
    level.floor(level.pace + SLAB)


def outer_walls(level):
    along, edge = (-level.origin[0] - SLAB, SLAB), level.half_width
    level.solid(along, (0, 1), (-edge - SLAB, -edge))
    level.solid(along, (0, 1), (edge, edge + SLAB))
    level.solid((along[0], along[0] + SLAB), (0, 1))
    level.solid((0, SLAB), (0, 1))


def _choose_pieces(level, count):
    """A player that jumps off walls can climb out of any pit, so it gets no traps."""
    player, random = level.player, level.random
    anywhere = [machines.spikes, machines.enemy, out_of_reach.walled_in, random.choice(_DOORS)]
    if player.is_top_down:
        return random.sample([*anywhere, ways.maze, ways.columns, random.choice(_DOORS)], count)
    still = [ways.gap, ways.gap, ways.ledge, ways.steps, ways.one_way_drop, ways.slope, ways.stairs, ways.pillars]
    still += [ways.coin_in_the_air, ways.low_ceiling, ways.two_floors, ways.side_branch]
    special = [machines.ferry, machines.two_ferries, machines.lift, machines.falling_platforms, *_DOORS]
    decoys = [pits.shallow_pit, pits.deadly_pit, pits.pit_with_stairs, pits.pit_with_a_lift]
    decoys += [pits.pit_with_a_hole] * player.respawns
    if level.is_side_view:
        special += [ways.one_way_platforms] + [ways.ladder] * player.climbs + [ways.drop_through] * player.drops_through
        decoys += [pits.pit_with_a_ladder] * player.climbs
    else:
        still += [ways.maze, ways.columns]
        special += [machines.trampoline]
        decoys += [pits.pit_with_a_trampoline]
    pieces = [random.choice(special), random.choice(decoys)]
    pieces += [ways.wall_jump_shaft if player.wall_jumps else random.choice(_TRAPS)]
    pieces += random.sample(still + anywhere, count - len(pieces))
    random.shuffle(pieces)
    return pieces


def _add_landing(level):
    """Adds the floor after a piece. In 3D the way may turn there, but never back toward the start."""
    chance, player = level.random.random(), level.player
    if chance < 0.4:
        level.coin(level.pace / 2)
    elif chance < 0.55 and player.respawns:
        level.coin(level.pace / 2, kind="checkpoint")
    level.floor(level.pace)
    if player.dimension == 3 and level.random.random() < 0.3:
        edge = level.half_width
        level.floor(_CORNER - level.pace + 2 * edge)
        level.advance(-edge)
        level.yaw = 0 if level.yaw else (90 if level.origin[2] > 0 else -90)
        level.advance(edge)
        level.floor(_CORNER)


def _add_outliers(level, rests, size):
    """Adds what depends on all the rest of the ground. With a trampoline, nothing in the open is out of reach."""
    random, end = level.random, (level.origin, level.yaw)
    if not level.player.wall_jumps and random.random() < 0.35:
        level.origin, level.yaw = np.zeros(3), 0
        level.build(pits.low_ledge)
    if any(it.kind == "trampoline" for it in level.parts):
        return
    for _ in range(size):
        if random.random() < 0.5:
            level.origin = random.choice(rests)
            level.build(out_of_reach.too_high)
    if random.random() < 0.4:
        level.origin, level.yaw = end
        level.build(out_of_reach.too_far)
