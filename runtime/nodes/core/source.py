"""Records where a node's JSON came from: which file, and which prefab instance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.scene_settings import SETTINGS


class SceneScope:
    """The scene, or one instance of a prefab. Its assets and connections apply to the nodes under `root`."""

    root: Node

    def __init__(self, file: SceneFile, dimension: int, outer: SceneScope | None = None) -> None:
        self.file = file
        self.outer = outer
        self._settings_record = SETTINGS[dimension]
        self.reload()

    def reload(self) -> None:
        self.diagnostics = Diagnostics()
        self.settings = self._settings_record.read(self.file.data, (), self.diagnostics)

    def chain(self) -> Iterator[SceneScope]:
        """Yields this scope, and then each enclosing one."""
        yield self
        if self.outer:
            yield from self.outer.chain()

    def is_within(self, file: SceneFile) -> bool:
        return any(scope.file.path.resolve() == file.path for scope in self.chain())


class NodeSource(NamedTuple):
    """One raw JSON node that a node is built from, with the diagnostics and references found in it."""

    raw: Json
    scope: SceneScope
    diagnostics: Diagnostics

    @property
    def props(self) -> Json:
        props = self.raw.get(props_key(self.raw))
        return props if isinstance(props, dict) else {}


def props_key(raw: Json) -> str:
    return "overrides" if raw.get("instance") else "props"
