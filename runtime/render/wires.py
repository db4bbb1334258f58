"""Physics debug drawing: colliders, joints and, in a running game, contacts, velocities and body states."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from OpenGL import GL

from runtime.geometry import outlines
from runtime.geometry.instances import instance_matrices
from runtime.geometry.outlines import Outline
from runtime.geometry.rotations import Array
from runtime.geometry.view import View
from runtime.nodes.bodies import Body, Kind
from runtime.nodes.joints import Joint
from runtime.nodes.node import Node
from runtime.nodes.vehicle import Vehicle3D
from runtime.physics.colliders import KINDS
from runtime.render import sketches
from runtime.render.frame import Frame
from runtime.render.gl import enable
from runtime.render.gpu import NO_TINT, Gpu
from runtime.render.inspection import LAYER_COLORS, OVERLAP_COLOR, Layer, Wires

Batches = dict[Outline, Array]

_HIDDEN_OPACITY = 0.4
_DENSE_OPACITY = 0.22
_XRAY_OPACITY = 0.7
_AREA_OPACITY = 0.1
_GLOW_OPACITY = 0.3
_SOLID_BRIGHTNESS = 0.42


def draw_wires(gpu: Gpu, frame: Frame) -> None:
    if frame.inspection.wires is not Wires.OFF or frame.overlapping:
        GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
        _Pass(gpu, frame).draw()
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glEnable(GL.GL_BLEND)


class _Pass:
    def __init__(self, gpu: Gpu, frame: Frame) -> None:
        self._gpu = gpu
        self._frame = frame
        self._inspection = frame.inspection
        self._physics = frame.physics
        self._colliders = frame.physics.colliders
        self._matrices = self._colliders.poses.blended(frame.blend)
        self._chosen = frame.physics.scope(frame.selected)
        self._scope = None if frame.inspection.wires is Wires.ALL else set(self._chosen)

    def draw(self) -> None:
        """Draws the layers. Selected wireframes also show faintly through what covers them. With X-ray, all do."""
        inspection = self._inspection
        shown = self._rows(self._scope)
        if inspection.hides_meshes:
            solids = _of_kinds(shown, [kind for kind in Kind if kind is not Kind.AREA])
            self._fill(solids, _GLOW_OPACITY if inspection.xray else 1.0, _SOLID_BRIGHTNESS, covers=not inspection.xray)
        if self._frame.draw_list.editing or inspection.hides_meshes:
            self._fill(_of_kinds(shown, [Kind.AREA]), _AREA_OPACITY)
        if inspection.xray:
            self._lines(shown, _XRAY_OPACITY, on_top=True)
        elif not self._frame.view.is_flat:
            self._lines(self._rows(self._chosen), _HIDDEN_OPACITY, on_top=True)
        faint = (
            {} if inspection.hides_meshes else {outline: rows for outline, rows in shown.items() if outline.is_dense}
        )
        self._lines({outline: rows for outline, rows in shown.items() if outline not in faint})
        self._lines(faint, _DENSE_OPACITY)
        if self._physics.simulate:
            self._draw_states()
        for moves in (False, True):  # a floor is large, so it glows less than what has sunk into it
            overlapping = self._colliders.wires.rows(body for body in self._frame.overlapping if body.moves == moves)
            self._fill(overlapping, _GLOW_OPACITY if moves else _AREA_OPACITY, tint=(*OVERLAP_COLOR, 1))
            self._lines(overlapping, on_top=moves, tint=(*OVERLAP_COLOR, 1))
        for layer, segments in self._sketches():
            _sketch(self._gpu, self._frame.view, segments, LAYER_COLORS[layer])

    def _draw_states(self) -> None:
        if self._inspection.shows(Layer.ASLEEP):
            sleepers = self._rows(filter(self._physics.is_asleep, self._in_scope(Kind.DYNAMIC)))
            self._lines(sleepers, on_top=self._inspection.xray, tint=(*LAYER_COLORS[Layer.ASLEEP], 1))
        if self._inspection.shows(Layer.OCCUPIED):
            areas = self._rows(area for area in self._physics.triggers.occupied() if self._is_in_scope(area))
            self._fill(areas, _GLOW_OPACITY)
            self._lines(areas, tint=(*LAYER_COLORS[Layer.OCCUPIED], 1))

    def _sketches(self) -> Iterator[tuple[Layer, Array]]:
        inspection, physics, view = self._inspection, self._physics, self._frame.view
        if inspection.shows(Layer.JOINTS):
            with_handles = self._frame.selected[-1:] if self._frame.draw_list.editing else ()
            joints = [it for it in physics.tree.of_type(Joint) if any(map(self._is_in_scope, it.bodies or ()))]
            parts = [
                sketches.JointSketch(joint, view).segments() + self._lag(joint)
                for joint in joints
                if joint not in with_handles
            ]
            parts += [
                sketches.wheels(it) + self._lag(it)
                for it in physics.tree.of_type(Vehicle3D)
                if self._is_in_scope(it.parent)
            ]
            yield Layer.JOINTS, np.concatenate([sketches.NO_SEGMENTS, *parts])
        if physics.simulate and inspection.shows(Layer.CONTACTS):
            yield Layer.CONTACTS, sketches.contacts(physics.colliders.engine.contact_points(), view)
        if physics.simulate and inspection.shows(Layer.VELOCITIES):
            bodies = self._in_scope(Kind.DYNAMIC) + self._in_scope(Kind.CHARACTER)
            yield Layer.VELOCITIES, sketches.velocities(physics, bodies, self._matrices, view)

    def _lag(self, node: Node) -> Array:
        """Returns the offset from a node's position at the end of the step to its interpolated position."""
        return self._frame.matrices[node.slot, :3, 3] - self._physics.tree.poses.matrices[node.slot, :3, 3]

    def _is_in_scope(self, node: object) -> bool:
        return self._scope is None or node in self._scope

    def _in_scope(self, kind: Kind) -> list[Body]:
        return [collider.node for collider in self._colliders.by_kind[kind] if self._is_in_scope(collider.node)]

    def _rows(self, bodies: Iterable[Body] | None) -> Batches:
        return _of_kinds(self._colliders.wires.rows(bodies), list(filter(self._inspection.shows, Kind)))

    def _fill(
        self, batches: Batches, opacity: float, brightness: float = 1, tint: Any = NO_TINT, covers: bool = False
    ) -> None:
        """Draws colliders as filled shapes.

        With `covers` they are pushed back, so that their wireframes show. Otherwise they are pulled in front of their
        meshes.
        """
        if not batches:
            return
        enable(GL.GL_DEPTH_TEST, not self._frame.view.is_flat and not self._inspection.xray)
        enable(GL.GL_BLEND, opacity < 1)
        GL.glDepthMask(covers)
        GL.glPolygonOffset(*((1.5, 4.0) if covers else (-0.5, -2.0)))
        self._gpu.program("fill").use(
            to_clip=self._frame.view.matrix, tint=tint, opacity=opacity, brightness=brightness
        )
        for outline, rows in batches.items():
            self._gpu.draw(outline.fill, instance_matrices(rows, self._matrices), rows["paint"])
        GL.glDepthMask(False)

    def _lines(self, batches: Batches, opacity: float = 1.0, on_top: bool = False, tint: Any = NO_TINT) -> None:
        drawn = [(outline, instance_matrices(rows, self._matrices), rows["paint"]) for outline, rows in batches.items()]
        _stroke(self._gpu, self._frame.view, drawn, opacity, on_top, tint, bold=self._frame.view.is_flat)


def draw_guides(gpu: Gpu, frame: Frame) -> None:
    for guide in frame.guides:
        _sketch(gpu, frame.view, guide.segments, guide.color, bold=guide.is_bold)


def _sketch(gpu: Gpu, view: View, segments: Array, color: tuple[float, ...], bold: bool = True) -> None:
    """Draws line segments. Bold ones show through whatever covers them."""
    if len(segments):
        matrices, paints = np.zeros((len(segments), 4, 4)), np.zeros((len(segments), 12))
        matrices[:, :3, 0], matrices[:, :3, 3] = segments[:, 1] - segments[:, 0], segments[:, 0]
        _stroke(gpu, view, [(outlines.segment(), matrices, paints)], 1.0, bold, (*color, 1), bold)


def _stroke(
    gpu: Gpu,
    view: View,
    drawn: list[tuple[Outline, Array, Array]],
    opacity: float,
    on_top: bool,
    tint: Any,
    bold: bool,
) -> None:
    """Draws outlines. Bold lines are drawn twice, slightly apart, since core OpenGL guarantees only 1-pixel lines."""
    enable(GL.GL_DEPTH_TEST, not on_top and not view.is_flat)
    enable(GL.GL_BLEND, opacity < 1)
    if drawn:
        offsets = (-0.7, 0.7) if bold else (0.0,)
        for offset in offsets:
            gpu.plain(view.matrix, tint, np.divide((offset, offset), view.size), opacity)
            for outline, matrices, paints in drawn:
                gpu.draw(outline, matrices, paints)
    GL.glEnable(GL.GL_BLEND)


def _of_kinds(batches: Batches, kinds: list[Kind]) -> Batches:
    if len(kinds) == len(KINDS):
        return batches
    wanted = np.array([kind in kinds for kind in KINDS])
    kept = {outline: rows[wanted[rows["paint"][:, 4].astype(int)]] for outline, rows in batches.items()}
    return {outline: rows for outline, rows in kept.items() if len(rows)}
