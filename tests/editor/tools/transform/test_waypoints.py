"""The handles of a route's waypoints."""

from diorama.editor.tools.select import SelectTool
from tests.support.scenes import node
from tests.support.tool_driver import ToolDriver


def test_waypoints_are_moved_added_and_removed_in_their_parents_space(edit, space):
    patrol = {"name": "Patrol", "props": {"points": [space.vector(-1, 0), space.vector(2, 0)], "mode": "pingpong"}}
    lift = space.block("Thing", (0, 2), (0.2, 0.2), script=patrol)
    hand = ToolDriver(
        edit(space.scene(node("Zone", f"Node{space.dimension}D", lift, position=space.vector(1, 0)))), tool=SelectTool()
    )

    def points():
        return [round(it[0] / space.metre, 2) for it in hand.thing.script_values["points"]]

    hand.drag("waypoint 1", space.vector(3, 0), space.vector(4, 0))
    hand.drag("leg 0", space.vector(2, 0), space.vector(2.5, 0))
    assert points() == [-1, 1.5, 3]
    hand.click(space.vector(0, 0), shift_held=True)
    assert (points(), hand.history.count()) == ([1.5, 3], 3)


def test_the_waypoints_of_a_route_are_nodes(edit, space):
    kind = f"Node{space.dimension}D"
    route = node("Route", kind, node("A", kind), node("B", kind, position=space.vector(2, 0)))
    walker = node("Thing", kind, script={"name": "PathFollow", "props": {"path": "../Route"}})
    hand = ToolDriver(edit(space.scene(route, walker)), tool=SelectTool())
    hand.drag("waypoint 1", space.vector(2, 0), space.vector(3, 0))
    assert list(hand.edited_scene.tree.find("Route/B").position) == space.vector(3, 0)
