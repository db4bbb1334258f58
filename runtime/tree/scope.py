"""Records where a node's JSON came from: which file, and which prefab instance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from runtime.nodes.node import Node
from runtime.scene.jsontext import Json
from runtime.scene.notes import Notes
from runtime.scene.scene_file import SceneFile
from runtime.scene.settings import SETTINGS


class Scope:
    """The scene, or one instance of a prefab. Its assets and connections apply to the nodes under `root`."""

    root: Node

    def __init__(self, file: SceneFile, dimension: int, outer: Scope | None = None) -> None:
        self.file = file
        self.outer = outer
        self._declared = SETTINGS[dimension]
        self.reload()

    def reload(self) -> None:
        self.notes = Notes()
        self.settings = self._declared.read(self.file.data, (), self.notes)

    def chain(self) -> Iterator[Scope]:
        """Yields this scope, and then each enclosing one."""
        yield self
        if self.outer:
            yield from self.outer.chain()

    def is_within(self, file: SceneFile) -> bool:
        return any(scope.file.path.resolve() == file.path for scope in self.chain())


class Source(NamedTuple):
    """One raw JSON node that a node is built from, with the diagnostics and references found in it."""

    raw: Json
    scope: Scope
    notes: Notes

    @property
    def props(self) -> Json:
        props = self.raw.get(props_key(self.raw))
        return props if isinstance(props, dict) else {}


def props_key(raw: Json) -> str:
    return "overrides" if raw.get("instance") else "props"
