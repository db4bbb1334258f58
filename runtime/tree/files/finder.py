"""Finds the values that name files in a scene and its prefabs, by the declarations of their props and handlers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import Handler
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.scene.fields.field import Fields
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.json_address import value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SceneFile, raw_nodes
from diorama.runtime.scene.scene_settings import ASSETS, PANORAMA
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.autoloads import find_in_autoloads
from diorama.runtime.tree.files.call_keys import call_keys_of
from diorama.runtime.tree.files.uses import FileUse, FileValue, files_in_node_props, files_in_value
from diorama.runtime.tree.loading.node_reader import NODE_RECORD
from diorama.runtime.tree.loading.project import MAX_DEPTH, PrefabError
from diorama.runtime.tree.node_paths import NodePathError, resolve
from diorama.runtime.tree.panorama_ref import PANORAMA_ADDRESS

if TYPE_CHECKING:
    from diorama.runtime.tree.scene_tree import SceneTree

_RawInFile = tuple[Json, SceneFile]


class FileFinder:
    """Searches the JSON of one scope of a tree: the scene itself, or one instance of a prefab.

    It reads JSON rather than nodes, so it also finds the files in deleted nodes and in the undo history.
    """

    def __init__(self, tree: SceneTree, scope: SceneScope | None = None) -> None:
        self._tree = tree
        self._project = tree.builder.project
        self._dimension = tree.dimension
        self._scope = scope or tree.scope
        self._file = self._scope.file

    def in_scene(self, data: Json = None) -> list[FileUse]:
        """Returns the files that the scope's own file names, or else those in `data`, a part or a copy of it."""
        data = data or self._file.data
        return [*self.in_settings(data), *(use for raw in raw_nodes(data["root"]) for use in self.in_node(raw))]

    def in_settings(self, data: Json) -> Iterator[FileUse]:
        for found in _files_in_settings(data):
            yield self._use(found, data)
        yield from self.in_connections(data)

    def in_connections(self, data: Json) -> Iterator[FileUse]:
        connections = data.get("connections")
        for number, raw in enumerate(connections if isinstance(connections, list) else ()):
            if not isinstance(arguments := value_at(raw, ("args",)), list):
                continue
            receiver = self._receiver(raw)
            if handler := self._handler(str(raw.get("handler")), receiver):
                for index, (parameter, value) in enumerate(zip(handler.parameters, arguments, strict=False)):
                    for found in files_in_value(parameter, value, ("connections", number, "args", index)):
                        use = self._use(found, data, receiver)
                        # Without its receiver, only finding the file shows that the argument was read rightly.
                        if receiver or _is_broadcast(raw) or (use.path and is_file(use.path)):
                            yield use

    def in_node(self, raw: Json) -> Iterator[FileUse]:
        """Yields the files that one raw node names, without its children's."""
        node = self._scope.root if raw is self._file.data["root"] else None
        for found in self._values_in_node(raw):
            yield self._use(found, raw, node)
        for at, name, arguments in call_keys_of(raw):
            handler = self._handler(name, None)
            for index, (parameter, value) in enumerate(
                zip(handler.parameters if handler else (), arguments, strict=False)
            ):
                uses = (self._use(it, raw) for it in files_in_value(parameter, value, (*at, index)))
                yield from (use for use in uses if use.path and is_file(use.path))

    def _use(self, found: FileValue, holder: Json, node: Node | None = None) -> FileUse:
        origin = node if found.starts_from_node else None
        return FileUse(found.url, found.kind, holder, found.address, self._file, origin)

    def _values_in_node(self, raw: Json) -> Iterator[FileValue]:
        yield from _files_in_node(raw, partial(self._fields_at, raw))
        if "script" in raw and (kind := self._project.scripts.get(str(value_at(raw, ("script", "name"))))):
            at = ("script", "props")
            yield from files_in_value(kind.props(self._dimension), value_at(raw, at), at)

    def _fields_at(self, raw: Json, names: list[str]) -> Fields:
        """Returns the props of the node that a path of names leads to, through prefabs. An unknown node has none."""
        layers = self._layers(raw, self._file)
        for name in names:
            children = ((child, file) for parent, file in layers for child in parent.get("children", ()))
            if not (found := next((it for it in children if it[0].get("name") == name), None)):
                return {}
            layers = self._layers(*found)
        node_type = self._project.types.get(str(layers[-1][0].get("type")))
        return node_type.fields if node_type else {}

    def _layers(self, raw: Json, file: SceneFile) -> list[_RawInFile]:
        """Returns a raw node, and then the root of each prefab that it is an instance of."""
        layers = [(raw, file)]
        while isinstance(url := raw.get("instance"), str) and url and len(layers) < MAX_DEPTH:
            try:
                file = self._project.prefab(url, file)
            except PrefabError:
                break
            raw = file.data["root"]
            layers.append((raw, file))
        return layers

    def _receiver(self, connection: Json) -> Node | None:
        if _is_broadcast(connection):
            return None
        try:
            return resolve(str(connection.get("to")), self._scope.root, self._scope.root)
        except NodePathError:
            # An autoload's root is the level's own node in Play, so a path in its argument starts from the level.
            found = None if self._scope.outer else find_in_autoloads(self._tree, str(connection.get("to")))
            return found if found and found.parent else None

    def _handler(self, name: str, receiver: Node | None) -> Handler | None:
        """A receiver may be spawned later, or come back by undo. Until then, any class with that handler stands in."""
        if receiver:
            owner = receiver.handler_owner(name)
            return owner.handlers[name] if owner else None
        classes = (*self._project.scripts.values(), *self._project.types.values())
        return next((it.handlers[name] for it in classes if name in it.handlers), None)


def _is_broadcast(raw_connection: Json) -> bool:
    return bool(raw_connection.get("toGroup") or raw_connection.get("toBehavior"))


def distinct_scopes(tree: SceneTree) -> list[SceneScope]:
    """Returns the scene's scope, and one for each prefab in each file that instances it."""
    scopes: dict[tuple[Path, Path], SceneScope] = {}
    for scope in tree.references.scopes():
        scopes.setdefault((scope.file.path, scope.root.sources[0].scope.file.path), scope)
    return list(scopes.values())


def file_uses(tree: SceneTree) -> list[FileUse]:
    """Returns the values that name files, in a scene and in all of its prefabs."""
    return [use for scope in distinct_scopes(tree) for use in FileFinder(tree, scope).in_scene()]


def files_by_format_alone(scene: SceneFile) -> Iterator[FileUse]:
    """Yields the files that can be found with no script, prefab or tree: instances, assets and Incanto's file props."""
    for found in _files_in_settings(scene.data):
        yield FileUse(found.url, found.kind, scene.data, found.address, scene)
    for raw in raw_nodes(scene.data["root"]):
        for found in _files_in_node(raw, lambda names: {}):
            yield FileUse(found.url, found.kind, raw, found.address, scene)


def _files_in_settings(data: Json) -> Iterator[FileValue]:
    yield from files_in_value(ASSETS, data.get("assets"), ("assets",))
    yield from files_in_value(PANORAMA, value_at(data, PANORAMA_ADDRESS), PANORAMA_ADDRESS)


def _files_in_node(raw: Json, fields_at: Callable[[list[str]], Fields]) -> Iterator[FileValue]:
    """Yields a node's prefab, and the files in its props and overrides. `fields_at` takes a path inside the node."""
    if "instance" in raw:
        yield from files_in_value(NODE_RECORD.fields["instance"], raw["instance"], ("instance",))
    for key in ("props", "overrides"):
        if key in raw:
            yield from files_in_node_props(fields_at([]), raw[key], (key,))
    if isinstance(overrides := raw.get(INNER_OVERRIDES), dict):
        for path, props in overrides.items():
            yield from files_in_node_props(fields_at(path.split("/")), props, (INNER_OVERRIDES, path))
