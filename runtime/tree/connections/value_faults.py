"""Finds the connections that can never work, because of the values that they pass or test."""

from diorama.runtime.nodes.core.reflection import Handler
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.numbers import is_number
from diorama.runtime.scene.fields.references import LinkedFile
from diorama.runtime.tree.connections.signal_catalog import SignalInfo, ValueKind


def passed_values(info: SignalInfo, handler: Handler) -> list[str] | None:
    """Returns the names of the signal's values that a handler would get, or None if it can't be called with them."""
    try:
        return list(info.values)[: len(handler.checked_arguments(info.examples))]
    except ValueError:
        return None


def argument_fault(declared: Values, info: SignalInfo | None, handler: Handler | None) -> str:
    """Returns why the handler can't be called with the arguments that it would get, or else an empty string."""
    name, arguments = declared["handler"], declared["args"]
    if not handler or any(isinstance(it, LinkedFile) for it in handler.parameters):  # a path changes on its way
        return ""
    if arguments:
        try:
            handler.checked_arguments(tuple(arguments))
        except ValueError as error:
            return f"'{name}' can't be called with these arguments: {error}."
    elif info and passed_values(info, handler) is None:
        return f"'{name}' needs arguments that '{declared['signal']}' does not carry. Give the connection its own."
    return ""


def filter_fault(declared: Values, info: SignalInfo | None) -> str:
    """Returns why the connection's group or condition can't tell one signal from another, or else an empty string."""
    signal, group, condition = declared["signal"], declared["filter"]["group"], declared["condition"]
    if info and group and not info.carries_node:
        return f"'{signal}' carries no node, so it never passes the filter for the group '{group}'."
    return condition_fault(signal, condition, info)


def condition_fault(signal: str, condition: Values, info: SignalInfo | None) -> str:
    if not (info and condition):
        return ""
    index, wanted = int(condition["argument"]), condition["value"]
    if not 0 <= index < len(info.values):
        return f"'{signal}' does not carry the value that the condition tests."
    name, kind = list(info.values.items())[index]
    if not (is_number(wanted) if kind is ValueKind.NUMBER else kind is ValueKind.TEXT and isinstance(wanted, str)):
        return f"The {name} of '{signal}' is {kind.value}, and the condition compares it with something else."
    return ""
