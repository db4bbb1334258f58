"""Makes a repeating background from an image file."""

from pathlib import Path

from diorama.editor.assets.instantiate import AssetKeys, visual_node_json
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.operations.instances import node_name_for
from diorama.editor.operations.parallax import set_up_layer
from diorama.editor.transform.world_pose import local_position
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.visual.parallax import Parallax2D

_SCROLL_SCALES = (0.2, 0.4, 0.6, 0.8)  # of the first background, the second, and so on


def add_parallax_background(edited_scene: EditedScene, file: Path, view: View) -> None:
    """Adds a layer at the centre of the view, behind the level and in front of the backgrounds that it has.

    It scrolls only sideways at its own rate, so that the game shows it at the height where it was put.
    """
    root = edited_scene.tree.root
    own = [child for child in root.children if not child.key.inner]
    index = next((index for index, it in enumerate(own) if not isinstance(it, Parallax2D)), len(own))
    scale = _SCROLL_SCALES[min(index, len(_SCROLL_SCALES) - 1)]
    with edited_scene.document.begin("Add Parallax Background") as transaction:
        props = {"position": local_position(root, view.eye.round(), 2), "scrollScale": [scale, 1]}
        sprite = visual_node_json(edited_scene, AssetKeys(edited_scene, transaction), file)
        raw = {"name": node_name_for(file), "type": "Parallax2D", "props": props, "children": [sprite]}
        layer = insert_node(edited_scene, transaction, raw, root, index)
        set_up_layer(transaction, layer, view)
        if not layer.children[0].has_real_size:
            raise EditError(" ".join(it.message for it in layer.children[0].check()))
        edited_scene.selection.set([layer])
