"""The render pass that lays coloured cells over the floors of a level."""

import numpy as np

from diorama.runtime.geometry.view import View
from diorama.runtime.render import opengl as GL
from diorama.runtime.render.frame import PaintedCells
from diorama.runtime.render.gl import set_capability
from diorama.runtime.render.gpu_cache import GpuCache

_LIFT_CELLS = 0.15


def draw_painted_cells(gpu: GpuCache, view: View, painted: PaintedCells) -> None:
    GL.glDisable(GL.GL_CULL_FACE)
    set_capability(GL.GL_DEPTH_TEST, not view.is_2d)
    # A cell is flat where its floor may not be, so it is raised a little, and drawn as if it were a cell nearer.
    nearer = 0.0 if view.is_2d else painted.cell_size
    eye = (*-view.forward, 0) if view.is_orthographic else (*view.eye, 1)
    for mesh, opacity in ((painted.fill, painted.fill_opacity), (painted.border, 1.0)):
        if len(mesh.triangles):
            program = gpu.program("cells")
            program.use(to_clip=view.matrix, eye=eye, nearer=nearer, lift=_LIFT_CELLS * nearer, opacity=opacity)
            gpu.draw(mesh, np.eye(4)[None], np.zeros((1, 12)))
