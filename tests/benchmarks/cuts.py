"""Prints the processor time of each step of a drag in a room with ten cuts, up to its new mesh and collider."""

import time

import numpy as np
from PySide6.QtGui import QGuiApplication

from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.blockout.block import BlockTool
from diorama.editor.tools.blockout.cuts.cut_tool import CutTool
from diorama.editor.tools.tool import ViewportPointer
from tests.support.scenes import as_file, scene
from tests.support.solids import Builder, cut, ground, solid

STEPS = 40


def room_with_ten_cuts(kind):
    shapes = ("rectangle", "arch", "round")
    places = [(x, 0.2, z) for z in (4, -4) for x in (-5, -3, -1, 1, 3)]
    cuts = [cut(f"Cut{index}", at, (1.2, 1.4), shape=shapes[index % 3]) for index, at in enumerate(places)]
    return scene(ground(), solid("Room", "room", (14, 3, 8), *cuts, at=(0, 1.5, 0), kind=kind))


def measure(label, tool, start, stride, kind="StaticBody3D"):
    edited_scene = EditedScene(as_file(room_with_ten_cuts(kind)), False)
    hand = Builder(edited_scene)
    hand.take(tool)
    edited_scene.selection.set([edited_scene.tree.find("Room")])
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of(start)))
    times, shapes = [], set()
    for step in range(2, STEPS + 2):
        before = time.process_time()
        hand.move_to(np.add(start, np.multiply(stride, step)))
        hand.tools.overlay_items(hand.view)
        edited_scene.stage.draw_list.meshes.rows()
        shapes.add(edited_scene.physics.shape_of(edited_scene.tree.find("Room")))
        times.append((time.process_time() - before) * 1000)
    print(f"{label}: median {np.median(times):.1f} ms, slowest {max(times):.1f} ms, {len(shapes)} colliders")
    edited_scene.close()


if __name__ == "__main__":
    application = QGuiApplication(["diorama", "-platform", "offscreen"])
    measure("moving a cut", CutTool, (3, 1.7, 4), (0.08, 0, 0))
    measure("drawing another cut", CutTool, (4, 0.8, 4), (0.06, 0.04, 0))
    measure("resizing the room", BlockTool, (7, 1.5, 0), (0.1, 0, 0))
    measure("moving a cut in a rigid body", CutTool, (3, 1.7, 4), (0.08, 0, 0), "RigidBody3D")
