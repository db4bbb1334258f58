"""Times Explore by the clock, on all cores, with the start of its processes: `make bench`."""

import time
from pathlib import Path

from diorama import resources
from diorama.editor.explore.search.scene_source import SceneSource
from diorama.editor.explore.search.search import SearchOptions, search
from diorama.runtime.navigation.agent import Layout
from diorama.runtime.scene.scene_file import SceneFile
from tests.support.generated_levels.level import generate

SKY_STEPS = resources.ROOT / "examples/sky_steps/sky_steps.scene.json"
SEED = 3


def report(title, path, data):
    """Returns the seconds that the whole search took, and the area of the level's floors."""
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
    is_side_view = found.map.layout is Layout.SIDE_VIEW
    return seconds, len(found.map.points) * found.map.cell_size ** (1 if is_side_view else 2)


def report_generated(dimension, size):
    scene = generate(dimension, SEED, size).scene
    return report(f"a {dimension}D level of size {size}", Path("level.scene.json"), scene)


def main():
    report("Sky Steps", SKY_STEPS, SceneFile.read(SKY_STEPS).data)
    for dimension in (3, 2):
        seconds, area = report_generated(dimension, size=1)
        large_seconds, large_area = report_generated(dimension, size=10)
        print(f"Explore: {large_area / area:.1f} times the area takes {large_seconds / seconds:.1f} times as long")


if __name__ == "__main__":
    main()
