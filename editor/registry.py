"""A collection of entries with unique ids, to which the editor and its plug-ins add tools, commands and the like."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, Protocol, TypeVar


class Identified(Protocol):
    @property
    def id(self) -> str: ...


Entry = TypeVar("Entry", bound=Identified)


class RegistryError(ValueError):
    """Raised for an id that is empty, taken or unknown."""


class _Observer(NamedTuple, Generic[Entry]):
    added: Callable[[Entry], object]
    removed: Callable[[Entry], object]


class Registry(Generic[Entry]):
    """Keeps its entries in the order in which they were added. It uses no Qt, so the command line can use it too."""

    def __init__(self, kind: str, entries: Iterable[Entry] = ()) -> None:
        """`kind` is what error messages call an entry, such as "tool"."""
        self._kind = kind
        self._entries: dict[str, Entry] = {}
        self._observers: list[_Observer[Entry]] = []
        for entry in entries:
            self.add(entry)

    def __getitem__(self, id: str) -> Entry:
        if id not in self._entries:
            raise RegistryError(f"There is no {self._kind} with the id '{id}'.")
        return self._entries[id]

    def __contains__(self, id: str) -> bool:
        return id in self._entries

    def __iter__(self) -> Iterator[Entry]:
        return iter(list(self._entries.values()))

    def add(self, entry: Entry) -> None:
        """Adds an entry. If an observer raises, the entry is removed again and the exception is passed on."""
        if not entry.id:
            raise RegistryError(f"A {self._kind} needs an id.")
        if entry.id in self._entries:
            raise RegistryError(f"There is already a {self._kind} with the id '{entry.id}'.")
        self._entries[entry.id] = entry
        notified = []
        try:
            for observer in self._observers:
                observer.added(entry)
                notified.append(observer)
        except Exception:
            self._remove(entry, notified)
            raise

    def remove(self, id: str) -> None:
        self._remove(self[id], self._observers)

    def observe(self, added: Callable[[Entry], object], removed: Callable[[Entry], object]) -> None:
        """Calls one of these after each later change. Observers hear of a removal in reverse order."""
        self._observers.append(_Observer(added, removed))

    def on_change(self, changed: Callable[[], object]) -> None:
        self.observe(lambda _: changed(), lambda _: changed())

    def _remove(self, entry: Entry, observers: list[_Observer[Entry]]) -> None:
        del self._entries[entry.id]
        for observer in reversed(observers):
            observer.removed(entry)
