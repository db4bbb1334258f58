"""Times a tick of 50 chasers that find their way to a running player in 100 × 100 m with 1,000 boxes: `make bench`."""

import gc
import math
import time

import numpy as np

from diorama.cli import GC_THRESHOLD
from diorama.runtime.game import Game
from tests.support.gameplay import player, script
from tests.support.scenes import advance, box, build, mesh, node
from tests.support.spaces import SPACE_3D

CHASERS, OBSTACLES, TICKS = 50, 1000, 900


def level():
    """The boxes keep out of the middle, where the player runs, and off the chasers' starting places."""
    random = np.random.default_rng(1)
    starts = random.uniform(-48, 48, (CHASERS, 2))
    places = random.uniform(-49, 49, (2 * OBSTACLES, 2))
    is_free = (np.linalg.norm(places[:, None] - starts, axis=2).min(axis=1) > 2) & (np.hypot(*places.T) > 7)
    boxes = [
        node(f"Box{n}", "StaticBody3D", position=[x, 1, z], rotation=[0, 37 * n, 0], collider=box(1.5, 2, 1))
        for n, (x, z) in enumerate(places[is_free][:OBSTACLES].tolist())
    ]
    chase = script("Chase", target="%Player", speed=4, stopRange=1.2, findPath=True, facePath="Skin", turnSpeed=6)
    body = {"collider": SPACE_3D.capsule(0.4, 1), "collideWithCharacters": False, "script": chase}
    chasers = [
        node(f"Chaser{n}", "CharacterBody3D", mesh("Skin"), position=[x, 0.91, z], **body)
        for n, (x, z) in enumerate(starts.tolist())
    ]
    floor = node("Floor", "StaticBody3D", position=[0, -0.5, 0], collider=box(100, 1, 100))
    return SPACE_3D.scene(floor, *boxes, player(SPACE_3D), *chasers)


def tick_times(game, ticks):
    """Yields each tick's milliseconds of CPU time."""
    for _ in range(ticks):
        start = time.process_time()
        advance(game, 1, move=(math.sin(game.ticks / 60) / 2, math.cos(game.ticks / 60) / 2))
        yield (time.process_time() - start) * 1000


if __name__ == "__main__":
    gc.set_threshold(GC_THRESHOLD)  # as the command does
    with Game(build(level())) as game:
        game.tick()  # the first step is part of loading
        times = list(tick_times(game, TICKS))
        goal = game.find("Player").position
        caught = sum(math.dist(game.find(f"Chaser{n}").position, goal) < 4 for n in range(CHASERS))
        game.find("Box0").disable()
        after_door = max(tick_times(game, 30))
    print(
        f"{CHASERS} path-finding chasers: {np.mean(times):.1f} ms a tick, {np.percentile(times, 95):.1f} at the 95th "
        f"percentile and {max(times):.0f} at most. {caught} reached the player in {TICKS // 60} s. "
        f"The tick in which a door opens takes {after_door:.0f} ms."
    )
