"""Scenes of grey-box solids, and ways to measure them."""

import math

import numpy as np

from diorama.editor.operations.presets import preset_named
from diorama.editor.tools.blockout.block import BlockTool
from diorama.editor.tools.blockout.cuts.cut_tool import CutTool
from diorama.runtime.geometry.free_camera import OrbitCamera
from tests.support.scenes import box, node, scene
from tests.support.tool_driver import SIZE, ToolDriver
from tests.support.tools import drag_tool

L_PLAN = [[-3, -3], [3, -3], [3, 0], [0, 0], [0, 3], [-3, 3]]
# From outside the house: through the door, up the stairs, and to the middle of the upper floor.
HOUSE_WALK = [(0, 2.6), (-3.2, 2.6), (-3.2, -3.0), (0, -3.0), (0, 0)]
UPPER_FLOOR = 3.2


def cut(name="Cut", at=(0, 0, 0), size=(1, 1), **props):
    return node(name, "Cut3D", position=list(at), size=list(size), **props)


def solid(name, shape, size, *cuts, at=(0, 0, 0), kind="StaticBody3D", turn=0, **props):
    inner = node("Solid", "Solid3D", *cuts, shape=shape, size=list(size), **props)
    return node(name, kind, inner, position=list(at), rotation=[0, turn, 0], collider={"shape": "auto"})


def ground():
    return node("Ground", "StaticBody3D", collider=box(60, 1, 60), position=[0, -0.5, 0])


def player(x, z):
    raw = preset_named("Player", 3).node
    raw["props"]["position"] = [x, 0.85, z]
    for it in (raw, *raw["children"], *raw["children"][0]["children"]):
        del it["uid"]
    return raw


def house(is_ramp=False, run=4.0):
    """Two storeys, with a door, windows and stairs, and a player in front."""
    door = cut("Door", (0, -0.2, 4), (1.2, 2.2), shape="arch")
    window = cut("Window", (4, 0.2, 0), (1.2, 1.2), rotation=[0, 90, 0], shape="round")
    well = cut("Stairwell", (-3.2, -1.3, run / 2 - 2), (1.2, run), rotation=[-90, 0, 0])
    return scene(
        ground(),
        solid("Lower", "room", (8, 3, 8), door, window, at=(0, 1.5, 0)),
        solid("Upper", "room", (8, 3, 8), well, window, at=(0, 4.5, 0), ceiling=True),
        solid("Stairs", "stairs", (1.2, 3, run), at=(-3.2, 1.7, run / 2 - 2), collideAsRamp=is_ramp),
        player(0, 6),
        node("Camera", "Camera3D"),
    )


def every_shape():
    """One of each shape with a cut in it, in a row along x. The last two are mirrored, and loose."""
    shapes = [(it, {}) for it in ("box", "wedge", "stairs", "arch", "cylinder", "room", "slab", "walls")]
    shapes += [("cylinder", {"hollow": True}), ("walls", {"closed": False}), ("slab", {"scale": [-1, 1, 1.2]})]
    hole = cut(at=(-1.4, -0.3, 2), shape="arch")
    bodies = [
        solid(f"Body{index}", shape, (4, 3, 4), hole, at=(6 * index, 1.5, 0), turn=20 * index, **props)
        for index, (shape, props) in enumerate(shapes)
    ]
    return scene(*bodies, solid("Loose", "room", (4, 3, 4), hole, at=(-6, 1.5, 0), kind="RigidBody3D"))


def volume(mesh):
    return float(np.linalg.det(mesh.vertices[mesh.triangles]).sum() / 6)


def distance(physics, origin, direction):
    hit = physics.cast_ray(origin, direction, 50)
    return hit.distance if hit else np.inf


class Builder(ToolDriver):
    """Uses the Block and Cut tools from a camera that is placed in degrees."""

    def __init__(self, edited_scene):
        super().__init__(edited_scene, "/root")
        self.look(0, 35)

    def look(self, yaw, pitch, target=(0, 1.5, 0)):
        self.view = OrbitCamera(np.array(target, float), math.radians(yaw), math.radians(pitch), 14).view(SIZE)

    def take(self, tool, **options):
        self.tools.tool = tool()
        for name, value in options.items():
            self.tools.tool.set(name, value)

    def draw(self, shape, start, end, **options):
        """Returns the new solid."""
        self.take(BlockTool, shape=shape, **options)
        self.edited_scene.selection.set([])
        drag_tool(self, start, end)
        return self.edited_scene.selection.primary.children[0]

    def cut(self, start, end=None, shape="rectangle"):
        """Drags, or clicks if there is no end. Returns the new cuts."""
        self.take(CutTool, shape=shape)
        self.edited_scene.selection.set([])
        drag_tool(self, start, start if end is None else end)
        return self.edited_scene.selection.nodes

    def reach(self, origin, direction):
        return distance(self.edited_scene.physics, origin, direction)
