"""Times a tick of still areas, of a jostling crowd, of shots in flight and of a small level: `make bench`.

`--size 0.1` takes a tenth of each load. Names of loads, such as `shots`, select among them.
"""

import argparse
import gc
import math
import time

import numpy as np

from diorama.cli import GC_THRESHOLD
from diorama.runtime.game import Game
from tests.support.gameplay import area, behavior_node, body_with_health, extra_behavior, player, script
from tests.support.scenes import Space, advance, box, build, node

WARM_UP_TICKS = 3


def spread(space, across, along, height=0.0):
    """Returns a position on the ground in 3D, or in the plane of a top-down game in 2D."""
    return [across, height, along] if space.dimension == 3 else [100 * across, 100 * along]


def placed(space, name, kind, position, collider, *children, **props):
    return node(name, f"{kind}{space.dimension}D", *children, position=position, collider=collider, **props)


def on_grid(space, index, count, gap):
    side = math.isqrt(count - 1) + 1
    return spread(space, (index % side - side / 2) * gap, (index // side - side / 2) * gap)


def still_scene(space, count, *others):
    """Each area is around its own body, and so always overlaps it."""
    zone = space.body("Zone", "Area", (0, 0), space.ball(1))
    cube = box(*[space.metre] * space.dimension)
    posts = [placed(space, f"Post{n}", "StaticBody", on_grid(space, n, count, 3), cube, zone) for n in range(count)]
    return space.scene(*posts, *others)


def still_scene_with_ball(space, count):
    """One ball drifts between the posts, so the engine has to step."""
    drift = {"gravityScale": 0, "linearVelocity": spread(space, 2, 0)}
    across, along = np.divide(on_grid(space, 0, count, 3), space.metre)[[0, -1]].tolist()
    ball = placed(space, "Ball", "RigidBody", spread(space, across, along + 1.2), space.ball(0.4), **drift)
    return still_scene(space, count, ball)


def chaser_scene(space, count):
    """They close in on a target that circles slowly, and then jostle around it. In 2D the view is from above."""
    chasers = [
        placed(
            space,
            f"Chaser{n}",
            "CharacterBody",
            spread(space, (4 + n % 5) * math.sin(n), (4 + n % 5) * math.cos(n), 0.96),
            space.capsule(0.4, 1.1) if space.dimension == 3 else space.ball(0.4),
            behavior_node("AI", "Chase", target="%Target", speed=2.6 * space.metre, stopRange=1.2 * space.metre),
        )
        for n in range(count)
    ]
    floor = [placed(space, "Floor", "StaticBody", [0, -0.5, 0], box(60, 1, 60))] if space.dimension == 3 else []
    return space.scene(*floor, node("Target", f"Node{space.dimension}D"), *chasers)


def circle_target(space, game, tick):
    game.find("Target").position = tuple(spread(space, 2 * math.sin(tick / 90), 2 * math.cos(tick / 90)))


def shot_scene(space, count, *children):
    """They fan out at 20 m/s, which is fast enough for each to be swept, past one target."""
    shots = []
    for n in range(count):
        position = on_grid(space, n, count, 1)
        flight = script("Projectile", speed=20 * space.metre, direction=np.add(position, 0.01).tolist())
        shots.append(placed(space, f"Shot{n}", "Area", position, space.ball(0.1), *children, script=flight))
    return space.scene(body_with_health(space, "Target", (30, 0), max=1e6), *shots)


def harmful_shot_scene(space, count):
    harm = extra_behavior("DamageOnContact", amount=1, targetGroup="enemy")
    return shot_scene(space, count, harm, extra_behavior("Lifetime", seconds=60))


def level_scene(space, count):
    ledges = [space.block(f"Ledge{n}", (4 * n, 3), (2, 0.5)) for n in range(count)]
    coins = [area(space, f"Coin{n}", (4 * n, 4), 0.3, "Pickup") for n in range(count)]
    return space.scene(space.floor(), player(space), *ledges, *coins)


def run_to_and_fro(space, game, tick):
    if tick % 30 == 0:
        advance(game, 0, move=(1 if tick // 120 % 2 == 0 else -1, 0), jump=tick % 90 == 0)


# Each has its scene, its count, the ticks to time, and what happens before each tick.
LOADS = {
    "still": (still_scene, 2000, 30, None),
    "still-and-ball": (still_scene_with_ball, 2000, 30, None),
    "chasers": (chaser_scene, 30, 300, circle_target),
    "shots": (shot_scene, 2000, 30, None),
    "harmful-shots": (harmful_shot_scene, 2000, 30, None),
    "level": (level_scene, 10, 600, run_to_and_fro),
}


def tick_times(space, game, ticks, before_tick):
    """Yields the CPU time of each tick, in milliseconds."""
    for tick in range(ticks):
        if before_tick:
            before_tick(space, game, tick)
        start = time.thread_time()
        game.tick()
        yield (time.thread_time() - start) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("loads", nargs="*", help=f"any of: {', '.join(LOADS)}")
    parser.add_argument("--size", type=float, default=1.0)
    arguments = parser.parse_args()
    gc.set_threshold(GC_THRESHOLD)  # as the command does
    for name in arguments.loads or LOADS:
        make_scene, full_count, ticks, before_tick = LOADS[name]
        count = max(round(full_count * arguments.size), 1)
        for space in (Space(3), Space(2)):
            with Game(build(make_scene(space, count))) as game:
                game.tick(WARM_UP_TICKS)
                times = list(tick_times(space, game, ticks, before_tick))
            print(f"{name}, {count} in {space.dimension}D: {np.mean(times):.2f} ms a tick")


if __name__ == "__main__":
    main()
