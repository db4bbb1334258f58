"""Every row of the inspector changes its value, for every node type, behaviour and scene setting."""

import re

import pytest

from diorama.editor.edited_scene import EditedScene
from diorama.editor.session import Session
from diorama.panels.inspector.dock import Inspector
from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.nodes import BUILT_IN_TYPES
from tests.support.row_walker import PlayWalker, PrefabWalker, RowWalker, SampleWalker, settle
from tests.support.scenes import node, write

# Patterns for the declared fields that no row changes, each with its reason.
CUSTOM_PROPERTIES = {r".*.props.customProperties": "They have a section and tests of their own."}
NODE_FIELDS_WITHOUT_A_ROW = CUSTOM_PROPERTIES | {
    r"Terrain3D.props.sculpt|TileMap2D.props.(cells|origin)|.*3D.props.(transforms|voxels)": "Brushes paint them.",
    r"(GridMap|Scatter)3D.props.(cells|copies|models)": "Brushes paint them, and their palette lists the models.",
    r".*\((convex|trimesh|polygon|chain)\).(vertices|indices)": "They are fitted, or dragged in the viewport.",
    r"(.*Body|Area)[23]D.props.scale": "The row resizes the collider instead, which has tests of its own.",
    r"(Polygon2D|Solid3D).props.points": "They are dragged in the viewport.",
    r".*2D.props.collider\(tiles\).(offset|tag)": "Only an area under a tile map is offered that shape.",
    r"ModelInstance3D.props.(onlyPart|parts.*)": "They show once a model has loaded, and have tests of their own.",
    r"AnimationPlayer.props.clips.*": "The Animation panel edits them.",
    r"TileMap2D.props.drawOrder": "It shows only where tiles overlap.",
    r"AnimatedSprite2D.props.animations.\*.(frames|durations)": "The animations dialog makes them.",
    r"(Rigid|Character)Body3D.props.collider\((trimesh|heightfield)\).offset": "A moving body can't be hollow.",
    r"(Rigid|Character)Body2D.props.collider\(chain\).(offset|oneWay)": "A moving body can't be a line.",
}
BEHAVIOR_FIELDS_WITHOUT_A_2D_ROW = {
    r"(ChaseCamera.*up|GroupCamera.*(offset|lookAtGroup)|Oscillate.*axis|Sight.*Height)": "They act only in 3D.",
}
SETTINGS_WITHOUT_A_ROW = {
    r".(\$schema|format|type|dimension|root)": "They say what the file is.",
    r".connections.\*..*": "The connection dialog edits them.",
    r".input.\*(\(\w+\).(pad|touch))?": "The Input panel edits them.",
    r".assets.\*.type": "It follows from the file that was assigned.",
    r".strings.*": "Translations are written in a text editor.",
}

ASSETS = {"wave": {"type": "animation", "url": "wave.glb"}}


@pytest.fixture
def inspect(private_settings, qtbot, tmp_path, space):
    """Returns a function that opens a scene in a lone inspector, which is much quicker than the whole window."""
    session = Session(EditedScene.new(space.dimension))
    inspector = Inspector(session)
    with qtbot.waitExposed(inspector):
        inspector.show()
    inspector.setUpdatesEnabled(False)  # painting would only take time

    def open_scene(*nodes, walker=RowWalker, **header):
        scenery = [space.block("Target", (5, 0), (1, 1))]
        if space.dimension == 3:
            scenery.append(node("Terrain", "Terrain3D", resolution=5))
        path = write(tmp_path / "level.scene.json", space.scene(*nodes, *scenery, assets=ASSETS, **header))
        session.scenes.replace_tab(EditedScene.open(path))
        return walker(session, inspector)

    yield open_scene
    inspector.close()
    inspector.deleteLater()
    settle()
    session.close()


def unexplained(paths, reasons):
    return sorted(path for path in paths if not any(re.fullmatch(pattern, path) for pattern in reasons))


def missed_paths(walker, name):
    walker.walk(name)
    return [name + path for path in walker.missed_paths()]


def test_every_row_of_every_node_type(inspect, space):
    # A part's Translation row shows only if the file has one.
    compound = {"shape": "compound", "parts": [space.box(1, 1, translation=space.vector(1, 0))]}
    starting = {"collider": compound, "clips": {"Open": {"length": 1}}}  # Autoplay chooses among the clips
    missed = []
    for kind in BUILT_IN_TYPES:
        if kind.dimension in (None, space.dimension):
            name, props = kind.__name__, {prop: value for prop, value in starting.items() if prop in kind.fields}
            missed += missed_paths(inspect(node(name, name, **props)), name)
    assert unexplained(missed, NODE_FIELDS_WITHOUT_A_ROW) == []


def test_every_row_of_every_behaviour(inspect, space):
    missed = []
    for kind in BUILT_IN_BEHAVIORS:
        if kind.dimension in (None, space.dimension):
            name, script = kind.__name__, kind.default_script_json(space.dimension)
            missed += missed_paths(inspect(node(name, "Node", script=script)), name)
    assert (
        unexplained(missed, CUSTOM_PROPERTIES | (BEHAVIOR_FIELDS_WITHOUT_A_2D_ROW if space.dimension == 2 else {}))
        == []
    )


def test_every_row_of_the_scenes_settings(inspect, tmp_path):
    write(tmp_path / "diorama.project.json", {"format": 1, "type": "project"})  # which adds the Autoloads rows
    wire = {"signal": "triggerEnter", "from": "Target", "to": "Target", "handler": "disable"}
    walker = inspect(connections=[wire])
    walker.walk()
    assert unexplained(walker.missed_paths(), SETTINGS_WITHOUT_A_ROW) == []


def sample_body(space, name="Sample"):
    """Returns a body and its children, which between them have each kind of row, switched on and filled in."""
    suffix = f"{space.dimension}D"
    patrol = {"name": "Patrol", "props": {"points": [space.vector(0, 1), space.vector(2, 1)], "ground": True}}
    waves = {"name": "WaveSpawner", "props": {"waves": [{"prefab": "/root/Target", "count": it} for it in (2, 3)]}}
    children = [
        node("Hinge", f"Joint{suffix}", type="revolute", target="/root/Target", limits=[-30, 30], motorSpeed=5),
        node("Guard", f"Node{suffix}", script=patrol),
        node("Waves", f"Node{suffix}", script=waves),
        node("Boss", "Node", script={"name": "Phases", "props": {"at": [0.5]}}),
        node("Fire", f"Particles{suffix}", preset="fire", paletteColors=["red"]),
    ]
    if space.dimension == 3:
        children += [
            node("Look", "MeshInstance3D", material={"color": "red", "roughness": 0.5}, snapToGround=0.5),
            node("Car", "Vehicle3D", wheels=[{"position": [x, 0, 0], "radius": 0.4} for x in (-1, 1)]),
            node("Pilot", "CharacterController3D", animations={"idle": "Rest"}),
        ]
    else:
        children += [
            node("Look", "AnimatedSprite2D", animations={"idle": {"to": 1}}, autoplay="idle"),
            node("Sign", "Label", text="Go"),
        ]
    return space.body(name, "RigidBody", (0, 2), space.box(1, 1), *children)


def paths_in(body):
    return [body["name"], *(f"{body['name']}/{child['name']}" for child in body["children"])]


def test_each_kind_of_row_overrides_a_prefabs_root(inspect, space, tmp_path):
    body = sample_body(space)
    instances = []
    for root in [*body.pop("children"), body]:
        write(tmp_path / f"{root['name']}.scene.json", space.scene() | {"root": root})
        instances.append({"name": root["name"], "instance": f"{root['name']}.scene.json"})
    walker = inspect(*instances, walker=PrefabWalker)
    for instance in instances:
        walker.walk(instance["name"])


def test_each_kind_of_row_overrides_a_node_inside_a_prefab(inspect, space, tmp_path):
    body = sample_body(space)
    write(tmp_path / "yard.scene.json", space.scene(body))
    walker = inspect({"name": "Yard", "instance": "yard.scene.json"}, walker=PrefabWalker)
    for path in paths_in(body):
        walker.walk(f"Yard/{path}")


def test_each_kind_of_row_changes_all_of_a_selection(inspect, space):
    body = sample_body(space)
    plain = [
        node(it["name"], it["type"], script=it.get("script") and {"name": it["script"]["name"]})
        for it in body["children"]
    ]
    other = node("Plain", body["type"], *plain)
    walker = inspect(body, other, walker=SampleWalker)
    for paths in zip(paths_in(body), paths_in(other), strict=True):
        walker.walk(*paths)


def test_each_kind_of_row_changes_a_running_game_and_can_be_kept(inspect, space):
    body = sample_body(space)
    walker = inspect(body, walker=PlayWalker)
    play_mode = walker.session.play_mode
    play_mode.set_run(play_mode.prepare(None)())
    for path in paths_in(body):
        walker.walk(path)
