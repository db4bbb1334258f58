"""Searches a node's custom properties by name and value."""

import operator
import re
from typing import Any

from diorama.editor.inspector.custom_entries import numbers_in, value_as_text
from diorama.runtime.nodes.core.custom_values import custom_entries
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.custom_properties import items_of
from diorama.runtime.scene.fields.numbers import is_number

_COMPARISONS = {"=": operator.eq, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


def has_matching_property(node: Node, query: str) -> bool:
    """Takes a query in lower case, such as `gold`, `loot=gem` or `gold>10`. A list matches if any of its items does."""
    name, sign, wanted = [*re.split("([<>]=?|=)", query, maxsplit=1), "", ""][:3]
    named = (entry for key, entry in custom_entries(node).items() if name in key.casefold())
    return any(not wanted or any(_fits(item, sign, wanted) for item in items_of(entry)) for entry in named)


def _fits(item: Any, sign: str, wanted: str) -> bool:
    if is_number(item):
        return any(_COMPARISONS[sign](item, number) for number in numbers_in(wanted))
    if isinstance(item, tuple):
        return sign == "=" and list(item) == numbers_in(wanted)
    return sign == "=" and wanted in value_as_text(item).casefold()
