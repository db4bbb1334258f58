"""Editing the props of several nodes at once."""

import json

from diorama.editor.document.scene_access import MIXED
from diorama.editor.inspector.multi_edit import shared_rows
from diorama.runtime.scene.json_address import format_address
from tests.support.scenes import box, mesh, node, scene


def test_several_nodes_show_what_they_share_and_a_change_keeps_what_is_mixed(edit):
    edited_scene = edit(
        scene(
            node("A", "StaticBody3D", position=[1, 2, 3], collider=box(1, 1, 1), friction=0.9),
            node("B", "RigidBody3D", position=[4, 2, 6], collider={"shape": "sphere", "radius": 1}),
            mesh(),
        )
    )
    *bodies, other = edited_scene.tree.root.children
    values = {format_address(row.address): row.value for row in shared_rows(bodies)}
    assert (values["position"], values["friction"], values["collider"], values["restitution"]) == (
        [MIXED, 2, MIXED],
        MIXED,
        MIXED,
        0,
    )
    assert not {"mass", "collider.size", "collider.radius"} & values.keys()
    assert "friction" not in [format_address(row.address) for row in shared_rows([*bodies, other])]
    before, gesture = (
        json.dumps(edited_scene.document.file.data),
        edited_scene.edit(bodies, ("props", "position"), "Change"),
    )
    gesture.update([7, 2, MIXED])
    gesture.commit()
    assert [it.position for it in bodies] == [(7, 2, 3), (7, 2, 6)]
    edited_scene.document.undo()
    assert json.dumps(edited_scene.document.file.data) == before
