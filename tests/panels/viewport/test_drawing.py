"""What the viewport draws, and when."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from diorama.runtime.render import opengl as GL
from diorama.runtime.render import quality as quality_levels
from tests.support.editor_driver import grab_unsmoothed, mouse, pixels, wireframe_pixels
from tests.support.scenes import mesh, node, scene
from tests.support.systems import skip_on_windows
from tests.support.window import viewport_pixel, wireframe_kinds_drawn


def test_the_next_frame_shows_each_add_delete_and_undo(editor):
    for action, has_area in (
        (lambda: editor.add("Trigger"), True),
        (lambda: editor.press("Del"), False),
        (lambda: editor.press("Ctrl+Z"), True),
    ):
        action()
        assert ("area" in wireframe_kinds_drawn(editor.viewport)) == has_area


def test_an_idle_editor_draws_nothing(editor, qtbot):
    qtbot.wait(700)
    with qtbot.assertNotEmitted(editor.viewport.frameSwapped, wait=400):
        mouse(editor.viewport, "Move", (5, 5), Qt.NoButton)


@skip_on_windows("the dock gets its new layout as soon as it floats, which shifts the image")
def test_undocking_and_redocking_gives_the_same_image(editor, qtbot):
    editor.click(editor.on_screen("Player"))
    editor.viewport.setFixedSize(editor.viewport.size())
    pictures = [grab_unsmoothed(editor.viewport)]
    for floating in (True, False):
        editor.window.commands["float"].trigger()
        qtbot.waitExposed(editor.viewport.window())
        assert editor.window.viewport_dock.isFloating() == floating
        pictures.append(grab_unsmoothed(editor.viewport))
        editor.viewport.makeCurrent()
        assert GL.glGetError() == GL.GL_NO_ERROR
    assert pictures[0].std() > 10
    assert all(np.array_equal(picture, pictures[0]) for picture in pictures)


def test_lights_materials_and_shadows_reach_the_image(editor):
    def centre_of_the_floor(*others):
        floor = mesh("Floor", size=[9, 0.1, 9], material={"color": "#ff8080"}, receiveShadow=True)
        editor.show(scene(floor, node("Eye", "Camera3D", position=[0, 4, 4], rotation=[-45, 0, 0]), *others))
        editor.press("F5")
        picture = pixels(editor.window.game_view.grabFramebuffer())
        return picture[len(picture) // 2, picture.shape[1] // 2].tolist()

    sun = node("Sun", "DirectionalLight3D", position=[0, 9, 0], intensity=2, castShadow=True)
    assert centre_of_the_floor() == [0, 0, 0]
    assert centre_of_the_floor(sun) == pytest.approx([209, 104, 104], abs=6)
    assert centre_of_the_floor(sun, mesh("Roof", position=[0, 3, 0], castShadow=True)) == [0, 0, 0]
    red, green, blue = centre_of_the_floor(node("Lamp", "OmniLight3D", position=[0, 1, 0], color="blue", intensity=3))
    assert (red, green) == (0, 0) and blue > 100


def test_a_selected_lights_range_and_a_2d_cameras_frame_are_drawn_where_they_reach(editor):
    def reach():
        return np.ptp(
            wireframe_pixels(grab_unsmoothed(editor.viewport), (1.0, 0.78, 0.42)), axis=0
        ) * editor.viewport.view.pixel_size(np.zeros(3))

    editor.show(scene(node("It", "OmniLight3D", range=1.5)))
    editor.select("It")
    editor.press("1")
    assert reach() == pytest.approx([3, 3], abs=0.03)
    editor.show(scene(node("It", "Camera2D", zoom=8), dimension=2))
    editor.select("It")
    assert reach() == pytest.approx([160, 90], abs=1.5)
    for axis, ruler in enumerate(editor.viewport.camera.rulers):
        labelled = [(at, float(label)) for at, label in ruler.ticks() if label]
        assert ruler.isVisible() and len(labelled) > 3
        assert [at for at, _ in labelled] == pytest.approx(
            [viewport_pixel(editor, (it, it))[axis] for _, it in labelled]
        )


@pytest.mark.parametrize(("quality", "is_smooth"), [("low", False), ("high", True)])
def test_the_quality_setting_decides_antialiasing(editor, quality, is_smooth):
    editor.show(scene(mesh(material={"color": "black", "emissive": "#00ff00"}), environment={"background": "black"}))
    editor.press("G")
    editor.run("metre lines")
    editor.run(f"quality {quality}")
    assert (len(np.unique(grab_unsmoothed(editor.viewport)[..., 1])) > 2) == is_smooth


@pytest.mark.parametrize(("max_triangles", "is_smooth"), [(1000, True), (1, False)])
def test_a_still_picture_is_antialiased_unless_the_scene_is_heavy(editor, qtbot, monkeypatch, max_triangles, is_smooth):
    monkeypatch.setattr(quality_levels, "SOFTWARE_TRIANGLES", max_triangles)
    monkeypatch.setattr(editor.viewport, "_is_software", True)
    editor.show(scene(mesh(material={"color": "black", "emissive": "#00ff00"}), environment={"background": "black"}))
    editor.press("G")
    editor.run("metre lines")
    editor.run("quality medium")
    editor.viewport.grabFramebuffer()
    qtbot.waitUntil(lambda: editor.viewport.is_idle)
    assert (len(np.unique(pixels(editor.viewport.grabFramebuffer())[..., 1])) > 2) == is_smooth


def test_a_trigger_draws_nothing_but_its_wireframe(editor, space):
    editor.show(space.scene())
    editor.add("Trigger")
    assert not any(it.visuals() for it in editor.node("Trigger").walk())
