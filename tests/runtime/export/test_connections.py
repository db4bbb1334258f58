"""Each export keeps a connection's group, behaviour, condition and delay."""

import json

import jsonschema
import pytest

from diorama import resources
from diorama.runtime.export.scene_json.unpack_prefabs import flattened
from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.godot import GodotProject, export_to_godot
from tests.support.scenes import box, node, scene, write

CONDITION = {"argument": 0, "test": "greater", "value": 2}
CALL = {"signal": "collected", "from": ".", "handler": "addScore"}
WIRES = [CALL | {"toBehavior": "ScoreKeeper", "delay": 0.5}, CALL | {"toGroup": "bank", "condition": CONDITION}]


@pytest.fixture
def level(tmp_path):
    coin = node("Coin", "Area3D", collider=box(1, 1, 1), script={"name": "Pickup", "props": {"value": 3, "kind": "a"}})
    write(tmp_path / "coin.scene.json", scene(connections=WIRES) | {"root": coin})
    return write(tmp_path / "level.scene.json", scene({"name": "Coin", "instance": "coin.scene.json"}))


def extensions_in(connections):
    return [
        {key: it[key] for key in it if key in ("toBehavior", "toGroup", "delay", "condition")} for it in connections
    ]


def test_the_resolved_level_and_a_flattened_scene_hold_them(level):
    tree = open_tree(level, level.parent)
    resolved = resolve_level(tree)
    schema = json.loads(resources.text("resolved.schema.json"))["$defs"]["connection"]
    for connection in resolved["connections"]:
        jsonschema.validate(connection, schema)
        assert (connection["from"], connection["to"]) == ("/root/Coin", None)
    assert extensions_in(resolved["connections"]) == extensions_in(WIRES)
    assert flattened(tree).scope.file.data["connections"] == [it | {"from": "Coin"} for it in WIRES]


@pytest.mark.long
def test_godot_reads_them_as_metadata(level, tmp_path):
    project = GodotProject(tmp_path / "godot")
    export_to_godot(level, exported := project.folder / "level.tscn")
    found = project.probe(
        exported, 'func probe(level, _given):\n\treturn level.get_node("Coin").get_meta("connections")\n'
    )
    assert extensions_in(found) == extensions_in(WIRES) and not any("to" in it for it in found)
