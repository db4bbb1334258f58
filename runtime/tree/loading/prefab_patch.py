"""Updates the instances of a changed prefab in place, which is several times quicker than building them again."""

import json
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import NodeSource, SceneScope, props_key
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import poll_cancel
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.urls import resolve_url
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.loading.changed_props import changed_plain_props
from diorama.runtime.tree.loading.node_reader import PROP_ALIASES
from diorama.runtime.tree.loading.project import PrefabError

_BATCH_NODES = 200


class _NewVersion(NamedTuple):
    file: SceneFile
    raws: dict[int, Json]  # by the id of each raw node of the old version


class PrefabPatch:
    """Follows new values of props, and new nodes at the ends of lists of children. Other changes need a rebuild."""

    def __init__(self, builder: TreeBuilder, changed: set[Path]) -> None:
        """`changed` are the paths of the prefabs that the project has just dropped from its cache."""
        self.to_rebuild: list[Node] = []  # the instances that it can't update
        self._builder = builder
        self._changed = changed
        self._is_changed: dict[tuple[Path, str], bool] = {}
        self._versions: dict[int, _NewVersion | None] = {}  # by the id of the old version
        self._scopes: dict[SceneScope, _NewVersion] = {}
        self._plain_changes: dict[int, Values | None] = {}  # by the id of an old raw node
        for node in builder.tree.root.walk():
            if not self._plan(node):
                self.to_rebuild.append(node)

    def apply(self) -> None:
        """Call it after `to_rebuild` have been rebuilt."""
        for scope, version in self._scopes.items():
            scope.file = version.file
        plain: list[tuple[Node, Values]] = []
        for node in list(self._builder.tree.root.walk()):
            poll_cancel()
            old_sources = node.sources
            if any(source.scope in self._scopes for source in old_sources):
                node.sources = [self._new_source(source) for source in old_sources]
                if (values := self._plain_values(node, old_sources)) is None:
                    self._builder.refresh(node)
                elif values:
                    plain.append((node, values))
                self._add_children(node, old_sources)
            if len(plain) == _BATCH_NODES:
                self._builder.set_plain_props(plain)
                plain = []
        self._builder.set_plain_props(plain)

    def _plan(self, node: Node) -> bool:
        """Notes the scopes of the node's changed prefabs, and returns False if one of them needs a rebuild."""
        for index, (raw, scope, _) in enumerate(node.sources):
            if not isinstance(url := raw.get("instance"), str) or not self._names_changed_file(scope.file, url):
                continue
            if index + 1 == len(node.sources):  # it could not be read before
                return False
            inner_scope = node.sources[index + 1].scope
            if id(inner_scope.file) not in self._versions:
                self._versions[id(inner_scope.file)] = self._new_version(inner_scope.file, scope.file, url)
            if not (version := self._versions[id(inner_scope.file)]):
                return False
            self._scopes[inner_scope] = version
        return not self._has_children_in_the_way(node)

    def _names_changed_file(self, holder: SceneFile, url: str) -> bool:
        if (holder.path, url) not in self._is_changed:
            self._is_changed[holder.path, url] = resolve_url(url, holder.folder) in self._changed
        return self._is_changed[holder.path, url]

    def _new_version(self, old: SceneFile, holder: SceneFile, url: str) -> _NewVersion | None:
        try:
            new = self._builder.project.prefab(url, holder)
        except PrefabError:
            return None
        raws: dict[int, Json] = {}
        pairs = [(old.data["root"], new.data["root"])]
        for before, after in pairs:
            old_children, new_children = before.get("children", ()), after.get("children", ())
            if len(new_children) < len(old_children) or not _same_except(before, after, props_key(before), "children"):
                return None
            raws[id(before)] = after
            pairs += zip(old_children, new_children, strict=False)
        return _NewVersion(new, raws) if _same_except(old.data, new.data, "root") else None

    def _has_children_in_the_way(self, node: Node) -> bool:
        """A new child would come before those that an outer prefab adds, whose keys hold their places."""
        has_later_children = False
        for source in node.sources:
            new = self._new_source(source)
            if has_later_children and len(_children(new)) > len(_children(source)):
                return True
            has_later_children |= source.scope.outer is not None and bool(_children(new))
        return False

    def _new_source(self, source: NodeSource) -> NodeSource:
        version = self._scopes.get(source.scope)
        return NodeSource(version.raws[id(source.raw)], source.scope, source.diagnostics) if version else source

    def _plain_values(self, node: Node, old_sources: list[NodeSource]) -> Values | None:
        """Returns the props that have changed, or None if the node must be read again."""
        values: Values = {}
        for old, new in zip(old_sources, node.sources, strict=True):
            if old is new:
                continue
            if id(old.raw) not in self._plain_changes:
                self._plain_changes[id(old.raw)] = _plain_changes(node, old, new)
            if (changes := self._plain_changes[id(old.raw)]) is None:
                return None
            others = (name for layer in node.prop_layers if layer is not new for name in layer.props)
            if changes and any(PROP_ALIASES.get(name, name) in changes for name in others):
                return None
            values |= changes
        return values

    def _add_children(self, node: Node, old_sources: list[NodeSource]) -> None:
        index = 0
        for old, new in zip(reversed(old_sources), reversed(node.sources), strict=True):
            index += len(_children(old))
            for raw in _children(new)[len(_children(old)) :]:
                self._builder.insert_inherited(raw, new.scope, node, index)
                index += 1


def _children(source: NodeSource) -> Json:
    return source.raw.get("children", ())


def _same(first: Json, second: Json) -> bool:
    """The order of keys counts, as it does for custom properties."""
    return json.dumps(first) == json.dumps(second)


def _same_except(first: Json, second: Json, *skipped: str) -> bool:
    return _same(*({key: it for key, it in raw.items() if key not in skipped} for raw in (first, second)))


def _plain_changes(node: Node, old: NodeSource, new: NodeSource) -> Values | None:
    key = props_key(old.raw)
    before, after = old.raw.get(key, {}), new.raw.get(key, {})
    if _same(before, after):
        return {}
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return None
    # Unchanged props are told by their identity.
    before = {name: after[name] if name in after and _same(it, after[name]) else it for name, it in before.items()}
    changes = changed_plain_props(node, key, before, new)
    return None if changes is None or CUSTOM_PROPERTIES in changes else changes
