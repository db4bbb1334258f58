"""Drives the viewport's tools through rays, with no window."""

import json

import numpy as np

from diorama.editor.tools.tool import ViewportPointer
from diorama.editor.tools.tool_input import ToolInput
from diorama.editor.tools.transform.move import MoveTool
from diorama.runtime.geometry.free_camera import free_camera
from diorama.runtime.geometry.rotations import in_3d
from diorama.runtime.render.debug_draw_options import DebugDrawOptions

SIZE = (800, 600)


class ToolDriver:
    def __init__(self, edited_scene, path="%Thing", tool=None):
        self.edited_scene = edited_scene
        self.history = edited_scene.document.history
        self.thing = edited_scene.tree.find(path)
        edited_scene.selection.set([self.thing])
        self.camera = free_camera(edited_scene.tree.dimension)
        self.camera.target = self.position
        self.view = self.camera.view(SIZE)
        self.tools = ToolInput(edited_scene, tool or MoveTool(), DebugDrawOptions())
        self.before = self.json

    @property
    def json(self):
        return json.dumps(self.edited_scene.document.file.data)

    @property
    def position(self):
        return self.thing.world_matrix[:3, 3]

    def pixel_of(self, point):
        return self.view.project(np.array(in_3d(point), float))

    def press(self, name, **keys):
        handle = next(it for it in self.tools.handles(self.view) if it.name == name)
        self.pixel = (
            handle.polygon.mean(axis=0) if len(handle.polygon) else handle.segments[len(handle.segments) // 3, 0]
        )
        self.tools.press(ViewportPointer(self.view, self.pixel, **keys))

    def move(self, x, y, **keys):
        self.tools.move(ViewportPointer(self.view, self.pixel + np.array([x, y]), **keys))

    def move_to(self, point, **keys):
        self.tools.move(ViewportPointer(self.view, self.pixel_of(point), **keys))

    def click(self, point, **keys):
        self.tools.press(ViewportPointer(self.view, self.pixel_of(point), **keys))
        self.tools.release()
        return [it.name for it in self.edited_scene.selection.nodes]

    def drag(self, name, start, end, **keys):
        """Drags the named handle as far as from `start` to `end` in world space. Returns the read-out."""
        self.press(name)
        self.move(*(self.pixel_of(end) - self.pixel_of(start)), **keys)
        readout = self.tools.readout
        self.tools.release()
        return readout
