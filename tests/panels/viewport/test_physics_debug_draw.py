"""Collider wireframes, penetrations, contacts and velocities in the viewport."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from diorama.panels.docks.problems import FIX_COLUMN
from diorama.panels.viewport.collider_legend import ColliderLegend
from diorama.runtime.physics.sync.body_registry import WIREFRAME_COLORS
from diorama.runtime.render.debug_draw_options import OVERLAP_COLOR, DebugLayer
from tests.support.editor_driver import LEFT, dragging, grab_unsmoothed
from tests.support.scenes import box, mesh, node, scene
from tests.support.window import engine_readout, overlay_labels, shows_color, wireframe_kinds_drawn


def click_chip(editor, name):
    QTest.mouseClick(
        next(it for it in editor.window.viewport_dock.findChildren(QToolButton) if it.text() == name), LEFT
    )


def test_the_legend_filters_by_kind_and_a_hidden_trigger_is_not_picked(editor, space):
    editor.show(space.scene(space.block("Wall", (-3, 0), (1, 1)), space.body("Zone", "Area", (0, 0), space.box(2, 2))))
    editor.click(editor.on_screen("Zone"))
    assert editor.edited_scene.selection.primary.name == "Zone"
    click_chip(editor, "area")
    assert (shows_color(editor.viewport, DebugLayer.STATIC), shows_color(editor.viewport, DebugLayer.AREA)) == (
        True,
        False,
    )
    editor.press("Q")
    editor.click(editor.on_screen("Zone"))
    assert editor.edited_scene.selection.nodes == []


def test_xray_shows_wireframes_through_a_mesh_and_colliders_only_takes_the_mesh_away(editor):
    shell = mesh(size=[4, 4, 4], material={"color": "#000", "emissive": "#00f"})
    editor.show(scene(shell, node("Core", "RigidBody3D", collider=box(2, 2, 2))))

    def seen():
        picture = grab_unsmoothed(editor.viewport)
        return bool(((picture[..., 0] > 150) & (picture[..., 1] > 120)).sum() > 200), bool(
            (picture[..., 2] > 240).sum() > 200
        )

    assert seen() == (False, True)
    editor.press("F4")
    assert seen() == (True, True)
    editor.press("F4")
    editor.press("Shift+F3")
    assert seen() == (True, False)
    editor.click(editor.on_screen("Core"))
    assert editor.edited_scene.selection.primary.name == "Core"


def test_a_body_glows_with_its_depth_while_it_is_dragged_into_another_and_the_problem_has_a_fix(editor, space):
    editor.show(
        space.scene(space.block("Floor", (0, -0.5), (6, 1)), space.body("Ball", "RigidBody", (0, 0.5), space.ball(0.5)))
    )
    editor.select("Ball")
    assert not shows_color(editor.viewport, OVERLAP_COLOR)
    with dragging(editor.viewport, editor.handle("Y"), editor.handle("Y") + np.array([0, 25])):
        depth = (0.5 - space.where(editor.node("Ball"))[1]) * space.metre
        assert shows_color(editor.viewport, OVERLAP_COLOR)
        assert overlay_labels(editor)[0] == (f"{depth:.2f} m deep" if space.dimension == 3 else f"{depth:.0f} px deep")
    editor.press("Esc")
    editor.qtbot.waitUntil(lambda: len(editor.session.checks.diagnostics) == 1)
    assert shows_color(editor.viewport, OVERLAP_COLOR)
    problems = editor.window.problems
    for column, selected, left in ((1, "Ball", 1), (FIX_COLUMN, "Ball", 0)):
        QTest.mouseClick(problems.viewport(), LEFT, pos=problems.visualRect(problems.model().index(0, column)).center())
        assert (editor.edited_scene.selection.primary.name, len(editor.session.checks.diagnostics)) == (selected, left)
    assert space.where(editor.node("Ball"))[1] == pytest.approx(0.5, abs=1e-3) and not shows_color(
        editor.viewport, OVERLAP_COLOR
    )
    assert editor.history.undoText() == "Move It Out"


def test_play_shows_velocities_contacts_occupied_areas_and_sleeping_bodies(editor, space):
    zone = space.body("Zone", "Area", (0, 0.6), space.box(3, 1))
    editor.show(
        space.scene(
            space.block("Floor", (0, -0.5), (6, 1)), zone, space.body("Crate", "RigidBody", (0, 4), space.box(1, 1))
        )
    )
    game, view = editor.play_paused(), editor.window.game_view
    click_chip(editor, "contacts")
    click_chip(editor, "velocities")
    layers = (DebugLayer.VELOCITIES, DebugLayer.CONTACTS, DebugLayer.OCCUPIED, DebugLayer.ASLEEP)
    for tick, wanted in ((35, [DebugLayer.VELOCITIES]), (120, layers[1:3]), (400, layers[1:])):
        while game.ticks < tick:
            game.tick()
        assert [layer for layer in layers if shows_color(view, layer)] == list(wanted)
    editor.select("Crate")
    assert engine_readout(editor, "State") == "asleep"


def test_wireframes_are_coloured_by_kind_and_cycle_in_the_editor_and_in_play(editor, space):
    kinds = ["StaticBody", "RigidBody", "CharacterBody", "Area", "Area"]
    bodies = [space.body(f"B{x}", kind, (2 * x, 0), space.box(1, 1), enabled=x < 4) for x, kind in enumerate(kinds)]
    editor.show(space.scene(*bodies, physics={"gravity": space.vector(0, 0)}))
    editor.select("B1")
    for canvas in (editor.viewport, editor.window.game_view):
        for expected in (set(WIREFRAME_COLORS), {"dynamic"}, set()):
            assert wireframe_kinds_drawn(canvas) == expected
            editor.press("F3")
        editor.press("F5")


def test_the_legend_moves_out_of_the_way_of_a_previewed_hud(editor):
    editor.show(scene(node("Hud", "HudLayer", node("Score", "UiText", text="Score: 0", anchor="topLeft"))))
    legend = editor.window.findChild(ColliderLegend)
    for is_previewed in (True, False):
        editor.session.view_options.set_preference("hud", is_previewed)
        texts = editor.viewport.hud.widgets.values()
        assert len(texts) == is_previewed
        assert legend.isVisible()
        assert legend.y() > max(it.geometry().bottom() for it in texts) if is_previewed else legend.y() == 8
