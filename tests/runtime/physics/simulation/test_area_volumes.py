"""Areas made of triangles, which are volumes and not shells."""

import numpy as np
import pytest
import trimesh

from diorama.runtime.game import Game
from diorama.runtime.geometry.mesh_volume import MeshVolume
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.loading.builder import TreeBuilder
from tests.support.gameplay import record_signals
from tests.support.models import arch, save
from tests.support.scenes import advance, box, node, scene

SIGNALS = ("triggerEnter", "triggerExit")


def flawed(mesh, flaw):
    """Returns the points and triangles of a closed mesh, with a flaw that real models have."""
    points, faces = np.array(mesh.vertices), np.array(mesh.faces)
    if flaw == "hole":
        faces = np.delete(faces, mesh.triangles_center[:, 1].argmax(), axis=0)
    elif flaw == "inside-out":
        faces = faces[:, ::-1]
    elif flaw == "mixed-winding":
        faces[::3] = faces[::3, ::-1]
    elif flaw == "two-sided":
        faces = np.vstack([faces, faces[:, ::-1]])
    elif flaw == "cracked":
        points = points[faces].reshape(-1, 3) + np.random.default_rng(0).normal(0, 1e-3, (faces.size, 3))
        faces = np.arange(faces.size).reshape(-1, 3)
    return points, faces


FLAWS = ["none", "hole", "inside-out", "mixed-winding", "two-sided", "cracked"]


def room(flaw="none", **props):
    points, faces = flawed(trimesh.creation.box((6, 6, 6)), flaw)
    collider = {"shape": "trimesh", "vertices": points.ravel().tolist(), "indices": faces.ravel().tolist()}
    return node("Room", "Area3D", collider=collider, **props)


def ball(x, speed, y=0):
    collider = {"shape": "sphere", "radius": 0.2}
    return node(
        "Ball", "RigidBody3D", position=[x, y, 0], linearVelocity=[speed, 0, 0], gravityScale=0, collider=collider
    )


def signals_and_overlaps(game, steps):
    """Returns the room's signals, after checking that `overlapping` agrees with them in every step."""
    heard = record_signals(game, "Room", *SIGNALS)
    for _ in range(steps):
        game.tick()
        assert len(game.tree.find("Room").overlapping()) == len(heard) % 2
    return [it[0] for it in heard]


@pytest.mark.parametrize(
    ("flaw", "start", "speed"), [("none", -4, 200), ("none", 0, 9), *[(it, -4, 9) for it in FLAWS]]
)
def test_a_crossing_is_one_enter_and_one_exit(play, flaw, start, speed):
    game = play(scene(room(flaw, rotation=[0, 10, 0]), ball(start, speed)))
    assert signals_and_overlaps(game, 60) == list(SIGNALS)


@pytest.mark.parametrize(("height", "visits"), [(1, 2), (2.75, 1)])
def test_a_concave_model_keeps_its_gap(tmp_path, height, visits):
    save(tmp_path / "arch.glb", arch())
    model = node("Model", "ModelInstance3D", model="arch.glb", scale=[2, 2, 2])
    data = scene(node("Room", "Area3D", model, collider={"shape": "auto"}), ball(-4, 6, 2 * height))
    with Game(TreeBuilder(SceneFile(data, tmp_path / "level.scene.json")).tree) as game:
        assert signals_and_overlaps(game, 85) == list(SIGNALS) * visits


def test_every_kind_of_body_is_found_inside_and_another_area_finds_the_room(play):
    small = box(0.5, 0.5, 0.5)
    parts = [small | {"offset": [x, 0, 0]} for x in (-9, 0, 30)]
    sheet = {"shape": "trimesh", "vertices": [0, 0, 0, 1, 0, 0, 0, 0, 1], "indices": [0, 1, 2]}
    bodies = [
        node("Sensor", "Area3D", position=[1, 0, 0], collider=small),
        node("Walker", "CharacterBody3D", position=[-1, 0, 0], collider=small),
        node("Parts", "StaticBody3D", position=[0, 2, 0], collider={"shape": "compound", "parts": parts}),
        node("Sheet", "StaticBody3D", position=[0, -2, 0], collider=sheet),
        node("Outside", "StaticBody3D", position=[3.3, 0, 0], collider=small),
        node("Ghost", "StaticBody3D", collider=small, collisionMask=[]),
    ]
    game = play(scene(room(), *bodies))
    heard = record_signals(game, "Room", *SIGNALS)
    advance(game, 3)
    inside = ["Sensor", "Walker", "Parts", "Sheet"]
    assert [it[1] for it in heard] == [it.name for it in game.tree.find("Room").overlapping()] == inside
    assert game.tree.find("Sensor").overlapping() == [game.tree.find("Room")]


@pytest.mark.parametrize("flaw", FLAWS)
def test_a_torus_contains_the_points_that_its_formula_does(flaw):
    volume = MeshVolume(*flawed(trimesh.creation.torus(2, 0.8, 48, 24), flaw))
    points = np.random.default_rng(1).uniform((-3, -3, -1), (3, 3, 1), (120, 3))
    depths = 0.8 - np.hypot(np.hypot(points[:, 0], points[:, 1]) - 2, points[:, 2])
    is_clear = np.abs(depths) > 0.03
    assert (volume.contains(points[is_clear]) == (depths[is_clear] > 0)).all()


def test_the_hollow_of_a_thick_shell_is_outside():
    outer, inner = trimesh.creation.box((6, 6, 6)), trimesh.creation.box((4, 4, 4))
    volume = MeshVolume(np.vstack([outer.vertices, inner.vertices]), np.vstack([outer.faces, inner.faces[:, ::-1] + 8]))
    assert volume.contains(np.array([[0.1, 0, 0], [2.5, 0, 0.1]])).tolist() == [False, True]
