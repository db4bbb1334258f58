"""The render pass of the distance view."""

import numpy as np

from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.instances import instance_matrices
from diorama.runtime.render import distance_map
from diorama.runtime.render import opengl as GL
from diorama.runtime.render.distance_map import DistanceMap, Instances
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.gpu_cache import GpuCache
from diorama.runtime.render.textures import ALBEDO_UNIT, Sampling

_IN_WORLD = np.eye(4)[None]
_VEIL = {"tint": (0.08, 0.09, 0.11, 1), "opacity": 0.72, "brightness": 1.0}


def draw_distance_map(gpu: GpuCache, frame: Frame, shown: DistanceMap) -> None:
    GL.glDisable(GL.GL_CULL_FACE)
    if frame.view.is_2d:
        _draw_2d(gpu, frame, shown)
    else:
        _draw_3d(gpu, frame, shown)


def _draw_2d(gpu: GpuCache, frame: Frame, shown: DistanceMap) -> None:
    view = frame.view
    gpu.program("fill").use(to_clip=view.matrix, **_VEIL)
    _draw(gpu, [(meshes.square(), (view.camera @ np.diag([*2 / view.projection.diagonal()[:2], 1, 1]))[None])])
    if shown.picture:
        gpu.program("card").use(to_clip=view.matrix, map_skin=ALBEDO_UNIT)
        gpu.draw(shown.picture, _IN_WORLD, np.ones((1, 12)), Sampling.LINEAR)


def _draw_3d(gpu: GpuCache, frame: Frame, shown: DistanceMap) -> None:
    unmeasured = shown.unmeasured
    if shown.is_pending:
        batches = frame.draw_list.meshes.rows().items()
        unmeasured = [(key.mesh, instance_matrices(rows, frame.matrices)) for key, rows in batches if not key.blend]
    grey, matching = distance_map.UNMEASURED_COLOR, distance_map.DRAWN_COLORS[0]
    program = gpu.program("distance")
    program.use(to_clip=frame.view.matrix, stops=distance_map.STOP_METRES, region=np.minimum(shown.region, 1e9))
    GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
    GL.glDepthMask(True)
    for instances, colors, offset in (
        (unmeasured, [grey] * 4, (2.5, 8.0)),
        (shown.measured, [matching] * 4, (2.5, 8.0)),
        ([(shown.drawn, _IN_WORLD)], list(distance_map.DRAWN_COLORS), (1.0, 2.0)),
    ):
        GL.glPolygonOffset(*offset)
        program.use(colors=colors, outside_color=grey)
        _draw(gpu, instances)
    GL.glDepthMask(False)
    program.use(colors=distance_map.UNDRAWN_COLORS, outside_color=(0, 0, 0, 0))
    _draw(gpu, [(shown.undrawn, _IN_WORLD)])
    GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)


def _draw(gpu: GpuCache, instances: Instances) -> None:
    for mesh, matrices in instances:
        if len(mesh.triangles) and len(matrices):
            gpu.draw(mesh, matrices, np.zeros((len(matrices), 12)))
