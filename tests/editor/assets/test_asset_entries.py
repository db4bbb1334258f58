"""Nodes follow a change to an entry of the scene's assets, also from a $key deep inside a prop."""

from diorama.editor.document.property_layers import write_value
from diorama.runtime.nodes.visual.models import read_model_lazily
from tests.support import models
from tests.support.scenes import node, scene, write


def test_a_grid_maps_collider_follows_the_entry_that_names_its_model(edit, tmp_path):
    models.save_sign(tmp_path / "sign.gltf")
    grid = node("Grid", "GridMap3D", models=["$piece"], cells=[[0, 0, 0]])
    data = scene(grid, assets={"piece": {"type": "model", "url": "missing.gltf"}})
    edited_scene = edit(write(tmp_path / "a.scene.json", data))
    sign = edited_scene.tree.assets.get(read_model_lazily, "sign.gltf", tmp_path)
    edited_scene.tree.assets.load_now(sign)
    grid = edited_scene.tree.find("Grid")
    grid.finish_loading()
    assert grid not in edited_scene.physics.colliders.by_node
    with edited_scene.document.begin("Change") as transaction:
        write_value(transaction, None, ("assets", "piece", "url"), "sign.gltf")
    assert grid in edited_scene.physics.colliders.by_node
