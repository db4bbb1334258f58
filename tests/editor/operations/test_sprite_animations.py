"""Editing a sprite's animations, and giving a body an Aseprite file as its look."""

import random

import pytest

from diorama.editor.assets.replace_visual import replace_visuals
from diorama.editor.document.scene_access import EditError
from diorama.editor.operations.add_node import add_node_of_type
from diorama.editor.operations.sprite_animations import MAX_STEPS, AnimationEdits, Step
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D
from tests.support import aseprite
from tests.support.platformer import enemy, level, player
from tests.support.scenes import node, scene, write


def edits_of(edited_scene, path="Skin"):
    return AnimationEdits(edited_scene, edited_scene.tree.find(path, edited_scene.tree.root))


def skin(**props):
    return node("Skin", "AnimatedSprite2D", **props)


def test_any_steps_read_back_and_a_run_needs_no_extension(edit):
    edits = edits_of(edit(scene(skin(animations={"a": {"note": "kept"}}), dimension=2)))
    rng = random.Random(1)
    for _ in range(60):
        steps = [Step(rng.randrange(3), rng.choice([1, 1, 1, 2.5])) for _ in range(rng.randrange(4))]
        edits.set_steps("a", steps)
        assert edits.steps("a") == steps
    edits.set_steps("a", [Step(5), Step(4), Step(3)])
    assert edits.sprite.sources[0].raw["props"]["animations"] == {"a": {"from": 5, "to": 3, "note": "kept"}}


def test_a_rename_follows_into_all_that_plays_it(edit):
    hero = player(animations={"walk": "run"})
    hero["children"].append(skin(animations={"run": {}, "idle": {}}, autoplay="run"))
    plays = {"signal": "stomped", "from": "/root/Player/Controller", "handler": "play", "args": ["run"]}
    data = level(hero, skin()) | {"connections": [plays | {"to": to} for to in ("/root/Player/Skin", "/root/Skin")]}
    edited_scene = edit(data)
    edits = edits_of(edited_scene, "Player/Skin")
    controller = edited_scene.tree.find("/root/Player/Controller")
    edits.rename("run", "dash")
    assert (list(edits.sprite.clips), edits.sprite.autoplay) == (["dash", "idle"], "dash")
    assert controller.animations == {"walk": "dash", "run": "dash"}
    assert [it["args"] for it in edited_scene.document.file.data["connections"]] == [["dash"], ["run"]]
    edits.rename("dash", "run")
    edits.rename("idle", "jump")  # it was misnamed, so standing still should not play it
    assert controller.animations == {"walk": "run"}
    for name in ("", "jump"):
        with pytest.raises(EditError):
            edits.rename("run", name)
    assert edited_scene.document.history.count() == 3


def test_an_instance_renames_and_removes_its_prefabs_animations(edit, tmp_path):
    prefab = write(tmp_path / "hero.scene.json", scene(skin(animations={"a": {"to": 2}}, autoplay="a"), dimension=2))
    edits = edits_of(edit(scene({"name": "Hero", "instance": str(prefab)}, dimension=2)), "Hero/Skin")
    edits.rename("a", "b")
    assert (list(edits.sprite.clips), edits.sprite.autoplay, len(edits.steps("b"))) == (["b"], "b", 3)
    edits.remove("b")
    assert (edits.sprite.clips, edits.sprite.autoplay) == ({}, "")


def test_a_very_long_animation_is_not_cut_short(edit):
    edits = edits_of(edit(scene(skin(animations={"a": {"to": 10**8}, "b": {}}), dimension=2)))
    assert edits.steps("a") == []
    for name, count in (("a", 1), ("b", MAX_STEPS + 1)):
        with pytest.raises(EditError, match="1,000 frames"):
            edits.set_steps(name, [Step(0)] * count)


@pytest.fixture
def hero_file(tmp_path):
    file = tmp_path / "hero.aseprite"
    file.write_bytes(aseprite.hero(("Hit", 0, 0, 0, 0), ("Idle", 1, 1, 0, 0), ("Run", 2, 3, 0, 0)))
    return file


def test_changing_a_tag_copies_it_and_removing_the_copy_brings_it_back(edit, hero_file):
    edits = edits_of(edit(scene(skin(texture=str(hero_file), autoplay="Run"), dimension=2)))
    tag, steps = edits.sprite.clips["Run"], edits.steps("Run")
    edits.set_option("Run", "loop", False)
    assert (edits.steps("Run"), edits.sprite.clips["Run"].loop) == ([pytest.approx(it, 1e-3) for it in steps], False)
    with pytest.raises(EditError, match="Rename it there"):
        edits.rename("Run", "Dash")
    edits.remove("Run")
    assert (edits.sprite.clips["Run"], edits.sprite.autoplay) == (tag, "Run")


def test_an_aseprite_file_becomes_a_players_skin_and_an_enemys_walk(edit, hero_file):
    edited_scene = edit(level(player(), enemy(200)))
    bodies = edited_scene.tree.root.children[1:]
    replace_visuals(edited_scene, bodies, hero_file)
    looks = [
        (it.name, it.autoplay, it.frame, it.scale[0] / it.scale[1]) for it in (body.children[0] for body in bodies)
    ]
    assert looks == [("Skin", "Idle", 1, 1), ("Sprite", "Run", 2, 1)]


def test_an_animated_sprite_that_is_added_to_a_player_is_its_skin(edit):
    edited_scene = edit(level(player()))
    edited_scene.selection.set([edited_scene.tree.find("/root/Player")])
    add_node_of_type(edited_scene, AnimatedSprite2D)
    assert edited_scene.tree.find("/root/Player/Controller").animated_skin() is edited_scene.selection.primary
