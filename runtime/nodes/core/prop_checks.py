"""The check that every value passes when code sets a prop of a node or a behaviour."""

from __future__ import annotations

import logging
from typing import TYPE_CHECKING, Any
from weakref import WeakSet

from diorama.runtime.nodes.core.reflection import Reflected
from diorama.runtime.scene.fields.field import Field, Fields
from diorama.runtime.scene.problems import did_you_mean

if TYPE_CHECKING:
    from diorama.runtime.nodes.core.node import Node

_warned_fields: WeakSet[Field[Any]] = WeakSet()


def checked_value(owner: Reflected, fields: Fields, name: str, value: Any, node: Node) -> Any:
    """Returns the value to store. Raises ValueError, which names the node and the prop, if it can't work.

    Only its script reads a prop that a script added, so any value can work there. That value is stored as it is, and
    one that does not fit the declaration is logged once.
    """
    if not (field := fields.get(name)):
        raise ValueError(f"{node.path} has no prop '{name}'.{did_you_mean(name, fields)}")
    try:
        converted = field.coerce(value, (name,))
        owner.check_value(name, converted)
    except ValueError as error:
        if not field.is_script_prop:
            raise ValueError(f"{node.path}: {error}") from None
        if field not in _warned_fields:
            _warned_fields.add(field)
            logging.getLogger("diorama").warning("%s: %s", node.path, error)
        return value
    return value if field.is_script_prop else converted
