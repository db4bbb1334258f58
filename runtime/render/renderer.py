"""The renderer, which draws frames for the editor, the game and `diorama render`."""

from collections.abc import Callable, Mapping

import numpy as np

from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.render import lighting, mesh_passes
from diorama.runtime.render import opengl as GL
from diorama.runtime.render.bloom import Bloom
from diorama.runtime.render.cell_pass import draw_painted_cells
from diorama.runtime.render.debug_draw import draw_helper_lines, draw_physics_debug
from diorama.runtime.render.distance_pass import draw_distance_map
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.gl import raise_on_error, set_capability, use_alpha_blending
from diorama.runtime.render.gpu_cache import NO_TINT, GpuCache
from diorama.runtime.render.grid import cell_grid_instances, grid_instances
from diorama.runtime.render.lamp_shadows import LampShadows
from diorama.runtime.render.line_width import line_copies
from diorama.runtime.render.mesh_detail import MeshDetail
from diorama.runtime.render.sky_pass import SkyPass
from diorama.runtime.render.textures import ShadowMap, Texture
from diorama.runtime.render.tile_pass import draw_tile_silhouettes
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.tree.drawing.draw_list import MARKER_DEPTH_BIAS, MARKER_PIXELS, MeshKey, marker_pixels

SELECTION_COLOR = (1.0, 0.55, 0.16, 1.0)

IconSource = Callable[[str, int], Array]  # takes an icon's name and size, and returns a square of alpha bytes

_OUTLINE_PIXELS = 2
_GRID_DEPTH_BIAS = 0.02
_BRIGHT_SKY = 0.15  # linear
_COLLIDERS_ONLY_BACKGROUND = "#14171d"


class Renderer:
    def __init__(self, icons: IconSource | None = None) -> None:
        self._icon_source = icons
        self._gpu = GpuCache()
        self._icons: dict[tuple[str, int], Texture] = {}
        self._bloom = Bloom()
        self._sky = SkyPass()
        self._lamp_shadows = LampShadows()
        self._shadow_map: ShadowMap | None = None

    @property
    def gpu_object_count(self) -> int:
        """The number of GPU objects that the renderer holds, not counting shaders."""
        held = len(self._gpu.geometry) + len(self._gpu.textures) + len(self._icons) + len(self._bloom.targets)
        return held + len(self._sky.textures) + (self._shadow_map is not None) + (self._lamp_shadows.maps is not None)

    @property
    def is_simplifying(self) -> bool:
        """Whether the last frame had too many triangles to draw in full."""
        return self._gpu.detail is not None

    def release(self, keep_shaders: bool = False) -> None:
        for texture in filter(None, [*self._icons.values(), self._shadow_map]):
            texture.release()
        self._icons = {}
        self._shadow_map = None
        self._bloom.release()
        self._sky.release()
        self._lamp_shadows.release()
        self._gpu.release(keep_shaders)

    def draw(self, frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
        """Draws a frame into a framebuffer that has depth and stencil. `pixels` is its size in device pixels."""
        GL.glEnable(GL.GL_BLEND)
        use_alpha_blending()
        self._gpu.detail = None
        self._gpu.pixel_ratio = pixels[0] / frame.view.size[0]
        if frame.view.is_2d:
            self._draw_2d(frame, framebuffer, pixels)
        else:
            self._draw_3d(frame, framebuffer, pixels)
        if frame.distance_map:
            draw_distance_map(self._gpu, frame, frame.distance_map)
        for painted in frame.painted_cells:
            draw_painted_cells(self._gpu, frame.view, painted)
        if frame.outlines:
            self._draw_selection_outline(frame)
        draw_physics_debug(self._gpu, frame)
        draw_helper_lines(self._gpu, frame)
        self._draw_markers(frame, round(MARKER_PIXELS / 1.4 * self._gpu.pixel_ratio))
        GL.glDepthMask(True)
        GL.glBindVertexArray(0)
        self._gpu.end_frame()
        raise_on_error()

    def _draw_2d(self, frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
        _bind_and_clear(frame, framebuffer, pixels)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_CULL_FACE)
        if frame.cell_grid is None:
            self._draw_grid(frame)
        pixel_size = frame.view.pixel_size(frame.view.eye) * frame.view.size[0] / pixels[0]
        mesh_passes.draw_2d(self._gpu, frame, pixel_size)
        if frame.cell_grid is not None:
            self._draw_grid(frame)

    def _draw_3d(self, frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
        light = lighting.compute_lighting(frame, pixels)
        batches = frame.meshes()
        if (
            sum(len(key.mesh.triangles) * len(rows) for key, rows in batches.items())
            > frame.render_settings.max_triangles
        ):
            self._gpu.detail = MeshDetail(frame.view)
        GL.glEnable(GL.GL_DEPTH_TEST)
        GL.glDepthFunc(GL.GL_LEQUAL)
        GL.glDepthMask(True)
        # Faces are pushed back a little, so that lines that lie on them show.
        GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glPolygonOffset(1.5, 4.0)
        GL.glDisable(GL.GL_BLEND)
        glows = self._bloom.render_glow(self._gpu, frame, batches, pixels)
        self._lamp_shadows.update(self._gpu, frame, light.lamps, batches)
        self._sky.bind(light.panorama)
        if light.shadow:
            self._draw_shadow_map(frame, light.shadow, batches)
        _bind_and_clear(frame, framebuffer, pixels)
        mesh_passes.draw_opaque(self._gpu, frame, light, batches)
        GL.glDepthMask(False)
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        self._sky.draw(self._gpu, frame, light)
        GL.glEnable(GL.GL_BLEND)
        self._draw_grid(frame)
        mesh_passes.draw_transparent(self._gpu, frame, light, batches)
        if glows:
            self._bloom.composite(self._gpu, frame)

    def _draw_shadow_map(
        self, frame: Frame, shadow: lighting.ShadowProjection, batches: Mapping[MeshKey, Array]
    ) -> None:
        side = frame.render_settings.shadow_map_size
        if self._shadow_map is None or self._shadow_map.side != side:
            if self._shadow_map:
                self._shadow_map.release()
            self._shadow_map = ShadowMap(side)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._shadow_map.framebuffer)
        GL.glViewport(0, 0, side, side)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glDisable(GL.GL_CULL_FACE)
        mesh_passes.draw_shadow_casters(self._gpu, frame, shadow.to_clip, batches)
        self._shadow_map.bind()

    def _draw_grid(self, frame: Frame) -> None:
        if frame.grid:
            centre, parts = grid_instances(frame.view, _is_sky_below_bright(frame))
            if frame.cell_grid is not None:
                parts[0] = cell_grid_instances(frame.view, frame.cell_grid)
            # The grid is pushed back, or its lines would cancel the metre grid on a surface.
            grid_bias = -_GRID_DEPTH_BIAS if frame.metre_grid and not frame.view.is_orthographic else 0.0
            program, copies = self._gpu.program("grid"), line_copies(frame.view.size, self._gpu.pixel_ratio)
            program.use(to_clip=frame.view.matrix, centre=centre, opacity=copies.fade)
            for part, bias in zip(parts, (grid_bias, 0), strict=True):
                for nudge in copies.nudges:
                    program.use(recede=(*frame.view.eye, bias), nudge=nudge)
                    self._gpu.draw(*part)

    def _draw_selection_outline(self, frame: Frame) -> None:
        """Outlines the selection. Its meshes mark the stencil, then four offset copies colour what surrounds them."""
        batches = frame.meshes(node for top in frame.selected if top.parent for node in top.walk())
        if not batches:
            return
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_STENCIL_TEST)
        GL.glStencilOp(GL.GL_KEEP, GL.GL_KEEP, GL.GL_REPLACE)
        GL.glStencilFunc(GL.GL_NOTEQUAL, 1, 0xFF)
        for corner in ((0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)):
            is_offset = corner != (0, 0)
            GL.glColorMask(is_offset, is_offset, is_offset, is_offset)
            nudge = np.divide(corner, frame.view.size) * 2 * _OUTLINE_PIXELS
            self._gpu.use_unlit_program(frame.view.matrix, SELECTION_COLOR, nudge)
            mesh_passes.draw_untextured(self._gpu, frame, batches.items())
            draw_tile_silhouettes(self._gpu, frame, batches.items(), SELECTION_COLOR, nudge)
        GL.glDisable(GL.GL_STENCIL_TEST)

    def _draw_markers(self, frame: Frame, side: int) -> None:
        view = frame.view
        markers = frame.draw_list.markers
        if not markers.batches or self._icon_source is None:
            return
        common = {"eye": view.eye, "pull": 0.0 if view.is_orthographic else MARKER_DEPTH_BIAS, "to_clip": view.matrix}
        for nodes, tint in ((None, NO_TINT), (frame.selected, SELECTION_COLOR)):
            set_capability(GL.GL_DEPTH_TEST, nodes is None and not view.is_orthographic)
            self._gpu.program("marker").use(pixel_size=np.divide(2, view.size), tint=tint, **common)
            for name, rows in markers.rows(nodes).items():
                if (name, side) not in self._icons:
                    self._icons[name, side] = Texture((side, side), GL.GL_R8, GL.GL_RED, self._icon_source(name, side))
                self._icons[name, side].bind()
                matrices, sources = frame.parallax.world_matrices(rows)
                paints = rows["paint"][sources]
                paints[:, 4] = marker_pixels(view, matrices[:, :3, 3])
                self._gpu.draw(meshes.square(), matrices, paints)


def _is_sky_below_bright(frame: Frame) -> bool:
    panorama = None if frame.view.is_orthographic or frame.hides_meshes else frame.draw_list.tree.panorama.value
    return panorama is not None and bool(panorama.light_on(np.array([[0.0, -1, 0]])).mean() > _BRIGHT_SKY)


def _bind_and_clear(frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
    GL.glViewport(0, 0, *pixels)
    background = frame.draw_list.tree.settings["environment"]["background"]
    GL.glClearColor(*parse_color(_COLLIDERS_ONLY_BACKGROUND if frame.hides_meshes else background)[:3], 1)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT)
