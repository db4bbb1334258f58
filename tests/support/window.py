"""Helpers that read what the editor's window shows."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from diorama.panels.viewport.gizmo_overlay import GizmoOverlay
from diorama.runtime.geometry.rotations import in_3d
from diorama.runtime.physics.sync.body_registry import WIREFRAME_COLORS
from diorama.runtime.render.debug_draw_options import LAYER_COLORS
from tests.support.editor_driver import grab_unsmoothed, wireframe_pixels

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def shows_color(canvas, color):
    return len(wireframe_pixels(grab_unsmoothed(canvas), LAYER_COLORS.get(color, color))) > 12


def overlay_labels(editor):
    editor.qtbot.wait(1)
    return [text for _, text, _ in editor.viewport.findChild(GizmoOverlay).labels]


def engine_readout(editor, label):
    return editor.row(f"engine.{label}").editor.findChild(QLabel).text()


def viewport_pixel(editor, point):
    return editor.viewport.view.project(np.array(in_3d(point), float))


def wireframe_kinds_drawn(canvas):
    picture = grab_unsmoothed(canvas)
    return {kind for kind in WIREFRAME_COLORS if len(wireframe_pixels(picture, kind)) > 20}
