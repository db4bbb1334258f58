"""Times working out the walkable surface of large levels, updating it, and finding paths over it: `make bench`."""

import statistics
import time

import numpy as np

from diorama.runtime.game import Game
from tests.support.navigation import agent_in, random_level, snapshot_of, surface_of
from tests.support.scenes import advance, build, node
from tests.support.spaces import SPACE_2D, SPACE_3D


def timed(action, *args, **options):
    start = time.thread_time()
    result = action(*args, **options)
    return result, (time.thread_time() - start) * 1000


def report(title, space, data, **options):
    """The times of the build and of an edit include taking the snapshot."""
    rng = np.random.default_rng(1)
    with Game(build(data)) as game:
        surface, built = timed(surface_of, game, agent_in(space), **options)
        edits, regions = [], []
        for number in range(9):
            obstacle = game.tree.find(f"Obstacle{number}")
            obstacle.position = np.add(obstacle.position, space.vector(1, 0)).tolist()
            advance(game, 1)
            surface, edit = timed(lambda old: old.updated(snapshot_of(game)), surface)
            edits.append(edit)
            regions.append(timed(getattr, surface, "regions")[1])
    largest = np.bincount(surface.regions[surface.has_room]).argmax()
    ends = rng.choice(surface.points[surface.regions == largest], (21, 2))
    paths = [timed(surface.find_path, *pair)[1] for pair in ends]
    fits = timed(surface.fits, rng.choice(surface.points, 10_000)[:, : space.dimension] + space.vector(0, 0.5))[1]
    print(
        f"Walkable surface, {title}: {len(surface):,} cells of {surface.cell_size / space.metre:.2f} m in "
        f"{built:,.0f} ms, an edit {statistics.median(edits):.0f} ms, regions {statistics.median(regions):.0f} ms, "
        f"a path {statistics.median(paths):.1f} ms, 10,000 fits {fits:.0f} ms"
    )


def main():
    rng = np.random.default_rng(0)
    report("100 × 100 m, 1,000 obstacles", SPACE_3D, random_level(rng, SPACE_3D, 1000, 100))
    hills = node("Hills", "Terrain3D", size=[100, 100], maxHeight=3, resolution=129)
    land = node("Land", "StaticBody3D", hills, collider={"shape": "heightfield"})
    report("the same on terrain", SPACE_3D, random_level(rng, SPACE_3D, 1000, 100, land))
    from_above = random_level(rng, SPACE_2D, 1000, 100, top_down=True)
    report("top-down, 10,000 × 10,000 px, 1,000 obstacles", SPACE_2D, from_above, top_down=True)
    report("side view, 200,000 px, 1,000 obstacles", SPACE_2D, random_level(rng, SPACE_2D, 1000, 2000))
    report("2 × 2 km, 1,000 obstacles", SPACE_3D, random_level(rng, SPACE_3D, 1000, 2000))


if __name__ == "__main__":
    main()
