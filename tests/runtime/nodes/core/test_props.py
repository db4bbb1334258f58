"""Setting props from code: what is accepted, what is refused, and that no value is shared."""

import copy
import json
import math

import numpy as np
import pytest

from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.scene.values import FrozenDict, same_value
from tests.support.scenes import advance, box, build, mesh, node, scene


@pytest.fixture
def game(play):
    wave = {"name": "WaveSpawner", "props": {"waves": [{"prefab": "Enemy", "count": 2}]}}
    return play(
        scene(
            node("Ball", "RigidBody3D", mesh(), collider=box(1, 1, 1), script={"name": "Health"}),
            mesh("Other"),
            node("Waves", "Node3D", node("Enemy", "Node3D"), script=wave),
            node("Hud", "HudLayer", node("Score", "UiText")),
            node("Camera", "Camera3D"),
            node("Sea", "Water3D"),
            node("Wood", "Tree3D"),
        )
    )


@pytest.mark.parametrize(
    ("path", "prop", "value", "cause"),
    [
        ("Ball", "mass", 0, "'mass' must be above 0, not 0"),
        ("Ball", "mass", 1e-30, "'mass' must be at least"),
        ("Ball", "linearVelocity", (1e20, 0, 0), "'linearVelocity' must be within"),
        ("Ball", "mass", "heavy", "'mass' must be a number"),
        ("Ball", "friction", math.nan, "'friction' must be a number, not NaN"),
        ("Ball", "position", (0, math.nan, 0), "'position' must be a list of 3 numbers"),
        ("Ball", "position", np.array([0, math.inf, 0]), "'position' must be finite"),
        ("Ball", "position", None, "'position' must be a list of 3 numbers"),
        ("Ball", "linearVelocity", (1,), "'linearVelocity' must be a list of 3 numbers"),
        ("Ball", "collider", {"shape": "sphere", "radius": math.nan}, "'collider.radius'"),
        ("Ball", "collider", {"shape": "heightfield"}, "'collider' .* can't move"),
        ("Sea", "swellWavelength", 0, "'swellWavelength' must be at least 0.5"),
        ("Wood", "count", 10**8, "'count' must be at most"),
        ("Ball/Mesh", "mesh", "teapot", "'mesh' must be one of"),
        ("Ball/Mesh", "material", {"color": "rde"}, "'material.color' must be a colour"),
        ("Ball/Mesh", "material", {"colour": "red"}, "'material' has no key 'colour'. Did you mean 'color'"),
    ],
)
def test_a_value_that_cannot_work_names_node_and_prop_and_changes_nothing(game, path, prop, value, cause):
    target = game.tree.find(path)
    before = target.get(prop)
    with pytest.raises(ValueError, match=f"^/root/{path}: .*{cause}"):
        target.set(prop, value)
    assert target.get(prop) == before
    advance(game, 2)
    assert game.tree.find("Ball").position[1] < 0


def test_a_behaviours_props_are_checked_too(game):
    with pytest.raises(ValueError, match="/root/Ball: 'max' must be a number"):
        game.tree.find("Ball").behavior.max = "lots"


@pytest.mark.parametrize(
    ("path", "attribute", "value", "stored"),
    [
        ("Other", "position", tuple(np.array([1, 2, 3])), (1.0, 2.0, 3.0)),
        ("Other", "position", (1, 2), (1.0, 2.0, 0.0)),
        ("Other", "scale", (part for part in (2, 2)), (2.0, 2.0, 1.0)),
        ("Other", "size", [2], (2.0, 2.0, 2.0)),
        ("Other", "visible", 0, False),
        ("Other", "snap_to_ground", None, False),
        ("Ball", "mass", np.float32(2), 2.0),
        ("Ball", "mass", 3, 3),
        ("Ball", "linear_damping", -1000.0, -1000.0),
        ("Ball", "friction", -0.25, -0.25),
        ("Ball", "linear_damping", math.inf, 1e9),
        ("Camera", "look_at", None, ""),
        ("Camera", "fov", 0, 0),
        ("Hud/Score", "text", 13, "13"),
    ],
)
def test_a_loosely_typed_value_is_stored_in_the_declared_form(game, path, attribute, value, stored):
    setattr(game.tree.find(path), attribute, value)
    advance(game, 1)
    read = getattr(game.tree.find(path), attribute)
    assert (read, type(read), game.view.size) == (stored, type(stored), (1280, 720))


@pytest.mark.parametrize("form", [list, np.array])
def test_a_vector_reads_back_in_the_form_that_it_was_set_in_and_is_never_shared(game, form):
    first, second = game.tree.find("Other"), game.tree.find("Camera")
    first.position = given = form([1.0, 2.0, 3.0])
    given[0] = 9
    second.position = first.position
    first.position[1] += 5
    copy.copy(first.position)[2] = 9
    assert (first.world_position, second.world_position) == ((1, 7, 3), (1, 2, 3))
    assert isinstance(first.position, type(given)) and is_immutable(first.get("position"))
    with pytest.raises(ValueError, match="/root/Other: 'position'"):
        first.position[0] = math.nan


def test_spawning_and_handlers_take_numpy_values(game):
    spawned = game.spawn(node("New", "Node3D", position=np.ones(3)), game.tree.root)
    game.tree.find("Ball").call_handler("applyImpulse", (np.ones(3),))
    assert spawned.position == game.tree.find("Ball").linear_velocity == (1, 1, 1)


def test_a_mover_at_the_edge_of_the_world_stays_there(play):
    script = {"name": "Projectile", "props": {"direction": [1, 0, 0]}}
    game = play(scene(node("Shot", "Node3D", position=[1e9, 0, 0], script=script)))
    advance(game, 2)
    assert game.tree.find("Shot").position[0] == 1e9


def test_a_partial_record_takes_its_defaults(game):
    target = game.tree.find("Other")
    target.material = {"opacity": 0.5}
    assert (target.visual().opacity, target.material["color"]) == (0.5, "#ffffff")


def test_changing_an_entry_changes_only_that_node(game):
    first, second = game.tree.find("Ball/Mesh"), game.tree.find("Other")
    first.material["color"] = "red"
    assert first.visual().color == (1, 0, 0)
    assert second.material["color"] == build(scene(mesh())).find("Mesh").material["color"] == "#ffffff"
    with pytest.raises(ValueError, match=r"/root/Other: 'material\.color' must be a colour"):
        second.material["color"] = "rde"
    with pytest.raises(ValueError, match="Did you mean 'emissiveIntensity'"):
        second.material["emissive_intensity"] = 2
    material = second.material
    material |= {"color": "blue"}
    assert second.visual().color == (0, 0, 1)


def test_a_record_can_be_read_changed_and_set_again(game):
    ball = game.tree.find("Ball")
    collider = ball.collider
    collider["shape"] = "sphere"
    collider["radius"] = 2
    del collider["size"]
    ball.collider = collider
    assert np.ptp(game.physics.bounds_of(ball), axis=0) == pytest.approx([4, 4, 4], abs=0.1)


def test_a_record_in_a_list_can_be_changed_and_a_deep_copy_is_detached(game):
    spawner = game.tree.find("Waves").behavior
    spawner.waves[0]["count"] = 5
    copy.deepcopy(spawner.waves)[0]["count"] = 9
    assert json.loads(json.dumps(spawner.waves))[0]["count"] == 5


def is_immutable(value):
    if isinstance(value, dict):
        return isinstance(value, FrozenDict) and all(map(is_immutable, value.values()))
    return all(map(is_immutable, value)) if isinstance(value, tuple) else not isinstance(value, list | np.ndarray)


def test_every_default_is_immutable_and_passes_its_own_check():
    fields = [field for kind in BUILT_IN_TYPES for field in kind.fields.values()]
    fields += [it for kind in BUILT_IN_BEHAVIORS for count in (2, 3) for it in kind.props(count).fields.values()]
    for field in fields:
        checked = field.coerce(field.default, (field.name,))
        assert is_immutable(field.default) and is_immutable(checked) and same_value(checked, field.default), field.name


def test_a_stored_record_refuses_to_be_changed_in_place(game):
    with pytest.raises(TypeError, match="changed copy"):
        game.tree.find("Other").get("material")["color"] = "red"


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [(0, False, False), (1, 1.0, True), ({"a": [1, True]}, {"a": [1, 1]}, False), ({"a": [1]}, {"a": [1.0]}, True)],
)
def test_equality_tells_flags_from_numbers(first, second, is_same):
    assert same_value(first, second) is same_value(second, first) is is_same
