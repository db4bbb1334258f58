"""Inserts a preset with its connections and input actions, and gives the level what the preset needs to work."""

from diorama.editor.document.node_path_updates import add_connections
from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.extract_subtree import add_missing_actions
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.operations.presets import Preset, player_health, preset_named
from diorama.runtime.nodes.controllers.health_lookup import health_of
from diorama.runtime.nodes.controllers.respawn import Respawn
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.json_text import Json, deep_copy
from diorama.runtime.tree.autoloads import trees_in_game
from diorama.runtime.tree.connections.declared import audience_of
from diorama.runtime.tree.node_paths import path_to, resolve
from diorama.runtime.tree.scene_tree import SceneTree

_PRESET_WITH_BEHAVIOR = {"ScoreKeeper": "Score HUD", "GameFlow": "Game Flow"}


def insert_preset(edited_scene: EditedScene, transaction: Transaction, preset: Preset, parent: Node) -> Node:
    tree = edited_scene.tree
    node = insert_node(edited_scene, transaction, preset.node, parent)
    if node.script_values.get("ground") and not any(tree.settings["physics"]["gravity"]):  # seen from above
        write_value(transaction, node, ("script", "props", "ground"), False)
    add_connections(transaction, tree, [_from_scene_root(it, node) for it in preset.connections])
    add_missing_actions(transaction, tree, preset.actions)
    return node


def add_what_it_needs(edited_scene: EditedScene, transaction: Transaction, preset: Preset) -> None:
    """A scene with no player gets nothing, since it may be a prefab, and each instance would then bring a HUD."""
    tree = edited_scene.tree
    if not preset.needs or not (players := tree.in_group("player")):
        return
    if preset.needs == "Health":
        for player in players:
            _make_mortal(edited_scene, transaction, player)
    elif not _has_behavior(tree, preset.needs):
        insert_preset(
            edited_scene, transaction, preset_named(_PRESET_WITH_BEHAVIOR[preset.needs], tree.dimension), tree.root
        )


def _has_behavior(tree: SceneTree, name: str) -> bool:
    """Also looks in the project's autoloads."""
    return any(audience_of({"toGroup": "", "toBehavior": name}, it) for it in trees_in_game(tree))


def _make_mortal(edited_scene: EditedScene, transaction: Transaction, player: Node) -> None:
    """Gives a player Health if it has none, and then has its Respawn bring it back when it dies."""
    if player.key.inner or health_of(player):
        return
    insert_node(edited_scene, transaction, player_health(player.tree.dimension), player)
    for respawn in [it for it in player.children if isinstance(it, Respawn)]:
        write_value(transaction, respawn, ("props", "onDeath"), True)


def _from_scene_root(connection: Json, top: Node) -> Json:
    """Returns a preset's connection, whose paths start from its top node, as the scene holds it."""
    root = top.tree.root
    ends = {end: resolve(connection[end], top, root) for end in ("from", "to") if end in connection}
    return deep_copy(connection) | {end: path_to(node, root, root, like=".") for end, node in ends.items()}
