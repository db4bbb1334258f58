"""The inspector's section for custom properties, and the same list over plain JSON."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QToolButton

from diorama.panels.dialogs.node_picker import NodePickerPopup
from diorama.panels.inspector.custom_properties import CustomPropertiesEditor
from tests.support.custom_properties import holder, instance, typed, write_level
from tests.support.documents import written_props
from tests.support.editor_driver import LEFT, drag
from tests.support.scenes import node, scene


def listed(editor):
    return editor.row("customProperties").editor.list


def row(editor, name):
    return listed(editor).rows[name]


def written(editor, path):
    return (written_props(editor.edited_scene, path) or {}).get("customProperties")


def enter(field, text):
    QApplication.processEvents()
    QTest.mouseClick(field, LEFT, pos=QPoint(20, 10))
    field.selectAll()
    QTest.keyClicks(field, text + "\r")
    QApplication.processEvents()


def value_field(property_row, index=0):
    return [field for it in property_row.editors for field in it.findChildren(QLineEdit)][index]


def button(property_row, words, index=0):
    return [it for it in property_row.findChildren(QToolButton) if words in (it.text(), it.toolTip())][index]


def add(editor, name, *menu_path):
    listed(editor).add_button.click()
    editor.pick_from_menu(*menu_path)
    QTest.keyClicks(listed(editor).new_name, name + "\r")
    QApplication.processEvents()


def select(editor, *paths):
    editor.edited_scene.selection.set(map(editor.edited_scene.tree.find, paths))


def test_each_type_is_added_and_given_a_value(editor, tmp_path):
    editor.window.files.open_path(write_level(tmp_path, holder("Guard"), holder("Door")))
    editor.select("Guard")
    for name, kind, text in (("hp", "Number", "3*4"), ("<b>", "Text", "Tom"), ("glow", "Colour", "orange")):
        add(editor, name, kind)
        editor.type(text + "\r")  # the focus has moved on to the value
    add(editor, "loot", "Choice")
    editor.type('Key, "Gem, cut"\r')
    row(editor, "loot").findChild(QComboBox).textActivated.emit("Gem, cut")
    add(editor, "boss", "Flag")
    row(editor, "boss").findChild(QCheckBox).click()
    add(editor, "post", "Vector 3D")
    enter(value_field(row(editor, "post"), 2), "7")
    add(editor, "door", "Node")
    button(row(editor, "door"), "Pick a node").click()
    QTest.keyClicks(editor.visible_popup(NodePickerPopup).chooser.filter, "Door\r")
    editor.activate()
    add(editor, "note", "File")
    with editor.answering_dialogs(tmp_path / "parts/note.txt"):
        button(row(editor, "note"), "Choose a file").click()
    assert written(editor, "Guard") == {
        "hp": typed("number", 12),
        "<b>": typed("text", "Tom"),
        "glow": typed("color", "orange"),
        "loot": typed("choice", "Gem, cut", choices=["Key", "Gem, cut"]),
        "boss": typed("flag", True),
        "post": typed("vector", (0, 0, 7)),
        "door": typed("node", "../Door"),
        "note": typed("file", "parts/note.txt"),
    }
    editor.history.setIndex(0)
    assert written(editor, "Guard") == {} and not listed(editor).rows


def test_a_property_is_renamed_retyped_listed_and_removed(editor):
    entries = {"hp": typed("text", "12", remark="kept"), "odd": 3, "speech": typed("text", "a\nb")}
    editor.show(scene(holder("Guard", **entries), dimension=2))
    editor.select("Guard")
    assert row(editor, "speech").findChild(QPlainTextEdit).toPlainText() == "a\nb"
    enter(row(editor, "hp").name, "speech")
    assert "already" in editor.tooltip() and editor.history.count() == 0
    row(editor, "hp").type_button.click()
    editor.pick_from_menu("List Of", "Number")
    assert written(editor, "Guard")["hp"] == typed("number", [12], remark="kept")
    enter(row(editor, "hp").name, "lives")
    for _ in range(2):
        button(row(editor, "lives"), "Add Item").click()
    enter(value_field(row(editor, "lives"), 2), "5")
    button(row(editor, "lives"), "Move up", 2).click()
    button(row(editor, "lives"), "Remove the item", 2).click()
    assert written(editor, "Guard")["lives"] == typed("number", [12, 5], remark="kept")
    assert list(listed(editor).rows) == ["lives", "speech"]
    steps = editor.history.count()
    row(editor, "speech").type_button.click()
    editor.pick_from_menu("Move Up")
    assert list(listed(editor).rows) == list(written(editor, "Guard"))[:2] == ["speech", "lives"]
    assert editor.history.count() == steps + 1
    editor.history.undo()
    QApplication.processEvents()
    assert list(listed(editor).rows) == ["lives", "speech"]
    for name in ("lives", "speech"):
        row(editor, name).reset.click()
    assert written(editor, "Guard") == {"odd": 3}
    editor.row("customProperties.odd").reset.click()
    assert written(editor, "Guard") is None


def test_an_override_shows_and_is_reverted(editor, tmp_path):
    editor.window.files.open_path(write_level(tmp_path, instance("Chest", "parts/chest.scene.json")))
    editor.select("Chest")
    gold = row(editor, "gold")
    assert gold.name.isReadOnly() and not gold.reset.isVisible()
    assert value_field(row(editor, "note")).text() == "parts/note.txt"
    drag(value_field(gold), (10, 10), (60, 10))
    row(editor, "loot").findChild(QComboBox).textActivated.emit("Key")
    assert written(editor, "Chest") == {"gold": typed("number", 30), "loot": typed("choice", "Key")}
    assert editor.history.count() == 2 and row(editor, "gold") is gold and gold.name.property("overridden")
    gold.reset.click()
    assert written(editor, "Chest") == {"loot": typed("choice", "Key")} and value_field(gold).text() == "25"


def test_several_nodes_are_edited_together(editor):
    first = holder("A", post=typed("vector", (1, 2)), door=typed("node", "../Door"), hp=typed("number", 1))
    second = holder("B", post=typed("vector", (1, 5)), hp=typed("text", "2"))
    editor.show(scene(first, node("Group", "Node2D", second), holder("Door"), dimension=2))
    select(editor, "A", "Group/B")
    assert [value_field(row(editor, "post"), axis).text() for axis in (0, 1)] == ["1", ""]
    enter(value_field(row(editor, "post")), "9")
    button(row(editor, "door"), "Add to All").click()
    assert not row(editor, "hp").editors
    row(editor, "hp").type_button.click()
    editor.pick_from_menu("Number")
    add(editor, "boss", "Flag")
    boss = {"boss": typed("flag", False)}
    assert written(editor, "A") == first["props"]["customProperties"] | {"post": typed("vector", (9, 2))} | boss
    changed = {"post": typed("vector", (9, 5)), "hp": typed("number", 2), "door": typed("node", "../../Door")}
    assert written(editor, "Group/B") == changed | boss and editor.history.count() == 4


def test_rows_keep_their_height_when_only_some_are_shown(editor):
    many = holder("A", **{f"p{number}": typed("number", number) for number in range(15)})
    editor.show(scene(many, holder("B", hp=typed("number", 1)), dimension=2))
    editor.select("B")
    select(editor, "A", "B")
    assert len(listed(editor).rows) == 12
    editor.qtbot.waitUntil(lambda: all(it.height() >= it.sizeHint().height() for it in listed(editor).rows.values()))


def test_changes_in_play_reach_the_game_and_can_be_kept(editor, tmp_path):
    editor.window.files.open_path(write_level(tmp_path, instance("Chest", "parts/chest.scene.json")))
    editor.select("Chest")
    game = editor.play_paused()
    in_game = game.tree.find("Chest").custom_properties
    in_game["locked"] = False  # as a script would, which is not to be kept
    enter(value_field(row(editor, "gold")), "70")
    add(editor, "spare", "List Of", "Number")
    enter(value_field(row(editor, "spare")), "4")
    enter(row(editor, "spare").name, "keys")
    assert (in_game["gold"], in_game["keys"], written(editor, "Chest")) == (70, (4,), None)
    changes = editor.session.play_mode.changes
    assert changes.property_changes[0].text == "gold: 25 → 70"
    changes.keep(changes.property_changes)
    assert written(editor, "Chest") == {"gold": typed("number", 70), "keys": typed("number", [4])}


def test_the_editor_of_plain_json_reports_each_finished_change(themed, qtbot, tmp_path):
    reports = []
    widget = CustomPropertiesEditor(lambda value, label: reports.append((value, label)))
    qtbot.addWidget(widget)
    widget.show_value({"push": typed("vector", (1, 2))}, tmp_path)
    with qtbot.waitExposed(widget):
        widget.show()
    field = value_field(widget.list.rows["push"], 1)
    drag(field, (20, 10), (50, 10))
    widget.list.rows["push"].reset.click()
    assert reports == [({"push": typed("vector", (1, 5))}, "Change push"), ({}, "Remove push")]
