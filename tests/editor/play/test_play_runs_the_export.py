"""Play builds its game from the editor's own nodes. After any edits, that game is the one that the export gives."""

import json
import os
import random
from contextlib import closing

import pytest

from diorama.editor.animation.preview import ClipPreview
from diorama.editor.edited_scene import EditedScene
from diorama.editor.settings.script_trust import set_trusted
from diorama.runtime.export.built_in import SCENE_JSON
from diorama.runtime.export.exporter import ExportOptions
from diorama.runtime.export.safety import write_export
from diorama.runtime.game import Game
from diorama.runtime.headless import collider_report, node_report
from diorama.runtime.input.tape import Tape
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.loading import builder
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.editor.document.test_random_edits import drawn, random_edit
from tests.support import clips, models, scripts
from tests.support.documents import trigger_connection
from tests.support.gameplay import behavior_node
from tests.support.projects import project
from tests.support.scenes import advance, change, node, write

SEEDS = int(os.environ.get("DIORAMA_SEEDS", 3))
TICKS = 5
SCRIPT = """
class Swell(diorama.Behavior):
    '''Changes its own props and its node's in each tick.'''

    rate = diorama.Number(0.1, "How fast.")

    def fixed_update(self, game):
        self.rate += game.random.random() / 100
        self.node.scale = [it + self.rate for it in self.node.scale]
        if "collider" in self.node.fields and "radius" in self.node.collider:
            self.node.collider["radius"] *= 1.1
"""


def write_level(folder, space, has_scripts=False, has_autoloads=False):
    """Returns a level with nested prefabs, both kinds of override, a connection, and a clip that drives four props."""
    models.save(folder / "art.glb", models.arch())
    models.save_image(folder / "art.png")
    lamp = space.body("Lamp", "RigidBody", (0, 1), space.ball(0.4))
    plate = space.body("Plate", "Area", (0, 0.4), space.ball(0.3))
    write(folder / "part.scene.json", space.scene(lamp, plate, connections=[trigger_connection("Plate", "Lamp")]))
    inner = {"name": "Inner", "instance": "part.scene.json", INNER_OVERRIDES: {"Lamp": {"mass": 3}}}
    write(folder / "outer.scene.json", space.scene(inner, space.block("Post", (1, 0), (0.2, 2))))
    if has_autoloads:
        write(folder / "keeper.scene.json", space.scene(behavior_node("Score", "ScoreKeeper"), lamp))
        write(folder / PROJECT_FILE_NAME, project(autoloads={"Keeper": "keeper.scene.json"}))
    script = {"name": "Swell"} if has_scripts else {"name": "MoveTo", "props": {"to": space.vector(0, 4)}}
    data = space.scene(
        space.floor(),
        space.block("Door", (3, 1), (1, 2)),
        space.body("Ball", "RigidBody", (-3, 0.6), space.ball(0.5), script=script),
        {"name": "Part", "instance": "part.scene.json", "overrides": {"position": space.vector(6, 0)}},
        {"name": "Outer", "instance": "outer.scene.json", INNER_OVERRIDES: {"Inner/Lamp": {"friction": 0.1}}},
        clips.player(
            clips.track("../Door", "position", (0, space.vector(3, 1)), (1, space.vector(3, 5))),
            clips.track("../Door", "friction", (0, 0.1), (1, 0.9)),
            clips.track("../Ball", "script.enabled", (0, True), (0.3, False)),
            clips.track("../Outer/Post", "rotation", (0, space.turn(0)), (1, space.turn(90))),
        ),
    )
    if not has_scripts:
        return write(folder / "a.scene.json", data)
    set_trusted(folder, True)
    return scripts.write_project(folder, data, SCRIPT)


def nodes_of(tree):
    """Returns all that a node holds, with its pose exactly, and its scopes as the nodes at their roots."""
    return [
        (
            (it.path, type(it).__name__, it.type_name, it.groups, it.is_template, it.key.inner),
            (dict(it.values), it.script, it.script_values, type(it.behavior).__name__),
            it.world_matrix.tolist(),
            [(layer.props, layer.diagnostics, layer.scope.root in tree) for layer in it.prop_layers],
            [[scope.root.path for scope in layer.scope.chain()] for layer in it.prop_layers],
        )
        for it in tree.root.walk()
    ]


def editor_state(edited_scene):
    data = json.dumps(edited_scene.document.file.data)
    return data, nodes_of(edited_scene.tree), collider_report(edited_scene.physics), drawn(edited_scene)


def exported_game(edited_scene, has_scripts):
    """Returns None if the export is refused."""
    path = edited_scene.document.path.with_name("exported.scene.json")
    try:
        with edited_scene.document.at_rest():
            write_export(SCENE_JSON.plan(edited_scene.tree, ExportOptions(SCENE_JSON.id, path)))
    except SceneError:
        return None
    return Game(open_tree(path, path.parent if has_scripts else None), Tape(seed=7))


def edit_the_prefab_on_disk(rng, edited_scene, space):
    path = edited_scene.document.path.with_name("part.scene.json")
    data = json.loads(path.read_text("utf-8"))
    parts = data["root"]["children"]
    rng.choice(parts)["props"]["collider"] = space.ball(rng.uniform(0.2, 0.6))
    if rng.random() < 0.5:
        parts.insert(rng.choice([0, len(parts)]), space.block(f"New{len(parts)}", (0, len(parts)), (1, 1)))
    write(path, data)
    edited_scene.reload_prefabs()


def preview_a_clip(edited_scene):
    players = [it for it in edited_scene.tree.of_type(AnimationPlayer) if "Move" in it.parsed_clips]
    if players:
        preview = ClipPreview(edited_scene, players[0].key, "Move", lambda: None)
        preview.time = 0.6
        edited_scene.document.set_preview(preview)


def play_beside_the_export(session, has_scripts):
    """Returns whether the scene could be played. If not, Play and the export have both refused it."""
    edited_scene = session.scenes.current
    if not (expected := exported_game(edited_scene, has_scripts)):
        with pytest.raises(SceneError):
            session.play_mode.prepare(Tape(seed=7))()
        return False
    start = session.play_mode.prepare(Tape(seed=7))
    before = editor_state(edited_scene)
    with expected, closing(start()) as play:
        for _ in range(TICKS):
            assert nodes_of(play.tree) == nodes_of(expected.tree)
            for game in (play.game, expected):
                advance(game, 1, move=(1, 0))
        assert node_report(play.tree) == node_report(expected.tree)
        assert collider_report(play.physics) == collider_report(expected.physics)
        assert drawn(play.game) == drawn(expected)
    assert editor_state(edited_scene) == before
    return True


@pytest.mark.parametrize("seed", range(SEEDS))
def test_play_equals_the_export_tick_by_tick_and_leaves_the_editor_alone(open_session, tmp_path, space, seed):
    rng, has_scripts, has_autoloads = random.Random(seed), seed % 3 == 1, seed % 3 == 2
    session = open_session(write_level(tmp_path, space, has_scripts, has_autoloads))
    edited_scene = session.scenes.current
    history = edited_scene.document.history
    assert play_beside_the_export(session, has_scripts)
    for turn in range(4):
        playable = history.index()
        for _ in range(rng.randint(1, 8)):
            random_edit(rng, edited_scene)
        if turn % 2:
            edit_the_prefab_on_disk(rng, edited_scene, space)
        session.assets.reload_now()  # or Play would wait for a model, which the editor then shows too
        if turn % 3 == 0:
            preview_a_clip(edited_scene)
        if rng.random() < 0.7:
            session.checks.run()
        if not play_beside_the_export(session, has_scripts):
            history.setIndex(min(playable, history.index()))
        edited_scene.document.set_preview(None)


def test_play_reads_no_json_but_the_roots_and_builds_no_shape_again(open_session, tmp_path, space, monkeypatch):
    write(tmp_path / "part.scene.json", space.scene(space.block("Post", (1, 0), (1, 2))))
    session = open_session(
        write(tmp_path / "a.scene.json", space.scene(space.floor(), {"name": "Part", "instance": "part.scene.json"}))
    )
    read_types, read_props = [], builder.read_props
    monkeypatch.setattr(builder, "read_props", lambda kind, *rest: read_types.append(kind) or read_props(kind, *rest))
    editors = session.scenes.current.physics.colliders
    with closing(session.play_mode.prepare(None)()) as play:
        assert read_types == [type(play.tree.root)]
        assert [id(it.placed) for it in play.physics.colliders] == [id(it.placed) for it in editors]


def test_an_error_that_the_checks_have_not_seen_yet_stops_play(open_session, tmp_path, space):
    session = open_session(write(tmp_path / "a.scene.json", space.scene(space.floor())))
    session.checks.run()
    assert session.checks.has_passed
    change(session.scenes.current, "Floor", "friction", "rough")
    for _ in range(2):  # and then once they have
        with pytest.raises(SceneError, match="friction"):
            session.play_mode.prepare(None)()
        session.checks.run()


def test_an_error_in_an_unsaved_prefab_stops_play(open_session, tmp_path, space):
    part = write(tmp_path / "part.scene.json", space.scene(space.floor()))
    session = open_session(write(tmp_path / "a.scene.json", space.scene({"name": "Part", "instance": part.name})))
    level = session.scenes.current
    session.scenes.open_tab(EditedScene(SceneFile.read(part), True, level.project.assets))
    change(session.scenes.current, "Floor", "friction", "rough")
    session.scenes.switch_to(level)
    session.checks.run()
    with pytest.raises(SceneError, match="friction"):
        session.play_mode.prepare(None)()


def test_edits_after_play_was_pressed_reach_neither_the_game_nor_its_restart(open_session, tmp_path, space):
    session = open_session(write(tmp_path / "a.scene.json", space.scene(space.floor(friction=0.2), node("A", "Node"))))
    edited_scene = session.scenes.current
    start = session.play_mode.prepare(None)
    change(edited_scene, "Floor", "friction", 0.9)
    with edited_scene.document.begin("Delete") as transaction:
        transaction.remove(edited_scene.tree.find("A").key.handle)
    with closing(start()) as play:
        for _ in range(2):
            assert play.game.find("Floor").friction == 0.2
            assert play.game.find("A")
            play.game.restart()
            play.game.tick()
