"""Replaces prefab instances with plain nodes."""

import base64
import copy
import hashlib
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.export.scene_json.asset_table import AssetTable
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import SceneScope, props_key
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES, overridden_by_name, typed_entries
from diorama.runtime.scene.json_address import Address, value_at, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SceneFile, raw_nodes
from diorama.runtime.scene.urls import INNER_OVERRIDES, url_rebaser
from diorama.runtime.tree.files.finder import FileFinder
from diorama.runtime.tree.files.rewriting import url_after_move
from diorama.runtime.tree.files.uses import FileUse
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.node_paths import path_to
from diorama.runtime.tree.references import ReferenceUse
from diorama.runtime.tree.scene_tree import SceneTree, tree_of

_UNPACKED_KEYS = ("instance", "type", "props", "overrides", INNER_OVERRIDES, "children")


class UnpackedInstance(NamedTuple):
    """An instance as plain JSON.

    `raw` lacks the children that the scene gave the instance. Prefabs inside it are still instances.
    """

    raw: Json
    connections: list[Json]


def unpack(
    instance: Node, assets: AssetTable, uses: list[ReferenceUse], origin: Path | None = None
) -> UnpackedInstance:
    """Unpacks one instance. `uses` are the references that its prefab makes.

    `origin` is the folder of the file that first held the instance, if it came here by unpacking another.
    """
    own = instance.sources[0].raw
    _, prefab, _ = instance.sources[1]
    data = copy.deepcopy(prefab.file.data)
    copies_by_id = dict(zip(map(id, raw_nodes(prefab.file.data["root"])), raw_nodes(data["root"]), strict=True))
    for use in uses:
        text = _reference_after_unpacking(use, assets)
        if text != use.reference.text:
            holder = copies_by_id[id(raw_node_of(use))] if use.owner else data
            set_at_address(holder, use.reference.address, text)
    folder = instance.tree.scope.file.folder
    new_url, from_origin = url_after_move(prefab.file, folder), url_rebaser(origin or folder, folder)
    for file in FileFinder(tree_of(instance), prefab).in_scene():
        url = from_origin(file.url) if file.node is instance else new_url(file)
        set_at_address(copies_by_id.get(id(file.holder), data), file.address, url)
    raw = data["root"]
    _apply_overrides(raw, [], own.get("overrides", {}))
    for path, props in own.get(INNER_OVERRIDES, {}).items():
        _apply_overrides(raw, path.split("/"), props)
    groups = list(dict.fromkeys([*own.get("groups", ()), *raw.get("groups", ())]))
    raw |= {key: it for key, it in own.items() if key not in _UNPACKED_KEYS}
    if groups:
        raw["groups"] = groups
    return UnpackedInstance(raw, data.get("connections", []))


def flattened(tree: SceneTree) -> SceneTree:
    """Returns a copy of an error-free scene with every instance unpacked. A scene always gives the same uids."""
    original, project = tree.scope.file, tree.builder.project
    scene = SceneFile(copy.deepcopy(original.data), original.path, original.style)
    origins = {node.path: node.sources[0].scope.file.folder for node in tree.root.walk() if node.is_instance}
    tree = TreeBuilder(scene, project).tree
    while _unpack_one_level(tree, origins):
        tree = TreeBuilder(scene, project).tree
    return tree


def level_arguments_after_unpacking(tree: SceneTree, instances: Collection[Node]) -> list[tuple[FileUse, str]]:
    """Returns the new URLs for the scene's connections to GameFlows inside these instances.

    Such a URL starts from the prefab's folder until the GameFlow's node becomes the scene's own.
    """
    scopes = {instance.sources[1].scope for instance in instances}
    scene = tree.scope.file
    return [
        (use, url_rebaser(use.relative_to.folder, scene.folder)(use.url))
        for use in FileFinder(tree).in_connections(scene.data)
        if use.node and use.node.sources[0].scope in scopes
    ]


def raw_node_of(use: ReferenceUse) -> Json:
    """Returns the raw node that holds a reference: its owner's, or the instance's for an inner override."""
    assert use.owner
    key, *rest = use.reference.address
    holder = list(use.owner.self_and_ancestors())[str(rest[0]).count("/") + 1] if key == INNER_OVERRIDES else use.owner
    return next(source.raw for source in holder.sources if source.scope is use.scope)


def set_at_address(holder: Json, address: Address, value: Json) -> None:
    holder[address[0]] = with_value(holder.get(address[0]), address[1:], value)


def _unpack_one_level(tree: SceneTree, origins: dict[str, Path]) -> bool:
    """Unpacks the scene's own instances in its JSON, which leaves the tree out of date. Returns whether it had any."""
    scene = tree.scope.file
    assets = AssetTable(scene)
    uses: dict[SceneScope, list[ReferenceUse]] = {}
    for use in tree.references.uses(*ReferenceKind):
        uses.setdefault(use.scope, []).append(use)
    instances = [node for node in tree.root.walk() if node.is_instance and not node.key.inner]
    if instances:
        for use in uses.get(tree.scope, ()):
            # A name that is unique in its instance may not be unique in the whole scene.
            if use.owner and use.reference.text.startswith("%") and _is_in_an_instance(use.owner):
                set_at_address(raw_node_of(use), use.reference.address, _reference_after_unpacking(use, assets))
    for file, url in level_arguments_after_unpacking(tree, instances):
        set_at_address(scene.data, file.address, url)
    results = [
        (node, unpack(node, assets, uses.get(node.sources[1].scope, []), origins.get(node.path))) for node in instances
    ]
    for node, (raw, connections) in results:
        own = node.sources[0].raw
        for inner in raw_nodes(raw):
            if "uid" in inner and not (inner is raw and "uid" in own):
                inner["uid"] = _derived_uid(f"{node.path} {inner['uid']}")
        children = [*raw.get("children", ()), *own.get("children", ())]
        own.clear()
        own.update(raw)
        if children:
            own["children"] = children
        if connections:
            scene.data.setdefault("connections", []).extend(connections)
    for key, entry in assets.added.items():
        set_at_address(scene.data, ("assets", key), entry)
    return bool(instances)


def _is_in_an_instance(node: Node) -> bool:
    return any(above.is_instance for above in node.self_and_ancestors())


def _reference_after_unpacking(use: ReferenceUse, assets: AssetTable) -> str:
    """Returns the text that a prefab's reference needs in order to mean the same in the scene itself."""
    text, file = use.reference.text, use.scope.file
    if use.reference.kind is ReferenceKind.ASSET:
        is_key = text.startswith("$") and text[1:] in use.scope.settings["assets"]
        return assets.import_entry(text[1:], file.data["assets"][text[1:]], file.folder) if is_key else text
    if use.reference.kind in (ReferenceKind.ACTION, ReferenceKind.FILE) or (target := use.target()) is None:
        return text
    if use.owner:
        return path_to(target, use.owner, use.root, like=".") if text.startswith("%") else text
    return path_to(target, target.tree.root, target.tree.root, like="/root" if text.startswith("/") else ".")


def _apply_overrides(raw: Json, steps: list[str], props: Json) -> None:
    """Writes overrides into the node at the path `steps`. Inside a nested instance, they stay overrides."""
    child = next((it for it in raw.get("children", ()) if steps and it.get("name") == steps[0]), None)
    if child is not None:
        _apply_overrides(child, steps[1:], props)
    elif not steps or raw.get("instance"):
        for name, value in props.items():
            address = (INNER_OVERRIDES, "/".join(steps), name) if steps else (props_key(raw), name)
            if name == CUSTOM_PROPERTIES and (declared := typed_entries(value_at(raw, address))):
                value = copy.deepcopy(overridden_by_name(declared, value))
            set_at_address(raw, address, value)


def _derived_uid(seed: str) -> str:
    return "n_" + base64.b32encode(hashlib.sha256(seed.encode(errors="replace")).digest()).decode()[:16].lower()
