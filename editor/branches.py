"""Branches of a scene as scenes of their own, with the assets, actions and connections that they need."""

import copy
import posixpath
from collections.abc import Callable, Mapping

from editor.changes import SCENE
from editor.paths import connection_ends, raw_connections
from editor.transaction import Transaction
from runtime.export.asset_table import AssetTable
from runtime.export.unpack import put, written_in
from runtime.nodes.node import Node
from runtime.scene.jsontext import Json
from runtime.scene.links import Link
from runtime.scene.notes import Refers
from runtime.scene.scene_file import FORMAT, raw_nodes
from runtime.tree.references import Use
from runtime.tree.scene_tree import SceneTree


class Branches:
    """Its URLs still start from the folder of the scene that it came from."""

    def __init__(self, places: Mapping[Node, str], outside: Callable[[Use, Node], str], whole_wires: bool) -> None:
        """`places` gives each top its path in the new scene, and `outside` spells a path to a node that stays.

        A connection comes along if its emitter does, and with `whole_wires` only if all that it names does.
        """
        self.tree = tree = next(iter(places)).tree
        self.raws = [copy.deepcopy(top.sources[0].raw) for top in places]
        self._paths = {node: path + node.path[len(top.path) :] for top, path in places.items() for node in top.walk()}
        self._assets: dict[str, Json] = {}
        links, uses = tree.references.links(), [it for it in tree.references.uses(*Refers) if it.scope is tree.scope]
        numbers = {number for number, ends in connection_ends(tree, links).items() if ends.get("from") in self._paths}
        if whole_wires:
            numbers -= {use.reference.address[1] for use in uses if not use.owner and self._leaves(use)}
        self.connections = {number: copy.deepcopy(raw_connections(tree)[number]) for number in sorted(numbers)}
        originals = (id(raw) for top in places for raw in raw_nodes(top.sources[0].raw))
        twins = dict(zip(originals, (raw for top in self.raws for raw in raw_nodes(top)), strict=True))
        for use in uses:
            address = use.reference.address
            if use.owner in self._paths:
                put(twins[id(written_in(use))], address, self._text(use, outside))
            elif not use.owner and address[1] in self.connections:
                put(self.connections[int(address[1])], address[2:], self._text(use, outside))

    def scene(self, root: Json) -> Json:
        held = self.tree.scope.file.data.get("input")
        named = {
            node.get(name)
            for node in self._paths
            for name, field in node.fields.items()
            if isinstance(field, Link) and field.kind is Refers.ACTION
        }
        parts = {
            "input": {name: action for name, action in held.items() if name in named} if isinstance(held, dict) else {},
            "assets": self._assets,
            "root": root,
            "connections": list(self.connections.values()),
        }
        header = {"format": FORMAT, "type": "scene", "dimension": f"{self.tree.dimension}d", "name": root["name"]}
        return header | {key: value for key, value in parts.items() if value}

    def _leaves(self, use: Use) -> bool:
        return use.reference.kind is Refers.NODE and use.target() not in self._paths

    def _text(self, use: Use, outside: Callable[[Use, Node], str]) -> str:
        text, assets = use.reference.text, self.tree.settings["assets"]
        if use.reference.kind is Refers.ASSET and text.startswith("$") and text[1:] in assets:
            self._assets[text[1:]] = self.tree.scope.file.data["assets"][text[1:]]
        if use.reference.kind in (Refers.ASSET, Refers.ACTION) or (target := use.target()) is None:
            return text
        if target not in self._paths:
            return outside(use, target)
        return posixpath.relpath("/" + self._paths[target], "/" + (self._paths[use.owner] if use.owner else ""))


def add_assets(transaction: Transaction, table: AssetTable) -> None:
    for key, entry in table.added.items():
        transaction.set(SCENE, ("assets", key), entry)


def add_actions(transaction: Transaction, tree: SceneTree, actions: Json) -> None:
    """Those that the scene lacks."""
    for name, action in actions.items() if isinstance(actions, dict) else ():
        if name not in tree.settings["input"]:
            transaction.set(SCENE, ("input", name), action)
