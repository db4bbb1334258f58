"""Builds nodes from raw JSON, expanding prefabs and applying defaults, for both the preview and Play."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.nodes.core.node import Node, NodeKey, depth_of
from diorama.runtime.nodes.core.placeholder import PlaceholderNode
from diorama.runtime.nodes.core.source import NodeSource, SceneScope
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.json_address import MISSING, value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.progress import raise_if_cancelled
from diorama.runtime.scene.scene_file import MAX_NODES, SceneFile
from diorama.runtime.scene.steps import Steps, run_to_end
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.loading.changed_props import changed_plain_props
from diorama.runtime.tree.loading.custom_layers import layered_values
from diorama.runtime.tree.loading.node_reader import NODE_RECORD, read_props, read_script, read_type
from diorama.runtime.tree.loading.project import (
    MAX_DEPTH,
    MAX_ELEMENTS,
    TOO_MANY_ELEMENTS,
    PrefabError,
    Project,
    too_many_nodes,
)
from diorama.runtime.tree.loading.readings import NodeReading
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.scripts.reserved_names import is_reserved_class_name
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FAILED

HandleOf = Callable[[Json], int]


class _ParsedNode(NamedTuple):
    node_type: type[Node]
    sources: list[NodeSource]
    keys: list[Values]  # one for each source
    values: Values

    def reading(self) -> NodeReading:
        own, innermost = self.keys[0], self.keys[-1]
        groups = tuple(dict.fromkeys([group for keys in self.keys for group in keys["groups"]]))
        script = next((keys["script"] for keys in self.keys if keys["script"]["name"]), own["script"])
        type_name = innermost["type"] or "Node"
        return NodeReading(
            self.node_type, type_name, own["name"], groups, script["name"], script["props"], self.values, self.sources
        )


class TreeBuilder:
    """Builds and updates a SceneTree. An invalid value never stops it: the node records it and uses the default."""

    def __init__(
        self,
        scene: SceneFile,
        project: Project | None = None,
        handle_of: HandleOf | None = None,
        readings: dict[NodeKey, NodeReading] | None = None,
        in_steps: bool = False,
    ) -> None:
        """Builds the tree. `handle_of` returns a raw node's handle. Raises SceneError only past the size limits.

        A node that is in `readings` is built from that, and its JSON is not read. With `in_steps`, the tree has no
        nodes until the caller has run `initial_steps`.
        """
        self.project = project or Project()
        self.project.check_size_limits(scene)
        self._counter = itertools.count(1)
        self._given_handles = handle_of
        self._handle_of = handle_of or (lambda _: next(self._counter))
        self.tree = SceneTree(scene, self)
        self._node_count = 0
        self._bulk_left: float = MAX_ELEMENTS
        self._readings = readings or {}
        self.initial_steps = self._build_tree()
        if not in_steps:
            run_to_end(self.initial_steps)

    def build_again(self) -> SceneTree:
        """Builds a new tree of the same scene, whose nodes have the same keys."""
        return TreeBuilder(self.tree.scope.file, self.project, self._given_handles).tree

    def build_other_scene(self, path: Path) -> SceneTree:
        """Builds the tree of another scene in the same project. Raises SceneError."""
        return TreeBuilder(self.project.read(path), self.project).tree

    def spawned_key(self) -> NodeKey:
        """Returns a new key for a spawned node. Its handle is negative, since no document holds the node."""
        return NodeKey(-next(self._counter))

    def insert(self, raw: Json, parent: Node, index: int) -> None:
        """Builds and attaches a node. `index` counts only the parent's own children, which follow its prefab's."""
        self.tree.attach(self._build_under(parent, raw), parent, inherited_child_count(parent) + index)

    def insert_inherited(self, raw: Json, scope: SceneScope, parent: Node, index: int) -> None:
        """Builds and attaches a node that has been added to the prefab of `scope`."""
        self._node_count = len(self.tree.nodes)
        key = NodeKey(parent.key.handle, (*parent.key.inner, index))
        self.tree.attach(run_to_end(self._build(raw, scope, parent, key, depth_of(parent) + 1)), parent, index)

    def spawn(self, raw: Json, parent: Node) -> Node:
        self._handle_of = lambda _: self.spawned_key().handle
        self.insert(raw, parent, len(parent.children) - inherited_child_count(parent))
        return parent.children[-1]

    def append_with_handle(self, raw: Json, parent: Node, handle: int) -> None:
        """Adds a childless node that no document holds, such as an instance, under a handle of the caller's choice."""
        self._handle_of = lambda _: handle
        self.insert(raw, parent, len(parent.children) - inherited_child_count(parent))

    def rebuild(self, node: Node) -> None:
        """Rebuilds one of the scene's own nodes after a change to its prefab. The root keeps its type."""
        if parent := node.parent:
            index = self.tree.index_of(node)
            fresh = self._build_under(parent, node.sources[0].raw, in_place_of=node)
            self.tree.detach(node)
            self.tree.attach(fresh, parent, index)
            return
        for child in reversed(node.children.copy()):
            self.tree.detach(child)
        self._node_count = 1
        node.sources = node.sources[:1]
        self.refresh(node)
        for index, child in enumerate(run_to_end(self._build_children(node, depth=1))):
            self.tree.attach(child, node, index)

    def refresh(self, node: Node) -> None:
        """Reads a node's JSON again, after a change to anything but its type, instance or children."""
        old_values, old_names, old_script = node.values, (node.name, node.groups), node.script
        self._apply_parsed(node, self._reread(node))
        if node.script != old_script:  # a material is fixed to the nodes that a script may move
            for it in node.walk():
                it.invalidate_visuals()
        if (node.name, node.groups) != old_names:
            self.tree.clear_lookup_caches()
        for name in node.fields:
            if not same_value(old_values.get(name), node.values.get(name)):
                node.sync_prop(name)
                self.tree.notify_changed(node, name)
        self.tree.notify_json_changed(node)

    def refresh_keys(self, replaced: list[tuple[Node, str, Json]]) -> None:
        """Like `refresh`, given each node, its key that changed, and the old value. It reads only the changed props.

        Each stage runs for all nodes before the next, since short loops run about twice as fast as one long one.
        """
        self.set_plain_props([(node, changed_plain_props(node, key, old)) for node, key, old in replaced])

    def set_plain_props(self, read: Sequence[tuple[Node, Values | None]]) -> None:
        """Applies what `changed_plain_props` returned for each node."""
        changed = []
        for node, values in read:
            if values is None:
                self.refresh(node)
                continue
            for name, value in values.items():
                if not same_value(node.values.get(name, MISSING), value):
                    changed.append((node, name))
                if value is MISSING:
                    node.values.pop(name, None)
                else:
                    node.values[name] = value
        for node, name in changed:
            node.sync_prop(name)
        for node, name in changed:
            self.tree.notify_changed(node, name)

    def reload_scripts(self) -> list[Node]:
        """Applies the project's current scripts. Returns the nodes that need a rebuild because their type changed."""
        root = self.tree.root
        retyped = []
        for node in root.walk():
            may_differ = isinstance(node, PlaceholderNode) or not is_reserved_class_name(node.type_name)
            if may_differ and (kind := self._reread(node).node_type) is not type(node):
                if node is root:
                    root.__class__ = kind  # everything holds on to the root, so it can't be replaced
                else:
                    retyped.append(node)
                    continue
            if may_differ or node is root or (node.script and not is_reserved_class_name(node.script)):
                self.refresh(node)
        return retyped

    def add_scripts(self, project: Project) -> None:
        """Moves a tree that was built without scripts to a project with them, which must define none of its types."""
        self.project = project
        with self.tree.batch():
            for node in self.tree.root.walk():
                has_own_script = node.script and not is_reserved_class_name(node.script)
                if has_own_script or isinstance(node, PlaceholderNode) or not node.parent:  # the root reports failures
                    self.refresh(node)
        self.tree.sort_behaviors()

    def _build_tree(self) -> Steps[None]:
        scope = self.tree.scope
        root = yield from self._build(scope.file.data["root"], scope, None, None, depth=1)
        self.tree.set_root(root)
        self._readings = {}
        self._bulk_left = math.inf  # later edits are never stopped halfway. A check warns of the size instead.

    def _reread(self, node: Node) -> _ParsedNode:
        return self._read(node.sources[0].raw, node.sources[0].scope, node.sources)

    def _build_under(self, parent: Node, raw: Json, in_place_of: Node | None = None) -> Node:
        self._node_count = len(self.tree.nodes) - (sum(1 for _ in in_place_of.walk()) if in_place_of else 0)
        return run_to_end(self._build(raw, self.tree.scope, parent, None, depth=depth_of(parent) + 1))

    def _build(self, raw: Json, scope: SceneScope, parent: Node | None, key: NodeKey | None, depth: int) -> Steps[Node]:
        self._node_count += 1
        raise_if_cancelled()
        if depth > MAX_DEPTH or self._node_count > MAX_NODES:
            raise too_many_nodes(self.tree.scope.file)
        key = key or NodeKey(self._handle_of(raw))
        if reading := self._readings.get(key):
            node = reading.node_type(self.tree, parent, key)
            self._apply_reading(node, reading, reading.sources_in(scope, raw))
        else:
            parsed = self._read(raw, scope, [])
            node = parsed.node_type(self.tree, parent, key)
            self._apply_parsed(node, parsed)
        self._bulk_left -= node.generated_element_count
        if self._bulk_left < 0:
            raise SceneError.in_file(
                self.tree.scope.file.path, "too-large", f"{TOO_MANY_ELEMENTS} '{node.name}' is past that."
            )
        for name in node.values:
            node.sync_prop(name)
        yield
        node.children += yield from self._build_children(node, depth)
        return node

    def _build_children(self, node: Node, depth: int) -> Steps[list[Node]]:
        """A prefab's children come before those that an instance adds."""
        children: list[Node] = []
        for raw, scope, _ in reversed(node.sources):
            for child in raw.get("children", ()):
                key = None if scope is self.tree.scope else NodeKey(node.key.handle, (*node.key.inner, len(children)))
                children.append((yield from self._build(child, scope, node, key, depth + 1)))
        return children

    def _read(self, raw: Json, scope: SceneScope, known: list[NodeSource]) -> _ParsedNode:
        """Parses a raw node. `known` holds its earlier sources, whose prefab scopes its children already use."""
        source = NodeSource(raw, scope, Diagnostics())
        keys = NODE_RECORD.read(raw, (), source.diagnostics)
        if keys["script"]["name"]:
            props = read_script(keys["script"], self.project, self.tree.dimension, source.diagnostics)
            keys = keys | {"script": keys["script"] | {"props": props}}
        prefab: SceneFile | None = None
        if len(known) > 1:
            prefab = known[1].scope.file
        elif keys["instance"]:
            prefab = self._load_prefab(keys["instance"], source)
        if not prefab:
            node_type = read_type(keys, self.project, self.tree.dimension, source.diagnostics)
            holder = "overrides" if keys["instance"] else "props"
            values = read_props(node_type, keys[holder], (holder,), source.diagnostics)
            parsed = _ParsedNode(node_type, [source], [keys], layered_values(node_type, {}, values, scope))
        else:
            inner_scope = known[1].scope if len(known) > 1 else SceneScope(prefab, self.tree.dimension, scope)
            inner = self._read(prefab.data["root"], inner_scope, known[1:])
            overrides = read_props(inner.node_type, keys["overrides"], ("overrides",), source.diagnostics)
            values = layered_values(inner.node_type, inner.values, overrides, scope)
            parsed = _ParsedNode(inner.node_type, [source, *inner.sources], [keys, *inner.keys], values)
        unused, used = ("props", "overrides") if keys["instance"] else ("overrides", "props")
        if keys[unused]:
            source.diagnostics.warn(
                "unknown-key", f"This node's '{unused}' are not used. Put them in '{used}'.", (unused,)
            )
        return parsed

    def _load_prefab(self, url: str, source: NodeSource) -> SceneFile | None:
        try:
            prefab = self.project.prefab(url, source.scope.file)
            if source.scope.is_within(prefab):
                raise PrefabError("prefab-cycle", f"The prefab '{url}' contains itself.")
        except PrefabError as error:
            source.diagnostics.error(error.code, str(error), ("instance",))
            return None
        return prefab

    def _apply_reading(self, node: Node, reading: NodeReading, sources: list[NodeSource]) -> None:
        node.sources = sources
        node.values = reading.values
        node.name = reading.name
        node.set_type_name(reading.type_name)
        node.groups = reading.groups
        node.script, node.script_values = reading.script, reading.script_values
        kind = self.project.behavior(node.script, self.tree.dimension) if node.script else None
        node.behavior = kind(node) if kind else None
        for source in sources[1:]:
            source.scope.root = node

    def _apply_parsed(self, node: Node, parsed: _ParsedNode) -> None:
        self._apply_reading(node, parsed.reading(), parsed.sources)
        if not node.parent:
            for failure in self.project.script_folder.failures:
                parsed.sources[0].diagnostics.error(SCRIPT_FAILED, str(failure))
        node.override_sources = list(_inner_overrides(node))[::-1] if node.key.inner else []
        for patch in reversed(node.override_sources):
            overrides = read_props(type(node), patch.props, patch.raw["at"], patch.diagnostics)
            node.values = layered_values(type(node), node.values, overrides, patch.scope)


def _inner_overrides(node: Node) -> Iterator[NodeSource]:
    """Yields a node's overrides from the innermost instance outward. Each applies only to its own prefab's nodes."""
    if not node.parent:
        return
    enclosing_scopes = list(node.sources[0].scope.chain())
    path = node.name
    for ancestor in node.parent.self_and_ancestors():
        for source, prefab in reversed(list(itertools.pairwise(ancestor.sources))):
            props = value_at(source.raw, (INNER_OVERRIDES, path))
            if isinstance(props, dict) and prefab.scope in enclosing_scopes:
                yield NodeSource({"at": (INNER_OVERRIDES, path), "props": props}, source.scope, Diagnostics())
        path = f"{ancestor.name}/{path}"


def inherited_child_count(node: Node) -> int:
    return sum(len(source.raw.get("children", ())) for source in node.sources[1:])
