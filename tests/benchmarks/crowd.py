"""Times a tick of 80 chasers around a player, each with health, a mesh that turns and a hitbox: `make bench`."""

import gc
import math
import time

import numpy as np

from diorama.cli import GC_THRESHOLD
from diorama.runtime.game import Game
from tests.support.gameplay import behavior_node, player, script
from tests.support.scenes import Space, advance, box, build, mesh, node

CHASERS = 80


def crowd_scene():
    space = Space(3)
    bite = script("DamageOnContact", amount=1, targetGroup="player", repeatEvery=0.5)
    chasers = [
        node(
            f"Chaser{n}",
            "CharacterBody3D",
            mesh("Skin"),
            behavior_node("AI", "Chase", target="%Player", speed=2.6, stopRange=1.2, facePath="../Skin", turnSpeed=3),
            node("Bite", "Area3D", collider=space.ball(1), script=bite),
            position=[(6 + n % 5) * math.sin(n), 0.95, (6 + n % 5) * math.cos(n)],
            collider=space.capsule(0.4, 1.1),
            collideWithCharacters=False,
            script=script("Health"),
        )
        for n in range(CHASERS)
    ]
    floor = node("Floor", "StaticBody3D", position=[0, -0.5, 0], collider=box(60, 1, 60))
    return space.scene(floor, player(space, script=script("Health", max=1e6)), *chasers)


def tick_times(game):
    """Yields each tick's milliseconds. The player runs in a circle, so the chasers close in and then follow."""
    for step in range(600):
        start = time.perf_counter()
        advance(game, 1, move=(math.sin(step / 60) / 2, math.cos(step / 60) / 2))
        yield (time.perf_counter() - start) * 1000


if __name__ == "__main__":
    gc.set_threshold(GC_THRESHOLD)  # as the command does
    with Game(build(crowd_scene())) as game:
        times = list(tick_times(game))
    print(
        f"{CHASERS} chasers: {np.mean(times):.1f} ms a tick, and {np.percentile(times, 95):.1f} at the 95th percentile"
    )
