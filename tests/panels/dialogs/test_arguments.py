"""The typed editors for a handler's arguments."""

import pytest
from PySide6.QtTest import QTest

from diorama.panels.dialogs.arguments.compound_values import AnyValue
from diorama.panels.dialogs.arguments.editor import ArgumentsEditor
from diorama.panels.dialogs.arguments.single_values import CallContext
from diorama.runtime.tree.connections.declared import handlers_of
from tests.support.scenes import node, scene


@pytest.fixture
def arguments(themed, edit):
    """Returns a function that shows the arguments for a handler of a node, and lists the values of each change."""
    widget, changes = ArgumentsEditor(), []
    widget.changed.connect(lambda: changes.append(widget.values()))

    def show(receiver, handler, values=()):
        edited_scene = edit(scene(receiver))
        target = edited_scene.tree.root.children[0]
        widget.show_arguments(handlers_of(target).get(handler), values, CallContext(edited_scene, target))
        return widget, changes

    yield show
    widget.deleteLater()


def type_into(line, text):
    line.selectAll()
    QTest.keyClicks(line, text + "\r")


def test_an_optional_argument_is_given_once_it_is_edited_and_so_are_those_before_it(arguments):
    widget, changes = arguments(node("Banner", "UiBanner"), "show")
    assert widget.values() == []
    color = widget.editors[1].entries["color"][1]
    type_into(color.line, "no colour")
    type_into(color.line, "orange")
    widget.boxes[0].click()
    assert changes == [["", {"color": "orange"}], []]


def test_a_clip_is_chosen_from_the_receivers_own(arguments):
    clips = {name: {"length": 1, "tracks": []} for name in ("Open", "Shake")}
    widget, changes = arguments(node("Player", "AnimationPlayer", clips=clips), "play")
    QTest.keyClicks(widget.editors[0].box, "S")
    assert changes == [["Shake"]]


def test_a_list_of_points_grows_by_a_button(arguments):
    widget, _ = arguments(node("Cart", "Node3D", script={"name": "PathFollow"}), "setPath", [[[1, 2, 3]]])
    widget.editors[0].add_button.click()
    type_into(widget.editors[0].items[1].fields[2], "9/2")
    assert widget.values() == [[[1, 2, 3], [0, 0, 4.5]]]


def test_values_that_do_not_fit_are_kept_until_they_are_changed(arguments):
    values = ["lots", None, {"a": [1.23456789, True]}]
    widget, _ = arguments(node("Hero", "Node3D", script={"name": "Health"}), "heal", values)
    assert widget.values() == values and isinstance(widget.editors[0], AnyValue)
    widget.editors[0].type.setCurrentText("number")
    assert widget.values() == [0, *values[1:]]


@pytest.mark.parametrize("dimension", [2, 3])
def test_every_built_in_handler_starts_with_arguments_that_it_accepts(themed, edit, dimension):
    edited_scene = edit(scene() | {"dimension": f"{dimension}d", "root": node("Level", "Node")})
    project, widget = edited_scene.tree.builder.project, ArgumentsEditor()
    kinds = (*project.types.values(), *project.behaviors(dimension).values())
    for handler in {it for kind in kinds for it in kind.handlers.values() if it.parameters}:
        widget.show_arguments(handler, [], CallContext(edited_scene, None), at_least=len(handler.parameters))
        assert len(handler.checked_arguments(tuple(widget.values()))) == len(handler.parameters)
    widget.deleteLater()
