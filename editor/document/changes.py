"""The four primitive changes that every edit is made of. Applying one returns the change that undoes it."""

from dataclasses import dataclass

from diorama.runtime.scene.json_text import Json

SCENE_HANDLE = 0  # the handle of the file's top object, which holds the settings


@dataclass(slots=True)
class SetKey:
    """Replaces the value of a key in a node's JSON. MISSING removes the key, and `index` positions a new key."""

    handle: int
    key: str
    value: Json
    index: int = 0


@dataclass(slots=True)
class InsertNode:
    parent: int
    index: int
    raw: Json


@dataclass(slots=True)
class RemoveNode:
    handle: int


@dataclass(slots=True)
class MoveNode:
    """Moves a node. `index` is its index among its siblings after the move."""

    handle: int
    parent: int
    index: int


Change = SetKey | InsertNode | RemoveNode | MoveNode
