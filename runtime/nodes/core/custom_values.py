"""A node's custom properties as scripts use them: plain values by name, with nodes as nodes and files as paths."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterator, MutableMapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, overload

import numpy as np

from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.custom_properties import (
    CUSTOM_PROPERTIES,
    CustomProperties,
    converted_value,
    make_entry,
    unknown_choice_message,
)
from diorama.runtime.scene.fields.numbers import is_number
from diorama.runtime.scene.problems import did_you_mean, excerpt
from diorama.runtime.scene.urls import resolve_url, url_of
from diorama.runtime.scene.values import FrozenDict, plain_data

if TYPE_CHECKING:
    from diorama.runtime.nodes.core.node import Node

_SCRIPTS_OWN = "custom_properties (assigned)"
_NONE = FrozenDict()


def has_custom_properties_prop(node: Node | type[Node]) -> bool:
    """Returns False only for a script's node type that has given the name to a prop of its own."""
    return isinstance(node.fields[CUSTOM_PROPERTIES], CustomProperties)


def custom_entries(node: Node) -> Values:
    """Returns a node's entries by name, with its prefabs'. Their files' paths all start from the scene's folder."""
    entries: Values | None = node.values.get(CUSTOM_PROPERTIES)
    return entries if entries is not None and has_custom_properties_prop(node) else _NONE


class NodeCustomProperties(CustomProperties):
    """The prop, whose attribute gives `CustomValues`.

    Assigning the attribute only makes one of the script's own, as it did before nodes had this prop.
    """

    @overload  # type: ignore[override]
    def __get__(self, holder: None, owner: type) -> Self: ...
    @overload
    def __get__(self, holder: Node, owner: type) -> CustomValues: ...
    def __get__(self, holder: Node | None, owner: type) -> Any:
        return self if holder is None else vars(holder).get(_SCRIPTS_OWN, CustomValues(holder))

    def __set__(self, holder: Any, value: Any) -> None:
        _warn_of_hiding(type(holder).__name__)
        vars(holder)[_SCRIPTS_OWN] = value

    def __delete__(self, holder: Any) -> None:
        vars(holder).pop(_SCRIPTS_OWN, None)


@cache
def _warn_of_hiding(class_name: str) -> None:
    message = "Assigning %s.custom_properties makes an attribute of the script's own. Set its items instead."
    logging.getLogger("diorama").warning(message, class_name)


class CustomValues(MutableMapping[str, Any]):
    """Reads and sets the custom properties of one node. A list or a vector is read as a tuple."""

    def __init__(self, node: Node) -> None:
        self._node = node

    def __repr__(self) -> str:
        return repr(dict(self))

    def __iter__(self) -> Iterator[str]:
        return iter(custom_entries(self._node))

    def __len__(self) -> int:
        return len(custom_entries(self._node))

    def __contains__(self, name: object) -> bool:
        return name in custom_entries(self._node)

    def get(self, name: str, default: Any = None) -> Any:
        """Unlike the inherited method, this spends no time on an error's suggestion."""
        return self[name] if name in custom_entries(self._node) else default

    def __getitem__(self, name: str) -> Any:
        return converted_value(self._entry(name), {"node": self._node_at, "file": self._file_at})

    def __setitem__(self, name: str, value: Any) -> None:
        """A property keeps its type, and a new one takes that of its value. Raises ValueError if that does not fit."""
        entry = entry_holding(self._node, name, value, lambda target: target.path)
        self._node.set(CUSTOM_PROPERTIES, custom_entries(self._node) | {name: entry})

    def __delitem__(self, name: str) -> None:
        self._entry(name)
        self._node.set(CUSTOM_PROPERTIES, {key: it for key, it in custom_entries(self._node).items() if key != name})

    def _entry(self, name: str) -> Values:
        entries = custom_entries(self._node)
        if name not in entries:
            raise KeyError(f"{self._node.path} has no custom property '{name}'.{did_you_mean(str(name), entries)}")
        entry: Values = entries[name]
        return entry

    def _node_at(self, path: str) -> Node | None:
        return self._node.tree.find(path, self._node) if path else None

    def _file_at(self, url: str) -> Path | None:
        return resolve_url(url, self._node.tree.scope.file.folder)


def entry_holding(node: Node, name: str, value: Any, path_of: Callable[[Node], str]) -> Values:
    """Returns a node's entry with a value from code in it. Raises ValueError if no type or none of its choices fits."""
    declared = custom_entries(node).get(name) or _new_entry(node, name, value)

    def to_json(item: Any) -> Any:
        if item is None and declared["type"] in ("node", "file", "choice"):
            return ""
        if declared["type"] == "node" and _is_node(item):
            return path_of(item)
        if declared["type"] == "file" and isinstance(item, os.PathLike):
            folder = node.tree.scope.file.folder
            return url_of(folder.resolve() / item, folder)
        return plain_data(item)

    is_list = declared.get("list") and isinstance(value, list | tuple | np.ndarray)
    stored = list(map(to_json, value)) if is_list else to_json(value)
    entry = declared | {"value": stored}
    is_text = all(isinstance(it, str) for it in (stored if is_list else [stored]))
    if is_text and bool(is_list) == ("list" in entry) and (message := unknown_choice_message(entry, (name,))):
        raise ValueError(f"{node.path}: {message}")
    return entry


def _new_entry(node: Node, name: str, value: Any) -> Values:
    is_list = isinstance(value, list)
    type_name = _type_of(next(iter(value), "") if is_list else value)
    if not isinstance(name, str) or not type_name:
        cause = f"no type holds {excerpt(value)}" if isinstance(name, str) else "its name must be text"
        raise ValueError(f"{node.path} can't take the custom property '{name}', since {cause}.")
    return make_entry(type_name, None, is_list)


def _is_node(value: Any) -> bool:
    from diorama.runtime.nodes.core.node import Node  # which imports this module

    return isinstance(value, Node)


def _type_of(value: Any) -> str:
    plain = plain_data(value)
    tests = {
        "flag": isinstance(plain, bool),
        "number": is_number(plain),
        "text": isinstance(plain, str),
        "vector": isinstance(plain, list),
        "node": value is None or _is_node(value),
        "file": isinstance(value, os.PathLike),
    }
    return next((type_name for type_name, fits in tests.items() if fits), "")
