"""Lists the tile maps of a scene, as the layers of a level, and adds another."""

from diorama.editor.document.property_layers import editable_ancestor, stored_props_of
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import insert_node
from diorama.runtime.nodes.tiles.tile_map import TileMap2D


def tile_maps_in(edited_scene: EditedScene) -> list[TileMap2D]:
    """Returns the scene's tile maps, from the front to the back."""
    maps = [it for it in edited_scene.tree.of_type(TileMap2D) if isinstance(it, TileMap2D)]
    return sorted(maps, key=lambda it: (it.render_order, _place_in_tree(it)), reverse=True)


def select_next_tile_map(edited_scene: EditedScene, step: int) -> None:
    """Selects the unlocked map behind the active one, or for a `step` of -1 the one in front of it."""
    maps = [it for it in tile_maps_in(edited_scene) if not edited_scene.is_locked(it)]
    if maps:
        active = edited_scene.active_tile_map
        edited_scene.selection.set([maps[(maps.index(active) + step) % len(maps) if active in maps else 0]])


def add_tile_map_like(edited_scene: EditedScene, model: TileMap2D) -> None:
    """Adds an empty map in front of another, with the same tiles, cells and place."""
    if model.parent is None or editable_ancestor(model) is not model or model.is_instance:
        raise EditError(f"{model.name} is the root, or comes from a prefab. Add a TileMap2D from the Add menu instead.")
    left_out = ("cells", "origin", "visible", "customProperties")
    props = {name: value for name, value in stored_props_of(model).items() if name not in left_out}
    raw = {"name": model.name, "type": "TileMap2D", **({"props": props} if props else {})}
    index = edited_scene.document.parent_and_index(model.key.handle)[1] + 1
    with edited_scene.document.begin("Add TileMap2D") as transaction:
        node = insert_node(edited_scene, transaction, raw, model.parent, index)
    edited_scene.selection.set([node])


def _place_in_tree(tile_map: TileMap2D) -> list[int]:
    return [it.parent.children.index(it) for it in tile_map.self_and_ancestors() if it.parent][::-1]
