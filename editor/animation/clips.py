"""Adds an AnimationPlayer, and adds, renames and deletes its clips. Each is one undo step."""

from diorama.editor.animation.draft import CLIPS_ADDRESS, clip_fault, raw_clips
from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.property_layers import editable_ancestor, write_prop_or_default, write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.operations.names import UniqueNames
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.clip_fields import PlayerClipName
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json, deep_copy

_FIRST_NAME = "Clip"


def own_player(node: Node) -> AnimationPlayer | None:
    """Returns the node if it is a player, or else its first child that is one."""
    return next((it for it in (node, *node.children) if isinstance(it, AnimationPlayer)), None)


def add_player(edited_scene: EditedScene, node: Node) -> Node:
    """Adds a player with an empty clip under a node, or under the prefab instance that the node is part of."""
    kind = AnimationPlayer.__name__
    raw = {"name": kind, "type": kind, "uid": "", "props": {"clips": {_FIRST_NAME: _empty_clip()}}}
    with edited_scene.document.begin(f"Animate {node.name}") as transaction:
        return insert_node(edited_scene, transaction, raw, editable_ancestor(node))


def add_clip(edited_scene: EditedScene, player: Node, copy_of: str = "") -> str:
    """Adds an empty clip or a copy of one, and returns its name."""
    clips = raw_clips(player)
    name = UniqueNames(clips).take(copy_of or _FIRST_NAME)
    with edited_scene.document.begin("Duplicate Clip" if copy_of else "New Clip") as transaction:
        raw = deep_copy(clips[copy_of]) if copy_of else _empty_clip()
        write_value(transaction, player, CLIPS_ADDRESS, clips | {name: raw})
    return name


def remove_clip(edited_scene: EditedScene, player: Node, name: str) -> None:
    with edited_scene.document.begin("Delete Clip") as transaction:
        kept = {other: clip for other, clip in raw_clips(player).items() if other != name}
        write_prop_or_default(transaction, player, "clips", kept or MISSING)
        if player.get("autoplay") == name:
            write_prop_or_default(transaction, player, "autoplay", MISSING)


def rename_clip(edited_scene: EditedScene, player: Node, old: str, new: str) -> None:
    """Renames a clip, also in Autoplay and in this scene's connections and call keys. Raises EditError."""
    clips = raw_clips(player)
    if not new:
        raise EditError("A clip needs a name.")
    if new != old and new in clips:
        raise EditError(f"{player.name} already has a clip named '{new}'.")
    with edited_scene.document.begin("Rename Clip") as transaction:
        renamed = {new if name == old else name: clip for name, clip in clips.items()}
        write_value(transaction, player, CLIPS_ADDRESS, renamed)
        if player.get("autoplay") == old:
            write_value(transaction, player, ("props", "autoplay"), new)
        _rename_in_calls(transaction, edited_scene, player, old, new)


def set_autoplay(edited_scene: EditedScene, player: Node, name: str) -> None:
    with edited_scene.document.begin("Change Autoplay") as transaction:
        write_prop_or_default(transaction, player, "autoplay", name or MISSING)


def _empty_clip() -> Json:
    return {"length": 1, "tracks": []}


def _rename_in_calls(transaction: Transaction, edited_scene: EditedScene, player: Node, old: str, new: str) -> None:
    tree = edited_scene.tree

    def names_clip(handler: str, args: Json) -> bool:
        parameters = player.handlers[handler].parameters if handler in player.handlers else ()
        return bool(parameters and args) and isinstance(parameters[0], PlayerClipName) and args[0] == old

    for number, it in enumerate(tree.settings["connections"]):
        if it["to"] and tree.find(it["to"]) is player and names_clip(it["handler"], it["args"]):
            transaction.set(SCENE_HANDLE, ("connections", number, "args", 0), new)
    calls = [
        (caller, (*CLIPS_ADDRESS, name, "tracks", number, "keys", key.index, "args", 0))
        for caller in tree.of_type(AnimationPlayer)
        for name, clip in caller.parsed_clips.items()
        for number, track in enumerate(clip.tracks)
        if track.call and tree.find(track.target, caller) is player and not clip_fault(caller, name)
        for key in track.keys
        if names_clip(key.handler, key.args)
    ]
    for caller, address in calls:
        write_value(transaction, caller, address, new)
