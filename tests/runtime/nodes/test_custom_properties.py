"""Custom properties as scripts use them, through prefabs, and the problems that they can have."""

from pathlib import Path

import pytest

import diorama
from tests.support.custom_properties import holder, instance, typed, write_chest, write_level
from tests.support.scenes import node, scene, write


def test_each_file_overrides_by_name_and_scripts_get_nodes_and_paths(tmp_path, space):
    vault = instance("Vault", "rooms/vault.scene.json", {"Chest": {"loot": typed("choice", "Key")}})
    with diorama.start(write_level(tmp_path, vault, dimension=space.dimension)) as game:
        lid = game.find("Vault/Chest/Lid")
        note = (tmp_path / "parts/note.txt").resolve()
        assert dict(lid.parent.custom_properties) == {
            "gold": 50,
            "locked": True,
            "loot": "Key",
            "note": note,
            "lid": lid,
        }
        assert dict(lid.custom_properties) == {"angle": 20, "sound": "creak"}


def test_a_script_sets_one_instance_and_keeps_its_types(tmp_path):
    with diorama.start(write_level(tmp_path, *(instance(it, "parts/chest.scene.json") for it in "AB"))) as game:
        values, other = game.find("A").custom_properties, game.find("B")
        values["gold"] += 5
        values.update(friends=[other], post=(1, 2), map=Path("map.png"), lid=None)
        assert (values["gold"], other.custom_properties["gold"], values["lid"]) == (30, 25, None)
        assert (values["friends"], values["post"]) == ((other,), (1, 2))
        assert values["map"] == (tmp_path / "map.png").resolve()
        for name, value, words in (("gold", "much", "number"), ("loot", "Gems", "'Gem'"), ("new", {}, "no type")):
            with pytest.raises(ValueError, match=words):
                values[name] = value
        with pytest.raises(KeyError, match="'gold'"):
            values["golt"]


def test_broken_references_are_problems_until_an_instance_overrides_them(tmp_path):
    mended = instance("Mended", "parts/chest.scene.json", lid=typed("node", "Lid"), note=typed("file", ""))
    own = holder(
        "Own", maps=typed("file", ["parts/note.txt", "lost\ud800.png"]), mood=typed("choice", "b", choices=["a"])
    )
    level = write_level(tmp_path, instance("Broken", "parts/chest.scene.json"), mended, own)
    write_chest(tmp_path, lid=typed("node", "Hat"), note=typed("file", "gone.txt"))
    assert sorted((it.path, it.code, it.severity) for it in diorama.check(level)) == [
        ("/root/Broken", "missing-file", "warning"),
        ("/root/Broken", "missing-node", "warning"),
        ("/root/Own", "missing-file", "warning"),
        ("/root/Own", "unknown-choice", "warning"),
    ]


@pytest.mark.parametrize("data", [{"mine": 3}, [1, 2], "text"])
def test_other_data_under_the_same_name_is_kept(tmp_path, data):
    level = write(tmp_path / "old.scene.json", scene(node("Old", "Node3D", customProperties=data)))
    old = diorama.load(level)["nodes"][1]
    assert (old["kept"], old["customProperties"]) == ({"customProperties": data}, {})
