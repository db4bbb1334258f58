"""Fixtures that render with real OpenGL."""

import dataclasses

import pytest

from diorama.runtime.game.stage import Stage
from diorama.runtime.host.view.offscreen import draw_offscreen
from diorama.runtime.render.frame import game_frame
from tests.support.editor_driver import pixels
from tests.support.scenes import node, scene, write


@pytest.fixture
def render(edit, tmp_path, qapp):
    def draw(*nodes, dimension=3, environment=None, **frame_options):
        camera = node("Camera", f"Camera{dimension}D", position=[0, 0, 2] if dimension == 3 else [0, 0])
        data = scene(*nodes, camera, dimension=dimension, environment={"background": "black"} | (environment or {}))
        frame = game_frame(Stage(edit(write(tmp_path / "a.scene.json", data)).physics, editing=False), (100, 100))
        return pixels(draw_offscreen(dataclasses.replace(frame, **frame_options)))

    return draw
