"""Extracts subtrees as a scene of their own, with the assets, input actions and connections that they need."""

import posixpath
from collections.abc import Callable, Mapping

from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.node_path_updates import connection_ends, raw_connections
from diorama.editor.document.transaction import Transaction
from diorama.runtime.export.scene_json.asset_table import AssetTable
from diorama.runtime.export.scene_json.unpack_prefabs import raw_node_of, set_at_address
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.json_text import Json, deep_copy
from diorama.runtime.scene.scene_file import FORMAT, raw_nodes
from diorama.runtime.tree.files.finder import FileFinder
from diorama.runtime.tree.files.uses import FileUse
from diorama.runtime.tree.references import ReferenceUse
from diorama.runtime.tree.scene_tree import SceneTree, tree_of


class ExtractedSubtrees:
    """Copies of subtrees. Their URLs are still relative to the folder of the scene that they came from."""

    def __init__(
        self,
        root_paths: Mapping[Node, str],
        outside: Callable[[ReferenceUse, Node], str],
        internal_connections_only: bool,
    ) -> None:
        """Copies the subtrees whose roots are the keys of `root_paths`.

        `root_paths` gives each root its path in the new scene, and `outside` returns the path to write for a node
        that is not copied. A connection is copied if its emitter is, and with `internal_connections_only` only if
        every node that it names is.
        """
        self.tree = tree = tree_of(next(iter(root_paths)))
        self.raw_roots = [deep_copy(root.sources[0].raw) for root in root_paths]
        self._paths = {
            node: path + node.path[len(root.path) :] for root, path in root_paths.items() for node in root.walk()
        }
        self._assets: dict[str, Json] = {}
        links = tree.references.links()
        uses = [use for use in tree.references.uses(*ReferenceKind) if use.scope is tree.scope]
        numbers = {number for number, ends in connection_ends(tree, links).items() if ends.get("from") in self._paths}
        if internal_connections_only:
            numbers -= {use.reference.address[1] for use in uses if not use.owner and self._points_outside(use)}
        self.connections = {number: deep_copy(raw_connections(tree)[number]) for number in sorted(numbers)}
        originals = (id(raw) for root in root_paths for raw in raw_nodes(root.sources[0].raw))
        copies = dict(zip(originals, (raw for root in self.raw_roots for raw in raw_nodes(root)), strict=True))
        for use in uses:
            address = use.reference.address
            if use.owner in self._paths:
                set_at_address(copies[id(raw_node_of(use))], address, self._rewritten_reference(use, outside))
            elif not use.owner and address[1] in self.connections:
                set_at_address(self.connections[int(address[1])], address[2:], self._rewritten_reference(use, outside))

    def to_scene(self, root: Json) -> Json:
        actions = self.tree.scope.file.data.get("input")
        if not isinstance(actions, dict):
            actions = {}
        used_actions = {
            node.get(name)
            for node in self._paths
            for name, field in node.fields.items()
            if isinstance(field, ReferenceField) and field.kind is ReferenceKind.ACTION
        }
        parts = {
            "input": {name: action for name, action in actions.items() if name in used_actions},
            "assets": self._assets,
            "root": root,
            "connections": list(self.connections.values()),
        }
        header = {"format": FORMAT, "type": "scene", "dimension": f"{self.tree.dimension}d", "name": root["name"]}
        return header | {key: value for key, value in parts.items() if value}

    def file_uses(self, scene: Json) -> list[FileUse]:
        """Returns the values that name files in the result of `to_scene`."""
        finder = FileFinder(self.tree)
        uses = [use for use in finder.in_scene(scene) if use.address[0] != "connections"]
        # The copied connections have new paths, so only the originals tell which handlers they call.
        new_numbers: dict[object, int] = {old: new for new, old in enumerate(self.connections)}
        for use in finder.in_connections(self.tree.scope.file.data):
            key, number, *rest = use.address
            if number in new_numbers:
                uses.append(use._replace(holder=scene, address=(key, new_numbers[number], *rest)))
        return uses

    def _points_outside(self, use: ReferenceUse) -> bool:
        return use.reference.kind is ReferenceKind.NODE and use.target() not in self._paths

    def _rewritten_reference(self, use: ReferenceUse, outside: Callable[[ReferenceUse, Node], str]) -> str:
        text, assets = use.reference.text, self.tree.settings["assets"]
        if use.reference.kind is ReferenceKind.ASSET and text.startswith("$") and text[1:] in assets:
            self._assets[text[1:]] = self.tree.scope.file.data["assets"][text[1:]]
        if use.reference.kind not in (ReferenceKind.NODE, ReferenceKind.TEMPLATE) or (target := use.target()) is None:
            return text
        if target not in self._paths:
            return outside(use, target)
        return posixpath.relpath("/" + self._paths[target], "/" + (self._paths[use.owner] if use.owner else ""))


def add_assets(transaction: Transaction, table: AssetTable) -> None:
    for key, entry in table.added.items():
        transaction.set(SCENE_HANDLE, ("assets", key), entry)


def add_missing_actions(transaction: Transaction, tree: SceneTree, actions: Json) -> None:
    """Adds the input actions that the scene does not have yet."""
    if not isinstance(actions, dict):
        return
    for name, action in actions.items():
        if name not in tree.settings["input"]:
            transaction.set(SCENE_HANDLE, ("input", name), action)
