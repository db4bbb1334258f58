"""Replaces prefab instances with plain nodes."""

import base64
import copy
import hashlib
from typing import NamedTuple

from runtime.export.asset_table import AssetTable
from runtime.nodes.node import Node
from runtime.scene.addresses import Address, with_value
from runtime.scene.jsontext import Json
from runtime.scene.notes import Refers
from runtime.scene.scene_file import SceneFile, raw_nodes
from runtime.scene.urls import INNER_OVERRIDES, following, scene_with_urls
from runtime.tree.builder import Builder
from runtime.tree.paths import spell
from runtime.tree.project import Project
from runtime.tree.references import Use
from runtime.tree.scope import Scope, props_key

_UNPACKED_KEYS = ("instance", "type", "props", "overrides", INNER_OVERRIDES, "children")


class Unpacked(NamedTuple):
    """An instance as plain JSON.

    `raw` lacks the children that the scene gave the instance. Prefabs inside it are still instances.
    """

    raw: Json
    connections: list[Json]


def unpack(instance: Node, assets: AssetTable, uses: list[Use]) -> Unpacked:
    """Unpacks one instance. `uses` are the references that its prefab makes."""
    own = instance.sources[0].raw
    _, prefab, _ = instance.sources[1]
    data = copy.deepcopy(prefab.file.data)
    copies_by_id = dict(zip(map(id, raw_nodes(prefab.file.data["root"])), raw_nodes(data["root"]), strict=True))
    for use in uses:
        text = _text_outside(use, assets)
        if text != use.reference.text:
            holder = copies_by_id[id(written_in(use))] if use.owner else data
            put(holder, use.reference.address, text)
    raw = scene_with_urls(data["root"], following(prefab.file.folder, instance.tree.scope.file.folder))
    _override(raw, [], own.get("overrides", {}))
    for path, props in own.get(INNER_OVERRIDES, {}).items():
        _override(raw, path.split("/"), props)
    groups = list(dict.fromkeys([*own.get("groups", ()), *raw.get("groups", ())]))
    raw |= {key: it for key, it in own.items() if key not in _UNPACKED_KEYS}
    if groups:
        raw["groups"] = groups
    return Unpacked(raw, data.get("connections", []))


def flattened(scene: SceneFile, project: Project) -> SceneFile:
    """Returns a copy of an error-free scene with every instance unpacked. A scene always gives the same uids."""
    scene = SceneFile(copy.deepcopy(scene.data), scene.path, scene.style)
    while _unpack_one_level(scene, project):
        pass
    return scene


def written_in(use: Use) -> Json:
    """Returns the raw node that holds a reference: its owner's, or the instance's for an inner override."""
    assert use.owner
    key, *rest = use.reference.address
    holder = list(use.owner.lineage())[str(rest[0]).count("/") + 1] if key == INNER_OVERRIDES else use.owner
    return next(source.raw for source in holder.sources if source.scope is use.scope)


def put(holder: Json, address: Address, value: Json) -> None:
    holder[address[0]] = with_value(holder.get(address[0]), address[1:], value)


def _unpack_one_level(scene: SceneFile, project: Project) -> bool:
    tree = Builder(scene, project).tree
    assets = AssetTable(scene)
    uses: dict[Scope, list[Use]] = {}
    for use in tree.references.uses(*Refers):
        uses.setdefault(use.scope, []).append(use)
    instances = [node for node in tree.root.walk() if node.is_instance and not node.key.inner]
    if instances:
        for use in uses.get(tree.scope, ()):
            # A name that is unique in its instance may not be unique in the whole scene.
            if use.owner and use.reference.text.startswith("%") and _is_in_an_instance(use.owner):
                put(written_in(use), use.reference.address, _text_outside(use, assets))
    results = [(node, unpack(node, assets, uses.get(node.sources[1].scope, []))) for node in instances]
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
        put(scene.data, ("assets", key), entry)
    return bool(instances)


def _is_in_an_instance(node: Node) -> bool:
    return any(above.is_instance for above in node.lineage())


def _text_outside(use: Use, assets: AssetTable) -> str:
    """Returns the text that a prefab's reference needs in order to mean the same in the scene itself."""
    text, file = use.reference.text, use.scope.file
    if use.reference.kind is Refers.ASSET:
        is_key = text.startswith("$") and text[1:] in use.scope.settings["assets"]
        return assets.adopt(text[1:], file.data["assets"][text[1:]], file.folder) if is_key else text
    if use.reference.kind is Refers.ACTION or (target := use.target()) is None:
        return text
    if use.owner:
        return spell(target, use.owner, use.root, like=".") if text.startswith("%") else text
    return spell(target, target.tree.root, target.tree.root, like="/root" if text.startswith("/") else ".")


def _override(raw: Json, steps: list[str], props: Json) -> None:
    """Writes overrides into the node at the path `steps`. Inside a nested instance, they stay overrides."""
    child = next((it for it in raw.get("children", ()) if steps and it.get("name") == steps[0]), None)
    if child is not None:
        _override(child, steps[1:], props)
    elif not steps or raw.get("instance"):
        for name, value in props.items():
            put(raw, (INNER_OVERRIDES, "/".join(steps), name) if steps else (props_key(raw), name), value)


def _derived_uid(seed: str) -> str:
    return "n_" + base64.b32encode(hashlib.sha256(seed.encode(errors="replace")).digest()).decode()[:16].lower()
