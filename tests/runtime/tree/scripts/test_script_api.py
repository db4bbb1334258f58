"""What scripts can use: world poses, the camera's view, every node type, and the optional callbacks."""

import gc
import weakref

import numpy as np
import pytest

import diorama
from diorama.editor.viewport.helper_lines import helper_lines_of
from diorama.runtime.nodes import BUILT_IN_TYPES
from tests.support.scenes import advance, node, scene
from tests.support.scripts import scripted_game, write_project


def turned_parent(space, child):
    scale = [2] * space.dimension
    pose = {"position": space.vector(1, 1), "rotation": space.turn(90), "scale": scale}
    return space.scene(node("Parent", f"Node{space.dimension}D", child, **pose))


def test_the_world_pose_is_where_a_node_is_drawn_and_can_be_set(play, space):
    game = play(turned_parent(space, node("It", f"Node{space.dimension}D", position=space.vector(1, 0))))
    it = game.tree.find("%It")
    assert it.world_position == pytest.approx(space.vector(1, 3))
    assert it.world_rotation == pytest.approx(space.turn(90))
    assert it.world_direction(space.vector(1, 0)) == pytest.approx(space.vector(0, 1), abs=1e-6)
    it.world_position, it.world_rotation = space.vector(5, 1), space.turn(30)
    assert space.read(it.world_matrix[:3, 3]) == pytest.approx((5, 1))
    assert (it.position, it.rotation) == (pytest.approx(space.vector(0, -2), abs=1e-6), pytest.approx(space.turn(-60)))


def test_a_bodys_world_position_is_where_rays_hit_it(play, space):
    game = play(turned_parent(space, space.body("It", "StaticBody", (1, 0), space.ball(0.5))))
    body = game.tree.find("%It")
    for _ in range(2):
        start = np.add(body.world_position, space.vector(0, 2))
        hit = game.physics.cast_ray(start, space.vector(0, -1), 5 * space.metre)
        assert hit.distance == pytest.approx(1.5 * space.metre, rel=0.02)
        body.world_position = space.vector(7, 7)
        advance(game, 1)
    assert body.world_position == pytest.approx(space.vector(7, 7))


def test_the_view_of_a_2d_camera(play):
    view = play(scene(node("Camera", "Camera2D", position=[100, 50], zoom=2), dimension=2)).view
    assert (view.size, view.position) == ((1280, 720), (100, 50))
    assert view.to_screen((110, 60)) == pytest.approx((660, 380))
    assert view.to_world((0, 0)) == pytest.approx((-220, -130))
    assert view.is_on_screen((419, 50)) and not view.is_on_screen((421, 50))


def test_the_view_of_a_3d_camera(play):
    view = play(scene(node("Camera", "Camera3D", position=[5, 0, 0], rotation=[0, 90, 0], fov=90))).view
    assert (view.forward, view.right) == (pytest.approx((-1, 0, 0)), pytest.approx((0, 0, -1)))
    assert view.to_screen((0, 5, 0)) == pytest.approx((640, 0)) and view.to_screen((6, 0, 0)) is None
    assert view.to_world((640, 360), 5) == pytest.approx((0, 0, 0), abs=1e-9)
    assert view.ray((640, 0))[1] == pytest.approx((-(0.5**0.5), 0.5**0.5, 0))


@pytest.mark.parametrize("dimension", [2, 3])
def test_every_node_type_is_exported_and_behaves_the_same_when_a_script_extends_it(tmp_path, dimension):
    needs_neighbours = ("Joint", "Vehicle", "CharacterController")
    assert all(getattr(diorama, it.__name__) is it and it.__name__ in diorama.__all__ for it in BUILT_IN_TYPES)
    kinds = [it for it in BUILT_IN_TYPES if it.dimension in (None, dimension)]
    kinds = [it for it in kinds if not it.__name__.startswith(needs_neighbours)]
    source = "".join(f"class My{it.__name__}(diorama.{it.__name__}): pass\n" for it in kinds)
    reports = []
    for prefix in ("", "My"):
        nodes = [node(it.__name__, prefix + it.__name__, **it.initial_editor_props) for it in kinds]
        report = diorama.run(write_project(tmp_path, scene(*nodes, dimension=dimension), source), 3, scripts=tmp_path)
        reports.append({path: it | {"type": ""} for path, it in report["nodes"].items()})
    assert reports[0] == reports[1] and len(reports[0]) > len(kinds)


HOOKS = """
class Ring(diorama.Behavior):
    radius = diorama.Number(1, "How wide.")
    applied = ()

    def apply(self, name):
        self.applied += (name,)

    def guide(self):
        return [[(0, 0), (self.radius, 0)]]

    def marks(self):
        return [[(0, 0, 0), (1 / self.radius, 0, 0)]]


class Marker(diorama.Node3D):
    applied = ()

    def apply(self, name):
        self.applied += (name,)
"""


def test_a_script_may_define_apply_guide_and_marks(tmp_path, caplog):
    data = scene(node("It", "Marker", position=[1, 0, 0], script={"name": "Ring"}))
    with scripted_game(tmp_path, data, HOOKS) as game:
        it = game.tree.find("It")
        it.behavior.radius, it.position = 2, (5, 0, 0)
        assert (it.behavior.applied, it.applied, it.world_position) == (("radius",), ("position",), (5, 0, 0))
        assert game.marks()[0].tolist() == [[[0, 0, 0], [0.5, 0, 0]]]
        it.behavior.radius = 0
        assert game.marks() == game.marks() == []
    (message,) = caplog.messages
    assert "mine.py, line 14: /root/It: marks() failed: ZeroDivisionError" in message


def test_the_editor_draws_a_scripts_guide(editor, tmp_path):
    editor.window.files.open_path(write_project(tmp_path, scene(node("It", "Node3D", script={"name": "Ring"})), HOOKS))
    editor.run("trust scripts")
    editor.select("It")
    assert [[[0, 0, 0], [1, 0, 0]]] in [it.segments.tolist() for it in helper_lines_of(editor.edited_scene)]


def test_a_scripts_own_prop_keeps_any_value_and_warns_once_of_one_that_does_not_fit(tmp_path, caplog):
    with scripted_game(tmp_path, scene(node("It", "Node3D", script={"name": "Ring"})), HOOKS) as game:
        ring = game.tree.find("It").behavior
        ring.radius = ring.radius = array = np.ones(2)
        assert ring.radius is array
    assert caplog.messages == ["/root/It: 'radius' must be a number, not [1.0, 1.0]."]


def test_a_prop_with_a_new_default_still_reaches_physics(tmp_path):
    source = 'class Anvil(diorama.RigidBody3D):\n    mass = diorama.Number(50, "Heavy.")'
    with scripted_game(tmp_path, scene(node("It", "Anvil", collider={"shape": "sphere", "radius": 1})), source) as game:
        anvil = game.tree.find("It")
        anvil.mass += 10
        assert game.physics.mass_of(anvil) == 60
        with pytest.raises(ValueError, match="above 0"):
            anvil.mass = 0


def test_a_scripts_classes_are_freed_with_its_game(tmp_path):
    with scripted_game(tmp_path, scene(node("It", "Marker", script={"name": "Ring"})), HOOKS) as game:
        advance(game, 1)
        classes = [weakref.ref(type(it)) for it in (game.tree.find("It"), game.tree.find("It").behavior)]
    del game
    gc.collect()  # this unloads the modules, which leaves the classes for the next collection
    gc.collect()
    assert [it() for it in classes] == [None, None]
