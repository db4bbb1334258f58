"""Helpers that read what the editor's window shows."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from panels.viewport.overlay import GizmoOverlay
from runtime.geometry.rotations import in_3d
from runtime.physics.colliders import WIRE_COLORS
from runtime.render.inspection import LAYER_COLORS
from tests.support.driver import sharp_picture, wire_pixels

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def shows_color(canvas, color):
    return len(wire_pixels(sharp_picture(canvas), LAYER_COLORS.get(color, color))) > 12


def overlay_labels(editor):
    editor.qtbot.wait(1)
    return [text for _, text, _ in editor.viewport.findChild(GizmoOverlay).labels]


def engine_readout(editor, label):
    return editor.row(f"engine.{label}").editor.findChild(QLabel).text()


def viewport_pixel(editor, point):
    return editor.viewport.view.project(np.array(in_3d(point), float))


def wireframe_kinds_drawn(canvas):
    picture = sharp_picture(canvas)
    return {kind for kind in WIRE_COLORS if len(wire_pixels(picture, kind)) > 20}
