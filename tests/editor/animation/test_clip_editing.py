"""Previewing, recording and editing clips, without the widgets."""

import json
import random
from functools import partial

import pytest

from diorama.editor.animation import clips, keys
from diorama.editor.animation.clip_editor import ClipEditor
from diorama.editor.animation.draft import KeyRef
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.messages import Messages
from diorama.editor.operations import hierarchy
from diorama.editor.settings.preferences import Preferences
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.editor.tools.transform.rotate import RotateTool
from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.nodes.keyframes.properties import animatable_properties, read_property
from tests.support.gameplay import behavior_node, signal_connection
from tests.support.keyframe_editing import door_scene, keys_of, times_of, track
from tests.support.scenes import as_file, build, change, node, write
from tests.support.tool_driver import ToolDriver


@pytest.fixture
def edit(qapp):
    opened = []

    def open_scene(data):
        scene = EditedScene(as_file(data), False) if isinstance(data, dict) else EditedScene.open(data)
        opened.append(OpenScenes(scene, Preferences(), Messages()))
        editor = ClipEditor(opened[-1])
        editor.set_active(True)
        return editor

    yield open_scene
    for scenes in opened:
        scenes.current.document.history.blockSignals(True)
        scenes.current.close()


def text_of(editor):
    return json.dumps(editor.scene.document.file.data)


def values_of(tree):
    return {it.path: {name: read_property(it, name) for name in animatable_properties(it)} for it in tree.root.walk()}


def height(editor, space, path="Door"):
    return space.where(editor.scene.tree.find(path))[1]


def test_a_preview_moves_the_node_and_its_collider_but_not_the_document(edit, space):
    editor = edit(door_scene(space))
    before, door = text_of(editor), editor.scene.tree.find("Door")
    editor.playhead.seek(0.5)
    assert space.read(editor.scene.physics.bounds_of(door).mean(axis=0))[1] == pytest.approx(2, abs=0.01)
    assert (text_of(editor), editor.scene.document.history.count()) == (before, 0)
    editor.playhead.stop()
    assert space.read(editor.scene.physics.bounds_of(door).mean(axis=0))[1] == pytest.approx(1, abs=0.01)


def test_a_gizmo_drag_sets_a_key_in_one_step_and_a_cancelled_one_sets_none(edit, space):
    editor = edit(door_scene(space))
    editor.playhead.seek(0.5)
    hand = ToolDriver(editor.scene, "Door")
    hand.press("X")
    hand.move(40, 0)
    assert times_of(editor) == [0, 0.5, 1]
    editor.scene.document.cancel_transaction()
    hand.tools.release()
    assert (hand.json, height(editor, space)) == (hand.before, 2)
    hand.drag("X", space.vector(0, 2), space.vector(1, 2))
    assert keys_of(editor)[1] == (0.5, hand.thing.position)
    assert space.where(hand.thing) == pytest.approx((1, 2), abs=0.2)
    assert hand.thing.sources[0].raw["props"]["position"] == space.vector(0, 1)
    hand.history.undo()
    assert hand.json == hand.before


def test_a_key_can_hold_the_very_value_that_the_scene_has(edit, space):
    editor = edit(door_scene(space))
    editor.playhead.seek(1)
    change(editor.scene, "Door", "position", space.vector(0, 1))
    assert keys_of(editor)[1] == (1, tuple(space.vector(0, 1)))


def test_only_recording_adds_tracks_and_it_says_what_it_could_not_key(edit, space):
    editor, warnings = edit(door_scene(space, behavior_node("Fuse", "Lifetime", seconds=3))), []
    editor.scene.warned.connect(warnings.append)
    editor.playhead.seek(2)
    change(editor.scene, "Crate", "friction", 0.25)
    assert len(editor.tracks) == 1
    editor.playhead.set_recording(True)
    change(editor.scene, "Crate", "friction", 0.75)
    gesture = editor.scene.edit([editor.scene.tree.find("Fuse")], ("script", "props", "seconds"), "Change")
    gesture.update(5)
    gesture.commit()
    assert (keys_of(editor, 1), keys_of(editor, 2)) == ([(0, 0.25), (2, 0.75)], [(0, 3), (2, 5)])
    assert (editor.clip.length, warnings) == (2, [])
    change(editor.scene, "Crate", "collider", space.ball(1))
    assert warnings == ["Collider was changed in the scene itself, and got no key."]


def test_a_node_that_holds_its_player_is_recorded_relatively(edit, space):
    editor = edit(door_scene(space))
    change(editor.scene, "Crate", "rotation", space.turn(90))
    editor.open(clips.add_player(editor.scene, editor.scene.tree.find("Crate")))
    editor.playhead.set_recording(True)
    editor.playhead.seek(1)
    change(editor.scene, "Crate", "position", space.vector(3, 2))
    hand = ToolDriver(editor.scene, "Crate", RotateTool())
    hand.press("Z")
    hand.move(30, 30)
    hand.tools.release()
    assert [(it.property, it.offset) for it in editor.tracks] == [("position", True), ("rotation", True)]
    assert keys_of(editor)[1] == (1, pytest.approx(space.vector(1, 0)))  # along its own axes
    keys.set_relative(editor, 0, False)
    assert keys_of(editor) == [(0, tuple(space.vector(3, 1))), (1, tuple(space.vector(3, 2)))]
    assert height(editor, space, "Crate") == pytest.approx(2)


def test_other_edits_see_the_scene_at_rest(edit, space):
    editor = edit(door_scene(space))
    editor.playhead.set_recording(True)
    editor.playhead.seek(1)
    tree = editor.scene.tree
    hierarchy.reparent(editor.scene, [tree.find("Crate")], tree.find("Door"))
    assert (height(editor, space, "Door/Crate"), len(editor.tracks)) == (3, 1)
    editor.playhead.stop()
    assert height(editor, space, "Door/Crate") == 1


def test_playback_loops_as_the_clip_does(edit, space):
    editor = edit(door_scene(space))
    for mode, times in {"none": [0.7, 1], "loop": [0.7, 0.4, 0.1], "pingPong": [0.7, 0.6, 0.1]}.items():
        keys.set_loop(editor, mode)
        editor.playhead.seek(0)
        editor.playhead.play()
        for time in times:
            editor.playhead.advance(0.7)
            assert height(editor, space) == pytest.approx(1 + 2 * time)
        assert editor.playhead.is_playing == (mode != "none")
    editor.playhead.stop()


def test_renaming_a_clip_follows_its_uses_and_refuses_a_taken_name(edit, space):
    call = {"target": "../Player", "call": True, "keys": [{"time": 0, "handler": "play", "args": ["Open"]}]}
    wire = signal_connection("Door", "triggerEnter", "Player", "toggle", args=["Open"])
    boss = node("Boss", "AnimationPlayer", clips={"Intro": {"tracks": [call]}})
    editor = edit(door_scene(space, boss, connections=[wire]))
    scene, player = editor.scene, editor.player
    clips.set_autoplay(scene, player, "Open")
    copy = clips.add_clip(scene, player, "Open")
    with pytest.raises(EditError, match="already has a clip"):
        clips.rename_clip(scene, player, "Open", copy)
    clips.rename_clip(scene, player, "Open", "Rise")
    assert '"Open"' not in text_of(editor)
    assert (list(player.parsed_clips), player.autoplay, editor.clip_name) == (["Rise", copy], "Rise", "Rise")
    clips.remove_clip(scene, player, "Rise")
    assert (player.autoplay, editor.clip_name) == ("", copy)


def test_unknown_entries_survive_and_a_clip_with_an_error_is_not_edited(edit, space):
    good = {"note": 1, "tracks": [track("..", "visible", (0, True), (1, False), note=2)]}
    editor = edit(space.scene(node("P", "AnimationPlayer", clips={"A": good, "B": {"tracks": [{"keys": 7}]}})))
    editor.select([KeyRef(0, 1)])
    keys.move_keys(editor, -0.5)
    assert (text_of(editor).count('"note"'), times_of(editor)) == (2, [0, 0.5])
    editor.open(editor.player, "B")
    assert (editor.clip, bool(editor.fault)) == (None, True)


def test_keying_inside_an_instance_overrides_only_that_instance(edit, space, tmp_path):
    write(tmp_path / "door.scene.json", door_scene(space))
    level = space.scene(*({"name": name, "instance": "door.scene.json"} for name in "AB"))
    editor = edit(write(tmp_path / "level.scene.json", level))
    editor.scene.selection.set([editor.scene.tree.find("B")])
    editor.playhead.seek(0.5)
    change(editor.scene, "B/Door", "position", space.vector(0, 9))
    counts = [len(editor.scene.tree.find(f"{it}/Player").parsed_clips["Open"].tracks[0].keys) for it in "AB"]
    assert (counts, height(editor, space, "B/Door")) == ([2, 3], 9)


@pytest.mark.long
def test_every_property_that_is_offered_can_be_keyed(edit, space):
    kinds = [it for it in BUILT_IN_TYPES if it.dimension in (None, space.dimension)]
    scripts = [it for it in BUILT_IN_BEHAVIORS if it.dimension in (None, space.dimension)]
    subjects = [node("It", it.__name__, **it.initial_editor_props) for it in kinds]
    subjects += [node("It", "Node", script=it.default_script_json(space.dimension)) for it in scripts]
    for raw in subjects:
        editor, warnings = edit(space.scene(node("P", "AnimationPlayer", clips={"A": {}}), raw)), []
        editor.scene.warned.connect(warnings.append)
        subject, before = editor.scene.tree.find("It"), values_of(editor.scene.tree)
        for name in (names := animatable_properties(subject)):
            keys.key_property(editor, [subject], name)
            assert not editor.fault, (raw, name)
        assert [keys.fault_of(editor, it) for it in editor.tracks] + warnings == [""] * len(names), raw
        editor.playhead.stop()
        assert values_of(editor.scene.tree) == before, raw


@pytest.mark.parametrize("seed", range(2))
def test_random_edits_during_a_preview_leave_no_trace_and_undo_to_the_start(edit, space, seed):
    editor, luck = edit(door_scene(space)), random.Random(seed)
    scene, start, history = editor.scene, text_of(editor), editor.scene.document.history

    def time():
        return luck.randrange(8) / 4

    def select_some():
        editor.select(it for it in editor.refs_of(range(len(editor.tracks))) if luck.random() < 0.5)

    def some_track():
        return luck.sample(range(len(editor.tracks)), min(len(editor.tracks), 1))

    actions = [
        lambda: editor.playhead.seek(time()),
        lambda: editor.playhead.set_recording(luck.random() < 0.7),
        lambda: change(scene, luck.choice(["Door", "Crate"]), "position", space.vector(time(), time())),
        lambda: change(scene, "Crate", "visible", luck.random() < 0.5),
        lambda: keys.key_property(editor, [scene.tree.root], "rotation"),
        lambda: keys.insert_keys(editor, some_track(), time()),
        lambda: keys.move_keys(editor, time() - 1),
        lambda: keys.paste_keys(editor, keys.copy_keys(editor), time()),
        lambda: keys.delete_tracks(editor, some_track()),
        partial(keys.delete_keys, editor),
        partial(keys.set_easing, editor, "easeIn"),
        select_some,
        select_some,
        history.undo,
    ]
    for _ in range(80):
        index = history.index()
        luck.choice(actions)()
        assert history.index() <= index + 1
        assert all(times_of(editor, it) == sorted(set(times_of(editor, it))) for it in range(len(editor.tracks)))
    editor.playhead.stop()
    assert values_of(scene.tree) == values_of(build(json.loads(text_of(editor))))
    history.setIndex(0)
    assert text_of(editor) == start
