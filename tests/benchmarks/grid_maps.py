"""Times the brush on grid maps of several sizes, whose model has 320 triangles: `make bench`."""

import statistics
import tempfile
from pathlib import Path

import trimesh

from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.paint.models.grid_brushes import GridPaintBrush
from diorama.editor.tools.tool import ViewportPointer
from tests.benchmarks.autotiling import cpu_ms
from tests.support import models
from tests.support.scenes import node, scene, write
from tests.support.tool_driver import ToolDriver


def drawn(hand, action, *args):
    """Runs an action, and then updates the draw list as the next frame would."""
    action(*args)
    return hand.edited_scene.stage.draw_list.meshes


def report(folder, count):
    cells = [[index % 100, 0, 2 + index // 100, 0, 0] for index in range(count)]
    grid = node("Thing", "GridMap3D", models=["tile.glb"], cells=cells)
    edited_scene = EditedScene.open(write(folder / "grid.scene.json", scene(grid)))
    hand = ToolDriver(edited_scene, tool=GridPaintBrush())
    edited_scene.physics.set_painted(hand.thing)
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of((-7, 0, -1))))
    move = statistics.median(cpu_ms(hand, drawn, hand, hand.move_to, (x, 0, -1)) for x in range(-5, 7, 2))
    release = cpu_ms(hand, drawn, hand, hand.tools.release)
    assert len(hand.thing.cells) == count + 7
    leave = cpu_ms(hand, edited_scene.physics.set_painted, None)
    print(f"Grid map, {count:,} cells: a move {move:.1f} ms, letting go {release:.0f} ms, leaving {leave:,.0f} ms")
    edited_scene.close()


def main():
    with tempfile.TemporaryDirectory() as folder:
        models.save(Path(folder, "tile.glb"), trimesh.creation.icosphere(2))
        for count in (20, 100, 1000):
            report(Path(folder), count)


if __name__ == "__main__":
    main()
