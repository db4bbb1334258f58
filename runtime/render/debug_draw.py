"""Physics debug drawing: colliders, joints and, in a running game, contacts, velocities and body states."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from diorama.runtime.geometry import wireframes
from diorama.runtime.geometry.instances import instance_matrices
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.geometry.wireframes import Wireframe
from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.nodes.physics.collision_layers import DEFAULT_LAYER
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.physics.sync.body_registry import BODY_KINDS, WIREFRAME_COLORS
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.render import debug_lines
from diorama.runtime.render import opengl as GL
from diorama.runtime.render.debug_draw_options import LAYER_COLORS, OVERLAP_COLOR, DebugLayer, WireframeMode
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.gl import set_capability
from diorama.runtime.render.gpu_cache import NO_TINT, GpuCache
from diorama.runtime.render.layer_colors import layer_colors
from diorama.runtime.render.line_width import line_copies
from diorama.runtime.tree.scene_layers import layers_in

Batches = dict[Wireframe, Array]

_HIDDEN_OPACITY = 0.4
_DENSE_OPACITY = 0.22
_XRAY_OPACITY = 0.7
_AREA_OPACITY = 0.1
_GLOW_OPACITY = 0.3
_SOLID_BRIGHTNESS = 0.42


def draw_physics_debug(gpu: GpuCache, frame: Frame) -> None:
    if frame.physics and (frame.debug_draw.wireframes is not WireframeMode.OFF or frame.overlapping):
        GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
        _DebugDrawPass(gpu, frame, frame.physics).draw()
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glEnable(GL.GL_BLEND)


class _DebugDrawPass:
    def __init__(self, gpu: GpuCache, frame: Frame, physics: PhysicsWorld) -> None:
        self._gpu = gpu
        self._frame = frame
        self._options = frame.debug_draw
        self._physics = physics
        self._colliders = physics.colliders
        self._matrices = self._colliders.poses.interpolated(frame.interpolation_fraction)
        self._selected_bodies = physics.bodies_for_selection(frame.selected)
        self._scope = None if frame.debug_draw.wireframes is WireframeMode.ALL else set(self._selected_bodies)

    def draw(self) -> None:
        """Draws the layers. Selected wireframes also show faintly through what covers them. With X-ray, all do."""
        inspection = self._options
        shown = self._batches(self._scope)
        if inspection.hides_meshes:
            solids = _filter_by_kind(shown, [kind for kind in BodyKind if kind is not BodyKind.AREA])
            self._draw_filled(
                solids, _GLOW_OPACITY if inspection.xray else 1.0, _SOLID_BRIGHTNESS, covers=not inspection.xray
            )
        if self._frame.draw_list.editing or inspection.hides_meshes:
            self._draw_filled(_filter_by_kind(shown, [BodyKind.AREA]), _AREA_OPACITY)
        if inspection.xray:
            self._draw_wireframes(shown, _XRAY_OPACITY, on_top=True)
        elif not self._frame.view.is_2d:
            self._draw_wireframes(self._batches(self._selected_bodies), _HIDDEN_OPACITY, on_top=True)
        faint = (
            {} if inspection.hides_meshes else {outline: rows for outline, rows in shown.items() if outline.is_dense}
        )
        self._draw_wireframes({outline: rows for outline, rows in shown.items() if outline not in faint})
        self._draw_wireframes(faint, _DENSE_OPACITY)
        if self._physics.simulate:
            self._draw_states()
        for moves in (False, True):  # a floor is large, so it glows less than what has sunk into it
            overlapping = self._colliders.wireframes.rows(
                body for body in self._frame.overlapping if body.is_movable_body == moves
            )
            self._draw_filled(overlapping, _GLOW_OPACITY if moves else _AREA_OPACITY, tint=(*OVERLAP_COLOR, 1))
            self._draw_wireframes(overlapping, on_top=moves, tint=(*OVERLAP_COLOR, 1))
        for layer, segments in self._debug_lines():
            _draw_segments(self._gpu, self._frame.view, segments, LAYER_COLORS[layer])

    def _draw_states(self) -> None:
        if self._options.shows(DebugLayer.ASLEEP):
            sleepers = self._batches(filter(self._physics.is_asleep, self._bodies_in_scope(BodyKind.DYNAMIC)))
            self._draw_wireframes(sleepers, on_top=self._options.xray, tint=(*LAYER_COLORS[DebugLayer.ASLEEP], 1))
        if self._options.shows(DebugLayer.OCCUPIED):
            areas = self._batches(area for area in self._physics.triggers.occupied_areas() if self._is_in_scope(area))
            self._draw_filled(areas, _GLOW_OPACITY)
            self._draw_wireframes(areas, tint=(*LAYER_COLORS[DebugLayer.OCCUPIED], 1))

    def _debug_lines(self) -> Iterator[tuple[DebugLayer, Array]]:
        inspection, physics, view = self._options, self._physics, self._frame.view
        if inspection.shows(DebugLayer.JOINTS):
            with_handles = self._frame.selected[-1:] if self._frame.draw_list.editing else ()
            joints = [it for it in physics.tree.of_type(Joint) if any(map(self._is_in_scope, it.bodies or ()))]
            parts = [
                debug_lines.JointLines(joint, view).segments() + self._interpolation_offset(joint)
                for joint in joints
                if joint not in with_handles
            ]
            parts += [
                debug_lines.wheel_lines(it) + self._interpolation_offset(it)
                for it in physics.tree.of_type(Vehicle3D)
                if self._is_in_scope(it.parent)
            ]
            yield DebugLayer.JOINTS, np.concatenate([debug_lines.NO_SEGMENTS, *parts])
        if physics.simulate and inspection.shows(DebugLayer.CONTACTS):
            yield DebugLayer.CONTACTS, debug_lines.contact_lines(physics.colliders.backend.contact_points(), view)
        if physics.simulate and inspection.shows(DebugLayer.VELOCITIES):
            bodies = self._bodies_in_scope(BodyKind.DYNAMIC) + self._bodies_in_scope(BodyKind.CHARACTER)
            yield DebugLayer.VELOCITIES, debug_lines.velocity_arrows(physics, bodies, self._matrices, view)

    def _interpolation_offset(self, node: Node) -> Array:
        """Returns the offset from a node's position at the end of the step to its interpolated position."""
        return self._frame.matrices[node.pose_slot, :3, 3] - self._physics.tree.poses.matrices[node.pose_slot, :3, 3]

    def _is_in_scope(self, node: object) -> bool:
        return self._scope is None or node in self._scope

    def _bodies_in_scope(self, kind: BodyKind) -> list[Body]:
        return [collider.node for collider in self._colliders.by_kind[kind] if self._is_in_scope(collider.node)]

    def _batches(self, bodies: Iterable[Body] | None) -> Batches:
        options = self._options
        batches = _filter_by_kind(self._colliders.wireframes.rows(bodies), list(filter(options.shows, BodyKind)))
        if options.hidden_collision_layers:
            is_shown = np.array([not options.hides_all_of(layers) for layers, _ in self._colliders.layer_sets])
            kept = {outline: rows[is_shown[_layer_sets(rows)]] for outline, rows in batches.items()}
            batches = {outline: rows for outline, rows in kept.items() if len(rows)}
        if options.colors_by_collision_layer:
            colors = self._layer_set_colors()
            batches = {outline: rows.copy() for outline, rows in batches.items()}
            for rows in batches.values():
                rows["paint"][:, :3] = colors[_layer_sets(rows)]
        return batches

    def _layer_set_colors(self) -> Array:
        """A body takes the colour of its first layer that is shown, and the default layer's only if it has no other."""
        by_name, grey = layer_colors(layers_in(self._physics.tree).names), WIREFRAME_COLORS["disabled"]
        colors = []
        for layers, is_enabled in self._colliders.layer_sets:
            shown = [it for it in layers if it not in self._options.hidden_collision_layers]
            first = min(shown, key=lambda it: it == DEFAULT_LAYER, default="")
            colors.append(by_name.get(first, grey) if is_enabled else grey)
        return np.array(colors)

    def _draw_filled(
        self, batches: Batches, opacity: float, brightness: float = 1, tint: Any = NO_TINT, covers: bool = False
    ) -> None:
        """Draws colliders as filled shapes.

        With `covers` they are pushed back, so that their wireframes show. Otherwise they are pulled in front of their
        meshes.
        """
        if not batches:
            return
        set_capability(GL.GL_DEPTH_TEST, not self._frame.view.is_2d and not self._options.xray)
        set_capability(GL.GL_BLEND, opacity < 1)
        GL.glDepthMask(covers)
        GL.glPolygonOffset(*((1.5, 4.0) if covers else (-0.5, -2.0)))
        self._gpu.program("fill").use(
            to_clip=self._frame.view.matrix, tint=tint, opacity=opacity, brightness=brightness
        )
        for part, matrices, paints in self._parts_in_view(batches):
            self._gpu.draw(part.fill, matrices, paints)
        GL.glDepthMask(False)

    def _draw_wireframes(
        self, batches: Batches, opacity: float = 1.0, on_top: bool = False, tint: Any = NO_TINT
    ) -> None:
        drawn = list(self._parts_in_view(batches))
        _draw_outlines(self._gpu, self._frame.view, drawn, opacity, on_top, tint, bold=self._frame.view.is_2d)

    def _parts_in_view(self, batches: Batches) -> Iterator[tuple[Wireframe, Array, Array]]:
        for outline, rows in batches.items():
            matrices = instance_matrices(rows, self._matrices)
            yield from ((part, matrices, rows["paint"]) for part in outline.parts_in_view(self._frame.view, matrices))


def draw_helper_lines(gpu: GpuCache, frame: Frame) -> None:
    for guide in frame.helper_lines:
        _draw_segments(gpu, frame.view, guide.segments, guide.color, bold=guide.is_bold)


def _draw_segments(gpu: GpuCache, view: View, segments: Array, color: tuple[float, ...], bold: bool = True) -> None:
    """Draws line segments. Bold ones show through whatever covers them."""
    if len(segments):
        matrices, paints = np.zeros((len(segments), 4, 4)), np.zeros((len(segments), 12))
        matrices[:, :3, 0], matrices[:, :3, 3] = segments[:, 1] - segments[:, 0], segments[:, 0]
        _draw_outlines(gpu, view, [(wireframes.segment(), matrices, paints)], 1.0, bold, (*color, 1), bold)


def _draw_outlines(
    gpu: GpuCache,
    view: View,
    drawn: list[tuple[Wireframe, Array, Array]],
    opacity: float,
    on_top: bool,
    tint: Any,
    bold: bool,
) -> None:
    set_capability(GL.GL_DEPTH_TEST, not on_top and not view.is_2d)
    set_capability(GL.GL_BLEND, opacity < 1)
    if drawn:
        copies = line_copies(view.size, gpu.pixel_ratio, bold)
        for nudge in copies.nudges:
            gpu.use_unlit_program(view.matrix, tint, nudge, opacity * copies.fade if opacity < 1 else 1.0)
            for outline, matrices, paints in drawn:
                gpu.draw(outline, matrices, paints)
    GL.glEnable(GL.GL_BLEND)


def _layer_sets(rows: Array) -> Array:
    return rows["paint"][:, 5].astype(int)


def _filter_by_kind(batches: Batches, kinds: list[BodyKind]) -> Batches:
    if len(kinds) == len(BODY_KINDS):
        return batches
    wanted = np.array([kind in kinds for kind in BODY_KINDS])
    kept = {outline: rows[wanted[rows["paint"][:, 4].astype(int)]] for outline, rows in batches.items()}
    return {outline: rows for outline, rows in kept.items() if len(rows)}
