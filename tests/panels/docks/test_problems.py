"""The Problems dock."""

from PySide6.QtTest import QTest

from diorama.editor.checks.check import Check
from tests.support.editor_driver import LEFT
from tests.support.scenes import box, node, scene


def test_a_connection_left_dangling_is_reported_and_is_a_problem_until_it_is_removed(editor, qtbot):
    wire = {"signal": "triggerEnter", "from": "Plate", "to": "Door", "handler": "disable"}
    editor.show(scene(*(node(name, "Area3D", collider=box(1, 1, 1)) for name in ("Plate", "Door")), connections=[wire]))
    editor.select("Door")
    editor.press("Del")
    assert "the connection from Plate" in editor.window.statusBar().currentMessage()
    qtbot.waitUntil(
        lambda: (
            "'Door', which leads nowhere" in "".join(it.diagnostic.message for it in editor.session.checks.diagnostics)
        )
    )
    QTest.mouseClick(editor.row("connections[0]").reset, LEFT)
    qtbot.waitUntil(lambda: editor.session.checks.diagnostics == [])


class IsRoot(Check):
    id = "is-root"

    def warning(self, node, physics):
        return "" if node.parent else "It is the root."


def test_problems_follow_a_check_that_is_added_and_removed(editor, qtbot):
    problems = editor.window.problems
    editor.session.checks.rules.add(IsRoot())
    qtbot.waitUntil(lambda: problems.topLevelItem(0).text(1) == "It is the root.")
    editor.session.checks.rules.remove("is-root")
    qtbot.waitUntil(lambda: problems.topLevelItem(0).text(0) == "No problems")
