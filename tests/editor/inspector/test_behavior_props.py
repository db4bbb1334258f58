"""The props of a node's behaviour."""

import pytest

import diorama
from diorama.editor.inspector.rows import rows_of
from diorama.editor.operations.connections import default_script_json
from diorama.runtime.scene.json_address import format_address
from tests.support.scenes import node, scene, write


def test_every_behaviour_starts_with_valid_props(edit, space, tmp_path):
    kind = f"Node{space.dimension}D"
    here = edit(space.scene()).tree.root
    holders = [
        node(name, kind, script=default_script_json(name, here))
        for name in here.tree.builder.project.behaviors(space.dimension)
    ]
    path = write(tmp_path / "a.scene.json", space.scene(*holders))
    assert not [it for it in diorama.check(path) if "'script.props" in it.message]
    edited_scene = edit(path)
    for holder in edited_scene.tree.root.children:
        assert "script.props.enabled" in [format_address(row.address) for row in rows_of(edited_scene.tree, holder)]


@pytest.mark.parametrize("props", [{"speed": "fast"}, {"points": [[1]]}, {"points": 3}, {"mode": "zigzag"}])
def test_a_behaviours_bad_prop_is_only_a_warning(tmp_path, props):
    path = write(tmp_path / "a.scene.json", scene(node("A", "Node3D", script={"name": "Patrol", "props": props})))
    assert [it.severity for it in diorama.check(path) if "'script.props" in it.message] == ["warning"]
