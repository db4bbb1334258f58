"""Wires on dense screens."""

from contextlib import closing

import numpy as np
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext

from diorama.runtime.game.stage import Stage
from diorama.runtime.host.view.gl_widget import multisampled_framebuffer
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.render.debug_draw_options import DebugDrawOptions, WireframeMode
from diorama.runtime.render.frame import game_frame
from diorama.runtime.render.line_width import line_copies
from diorama.runtime.render.renderer import Renderer
from tests.support.editor_driver import pixels
from tests.support.scenes import build, node, scene

SIDE = 200


def ink_at(frame, ratios):
    """Returns how much is drawn over the background at each pixel ratio, by area in the view's own pixels."""
    surface, context, renderer = QOffscreenSurface(), QOpenGLContext(), Renderer()
    surface.create()
    context.create()
    context.makeCurrent(surface)
    amounts = []
    for ratio in ratios:
        side = round(SIDE * ratio)
        target = multisampled_framebuffer(QSize(side, side))
        renderer.draw(frame, target.handle(), (side, side))
        picture = pixels(target.toImage().convertToFormat(QImage.Format.Format_RGB32))
        amounts.append(np.abs(picture - np.median(picture, axis=(0, 1))).sum() / ratio**2)
        del target
    renderer.release()
    context.doneCurrent()
    return amounts


@pytest.mark.parametrize("shows_grid", [False, True], ids=["wires", "grid"])
def test_lines_are_as_wide_on_a_dense_screen(qapp, space, shows_grid):
    is_3d = space.dimension == 3
    collider = {"shape": "sphere", "radius": 1.5} if is_3d else {"shape": "circle", "radius": 70}
    camera = node("Camera", f"Camera{space.dimension}D", position=[0, 1, 6] if is_3d else [0, 0])
    data = scene(node("Ball", f"StaticBody{space.dimension}D", collider=collider), camera, dimension=space.dimension)
    with closing(PhysicsWorld(build(data), simulate=False)) as physics:
        frame = game_frame(Stage(physics, editing=False), (SIDE, SIDE))
        frame.grid = shows_grid
        frame.debug_draw = DebugDrawOptions(WireframeMode.OFF if shows_grid else WireframeMode.ALL)
        plain, *dense = ink_at(frame, (1, 1.5, 2, 3))
    assert plain > 10_000
    assert np.divide(dense, plain) == pytest.approx(1, abs=0.2)


def test_a_plain_screen_draws_a_line_once_and_a_bold_one_twice():
    assert [len(line_copies((SIDE, SIDE), 1.0, is_bold).nudges) for is_bold in (False, True)] == [1, 2]
