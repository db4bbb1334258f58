"""Best Fit, Trace Outline, Split into Pieces and the distance view, in the real window."""

import copy
import json

import numpy as np
import pytest
from PySide6.QtCore import QProcess, Qt
from PySide6.QtTest import QTest

from diorama.editor.colliders import vhacd_process
from diorama.editor.edited_scene import EditedScene
from diorama.panels.viewport.collider_cards.card import ColliderCard
from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.colliders import CUP_FLOOR, loaded_body, ring_and_dot, save_cup, sprite_scene
from tests.support.editor_driver import pixels
from tests.support.plugins import click_fix, log_of, problem_items
from tests.support.scenes import advance, box, change, mesh, node, scene, write

LEFT = Qt.MouseButton.LeftButton


def open_scene(editor, path, selected):
    editor.session.scenes.replace_tab(EditedScene.open(path))
    editor.edited_scene.selection.set([loaded_body(editor.edited_scene, selected)])
    editor.viewport.setFocus()


def open_card(editor):
    return next((it for it in editor.window.findChildren(ColliderCard) if it.isVisible()), None)


def open_cup(editor, folder, quality="low"):
    save_cup(folder / "cup.obj")
    level = scene(
        node("Floor", "StaticBody3D", collider=box(40, 1, 40), position=[0, -0.5, 0], friction=0),
        node(
            "Cup",
            "RigidBody3D",
            node("Model", "ModelInstance3D", model="cup.obj"),
            collider={"shape": "auto"},
            mass=5,
            linearVelocity=[1, 0, 0],
            position=[0, 0.01, 0],
        ),
        node(
            "Ball",
            "RigidBody3D",
            collider={"shape": "sphere", "radius": 0.15},
            position=[0, 1.3, 0],
            linearVelocity=[1, 0, 0],
        ),
    )
    open_scene(editor, write(folder / "cup.scene.json", level), "%Cup")
    editor.window.commands[f"split_{quality}"].trigger()
    return editor.session.splitter


def test_best_fit_previews_each_shape_and_applies_one_as_one_step(editor):
    editor.show(scene(node("Thing", "RigidBody3D", mesh(size=[3, 1, 0.5], rotation=[0, 30, 0]), collider=box(1, 1, 1))))
    before = copy.deepcopy(editor.data)
    editor.select("%Thing")
    editor.press("Shift+B")
    editor.activate()  # a progress dialog may have come and gone
    assert editor.node("%Thing").collider["rotation"] == pytest.approx((0, 30, 0))
    editor.press("Escape")
    assert (editor.data, open_card(editor)) == (before, None)
    editor.press("Shift+B")
    editor.activate()
    editor.press("Down")
    editor.press("Return")
    assert (editor.node("%Thing").collider["shape"], editor.history.count(), open_card(editor)) == ("sphere", 1, None)


def test_tracing_a_bare_sprite_gives_it_a_body_unless_the_user_moves_on(editor, tmp_path):
    open_scene(editor, sprite_scene(tmp_path, ring_and_dot(), has_body=False, position=[50, 20]), "%Sprite")
    before = copy.deepcopy(editor.data)
    editor.press("Shift+T")
    assert len(editor.node("%SpriteBody").collider["parts"]) == 3
    editor.edited_scene.selection.set([])
    editor.qtbot.waitUntil(lambda: open_card(editor) is None)
    assert editor.data == before
    editor.select("%Sprite")
    editor.press("Shift+T")
    card = open_card(editor)
    card.holes.click()
    card.islands.click()
    editor.qtbot.waitUntil(lambda: "one polygon" in card.note.text())
    rough = len(editor.node("%SpriteBody").collider["vertices"])
    editor.press("Home")
    QTest.mouseClick(card.apply_button, LEFT)
    assert len(editor.node("%SpriteBody").collider["vertices"]) > 4 * rough
    editor.press("Ctrl+Z")
    assert editor.data == before


@pytest.mark.long
def test_undo_takes_back_a_point_while_an_outline_is_drawn(editor):
    editor.show(scene(dimension=2))
    editor.viewport.setFocus()
    editor.press("O")
    for point in ((100, 100), (200, 150), (300, 100), (350, 200)):
        editor.click(np.array(point))
    editor.press("Ctrl+Z")
    editor.press("Return")
    assert len(editor.node("%Chain").collider["vertices"]) == 6


@pytest.mark.parametrize("quality", ["low", *(pytest.param(it, marks=pytest.mark.long) for it in ("medium", "high"))])
def test_after_the_quick_fix_a_ball_rests_inside_a_moving_cup(editor, tmp_path, quality):
    splitter = open_cup(editor, tmp_path, quality)
    click_fix(editor, "convex hull")
    assert editor.window.viewport_dock.split_bar.isVisible()
    change(editor.edited_scene, "%Ball", "mass", 0.5)  # the editor goes on meanwhile
    editor.qtbot.waitUntil(lambda: not splitter.is_running, timeout=150_000)
    assert [editor.history.text(it) for it in range(editor.history.count())] == [
        "Change",
        "Split Cup into Convex Pieces",
    ]
    editor.qtbot.waitUntil(lambda: not problem_items(editor, "convex hull"))
    editor.press("Ctrl+S")
    saved = tmp_path / "cup.scene.json"
    assert {
        it["shape"] for it in json.loads(saved.read_text("utf-8"))["root"]["children"][1]["props"]["collider"]["parts"]
    } == {"convex"}
    ends = []
    for _ in range(2):
        game = Game(open_valid_tree(saved))
        advance(game, 120)
        ends.append([game.tree.find(it).position for it in ("Cup", "Ball")])
        game.close()
    cup, ball = np.array(ends[0])
    assert ends[0] == ends[1]
    assert cup[1] == pytest.approx(0, abs=0.002)
    assert cup[0] > 1.5 and np.hypot(*(ball - cup)[::2]) < 0.35
    assert ball[1] - 0.15 == pytest.approx(CUP_FLOOR, abs=0.06)


@pytest.mark.long
def test_cancel_ends_the_process_and_changes_nothing(editor, tmp_path):
    splitter = open_cup(editor, tmp_path, "high")
    editor.window.commands["split_collider"].trigger()
    bar = editor.window.viewport_dock.split_bar
    bar.quality.activated.emit(1)
    assert splitter.is_running and "Medium" in bar.quality.currentText()
    processes = splitter.findChildren(QProcess)
    QTest.mouseClick(bar.cancel, LEFT)
    assert [it.state() for it in processes] == [QProcess.ProcessState.NotRunning] * 2
    assert not bar.isVisible() and not editor.history.count()


@pytest.mark.parametrize(
    ("program", "words"),
    [
        ("import no_such_library", "no_such_library"),
        ("print('[[[0,0,0],[1,0,0],[0,1,0],[0,0,1]]]')", "changed meanwhile"),
    ],
)
@pytest.mark.long
def test_a_failed_or_outdated_split_leaves_the_body_alone(editor, tmp_path, monkeypatch, program, words):
    (tmp_path / "stand_in.py").write_text(program)
    monkeypatch.setattr(vhacd_process, "__file__", str(tmp_path / "stand_in.py"))
    splitter = open_cup(editor, tmp_path)
    editor.window.commands["split_collider"].trigger()
    change(editor.edited_scene, "%Model", "scale", [2, 2, 2])
    editor.qtbot.waitUntil(lambda: not splitter.is_running)
    assert words in log_of(editor) and editor.node("%Cup").collider["shape"] == "auto"


def test_the_distance_view_shows_bare_ground_in_red_until_it_is_fitted(editor, space):
    size = space.box(6, 1)["size"]
    drawing = mesh(size=size) if space.dimension == 3 else node("Mesh", "ColorRect2D", size=size)
    editor.show(space.scene(space.body("Thing", "StaticBody", (0, 0), space.box(1, 1), drawing)))
    editor.viewport.setFocus()
    editor.press("G")

    def red_pixels():
        editor.viewport.grabFramebuffer()
        editor.qtbot.waitUntil(lambda: not editor.viewport.distances.is_measuring, timeout=20_000)
        red, green, blue = np.moveaxis(pixels(editor.viewport.grabFramebuffer())[..., :3].astype(int), -1, 0)
        return ((red > 120) & (green < 70) & (blue < 80)).sum()

    editor.press("Shift+F4")
    assert red_pixels() > 2000
    editor.qtbot.waitUntil(editor.viewport.distance_legend.isVisible)
    change(editor.edited_scene, "%Thing", "collider", space.box(6, 1))
    assert red_pixels() == 0
    editor.press("Shift+F4")
    editor.qtbot.waitUntil(lambda: not editor.viewport.distance_legend.isVisible())


def test_a_sound_under_a_body_is_offered_no_collider_commands(editor):
    editor.show(scene(node("Brick", "StaticBody3D", mesh(), node("Beep", "AudioPlayer"), collider=box(1, 1, 1))))
    for path, is_offered in (("Brick/Mesh", True), ("Brick/Beep", False)):
        editor.select(path)
        assert [editor.window.commands[it].isEnabled() for it in ("best_fit", "split_collider")] == [is_offered] * 2
