"""Lets code change one entry of a prop, as in `node.material["color"] = "red"`, although stored values are immutable.

To users' code, the prop's attribute gives a copy, and changing the copy sets the prop.
"""

import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from diorama.runtime.scene.json_address import MISSING, Address

# Takes the address of a record inside the prop, and its changed entries. MISSING removes an entry.
WriteEntries = Callable[[Address, Mapping[str, Any]], None]

_CONTAINERS = (dict, tuple)


def is_read_by_engine() -> bool:
    """For a field's `__get__`: whether Diorama's own code is reading. It gets the stored value, which is quicker."""
    module = sys._getframe(2).f_globals.get("__name__", "")
    return module.startswith("diorama.") and not module.endswith(".script_names")  # that one reads for scripts


class RecordCopy(dict[str, Any]):
    """A copy of a record prop. Changing it sets the prop of the node that it came from, with the usual checks."""

    __slots__ = ("_at", "_write")

    def __init__(self, entries: Mapping[str, Any], write: WriteEntries, at: Address) -> None:
        super().__init__(entries)
        self._write = write
        self._at = at
        for key, entry in entries.items():
            if isinstance(entry, _CONTAINERS):
                super().__setitem__(key, editable_copy(entry, write, (*at, key)))

    def __setitem__(self, key: str, value: Any) -> None:
        self.update({key: value})

    def __delitem__(self, key: str) -> None:
        self.pop(key)

    def __ior__(self, entries: Any) -> Any:  # type: ignore[misc]
        self.update(entries)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)

    def update(self, *entries: Any, **named_entries: Any) -> None:
        changes = dict(*entries, **named_entries)
        self._write(self._at, changes)
        super().update(changes)

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def pop(self, key: str, *default: Any) -> Any:
        if key in self:
            self._write(self._at, {key: MISSING})
        return super().pop(key, *default)

    def popitem(self) -> tuple[str, Any]:
        key, value = super().popitem()
        self._write(self._at, {key: MISSING})
        return key, value

    def clear(self) -> None:
        self._write(self._at, dict.fromkeys(self, MISSING))
        super().clear()


def editable_copy(value: Any, write: WriteEntries, at: Address = ()) -> Any:
    """Returns a prop's value with each record in it replaced by a `RecordCopy`."""
    if isinstance(value, dict):
        return RecordCopy(value, write, at)
    if value and isinstance(value[0], dict):
        return tuple([RecordCopy(entry, write, (*at, index)) for index, entry in enumerate(value)])
    return value


def with_entries(value: Any, at: Address, changes: Mapping[str, Any]) -> Any:
    """Returns a copy of a prop's value, in which the record at an address has these changes."""
    if not at:
        return {key: entry for key, entry in (value | changes).items() if entry is not MISSING}
    copy: Any = dict(value) if isinstance(value, dict) else list(value)
    copy[at[0]] = with_entries(value[at[0]], at[1:], changes)
    return copy


class SetAsList(tuple[float, ...]):
    """A stored vector that code gave as a list. The attribute gives a list back, for `body.velocity[1] += 1`."""


class SetAsArray(tuple[float, ...]):
    """The same for a NumPy array, for `node.scale *= 2`."""


class ListCopy(list[float]):
    write: Callable[[Any], None] | None = None

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value)
        if self.write:
            self.write(self)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        return list, (list(self),)


class ArrayCopy(np.ndarray[Any, Any]):
    write: Callable[[Any], None] | None = None  # stays None in arrays that are derived from this one

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value)
        if self.write:
            self.write(self)


def vector_copy(value: SetAsList | SetAsArray, write: Callable[[Any], None]) -> ListCopy | ArrayCopy:
    copy = ListCopy(value) if isinstance(value, SetAsList) else np.array(value).view(ArrayCopy)
    copy.write = write
    return copy
