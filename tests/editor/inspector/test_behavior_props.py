"""The props of a node's behaviour."""

import pytest

import diorama
from editor.rows import rows_of
from editor.wiring import new_script
from runtime.scene.addresses import describe
from tests.support.scenes import node, scene, write


def test_every_behaviour_starts_with_valid_props(edit, space, tmp_path):
    kind = f"Node{space.dimension}D"
    here = edit(space.scene()).tree.root
    holders = [
        node(name, kind, script=new_script(name, here)) for name in here.tree.builder.project.behaviors(space.dimension)
    ]
    path = write(tmp_path / "a.scene.json", space.scene(*holders))
    assert not [it for it in diorama.check(path) if "'script.props" in it.message]
    workspace = edit(path)
    for holder in workspace.tree.root.children:
        assert "script.props.enabled" in [describe(row.address) for row in rows_of(workspace.tree, holder)]


@pytest.mark.parametrize("props", [{"speed": "fast"}, {"points": [[1]]}, {"points": 3}, {"mode": "zigzag"}])
def test_a_behaviours_bad_prop_is_only_a_warning(tmp_path, props):
    path = write(tmp_path / "a.scene.json", scene(node("A", "Node3D", script={"name": "Patrol", "props": props})))
    assert [it.severity for it in diorama.check(path) if "'script.props" in it.message] == ["warning"]
