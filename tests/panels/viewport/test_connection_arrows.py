"""The selection's connections in the viewport and in Play, and a prefab's connections in the inspector."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from diorama.editor.play.connection_flashes import FLASH_STEPS
from diorama.editor.tools.common.connection_arrows import SelectedConnections
from diorama.panels.viewport.gizmo_overlay import GizmoOverlay
from diorama.panels.viewport.rulers import THICKNESS
from tests.support.gameplay import behavior_node, marker, signal_connection
from tests.support.scenes import node, write
from tests.support.spaces import SPACE_3D

TO_SCORE = {"from": ".", "signal": "triggerEnter", "toBehavior": "ScoreKeeper", "handler": "addScore", "args": [1]}


def labels(overlay):
    return [text for _, text, _ in overlay.labels]


@pytest.fixture
def coin_level(tmp_path):
    def make(space):
        coin = space.body("Coin", "Area", (0, 0), space.ball(0.3), node("Clock", "Timer"))
        wiring = [TO_SCORE, signal_connection("Clock", "timeout", ".", "queueFree")]
        write(tmp_path / "coin.scene.json", space.scene(connections=wiring) | {"root": coin})
        coins = [
            {"name": f"Coin{x}", "instance": "coin.scene.json", "overrides": {"position": space.vector(x, 0)}}
            for x in (1, 2)
        ]
        score = behavior_node("Score", "ScoreKeeper", lives=3)
        return write(tmp_path / "level.scene.json", space.scene(*coins, score))

    return make


def test_arrows_reach_out_of_prefabs_and_into_the_selection(edit, space, coin_level):
    tree = edit(coin_level(space)).tree

    def arrows(path):
        found = SelectedConnections().arrows([tree.find(path)])
        return [(space.read(it.start)[0], it.end is None, it.text) for it in found]

    to_score = "triggerEnter → addScore on every ScoreKeeper"
    assert arrows("Coin2") == [(2, True, to_score), (2, False, "timeout → Coin2.queueFree")]
    assert arrows("Score") == [(1, True, to_score), (2, True, to_score)]


def test_an_arrow_to_the_level_does_not_point_at_its_origin(edit, space):
    trigger = space.body("Trigger", "Area", (4, 0), space.ball(1))
    tree = edit(space.scene(trigger, connections=[signal_connection("Trigger", "triggerEnter", ".", "queueFree")])).tree
    assert [it.end for it in SelectedConnections().arrows([tree.find("Trigger")])] == [None]


def test_a_label_is_not_hidden_by_the_rulers(editor):
    overlay = editor.viewport.findChild(GizmoOverlay)
    overlay.show_gizmo([], "", "1 m", np.array([-50, -50]))
    assert overlay.labels[0][0].topLeft().toTuple() == (THICKNESS, THICKNESS)


def test_an_instance_lists_its_prefabs_connections_and_opens_the_prefab(editor, coin_level):
    editor.window.files.open_path(coin_level(SPACE_3D))
    editor.select("Coin1")
    first, second = (editor.row(f"prefab.connections[{it}]") for it in range(2))
    assert [it.editor.button.title.text() for it in (first, second)] == [
        "triggerEnter → addScore on every ScoreKeeper",
        "Clock.timeout → queueFree",
    ]
    assert not second.reset.isVisible()
    QTest.mouseClick(second.editor.button, Qt.MouseButton.LeftButton)
    assert (editor.edited_scene.document.path.name, editor.edited_scene.selection.primary.name) == (
        "coin.scene.json",
        "Clock",
    )


def test_the_selections_connection_is_drawn_and_flashes_when_it_fires(editor):
    def clock(name):
        return marker(SPACE_3D, name, (-2, 0), node("Clock", "Timer", waitTime=2, autostart=True, oneShot=True))

    wiring = [
        signal_connection("A/Clock", "timeout", "Gate", "disable"),
        signal_connection("B/Clock", "timeout", "B", "queueFree"),
    ]
    camera = node("Camera", "Camera3D", position=[0, 0, 8])
    editor.show(
        SPACE_3D.scene(clock("A"), clock("B"), SPACE_3D.block("Gate", (2, 0), (1, 1)), camera, connections=wiring)
    )
    editor.select("Gate")
    drawn = editor.viewport._overlay
    assert labels(drawn) == ["timeout → Gate.disable"]
    editor.session.view_options.set_preference("connections", False)
    assert labels(drawn) == []
    editor.session.view_options.set_preference("connections", True)
    game = editor.play_paused()  # a slow machine runs some steps before the pause
    played = editor.window.game_view.overlay
    assert labels(played) == []
    editor.step(122 - game.ticks)
    assert labels(played) == ["timeout → Gate.disable"]
    assert editor.session.play_mode.run.connection_flashes.at(122 + FLASH_STEPS) == []
