"""Making and changing connections in their dialog, and how the inspector shows them."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from diorama.panels.dialogs.connection import ConnectionDialog
from tests.support.editor_driver import LEFT
from tests.support.scenes import node, scene

COIN = node("Coin", "Area3D", script={"name": "Pickup", "props": {"value": 5, "kind": "coin"}})
SCORE = node("Score", "Node", script={"name": "ScoreKeeper", "props": {"lives": 3}})


@pytest.fixture
def connecting(themed, edit):
    """Returns a function that opens the dialog on a scene, and returns it with the scene's JSON."""
    dialogs = []

    def start(data, emitter=None, number=None):
        edited_scene = edit(data)
        dialogs.append(ConnectionDialog(None, edited_scene, emitter and edited_scene.tree.find(emitter), number))
        dialogs[-1].setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        dialogs[-1].show()
        return dialogs[-1], edited_scene

    yield start
    for dialog in dialogs:
        if dialog.isVisible():
            dialog.reject()
        dialog.deleteLater()


def connections(edited_scene):
    return edited_scene.document.file.data.get("connections")


def click_node(chooser, target):
    index = chooser.view.model().index_of(target)
    chooser.view.scrollTo(index)
    QTest.mouseClick(chooser.view.viewport(), LEFT, pos=chooser.view.visualRect(index).center())


def click_name(names, name):
    (item,) = names.view.findItems(name, Qt.MatchFlag.MatchExactly)
    names.view.scrollToItem(item)
    QTest.mouseClick(names.view.viewport(), LEFT, pos=names.view.visualItemRect(item).center())


def type_into(line, text):
    line.selectAll()
    QTest.keyClicks(line, text)


def test_a_jump_pad_is_connected_by_mouse_and_throws_the_player(editor):
    editor.add("Trigger")
    editor.enter("position", "0")
    editor.enter("position", "0", index=2)
    QTest.mouseClick(editor.row("connections").editor.findChild(QToolButton), LEFT)
    dialog = editor.visible_popup(ConnectionDialog)
    click_node(dialog.receiver.nodes, editor.node("Player"))
    click_name(dialog.handler, "applyImpulse")
    type_into(dialog.arguments.own.editors[0].fields[1], "12")
    dialog.once.click()
    dialog.accept()
    editor.activate()
    wire = {"signal": "triggerEnter", "from": "Trigger", "to": "Player", "handler": "applyImpulse"}
    assert editor.data["connections"] == [wire | {"args": [[0, 12, 0]], "filter": {"group": "player"}, "once": True}]
    row = editor.row("connections[0]").editor.button
    assert (row.title.text(), row.details.text()) == (
        "triggerEnter → Player.applyImpulse",
        "with (0, 12, 0), for player, once",
    )
    QTest.mouseClick(row, LEFT)
    dialog = editor.visible_popup(ConnectionDialog)
    assert dialog.arguments.values() == [[0, 12, 0]]
    dialog.reject()
    editor.activate()
    game = editor.play_paused()
    editor.step(20)
    assert game.tree.find("Player").position[1] > 2


@pytest.mark.parametrize(("others", "receiver"), [([SCORE], {"to": "Score"}), ([], {"toBehavior": "ScoreKeeper"})])
def test_enter_alone_connects_a_coins_value_to_the_score(connecting, others, receiver):
    dialog, edited_scene = connecting(scene(COIN, *others), "Coin")
    assert dialog.note.text().endswith("with the signal's value")
    QTest.keyClick(dialog.receiver.nodes.filter, Qt.Key.Key_Return)
    assert connections(edited_scene) == [{"signal": "collected", "from": "Coin", **receiver, "handler": "addScore"}]


def test_enter_alone_never_frees_a_node(connecting):
    dialog, edited_scene = connecting(scene(node("Trigger", "Area3D")), "Trigger")
    QTest.keyClick(dialog.receiver.nodes.filter, Qt.Key.Key_Return)
    assert dialog.isVisible() and not connections(edited_scene)


def test_a_group_a_condition_a_delay_and_an_own_value_are_written(connecting):
    dialog, edited_scene = connecting(scene(COIN), "Coin")
    dialog.receiver.kind.setCurrentText("every node in a group")
    QTest.keyClicks(dialog.receiver.groups.search, "bank")
    QTest.keyClicks(dialog.handler.search, "earn")
    dialog.arguments.passes_on.click()
    type_into(dialog.arguments.own.editors[0].fields[0], "3")
    QTest.keyClick(dialog.condition.subject, Qt.Key.Key_End)
    type_into(dialog.condition.compared.line, "gem")
    type_into(dialog.delay.fields[0], "1/2")
    dialog.accept()
    wire = {"signal": "collected", "from": "Coin", "toGroup": "bank", "handler": "earn", "args": [3], "delay": 0.5}
    assert connections(edited_scene) == [wire | {"condition": {"argument": 2, "test": "equals", "value": "gem"}}]


def test_the_group_follows_the_signal_until_one_is_chosen(connecting):
    dialog, _ = connecting(scene(node("Mine", "Area3D", script={"name": "Health"})), "Mine")
    groups = []
    for signal in ("triggerExit", "died", "triggerEnter"):
        click_name(dialog.signal, signal)
        groups.append(dialog.group.currentText())
    type_into(dialog.group.lineEdit(), "enemy")
    for signal in ("triggerExit", "died"):
        click_name(dialog.signal, signal)
        groups.append(dialog.group.currentText())
    assert groups == ["player", "", "player", "enemy", ""]


def test_each_receiver_gets_its_likely_handler_until_one_is_chosen(connecting):
    receivers = {
        "win": node("Flow", "Node", script={"name": "GameFlow"}),
        "": node("Trigger", "Area3D"),
        "enable": node("Gate", "StaticBody3D", enabled=False),
        "damage": node("Hero", "RigidBody3D", script={"name": "Health"}),
    }
    dialog, edited_scene = connecting(scene(*receivers.values(), node("Clock", "Timer")), "Trigger")
    for handler, receiver in receivers.items():
        click_node(dialog.receiver.nodes, edited_scene.tree.find(receiver["name"]))
        assert dialog.handler.name == handler
    click_name(dialog.handler, "disable")
    for name, handler in (("Gate", "disable"), ("Clock", "start")):
        click_node(dialog.receiver.nodes, edited_scene.tree.find(name))
        assert dialog.handler.name == handler


@pytest.mark.parametrize(
    "keys",
    [
        {"to": "Score", "handler": "addScore"},
        {"to": "Score", "handler": "addScore", "args": [1], "filter": {"group": "hero"}, "once": True},
        {"to": "Score", "handler": "win", "args": [0.123456789], "delay": 0.123456789},
        {"to": "Score", "handler": "onGo", "args": ["<b>", {"a": [1, None]}]},
        {"toGroup": "far", "handler": "play", "condition": {"test": "atMost", "value": 2}},
        {"toBehavior": "Gone", "handler": "go", "condition": {"argument": 7, "test": "equals", "value": True}},
    ],
)
def test_a_connection_that_is_opened_and_accepted_stays_as_it_was(connecting, keys):
    wire = {"signal": "collected", "from": "Coin"} | keys
    dialog, edited_scene = connecting(scene(COIN, SCORE, connections=[dict(wire)]), number=0)
    dialog.accept()
    assert not dialog.isVisible() and connections(edited_scene) == [wire]


def test_a_connection_to_a_group_is_changed_into_one_to_a_node(connecting):
    wire = {"signal": "collected", "from": "Coin", "handler": "addScore"}
    dialog, edited_scene = connecting(scene(COIN, SCORE, connections=[wire | {"toGroup": "far"}]), number=0)
    dialog.receiver.kind.setCurrentText("this node")
    click_node(dialog.receiver.nodes, edited_scene.tree.find("Score"))
    dialog.accept()
    assert connections(edited_scene) == [wire | {"to": "Score"}]


def test_the_chosen_handler_outlasts_a_receiver_that_lacks_it(connecting):
    players = [node(name, "AnimationPlayer") for name in ("Lift", "Door")]
    wire = {"from": "Plate", "signal": "triggerEnter", "to": "Lift", "handler": "playBackwards"}
    data = scene(node("Plate", "Area3D"), node("Beep", "AudioPlayer"), *players, connections=[wire])
    dialog, edited_scene = connecting(data, number=0)
    click_node(dialog.receiver.nodes, edited_scene.tree.find("Beep"))
    assert dialog.handler.name == "play"
    click_node(dialog.receiver.nodes, edited_scene.tree.find("Door"))
    assert dialog.handler.name == "playBackwards"


def test_a_selected_sound_is_played_by_the_emitter_that_is_chosen_next(connecting):
    dialog, edited_scene = connecting(scene(COIN, SCORE, node("Beep", "AudioPlayer")), "Beep")
    click_node(dialog.emitter, edited_scene.tree.find("Coin"))
    dialog.accept()
    assert connections(edited_scene) == [{"from": "Coin", "signal": "collected", "to": "Beep", "handler": "play"}]


def test_a_button_is_offered_the_game_flow(connecting):
    flow = node("Flow", "Node", script={"name": "GameFlow"})
    dialog, _ = connecting(scene(node("Hud", "HudLayer", node("Play", "UiButton")), flow), "Hud/Play")
    assert (dialog.receiver.receiver.name, dialog.handler.name) == ("Flow", "changeScene")
