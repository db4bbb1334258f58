"""Times Explore by the clock, on all cores, with the start of its processes: `make bench`."""

import itertools
import time
from pathlib import Path
from random import Random

from diorama import resources
from diorama.editor.explore.search.scene_source import SceneSource
from diorama.editor.explore.search.search import SearchOptions, search
from diorama.runtime.scene.scene_file import SceneFile
from tests.support.exploring import Level
from tests.support.spaces import SPACE_2D, SPACE_3D

SKY_STEPS = resources.ROOT / "examples/sky_steps/sky_steps.scene.json"


def report(title, path, data):
    """Returns the seconds that the whole search took."""
    started, map_seconds = time.monotonic(), []

    def note_the_map(exploration):
        if exploration.map:
            map_seconds.append(time.monotonic() - started)

    found = search(SceneSource(path, data), SearchOptions(seconds=3600), note_the_map)
    seconds = time.monotonic() - started
    print(
        f"Explore, {title}: the map in {map_seconds[0]:.1f} s, done in {seconds:.1f} s, with "
        f"{len(found.targets) - len(found.unreached)} of {len(found.targets)} targets and {len(found.traps)} traps",
        flush=True,
    )
    return seconds


def islands(space, columns, rows):
    """Each is 6 m long and has a coin. The goal is at the far end, and one more coin is too high to reach."""
    level, random = Level(space), Random(0)
    for column, row in itertools.product(range(columns), range(rows)):
        left, top = 7.5 * column - 1, random.uniform(0, 0.6) * bool(column or row)
        level.block(left, left + 6, top, -1).coin(f"Coin{len(level.nodes)}", left + 3, top + 0.5)
        for added in level.nodes[-2:] if space.dimension == 3 else ():
            added["props"]["position"][2] = 5.5 * row
    return level.coin("High", 2, 6).goal(left + 5.5, top + 0.5).data


def main():
    report("Sky Steps", SKY_STEPS, SceneFile.read(SKY_STEPS).data)
    for space, sizes in ((SPACE_3D, [(3, 2), (10, 6)]), (SPACE_2D, [(6, 1), (60, 1)])):
        seconds = []
        for columns, rows in sizes:
            title = f"{columns * rows} islands in {space.dimension}D"
            seconds.append(report(title, Path("islands.scene.json"), islands(space, columns, rows)))
        print(f"Explore: ten times the area takes {seconds[1] / seconds[0]:.1f} times as long")


if __name__ == "__main__":
    main()
