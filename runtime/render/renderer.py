"""Draws a frame: the one renderer of the editor, the game and `diorama render`."""

from collections.abc import Callable, Mapping

import numpy as np
from OpenGL import GL

from runtime.assets.model import Model
from runtime.geometry import meshes
from runtime.geometry.instances import instance_matrices
from runtime.geometry.rotations import Array
from runtime.render import lighting
from runtime.render.draw_list import MARKER_PIXELS, MARKER_PULL, MeshKey, marker_pixels
from runtime.render.frame import Frame
from runtime.render.gl import ShadowMap, Skin, Texture, enable
from runtime.render.gpu import NO_TINT, Gpu
from runtime.render.grid import grid_instances
from runtime.render.wires import draw_wires
from runtime.scene.colors import parse_color

SELECTION_COLOR = (1.0, 0.55, 0.16, 1.0)

IconSource = Callable[[str, int], Array]  # an icon's name and side, to a square of coverage bytes

_OUTLINE_PIXELS = 2
_BEHIND_COLLIDERS = "#14171d"


class Renderer:
    def __init__(self, icons: IconSource | None = None) -> None:
        self._icon_source = icons
        self._gpu = Gpu()
        self._icons: dict[tuple[str, int], Texture] = {}
        self._shadow_map: ShadowMap | None = None

    @property
    def scene_objects(self) -> int:
        """How many GPU objects it holds for what was drawn, shaders aside."""
        return len(self._gpu.geometry) + len(self._icons) + (self._shadow_map is not None)

    def release(self, keep_shaders: bool = False) -> None:
        for texture in filter(None, [*self._icons.values(), self._shadow_map]):
            texture.release()
        self._icons, self._shadow_map = {}, None
        self._gpu.release(keep_shaders)

    def draw(self, frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
        """The framebuffer needs depth and stencil. `pixels` is its size in device pixels."""
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        if frame.view.is_flat:
            self._draw_2d(frame, framebuffer, pixels)
        else:
            self._draw_3d(frame, framebuffer, pixels)
        if frame.draw_list.editing:
            self._outline(frame)
        draw_wires(self._gpu, frame)
        self._draw_markers(frame, round(MARKER_PIXELS / 1.4 * pixels[0] / frame.view.size[0]))
        GL.glDepthMask(True)
        GL.glBindVertexArray(0)
        self._gpu.end_frame()

    def _draw_2d(self, frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
        _begin(frame, framebuffer, pixels)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_CULL_FACE)
        self._draw_grid(frame)
        pixel_size = frame.view.pixel_size(frame.view.eye) * frame.view.size[0] / pixels[0]
        self._gpu.program("rect").use(to_clip=frame.view.matrix, pixel_size=pixel_size)
        order = frame.draw_list.paint_order
        batches = frame.meshes()
        self._draw_meshes({key: rows[order[rows["slot"]].argsort()] for key, rows in batches.items()}, frame)

    def _draw_3d(self, frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
        light, batches = lighting.lighting_of(frame), frame.meshes()
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glDepthFunc(GL.GL_LEQUAL)
        GL.glDepthMask(True)
        # Faces are pushed back a little, so that lines that lie on them show.
        GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glPolygonOffset(1.5, 4.0)
        GL.glDisable(GL.GL_BLEND)
        if light.shadow:
            self._cast_shadows(frame, light.shadow, batches)
        _begin(frame, framebuffer, pixels)
        self._draw_lit({key: rows for key, rows in batches.items() if not key.see_through}, frame, light)
        GL.glDepthMask(False)
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        self._draw_sky(frame)
        GL.glEnable(GL.GL_BLEND)
        self._draw_grid(frame)
        self._draw_lit(
            {key: _far_to_near(rows, frame) for key, rows in batches.items() if key.see_through}, frame, light
        )

    def _draw_lit(self, batches: Mapping[MeshKey, Array], frame: Frame, light: lighting.Lighting) -> None:
        for is_model in (True, False):
            if chosen := {key: rows for key, rows in batches.items() if isinstance(key.mesh, Model) == is_model}:
                enable(GL.GL_CULL_FACE, not is_model)
                defines = {
                    "SUNS": light.suns,
                    "LAMPS": light.lamps,
                    "SHADOWS": int(bool(light.shadow)),
                    "MODEL": int(is_model),
                }
                self._gpu.program("lit", **defines).use(to_clip=frame.view.matrix, map_skin=Skin.unit, **light.uniforms)
                self._draw_meshes(chosen, frame)
        GL.glDisable(GL.GL_CULL_FACE)

    def _cast_shadows(self, frame: Frame, shadow: lighting.Shadow, batches: Mapping[MeshKey, Array]) -> None:
        self._shadow_map = self._shadow_map or ShadowMap(lighting.SHADOW_MAP_SIDE)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._shadow_map.framebuffer)
        GL.glViewport(0, 0, lighting.SHADOW_MAP_SIDE, lighting.SHADOW_MAP_SIDE)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glDisable(GL.GL_CULL_FACE)
        self._gpu.plain(shadow.to_clip)
        self._draw_meshes({key: rows for key, rows in batches.items() if key.casts_shadow}, frame)
        self._shadow_map.bind()

    def _draw_sky(self, frame: Frame) -> None:
        if lighting.has_sky(frame.draw_list.tree) and not frame.inspection.hides_meshes:
            unproject = np.diag([*1 / frame.view.projection.diagonal()[:2], 1, 0])
            self._gpu.program("sky").use(to_direction=frame.view.camera @ unproject, **lighting.SKY)
            self._gpu.draw(meshes.square(), np.eye(4)[None], np.zeros((1, 12)))

    def _draw_grid(self, frame: Frame) -> None:
        if frame.grid:
            centre, parts = grid_instances(frame.view)
            self._gpu.program("grid").use(to_clip=frame.view.matrix, centre=centre)
            for part in parts:
                self._gpu.draw(*part)

    def _outline(self, frame: Frame) -> None:
        """The meshes mark the stencil, and copies nudged four ways colour what is left around them."""
        batches = frame.meshes(node for top in frame.selected if top.parent for node in top.walk())
        if not batches:
            return
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_STENCIL_TEST)
        GL.glStencilOp(GL.GL_KEEP, GL.GL_KEEP, GL.GL_REPLACE)
        GL.glStencilFunc(GL.GL_NOTEQUAL, 1, 0xFF)
        for corner in ((0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)):
            GL.glColorMask(*[any(corner)] * 4)
            self._gpu.plain(
                frame.view.matrix, SELECTION_COLOR, np.divide(corner, frame.view.size) * 2 * _OUTLINE_PIXELS
            )
            self._draw_meshes(batches, frame)
        GL.glDisable(GL.GL_STENCIL_TEST)

    def _draw_markers(self, frame: Frame, side: int) -> None:
        view, markers = frame.view, frame.draw_list.markers
        if not markers.batches or self._icon_source is None:
            return
        common = {"eye": view.eye, "pull": 0.0 if view.is_flat else MARKER_PULL, "to_clip": view.matrix}
        for chosen, tint in ((None, NO_TINT), (frame.selected, SELECTION_COLOR)):
            enable(GL.GL_DEPTH_TEST, chosen is None and not view.is_flat)
            self._gpu.program("marker").use(pixel_size=np.divide(2, view.size), tint=tint, **common)
            for name, rows in markers.rows(chosen).items():
                if (name, side) not in self._icons:
                    self._icons[name, side] = Texture((side, side), GL.GL_R8, GL.GL_RED, self._icon_source(name, side))
                self._icons[name, side].bind()
                matrices, paints = frame.matrices[rows["slot"]], rows["paint"].copy()
                paints[:, 4] = marker_pixels(view, matrices[:, :3, 3])
                self._gpu.draw(meshes.square(), matrices, paints)

    def _draw_meshes(self, batches: Mapping[MeshKey, Array], frame: Frame) -> None:
        for key, rows in batches.items():
            self._gpu.draw(key.mesh, instance_matrices(rows, frame.matrices), rows["paint"])


def _begin(frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
    GL.glViewport(0, 0, *pixels)
    background = frame.draw_list.tree.settings["environment"]["background"]
    GL.glClearColor(*parse_color(_BEHIND_COLLIDERS if frame.inspection.hides_meshes else background)[:3], 1)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT)


def _far_to_near(rows: Array, frame: Frame) -> Array:
    return rows[(frame.matrices[rows["slot"], :3, 3] @ -frame.view.forward).argsort()]
