"""Fit to Mesh, Make Solid, and choosing a collider's shape."""

import numpy as np
import pytest

from diorama.editor.document.scene_access import EditError
from diorama.editor.operations import collider_commands
from tests.support.bodies import thing_body
from tests.support.scenes import change, mesh, node, scene


@pytest.mark.parametrize("shape", ["box", "sphere", "capsule", "cylinder", "convex", "trimesh", "compound"])
def test_fit_to_mesh_keeps_the_kind_of_shape(edit, shape):
    edited_scene = edit(scene(thing_body(mesh(), collider={})))
    body = edited_scene.tree.find("Thing")
    change(edited_scene, "Thing", "collider", type(body).collider.initial_value(shape, body))
    change(edited_scene, "Thing/Mesh", "size", [4, 4, 4])
    change(edited_scene, "Thing/Mesh", "position", [1, 2, 3])
    collider_commands.fit_to_mesh(edited_scene, [edited_scene.tree.find("Thing/Mesh")])
    assert body.collider["shape"] == shape
    assert edited_scene.physics.bounds_of(body) == pytest.approx(np.array([[-1, 0, 1], [3, 4, 5]]), abs=0.003)


def test_make_solid_puts_a_body_over_each_mesh_and_moves_nothing(edit, space):
    kind, scale = ("MeshInstance3D", [2, 1, 3]) if space.dimension == 3 else ("ColorRect2D", [2, 1])
    drawn = [
        node(name, kind, position=space.vector(x, 1), rotation=space.turn(90), scale=scale)
        for name, x in (("A", 0), ("B", 9))
    ]
    data = space.scene(*drawn, connections=[{"signal": "x", "from": "B", "to": "B", "handler": "queueFree"}])
    edited_scene = edit(data)
    picture = np.sort(edited_scene.stage.draw_list.world_bounds(), axis=0)
    collider_commands.make_solid(edited_scene, list(edited_scene.tree.root.children))
    assert [it.path for it in edited_scene.selection.nodes] == ["/root/ABody", "/root/BBody"]
    assert np.sort(edited_scene.stage.draw_list.world_bounds(), axis=0) == pytest.approx(picture)
    assert np.array([edited_scene.physics.bounds_of(it) for it in edited_scene.selection.nodes]) == pytest.approx(
        picture, abs=1e-3
    )
    assert edited_scene.tree.settings["connections"][0]["to"] == "BBody/B"
    edited_scene.document.undo()
    assert edited_scene.document.file.data == data


def test_make_solid_refuses_a_placeholder(edit):
    data = scene(node("Hero", "ModelInstance3D", model="gone.glb"))
    edited_scene = edit(data)
    with pytest.raises(EditError, match="did not load"):
        collider_commands.make_solid(edited_scene, [edited_scene.tree.find("Hero")])
    assert edited_scene.document.file.data == data


@pytest.mark.parametrize(
    ("shape", "fitted"),
    [("box", {"size": [1, 4, 2]}), ("sphere", {"radius": 2}), ("capsule", {"radius": 1, "height": 2})],
)
def test_a_newly_chosen_shape_fits_the_mesh(edit, shape, fitted):
    edited_scene = edit(scene(node("Wall", "StaticBody3D", mesh(size=[1, 4, 2], position=[0, 2, 0]))))
    wall = edited_scene.tree.find("Wall")
    assert wall.fields["collider"].initial_value(shape, wall) == {"shape": shape, **fitted, "offset": [0, 2, 0]}
