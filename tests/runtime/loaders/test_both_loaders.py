"""What both loaders take, refuse, skip and warn of, and what they import."""

import json
import subprocess
import sys
import warnings
from pathlib import Path

import pymunk
import pytest

import diorama
from tests.support.loaders import level_of, loaded, new_client
from tests.support.scenes import node, write
from tests.support.spaces import SPACE_2D, SPACE_3D


@pytest.fixture
def add(space):
    """Adds a scene to a new world, and returns the bodies and the warnings."""
    client = new_client()

    def add(scene, **options):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            if space.dimension == 2:
                return diorama.add_to_pymunk(scene, pymunk.Space(), **options), caught
            return diorama.add_to_pybullet(scene, client.id, **options), caught

    yield add
    client.disconnect()


def test_a_path_a_loaded_level_and_its_json_give_the_same_bodies_and_no_warning(space, add, tmp_path):
    path = write(tmp_path / "a.scene.json", space.scene(space.floor(), node("Camera", f"Camera{space.dimension}D")))
    for scene in (path, str(path), diorama.load(path), json.loads(json.dumps(diorama.load(path)))):
        bodies, caught = add(scene)
        assert (list(bodies), caught) == (["/root/Floor"], [])


def test_the_wrong_dimension_and_other_data_are_refused(space, add, tmp_path):
    other, loader = (SPACE_3D, "add_to_pybullet") if space.dimension == 2 else (SPACE_2D, "add_to_pymunk")
    with pytest.raises(diorama.SceneError, match=rf"a.scene.json: .*is {other.dimension}D.* Use {loader}\."):
        add(write(tmp_path / "a.scene.json", other.scene()))
    with pytest.raises(diorama.SceneError, match="not a resolved level"):
        add(space.scene())


def test_templates_are_skipped_and_each_kind_that_needs_the_runtime_is_named_once(space, add):
    enemy = space.body("Enemy", "RigidBody", (0, 0), space.ball(1), script={"name": "Health"})
    spawner = node(
        "Spawner", f"Node{space.dimension}D", enemy, script={"name": "Spawner", "props": {"prefab": "Enemy"}}
    )
    timers = [node(f"Timer{index}", "Timer") for index in range(5)]
    hud = node("Hud", "HudLayer", node("Score", "UiText"))
    connection = {"from": "Timer0", "signal": "timeout", "to": "Timer1", "handler": "start"}
    children = (space.floor(), spawner, *timers, hud, node("Odd", "Teapot"))
    bodies, caught = add(level_of(space.scene(*children, name="Yard", connections=[connection])))
    assert list(bodies) == ["/root/Floor"]
    assert {(it.category, it.filename) for it in caught} == {(diorama.LeftOutWarning, __file__)}
    assert [str(it.message).replace(" need Diorama's runtime, and are left out", "") for it in caught] == [
        "Yard: Spawner behaviours: /root/Spawner.",
        "Yard: Timer nodes: /root/Timer0, /root/Timer1, /root/Timer2 and 2 more.",
        "Yard: HUD nodes: /root/Hud, /root/Hud/Score.",
        "Yard: Teapot nodes: /root/Odd.",
        "Yard: Signal connections: /root/Timer0.",
    ]


def test_only_pybullet_lacks_springs_and_some_of_a_jointed_body_s_props(space, add):
    joints = [node(kind, f"Joint{space.dimension}D", type=kind, target="../../Floor") for kind in ("spring", "rope")]
    area = space.body("Reach", "Area", (0, 0), space.ball(1))
    load = space.body("Load", "RigidBody", (0, -3), space.ball(1), *joints, area, gravityScale=2, linearDamping=1)
    _, caught = add(level_of(space.scene(space.floor(), load)))
    expected = ["damping", "gravityScale", "under a moving body", "Spring joints"] if space.dimension == 3 else []
    assert all(words in str(warning.message) for words, warning in zip(expected, caught, strict=True))


def test_a_script_s_node_type_is_built_when_its_folder_is_trusted(space, add, tmp_path):
    (tmp_path / "behaviors").mkdir()
    base = f"RigidBody{space.dimension}D"
    (tmp_path / "behaviors/barrel.py").write_text(f"from diorama import {base}\n\nclass Barrel({base}):\n    pass\n")
    path = write(tmp_path / "a.scene.json", space.scene(node("Keg", "Barrel", collider=space.ball(1))))
    assert list(add(path)[0]) == []
    bodies, (warning,) = add(path, scripts=tmp_path / "behaviors")
    assert list(bodies) == ["/root/Keg"]
    assert f"Barrel nodes are built as plain {base} nodes" in str(warning.message)


@pytest.mark.parametrize(("collide", "height"), [(True, 0.5), (False, -1.5)])
def test_jointed_bodies_touch_only_if_the_joint_says_so(space, collide, height):
    rope = node(
        "Rope", f"Joint{space.dimension}D", type="rope", target="../../Floor", length=space.metre, collide=collide
    )
    with loaded(
        level_of(space.scene(space.floor(), space.body("Ball", "RigidBody", (0, 0.5), space.ball(0.5), rope)))
    ) as world:
        world.run(90)
        assert space.read(world.pose("/root/Ball"))[1] == pytest.approx(height, abs=0.05)


def test_nothing_imports_qt_or_opengl_and_2d_does_not_import_pybullet(tmp_path):
    flat, solid = (write(tmp_path / f"{it.dimension}.scene.json", it.scene(it.floor())) for it in (SPACE_2D, SPACE_3D))
    code = """
import sys, diorama, pymunk

def use(scene):
    diorama.load(scene)
    with diorama.start(scene) as game:
        game.tick()
    print(*(name for name in ("PySide6", "OpenGL", "pybullet") if name in sys.modules))

diorama.add_to_pymunk(sys.argv[1], pymunk.Space())
use(sys.argv[1])
import pybullet
diorama.add_to_pybullet(sys.argv[2], pybullet.connect(pybullet.DIRECT))
use(sys.argv[2])
"""
    command = [sys.executable, "-c", code, flat, solid]
    result = subprocess.run(command, capture_output=True, text=True, check=True, cwd=Path(diorama.__file__).parents[1])
    assert result.stdout.splitlines() == ["", "pybullet"]
