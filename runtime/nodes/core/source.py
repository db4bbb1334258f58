"""Records where a node's JSON came from: which file, and which prefab instance."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.project_file import ProjectFile
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.scene_settings import SETTINGS
from diorama.runtime.scene.values import FrozenDict


class SceneScope:
    """The scene, or one instance of a prefab. Its assets and connections apply to the nodes under `root`."""

    root: Node

    def __init__(
        self, file: SceneFile, dimension: int, outer: SceneScope | None = None, project_file: ProjectFile | None = None
    ) -> None:
        self.file = file
        self.project_file = project_file  # only the scene's own scope has one
        self.outer = outer
        self._settings_record = SETTINGS[dimension]
        self.reload()

    def reload(self) -> None:
        self.diagnostics = Diagnostics()
        self.settings = self._settings_record.read(self.file.data, (), self.diagnostics)
        self.own_actions = self.settings["input"]  # the settings also get those of the project
        if self.project_file:
            actions = FrozenDict(self.project_file.values["input"] | self.own_actions)
            self.settings = FrozenDict(self.settings | {"input": actions})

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
