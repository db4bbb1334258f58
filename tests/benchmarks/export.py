"""Times each export of 10,000 bodies beside opening them, and checks that it writes the same bytes twice."""

import gc
import random
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import diorama
from diorama.cli import GC_THRESHOLD
from diorama.editor.edited_scene import EditedScene
from diorama.runtime.export.built_in import BUILT_IN_EXPORTERS
from tests.support.scenes import Space, mesh, node, write

COUNT = 10_000
TURNS = 3


def level(space):
    """Returns a grid of turned bodies in 20 sizes and colours, each with something that is drawn."""
    choose = random.Random(0)
    bodies = []
    for index in range(COUNT):
        kind = choose.randrange(20)
        collider, color = space.box(1 + kind / 20, 1), f"#8080{10 * kind:02x}"
        if space.dimension == 3:
            drawn = mesh(size=collider["size"], material={"color": color})
        else:
            drawn = node("Rect", "ColorRect2D", size=collider["size"], color=color)
        at, turn = (index % 100 * 3, index // 100 * 3), space.turn(choose.randrange(360))
        bodies.append(space.body(f"B{index}", "StaticBody", at, collider, drawn, rotation=turn))
    return space.scene(*bodies)


def seconds(work):
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def contents(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def main():
    gc.set_threshold(GC_THRESHOLD)
    for dimension in (3, 2):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            path = write(folder / "level.scene.json", level(Space(dimension)))
            times = {key: [] for key in ("opening", *BUILT_IN_EXPORTERS)}
            for turn in range(TURNS):
                times["opening"].append(seconds(lambda path=path: EditedScene.open(path).close()))
                for exporter in BUILT_IN_EXPORTERS:
                    output = folder / exporter.id / str(turn) / f"level{exporter.suffixes[0]}"
                    times[exporter].append(seconds(partial(diorama.export, path, output, format=exporter.id)))
            opening = statistics.median(times["opening"])
            print(f"{COUNT:,} bodies in {dimension}D open in {opening:.2f} s. Reading and exporting them takes:")
            for exporter in BUILT_IN_EXPORTERS:
                taken = statistics.median(times[exporter])
                is_same = contents(folder / exporter.id / "0") == contents(folder / exporter.id / "1")
                print(f"  {exporter.id}: {taken:.2f} s, {taken / opening:.2f} of that; the same bytes twice: {is_same}")


if __name__ == "__main__":
    main()
