"""Props that are a map of names or a list of numbers, in the inspector."""

from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from diorama.editor.inspector.rows import rows_of
from diorama.panels.inspector.editor_types import editor_for
from diorama.panels.inspector.field_editors import SummaryEditor
from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.nodes import BUILT_IN_TYPES
from tests.support.scenes import node, scene, write


def buttons(editor, text):
    QApplication.processEvents()
    return [it for it in editor.window.inspector.findChildren(QAbstractButton) if it.isVisible() and it.text() == text]


def test_a_sprites_animations_are_added_changed_and_removed(editor):
    kept = {"idle": {"to": 1, "note": "kept"}}
    editor.show(scene(node("Hero", "AnimatedSprite2D", animations=kept), dimension=2))
    editor.select("Hero")
    for name in (" hit & run ", "idle"):
        editor.enter("animations", name)
    editor.enter("animations.hit & run.to", "5")
    assert editor.data["root"]["children"][0]["props"]["animations"] == kept | {"hit & run": {"to": 5}}
    assert any('"hit && run"' in it.text() for it in editor.window.inspector.findChildren(QAbstractButton))
    buttons(editor, "Remove")[0].click()
    assert list(editor.node("Hero").animations) == ["hit & run"]
    assert editor.history.count() == 3


def test_an_instance_can_drop_one_of_its_prefabs_animations(editor, tmp_path):
    hero = scene(dimension=2) | {"root": node("Hero", "AnimatedSprite2D", animations={"idle": {}, "run": {"to": 3}})}
    write(tmp_path / "hero.scene.json", hero)
    level = scene({"name": "Hero", "instance": "hero.scene.json"}, dimension=2)
    editor.window.files.open_path(write(tmp_path / "level.scene.json", level))
    editor.select("Hero")
    buttons(editor, "Remove")[0].click()
    assert editor.data["root"]["children"][0]["overrides"] == {"animations": {"run": {"to": 3}}}


def test_a_controller_offers_a_clip_for_each_state(editor):
    editor.select("Player/Controller")
    editor.enter("animations.fastRun", "Sprint")
    assert editor.node("Player/Controller").animations == {"fastRun": "Sprint"}
    editor.row("animations.fastRun").reset.click()
    assert editor.node("Player/Controller").animations == {}


def test_a_list_takes_fractions_with_either_decimal_sign(editor):
    editor.show(scene(node("Boss", "Node3D", script={"name": "Phases"})))
    editor.select("Boss")
    for text, shares in (("0.66, .33", (0.66, 0.33)), ("0,5 0,25", (0.5, 0.25)), ("0.1,0.2", (0.5, 0.25))):
        editor.enter("script.props.at", text)
        assert editor.node("Boss").behavior.at == shares


def test_only_brush_painted_lists_are_shown_as_a_count(editor, space):
    fits = (None, space.dimension)
    nodes = [node(it.__name__, it.__name__) for it in BUILT_IN_TYPES if it.dimension in fits]
    nodes += [node(f"With{it.__name__}", "Node", script={"name": it.__name__}) for it in BUILT_IN_BEHAVIORS]
    editor.show(space.scene(*nodes))
    tree = editor.edited_scene.tree
    counted = {
        row.address[-1]
        for it in tree.root.walk()
        for row in rows_of(tree, it)
        if editor_for(row, editor.window.registries.field_editors) is SummaryEditor
    }
    assert counted == ({"transforms", "voxels", "cells", "copies"} if space.dimension == 3 else set())


def test_animations_can_be_tuned_while_playing(editor):
    editor.show(scene(node("Hero", "AnimatedSprite2D", animations={"idle": {"to": 1}}), dimension=2))
    editor.select("Hero")
    editor.play_paused()
    editor.enter("animations.idle.fps", "24")
    for name in ("run", "jump"):
        editor.step()
        editor.enter("animations", name)
    live = editor.node("Hero").animations
    assert {name: it["fps"] for name, it in live.items()} == {"idle": 24, "run": 10, "jump": 10}
    assert editor.data["root"]["children"][0]["props"]["animations"] == {"idle": {"to": 1}}


def test_the_inspector_shows_how_many_rows_a_voxel_list_has(editor):
    editor.show(scene(node("Cubes", "VoxelGrid3D", voxels=[[0, 0, 0, 1], [1, 0, 0, 1]])))
    editor.select("Cubes")
    assert editor.row("voxels").editor.findChild(QLabel).text() == "2 rows"
