"""Nodes that draw several meshes, or one many times."""

import numpy as np
import pytest

from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.instances import MultiMesh, instance_transforms
from diorama.runtime.host.view.offscreen import draw_offscreen
from diorama.runtime.nodes import BUILT_IN_TYPES, Node2D, Node3D
from diorama.runtime.nodes.visual.meshes import Visual
from diorama.runtime.render.frame import game_frame
from tests.support.editor_driver import pixels
from tests.support.rendering import BLACK, BLUE, GREEN, RED
from tests.support.scenes import change, node, scene

SIZE = (100, 100)


class Showing:
    shown = ()

    def visuals(self):
        return self.shown

    def show(self, *visuals):
        self.shown = visuals
        self.invalidate_visuals()


class Many2D(Showing, Node2D): ...


class Many3D(Showing, Node3D): ...


@pytest.fixture
def staged(edit, monkeypatch, qapp):
    monkeypatch.setattr("diorama.runtime.tree.loading.project.BUILT_IN_TYPES", (*BUILT_IN_TYPES, Many2D, Many3D))

    def start(*others, dimension=3):
        camera = node("Camera", f"Camera{dimension}D", position=[0, 0, 10] if dimension == 3 else [0, 0])
        environment = {"background": "black", "ambient": {"intensity": 30}}
        edited_scene = edit(
            scene(node("It", f"Many{dimension}D"), *others, camera, dimension=dimension, environment=environment)
        )
        return edited_scene, Stage(edited_scene.physics, editing=False), edited_scene.tree.find("It")

    return start


def copied(mesh, side, places, colors=None, **options):
    copies = MultiMesh(instance_transforms(np.array(places, dtype=float)), colors and np.array(colors), **options)
    return Visual(mesh, (side, side, side), (1.0, 1.0, 1.0), instances=copies)


def color_at(stage, point):
    x, y = stage.view(SIZE).project(np.array(point, dtype=float)).astype(int)
    return pixels(draw_offscreen(game_frame(stage, SIZE)))[y, x].tolist()


@pytest.mark.parametrize(("dimension", "mesh", "side"), [(3, meshes.box(), 1), (2, meshes.square(), 10)])
def test_each_copy_has_its_place_and_colour_and_can_be_picked(staged, dimension, mesh, side):
    _, stage, it = staged(dimension=dimension)
    places = [(-2 * side, 0, 0), (2 * side, 0, 0)]
    it.show(copied(mesh, side, places, [(1, 0, 0), (0, 0, 1)]))
    points = [*places, (0, 0, 0)]
    assert np.array([color_at(stage, at) for at in points]) == pytest.approx(np.array([RED, BLUE, BLACK]), abs=4)
    assert [stage.pick(stage.view(SIZE).project(np.array(at)), SIZE) for at in points] == [it, it, None]


@pytest.mark.parametrize(("in_world", "wanted"), [(False, 6), (True, 1)])
def test_copies_follow_their_node_unless_they_are_in_the_world(staged, in_world, wanted):
    edited_scene, stage, it = staged()
    it.show(copied(meshes.box(), 1, [(1, 0, 0)], in_world=in_world))
    change(edited_scene, "It", "position", [5, 0, 0])
    assert stage.world_bounds([it])[0, :, 0] == pytest.approx([wanted - 0.5, wanted + 0.5])


def test_2d_paints_parts_in_turn_and_under_later_nodes(staged):
    _, stage, it = staged(node("Over", "ColorRect2D", color="blue", size=[10, 10]), dimension=2)
    square, other = meshes.square(), meshes.square().flat_shaded
    sides = [(square, 80, (1, 0, 0)), (other, 50, (0, 1, 0)), (square, 30, (1, 0, 0))]
    it.show(*(Visual(mesh, (side, side, 1), color) for mesh, side, color in sides))
    assert [color_at(stage, (x, 0, 0)) for x in (35, 20, 10, 0)] == [RED, GREEN, RED, BLUE]


def test_transparent_copies_are_drawn_from_the_back(staged):
    _, stage, it = staged()
    it.show(copied(meshes.box(), 1, [(0, 0, 2), (0, 0, 0)], [(1, 0, 0, 0.8), (0, 0, 1, 0.8)]))
    assert color_at(stage, (0, 0, 2)) == pytest.approx([204, 0, 41], abs=5)


def test_nothing_is_drawn_of_a_node_that_is_hidden_or_has_no_copies(staged):
    edited_scene, stage, it = staged()
    it.show(copied(meshes.box(), 1, np.zeros((0, 3))), Visual(meshes.EMPTY_MESH, (1, 1, 1), (1, 1, 1)))
    assert not stage.draw_list.meshes.batches
    change(edited_scene, "It", "visible", False)
    it.show(copied(meshes.box(), 1, [(0, 0, 0)]))
    assert not stage.draw_list.meshes.batches
    change(edited_scene, "It", "visible", True)
    assert len(stage.draw_list.world_bounds()) == 1


def test_a_part_that_is_given_again_is_not_rebuilt(staged):
    _, stage, it = staged()
    kept = copied(meshes.box(), 1, [(0, 0, 0)])
    it.show(kept, copied(meshes.gem(), 1, [(1, 0, 0)]))
    before = list(stage.draw_list.meshes.rows().values())
    it.show(kept, copied(meshes.gem(), 1, [(2, 0, 0)]))
    assert [old is new for old, new in zip(before, stage.draw_list.meshes.rows().values(), strict=True)] == [
        True,
        False,
    ]
