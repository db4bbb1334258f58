"""Lets code change one entry of a record prop, as in `node.material["color"] = "red"`."""

from collections.abc import Callable, Mapping
from typing import Any

from diorama.runtime.scene.json_address import MISSING, Address

# Takes the address of a record inside the prop, and its changed entries. MISSING removes an entry.
WriteEntries = Callable[[Address, Mapping[str, Any]], None]

_CONTAINERS = (dict, tuple)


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
