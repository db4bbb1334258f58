"""Declares a connection: its signal, who receives it, and the conditions and delay of the call."""

import operator
from collections.abc import Sequence
from typing import Any

from diorama.runtime.scene.diagnostics import Diagnostics, Incanto, ReferenceKind
from diorama.runtime.scene.fields.containers import ListOf, OptionalRecord, Record, Values
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Integer, Number, is_number
from diorama.runtime.scene.fields.references import AnyJson, ReferenceField
from diorama.runtime.scene.fields.text import Choice, Text
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import plain_data, same_value

_ORDERINGS = {"greater": operator.gt, "atLeast": operator.ge, "less": operator.lt, "atMost": operator.le}
EQUALITY_TESTS = ("equals", "notEquals")
TESTS = (*EQUALITY_TESTS, *_ORDERINGS)
RECEIVER_KEYS = ("to", "toGroup", "toBehavior")


class _ComparedValue(Field[Json]):
    expected = "a number, text, true or false"

    def accepts(self, value: Json) -> bool:
        return is_number(value) or isinstance(value, str | bool)

    def constraints(self) -> dict[str, Json]:
        return {"type": ["number", "string", "boolean"]}


class _Condition(OptionalRecord):
    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Values:
        condition = super().convert(value, at, diagnostics)
        if condition["test"] in _ORDERINGS and not is_number(condition["value"]):
            message = f"{self.subject(at)} tests '{condition['test']}', so its 'value' must be a number."
            diagnostics.error("wrong-type", message, (*at, "value"))
        return condition


class _Connection(Record):
    """A record with exactly one of the keys that name a receiver."""

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Values:
        connection = super().convert(value, at, diagnostics)
        named = [key for key in RECEIVER_KEYS if connection[key]]
        if not named and "to" not in value:
            diagnostics.error("missing-key", f"{self.subject(at)} needs 'to'.", at)
        elif len(named) > 1:
            message = f"{self.subject(at)} has both '{named[0]}' and '{named[1]}', and takes only one."
            diagnostics.error("two-receivers", message, at)
        return connection

    def constraints(self) -> dict[str, Json]:
        return super().constraints() | {"anyOf": [{"required": [key]} for key in RECEIVER_KEYS]}


DELAY = Number(0.0, "How long the call waits after the signal.", unit="s", minimum=0, step=0.01, incanto=Incanto.NO)
CONNECTION = _Connection(
    "Calls a handler when a node emits a signal.",
    {
        "signal": Text("", "The signal's name.", required=True),
        "from": ReferenceField(ReferenceKind.NODE, "", "The node that emits it.", required=True),
        "to": ReferenceField(ReferenceKind.NODE, "", "The node that handles it."),
        "toGroup": Text("", "In place of `to`: every node of this group, anywhere in the game.", incanto=Incanto.NO),
        "toBehavior": Text(
            "", "In place of `to`: every node with this behaviour, anywhere in the game.", incanto=Incanto.NO
        ),
        "handler": Text("", "The handler's name.", required=True),
        "args": ListOf(AnyJson(None, ""), "Passed in place of the signal's arguments."),
        "filter": Record("Tests the node that the signal carries.", {"group": Text("", "A group it must be in.")}),
        "condition": _Condition(
            "Tests a value that the signal carries.",
            {
                "argument": Integer(0, "Which of the signal's values is tested, from 0.", minimum=0),
                "test": Choice("equals", TESTS, "How it is compared.", required=True),
                "value": _ComparedValue(0, "What it is compared with.", required=True),
            },
            initial_value={"test": "equals", "value": 0},
            incanto=Incanto.NO,
        ),
        "delay": DELAY,
        "once": Flag(False, "Disconnects after the first call."),
    },
)


def is_broadcast(connection: Values) -> bool:
    """Returns whether a connection goes to a group or to a behaviour, and so to any number of nodes."""
    return bool(connection["toGroup"] or connection["toBehavior"])


def meets_condition(condition: Values, arguments: Sequence[Any]) -> bool:
    """Returns whether a signal's arguments pass a test. An argument that is missing, or of another type, is unequal."""
    index, test, wanted = int(condition["argument"]), condition["test"], condition["value"]
    value: Json = plain_data(arguments[index]) if 0 <= index < len(arguments) else None
    if test in EQUALITY_TESTS:
        return same_value(value, wanted) == (test == "equals")
    return is_number(value) and is_number(wanted) and bool(_ORDERINGS[test](value, wanted))
