"""Routes, destinations and camera limits that go along with their node, and converting to them."""

import pytest

from diorama.editor.checks import built_in_checks, check_world, quick_fix_for
from diorama.editor.operations import hierarchy
from diorama.editor.operations.block_edits import begin_block_edit
from diorama.editor.operations.connections import default_script_json
from diorama.editor.prefabs.operations import save_as_prefab
from diorama.editor.tools.select import SelectTool
from diorama.runtime.behaviors.flow.saved_games import GameSaver
from tests.support.gameplay import behavior_node, marker, position_of, script
from tests.support.scenes import advance, change, node, scene, write
from tests.support.tool_driver import ToolDriver

RELATIVE = ("script", "props", "relative")


def going_to(space, kind, start, end, **props):
    """Returns a behaviour that is at `end` from its first second until after its second."""
    if kind == "MoveTo":
        return script(kind, to=space.vector(*end), duration=1, **props)
    points = [space.vector(*start), space.vector(*end)]
    return script(kind, points=points, speed=20 * space.metre, pauseAt=0.9, **props)


def instance(space, name, url, at, **overrides):
    return {"name": name, "instance": str(url), "overrides": {"position": space.vector(*at), **overrides}}


def ends(play, space, data, *names):
    game = play(data)
    advance(game, 90)
    return [position_of(game, space, name).round(3).tolist() for name in names]


def toggle(edited_scene, path, address, value):
    gesture = begin_block_edit(edited_scene, [edited_scene.tree.find(path)], address, "Change", False, print)
    gesture.update(value)
    gesture.commit()


@pytest.fixture(params=["Patrol", "MoveTo", "PathFollow"])
def any_kind(request):
    return request.param


@pytest.fixture(params=["Patrol", "MoveTo"])
def kind(request):
    return request.param


def test_each_instance_takes_its_route_along_and_turns_it(play, space, tmp_path, any_kind):
    if any_kind == "PathFollow":
        way = marker(space, "Way", (0, 0), marker(space, "A", (0, 0)), marker(space, "B", (2, 0)))
        follower = script("PathFollow", path="Way", speed=9 * space.metre, relative=True)
        mover = marker(space, "Mover", (0, 0), way, script=follower)
    else:
        mover = marker(space, "Mover", (0, 0), script=going_to(space, any_kind, (0, 0), (2, 0), relative=True))
    prefab = write(tmp_path / "mover.scene.json", space.scene() | {"root": mover})
    level = space.scene(
        instance(space, "A", prefab, (7, 1)), instance(space, "B", prefab, (-3, 0), rotation=space.turn(90))
    )
    assert ends(play, space, level, "A", "B") == [[9, 1], [-3, 2]]


def test_a_clone_starts_its_route_where_it_appears(play, space, kind):
    template = marker(space, "Bat", (0, 0), script=going_to(space, kind, (0, 0), (2, 0), relative=True))
    cave = marker(
        space, "Cave", (0, 0), template, script=script("Spawner", prefab="Bat", at=space.vector(5, 5), autoStart=False)
    )
    game = play(space.scene(cave))
    advance(game, 1)
    clone = game.tree.find("Cave").behavior.spawn()
    advance(game, 90)
    assert space.where(clone) == pytest.approx([7, 5])


def test_a_saved_game_puts_an_arrived_node_at_its_own_destination(play, space):
    data = space.scene(marker(space, "Door", (4, 0), script=going_to(space, "MoveTo", None, (0, 2), relative=True)))
    first = play(data)
    advance(first, 70)
    save = GameSaver(first.tree).capture()
    for game in (first, play(data)):
        GameSaver(game.tree).restore(save, game)
        assert position_of(game, space, "Door") == pytest.approx([4, 2])


def test_the_checkbox_converts_both_ways_and_nothing_moves(edit, play, space, kind):
    mover = marker(space, "Mover", (3, 1), script=going_to(space, kind, (3, 1), (5, 1)), rotation=space.turn(90))
    data = space.scene(marker(space, "Zone", (10, 0), mover))
    edited_scene = edit(data)
    toggle(edited_scene, "Zone/Mover", RELATIVE, True)
    converted = edited_scene.tree.find("Zone/Mover").script_values
    assert list(converted["to"] if kind == "MoveTo" else converted["points"][1]) == space.vector(0, -2)
    assert ends(play, space, edited_scene.document.file.data, "Zone/Mover") == [[15, 1]]
    toggle(edited_scene, "Zone/Mover", RELATIVE, False)
    assert (edited_scene.document.file.data, edited_scene.document.history.count()) == (data, 2)


def test_a_new_route_is_relative_and_survives_a_new_parent(edit, play, space):
    edited_scene = edit(space.scene(marker(space, "Mover", (3, 1)), marker(space, "Zone", (10, 0))))
    gesture = edited_scene.edit([edited_scene.tree.find("Mover")], ("script",), "Change Script")
    gesture.update(default_script_json("MoveTo", edited_scene.tree.find("Mover")))
    gesture.commit()
    change(edited_scene, "Mover", "position", space.vector(5, 5))
    with edited_scene.document.begin("Move") as transaction:
        hierarchy.move_under(transaction, [edited_scene.tree.find("Mover")], edited_scene.tree.find("Zone"))
    assert ends(play, space, edited_scene.document.file.data, "Zone/Mover") == [[9, 5]]


def test_a_body_shows_the_handles_of_the_relative_route_on_its_child(edit, space):
    route = behavior_node("Route", "MoveTo", to=space.vector(2, 0), relative=True)
    thing = space.body("Thing", "StaticBody", (1, 0), space.box(0.2, 0.2), route)
    hand = ToolDriver(edit(space.scene(thing)), tool=SelectTool())
    hand.drag("to", space.vector(3, 0), space.vector(4, 0))
    assert list(hand.thing.children[0].script_values["to"]) == space.vector(3, 0)


def test_save_as_prefab_makes_the_route_relative(edit, play, space, tmp_path, kind):
    mover = marker(space, "Mover", (7, 1), script=going_to(space, kind, (7, 1), (9, 1)))
    edited_scene = edit(write(tmp_path / "level.scene.json", space.scene(mover)))
    prefab = tmp_path / "mover.scene.json"
    save_as_prefab(edited_scene, edited_scene.tree.find("Mover"), prefab)
    assert check_world(edited_scene.physics) == []
    level = space.scene(instance(space, "Old", prefab, (7, 1)), instance(space, "New", prefab, (0, 0)))
    assert ends(play, space, level, "Old", "New") == [[9, 1], [2, 0]]


def test_instances_of_a_prefab_with_an_absolute_route_are_offered_their_own(edit, play, space, tmp_path, kind):
    root = node("Mover", f"Node{space.dimension}D", script=going_to(space, kind, (7, 1), (9, 1)))
    prefab = write(tmp_path / "mover.scene.json", space.scene() | {"root": root})
    own_route = instance(space, "Own", prefab, (20, 0)) | {"script": going_to(space, kind, (20, 0), (20, 3))}
    level = space.scene(instance(space, "First", prefab, (7, 1)), instance(space, "Copy", prefab, (-5, 0)), own_route)
    edited_scene = edit(write(tmp_path / "level.scene.json", level))
    assert all(x >= 7 for x, _ in ends(play, space, level, "First", "Copy"))
    found = check_world(edited_scene.physics)
    assert [(it.node.name, it.diagnostic.code) for it in found] == [
        ("First", "absolute-route"),
        ("Copy", "absolute-route"),
    ]
    with edited_scene.document.begin("Fix") as transaction:
        for it in found:
            quick_fix_for(it, edited_scene.tree, built_in_checks()).fix(transaction, it.node, edited_scene.physics)
    assert check_world(edited_scene.physics) == []
    assert ends(play, space, edited_scene.document.file.data, "First", "Copy", "Own") == [[9, 1], [-3, 0], [20, 3]]


def test_relative_camera_limits_go_along_with_the_room(edit):
    camera = node("Camera", "Camera2D", position=[-5000, 0], limitX=[1000, 3000])
    edited_scene = edit(scene(node("Room", "Node2D", camera, position=[1000, 0]), dimension=2))

    def left_edge():
        found = edited_scene.tree.find("Room/Camera")
        return found.view(found.world_matrix, (800, 600)).ray((0, 0)).origin[0]

    toggle(edited_scene, "Room/Camera", ("props", "relativeLimits"), True)
    assert (edited_scene.tree.find("Room/Camera").limit_x, left_edge()) == ((0, 2000), pytest.approx(1000))
    change(edited_scene, "Room", "position", [4000, 0])
    assert left_edge() == pytest.approx(4000)
