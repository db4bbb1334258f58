"""Fit to Mesh, Make Solid, and choosing a collider's shape."""

import numpy as np
import pytest

from editor import solids
from editor.access import Refused
from tests.support.bodies import thing_body
from tests.support.scenes import change, mesh, node, scene


@pytest.mark.parametrize("shape", ["box", "sphere", "capsule", "cylinder", "convex", "trimesh", "compound"])
def test_fit_to_mesh_keeps_the_kind_of_shape(edit, shape):
    workspace = edit(scene(thing_body(mesh(), collider={})))
    body = workspace.tree.find("Thing")
    change(workspace, "Thing", "collider", type(body).collider.starter(shape, body))
    change(workspace, "Thing/Mesh", "size", [4, 4, 4])
    change(workspace, "Thing/Mesh", "position", [1, 2, 3])
    solids.fit_to_mesh(workspace, [workspace.tree.find("Thing/Mesh")])
    assert body.collider["shape"] == shape
    assert workspace.physics.bounds_of(body) == pytest.approx(np.array([[-1, 0, 1], [3, 4, 5]]), abs=0.003)


def test_make_solid_puts_a_body_over_each_mesh_and_moves_nothing(edit, space):
    kind, scale = ("MeshInstance3D", [2, 1, 3]) if space.dimension == 3 else ("ColorRect2D", [2, 1])
    drawn = [
        node(name, kind, position=space.vector(x, 1), rotation=space.turn(90), scale=scale)
        for name, x in (("A", 0), ("B", 9))
    ]
    data = space.scene(*drawn, connections=[{"signal": "x", "from": "B", "to": "B", "handler": "queueFree"}])
    workspace = edit(data)
    picture = np.sort(workspace.stage.draw_list.boxes(), axis=0)
    solids.make_solid(workspace, list(workspace.tree.root.children))
    assert [it.path for it in workspace.selection.nodes] == ["/root/ABody", "/root/BBody"]
    assert np.sort(workspace.stage.draw_list.boxes(), axis=0) == pytest.approx(picture)
    assert np.array([workspace.physics.bounds_of(it) for it in workspace.selection.nodes]) == pytest.approx(
        picture, abs=1e-3
    )
    assert workspace.tree.settings["connections"][0]["to"] == "BBody/B"
    workspace.document.undo()
    assert workspace.document.file.data == data


def test_make_solid_refuses_a_placeholder(edit):
    data = scene(node("Hero", "ModelInstance3D", model="gone.glb"))
    workspace = edit(data)
    with pytest.raises(Refused, match="did not load"):
        solids.make_solid(workspace, [workspace.tree.find("Hero")])
    assert workspace.document.file.data == data


@pytest.mark.parametrize(
    ("shape", "fitted"),
    [("box", {"size": [1, 4, 2]}), ("sphere", {"radius": 2}), ("capsule", {"radius": 1, "height": 2})],
)
def test_a_newly_chosen_shape_fits_the_mesh(edit, shape, fitted):
    workspace = edit(scene(node("Wall", "StaticBody3D", mesh(size=[1, 4, 2], position=[0, 2, 0]))))
    wall = workspace.tree.find("Wall")
    assert wall.fields["collider"].starter(shape, wall) == {"shape": shape, **fitted, "offset": [0, 2, 0]}
