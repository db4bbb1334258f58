"""The four changes that every edit is made of. Applying one gives the change that undoes it."""

from dataclasses import dataclass

from runtime.scene.jsontext import Json

SCENE = 0  # the handle of the file's top object, which holds the settings


@dataclass(frozen=True)
class Put:
    """Swaps the value of one of a node's own keys. MISSING removes the key, and `place` orders a new one."""

    handle: int
    key: str
    value: Json
    place: int = 0


@dataclass(frozen=True)
class Insert:
    parent: int
    index: int
    raw: Json


@dataclass(frozen=True)
class Remove:
    handle: int


@dataclass(frozen=True)
class Move:
    """`index` is the node's place once it has moved."""

    handle: int
    parent: int
    index: int


Change = Put | Insert | Remove | Move
