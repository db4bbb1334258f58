"""Draws a frame: the one renderer of the editor, the game and `diorama render`."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from OpenGL import GL

from runtime.geometry import meshes
from runtime.geometry.instances import instance_matrices
from runtime.geometry.meshes import Mesh
from runtime.geometry.outlines import Outline
from runtime.geometry.rotations import Array
from runtime.render import lighting
from runtime.render.draw_list import MARKER_PIXELS, MARKER_PULL, MeshKey, marker_pixels
from runtime.render.frame import Frame, Wires
from runtime.render.gl import Geometry, Program, ShadowMap, Texture
from runtime.render.grid import grid_instances
from runtime.scene.colors import parse_color

SELECTION_COLOR = (1.0, 0.55, 0.16, 1.0)

IconSource = Callable[[str, int], Array]  # an icon's name and side, to a square of coverage bytes

_NO_TINT = (0.0, 0.0, 0.0, 0.0)
_OUTLINE_PIXELS = 2
_HIDDEN_WIRE_OPACITY = 0.4


class Renderer:
    """It makes GPU objects as frames need them, and frees geometry that a frame no longer draws."""

    def __init__(self, icons: IconSource | None = None) -> None:
        self._icon_source = icons
        self._programs: dict[tuple[object, ...], Program] = {}
        self._geometry: dict[Mesh | Outline, Geometry] = {}
        self._drawn: set[Mesh | Outline] = set()
        self._icons: dict[tuple[str, int], Texture] = {}
        self._shadow_map: ShadowMap | None = None

    @property
    def scene_objects(self) -> int:
        """How many GPU objects it holds for what was drawn, shaders aside."""
        return len(self._geometry) + len(self._icons) + (self._shadow_map is not None)

    def release(self, keep_shaders: bool = False) -> None:
        held: list[Geometry | Texture | None] = [*self._geometry.values(), *self._icons.values(), self._shadow_map]
        for gpu_object in filter(None, held):
            gpu_object.release()
        self._geometry, self._icons, self._shadow_map = {}, {}, None
        while self._programs and not keep_shaders:
            self._programs.popitem()[1].release()

    def draw(self, frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
        """The framebuffer needs depth and stencil. `pixels` is its size in device pixels."""
        self._drawn = set()
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)
        if frame.view.is_flat:
            self._draw_2d(frame, framebuffer, pixels)
        else:
            self._draw_3d(frame, framebuffer, pixels)
        if frame.draw_list.editing:
            self._outline(frame)
        self._draw_wires(frame)
        self._draw_markers(frame, round(MARKER_PIXELS / 1.4 * pixels[0] / frame.view.size[0]))
        GL.glDepthMask(True)
        GL.glBindVertexArray(0)
        for source in self._geometry.keys() - self._drawn:
            self._geometry.pop(source).release()

    def _draw_2d(self, frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
        _begin(frame, framebuffer, pixels)
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glDisable(GL.GL_CULL_FACE)
        self._draw_grid(frame)
        pixel_size = frame.view.pixel_size(frame.view.eye) * frame.view.size[0] / pixels[0]
        self._program("rect").use(to_clip=frame.view.matrix, pixel_size=pixel_size)
        order = frame.draw_list.paint_order
        batches = frame.draw_list.meshes.rows()
        self._draw_meshes({key: rows[order[rows["slot"]].argsort()] for key, rows in batches.items()}, frame)

    def _draw_3d(self, frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
        light, batches = lighting.lighting_of(frame), frame.draw_list.meshes.rows()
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
        GL.glEnable(GL.GL_CULL_FACE)
        lit = self._program("lit", SUNS=light.suns, LAMPS=light.lamps, SHADOWS=int(light.shadow is not None))
        lit.use(to_clip=frame.view.matrix, **light.uniforms)
        self._draw_meshes({key: rows for key, rows in batches.items() if not key.see_through}, frame)
        GL.glDepthMask(False)
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        self._draw_sky(frame)
        GL.glEnable(GL.GL_BLEND)
        self._draw_grid(frame)
        lit.use()
        self._draw_meshes({key: _far_to_near(rows, frame) for key, rows in batches.items() if key.see_through}, frame)
        GL.glDisable(GL.GL_CULL_FACE)

    def _cast_shadows(self, frame: Frame, shadow: lighting.Shadow, batches: Mapping[MeshKey, Array]) -> None:
        self._shadow_map = self._shadow_map or ShadowMap(lighting.SHADOW_MAP_SIDE)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._shadow_map.framebuffer)
        GL.glViewport(0, 0, lighting.SHADOW_MAP_SIDE, lighting.SHADOW_MAP_SIDE)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        GL.glDisable(GL.GL_CULL_FACE)
        self._plain(shadow.to_clip)
        self._draw_meshes({key: rows for key, rows in batches.items() if key.casts_shadow}, frame)
        self._shadow_map.bind()

    def _draw_sky(self, frame: Frame) -> None:
        if lighting.has_sky(frame.draw_list.tree):
            unproject = np.diag([*1 / frame.view.projection.diagonal()[:2], 1, 0])
            self._program("sky").use(to_direction=frame.view.camera @ unproject, **lighting.SKY)
            GL.glDisable(GL.GL_CULL_FACE)
            self._draw(meshes.square(), np.eye(4)[None], np.zeros((1, 12)))
            GL.glEnable(GL.GL_CULL_FACE)

    def _draw_grid(self, frame: Frame) -> None:
        if frame.grid:
            centre, parts = grid_instances(frame.view)
            self._program("grid").use(to_clip=frame.view.matrix, centre=centre)
            for part in parts:
                self._draw(*part)

    def _outline(self, frame: Frame) -> None:
        """The meshes mark the stencil, and copies nudged four ways colour what is left around them."""
        batches = frame.draw_list.meshes.rows(node for top in frame.selected if top.parent for node in top.walk())
        if not batches:
            return
        GL.glDisable(GL.GL_DEPTH_TEST)
        GL.glEnable(GL.GL_STENCIL_TEST)
        GL.glStencilOp(GL.GL_KEEP, GL.GL_KEEP, GL.GL_REPLACE)
        GL.glStencilFunc(GL.GL_NOTEQUAL, 1, 0xFF)
        for corner in ((0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)):
            GL.glColorMask(*[any(corner)] * 4)
            self._plain(frame.view.matrix, SELECTION_COLOR, np.divide(corner, frame.view.size) * 2 * _OUTLINE_PIXELS)
            self._draw_meshes(batches, frame)
        GL.glDisable(GL.GL_STENCIL_TEST)

    def _draw_wires(self, frame: Frame) -> None:
        """The selection's wires also show, fainter, through whatever covers them."""
        if frame.wires is Wires.OFF:
            return
        colliders = frame.physics.colliders
        matrices = colliders.poses.blended(frame.blend)
        chosen = colliders.wires.rows(frame.physics.scope(frame.selected))
        shown = colliders.wires.rows() if frame.wires is Wires.ALL else chosen
        if frame.view.is_flat:  # twice, a little apart, since a hairline can get lost on a rectangle's edge
            passes = [(shown, 1.0, np.divide(side, frame.view.size)) for side in (-0.7, 0.7)]
        else:
            passes = [(chosen, _HIDDEN_WIRE_OPACITY, np.zeros(2)), (shown, 1.0, np.zeros(2))]
        for batches, opacity, nudge in passes:
            _enable(GL.GL_DEPTH_TEST, opacity == 1 and not frame.view.is_flat)
            _enable(GL.GL_BLEND, opacity < 1)
            self._plain(frame.view.matrix, nudge=nudge, opacity=opacity)
            for outline, rows in batches.items():
                self._draw(outline, instance_matrices(rows, matrices), rows["paint"])
        GL.glEnable(GL.GL_BLEND)

    def _draw_markers(self, frame: Frame, side: int) -> None:
        view, markers = frame.view, frame.draw_list.markers
        if not markers.batches or self._icon_source is None:
            return
        common = {"eye": view.eye, "pull": 0.0 if view.is_flat else MARKER_PULL, "to_clip": view.matrix}
        for chosen, tint in ((None, _NO_TINT), (frame.selected, SELECTION_COLOR)):
            _enable(GL.GL_DEPTH_TEST, chosen is None and not view.is_flat)
            self._program("marker").use(pixel_size=np.divide(2, view.size), tint=tint, **common)
            for name, rows in markers.rows(chosen).items():
                if (name, side) not in self._icons:
                    self._icons[name, side] = Texture(side, GL.GL_R8, GL.GL_RED, self._icon_source(name, side))
                self._icons[name, side].bind()
                matrices, paints = frame.matrices[rows["slot"]], rows["paint"].copy()
                paints[:, 4] = marker_pixels(view, matrices[:, :3, 3])
                self._draw(meshes.square(), matrices, paints)

    def _plain(self, to_clip: Array, tint: Any = _NO_TINT, nudge: Any = (0, 0), opacity: float = 1.0) -> None:
        self._program("plain").use(to_clip=to_clip, tint=tint, nudge=nudge, opacity=opacity)

    def _program(self, name: str, **defines: int) -> Program:
        key = (name, *defines.values())
        if key not in self._programs:
            self._programs[key] = Program(name, defines)
        return self._programs[key]

    def _draw_meshes(self, batches: Mapping[MeshKey, Array], frame: Frame) -> None:
        for key, rows in batches.items():
            self._draw(key.mesh, instance_matrices(rows, frame.matrices), rows["paint"])

    def _draw(self, source: Mesh | Outline, matrices: Array, paints: Array) -> None:
        if source not in self._geometry:
            self._geometry[source] = Geometry(source)
        self._drawn.add(source)
        self._geometry[source].draw(matrices, paints)


def _begin(frame: Frame, framebuffer: int, pixels: tuple[int, int]) -> None:
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
    GL.glViewport(0, 0, *pixels)
    GL.glClearColor(*parse_color(frame.draw_list.tree.settings["environment"]["background"])[:3], 1)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT | GL.GL_STENCIL_BUFFER_BIT)


def _enable(capability: int, on: bool) -> None:
    (GL.glEnable if on else GL.glDisable)(capability)


def _far_to_near(rows: Array, frame: Frame) -> Array:
    return rows[(frame.matrices[rows["slot"], :3, 3] @ -frame.view.forward).argsort()]
