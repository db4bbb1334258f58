"""Edits of collision layers that reach across a scene."""

from diorama.editor.document.property_layers import inherited_value, write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.collision_layers import LayerNames, with_renamed
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.scene_layers import layer_uses, layers_in
from diorama.runtime.tree.scene_tree import SceneTree

_MASK = ("props", "collisionMask")


def bodies_in_layer(tree: SceneTree, name: str) -> list[Body]:
    return [it for it in tree.root.walk() if isinstance(it, Body) and name in it.collision_layer]


def rename_layer(edited_scene: EditedScene, old: str, new: str) -> None:
    """Renames a layer wherever the scene names it. If the new name is taken, the two layers become one."""
    if not (new := new.strip()):
        raise EditError("A layer needs a name.")
    if new == old:
        return
    uses = [(node, use) for node in edited_scene.tree.root.walk() for use in layer_uses(node) if old in use.names]
    prefabs = {
        source.scope.file.path.name
        for node, use in uses
        if _names_layer(inherited_value(node, use.address), old)
        for source in node.sources[-1:]
    }
    with edited_scene.document.begin("Rename Layer") as transaction, transaction.batch():
        for node, use in uses:
            if edited_scene.can_edit(node, use.address):
                write_value(transaction, node, use.address, with_renamed(use.names, old, new))
    if prefabs:
        files = ", ".join(sorted(prefabs))
        edited_scene.warned.emit(
            f"'{old}' is also named in {files}. Only this scene has changed, so rename it there too."
        )


def set_layers_meet(edited_scene: EditedScene, first: str, second: str, meet: bool) -> None:
    """Changes masks so that the bodies of two layers meet, or pass through each other."""
    tree, known = edited_scene.tree, layers_in(edited_scene.tree).names
    sides = [(_with_masks(bodies_in_layer(tree, own)), other) for own, other in ((first, second), (second, first))]
    masks: dict[Body, list[str]] = {}
    if meet:
        for bodies, other in sides:
            for body in bodies:
                if body.collision_mask is not None and other not in (mask := masks.get(body, body.collision_mask)):
                    masks[body] = [*mask, other]
    else:
        # One side's masks are enough. A mask that was absent won't have later layers, so few of those are written.
        bodies, other = min(sides, key=lambda side: (sum(it.collision_mask is None for it in side[0]), len(side[0])))
        for body in bodies:
            masks[body] = [it for it in (known if body.collision_mask is None else body.collision_mask) if it != other]
    with edited_scene.document.begin("Change Masks") as transaction, transaction.batch():
        for body, names in masks.items():
            write_value(transaction, body, _MASK, names)
    if not meet and (pair := _meeting_pair(tree, first, second)):
        edited_scene.warned.emit(f"'{pair[0].name}' still meets '{pair[1].name}', through another of their layers.")


def _names_layer(stored: Json, name: str) -> bool:
    return isinstance(stored, list) and name in stored


def _with_masks(bodies: list[Body]) -> list[Body]:
    """Leaves out the bodies whose scripts have taken the prop's name for their own."""
    return [it for it in bodies if isinstance(it.fields[_MASK[1]], LayerNames)]


def _meeting_pair(tree: SceneTree, first: str, second: str) -> tuple[Body, Body] | None:
    ours, theirs = (
        {it.collision_filter: it for it in bodies_in_layer(tree, name)}.values() for name in (first, second)
    )
    return next(((a, b) for a in ours for b in theirs if a.meets(b)), None)
