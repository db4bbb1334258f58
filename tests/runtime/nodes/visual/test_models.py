"""glTF models: loading, drawing and colliders."""

import base64
import gc
import json
import weakref

import numpy as np
import pytest
import trimesh

import diorama
from diorama.editor.operations import hierarchy
from diorama.runtime.game import Game
from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry import mesh_colliders
from diorama.runtime.host.view.offscreen import draw_offscreen
from diorama.runtime.render.frame import game_frame
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from diorama.runtime.tree.validation import validate
from tests.support import models
from tests.support.editor_driver import pixels
from tests.support.scenes import Space, advance, corpus_folder, node, scene, write
from tests.support.systems import NO_SUCH_FILE


def holder(kind="StaticBody3D", url="arch.glb", name="Body", at=(0, 0, 0), **props):
    return node(
        name, kind, node("Model", "ModelInstance3D", model=url, **props), position=list(at), collider={"shape": "auto"}
    )


@pytest.fixture
def level(tmp_path):
    models.save(tmp_path / "arch.glb", models.arch())
    return lambda *nodes, **header: write(tmp_path / "level.scene.json", scene(*nodes, **header))


def codes(path):
    return [problem.code for problem in diorama.check(path)]


@pytest.mark.parametrize(
    ("kind", "shape", "blocked", "warnings"),
    [
        ("StaticBody3D", "trimesh", False, []),
        ("RigidBody3D", "convex", True, ["concave-model"]),
        ("CharacterBody3D", "convex", True, ["concave-model"]),
    ],
)
def test_a_static_model_keeps_its_holes_and_a_moving_one_is_its_hull(level, edit, kind, shape, blocked, warnings):
    path = level(holder(kind))
    physics = edit(path).physics
    assert diorama.colliders(path)["colliders"][0]["shape"] == shape
    assert bool(physics.cast_ray([0, 1, 5], [0, 0, -1], 9)) == blocked
    assert physics.cast_ray([1.25, 1, 5], [0, 0, -1], 9).distance == pytest.approx(4.5, abs=0.002)
    assert codes(path) == warnings


@pytest.mark.parametrize("kind", ["StaticBody3D", "RigidBody3D"])
def test_a_model_collides_where_it_is_drawn_with_its_target_height_and_transform(level, edit, kind):
    edited_scene = edit(level(holder(kind, targetHeight=6, position=[0, 1, 0], rotation=[0, 90, 0], scale=[-1, 1, 2])))
    wanted = np.array([[-2, 1, -3], [2, 7, 3]])
    assert edited_scene.stage.draw_list.world_bounds()[0] == pytest.approx(wanted, abs=1e-6)
    assert edited_scene.physics.bounds_of(edited_scene.tree.find("Body")) == pytest.approx(wanted, abs=0.003)


def test_a_hull_has_its_centre_of_mass_in_its_middle_and_not_at_its_origin(level):
    with Game(
        open_valid_tree(level(Space(3).floor(), holder("RigidBody3D", at=(0, 1, -1.5), rotation=[60, 0, 0])))
    ) as game:
        advance(game, 240)
        assert np.ptp(game.physics.colliders.wireframe_segments(game.tree.find("Body"))[..., 1]) == pytest.approx(
            1, abs=0.02
        )


def test_an_asset_key_resolves_in_the_scene_that_wrote_it(level, tmp_path, edit):
    models.save(tmp_path / "parts/ball.glb", trimesh.creation.icosphere(1))
    prefab = scene(assets={"it": {"type": "model", "url": "ball.glb"}})
    write(tmp_path / "parts/part.scene.json", prefab | {"root": node("Part", "ModelInstance3D", model="$it")})
    placed = [{"name": name, "instance": "parts/part.scene.json"} for name in ("Plain", "Swapped")]
    placed[1]["overrides"] = {"model": "$it"}
    tree = edit(level(*placed, assets={"it": {"type": "model", "url": "arch.glb"}})).tree
    assert [len(tree.find(name).loaded.triangles) for name in ("Plain", "Swapped")] == [80, 36]


def test_a_relinked_asset_is_drawn_and_solid_at_once(level, edit):
    edited_scene = edit(
        level(holder(url="$arch"), assets={"arch": {"type": "model", "url": "https://example.invalid/a.glb"}})
    )
    assert not edited_scene.physics.colliders.by_node
    relink = edited_scene.edit([], ("assets", "arch", "url"), "Relink")
    relink.update("arch.glb")
    relink.commit()
    assert np.ptp(edited_scene.stage.draw_list.world_bounds()[0], axis=0) == pytest.approx([3, 3, 1])
    assert len(edited_scene.physics.colliders.by_node) == 1


def test_a_model_is_shared_and_released_with_its_last_node(level, edit):
    edited_scene = edit(level(*(node(name, "ModelInstance3D", model="arch.glb") for name in "AB")))
    model = weakref.ref(edited_scene.tree.find("A").loaded)
    assert edited_scene.tree.find("B").loaded is model()
    hierarchy.delete(edited_scene, list(edited_scene.tree.root.children))
    gc.collect()
    assert model() is None


@pytest.mark.parametrize("kind", ["StaticBody3D", "RigidBody3D"])
def test_a_model_that_was_a_collider_is_released_with_its_last_node_too(level, edit, kind):
    edited_scene = edit(level(holder(kind)))
    model = weakref.ref(edited_scene.tree.find("Body/Model").loaded)
    assert len(edited_scene.physics.colliders.by_node) == 1
    hierarchy.delete(edited_scene, list(edited_scene.tree.root.children))
    assert not edited_scene.physics.colliders.by_node
    gc.collect()
    assert model() is None


def test_a_data_uri_loads(level, tmp_path):
    url = "data:model/gltf-binary;base64," + base64.b64encode((tmp_path / "arch.glb").read_bytes()).decode()
    assert codes(level(holder(url=url))) == []


BROKEN = {
    NO_SUCH_FILE: lambda path: None,
    "not a file": lambda path: path.mkdir(),
    "damaged": lambda path: path.write_bytes((path.parent / "arch.glb").read_bytes()[:-200]),
    "not a glTF": lambda path: path.write_text("version https://git-lfs.example.invalid/spec/v1"),
    "no triangles": lambda path: path.write_text('{"asset": {"version": "2.0"}}'),
    "KHR_texture_basisu": lambda path: path.write_text(json.dumps({"extensionsRequired": ["KHR_texture_basisu"]})),
    'needs "gltf_buffer_0.bin"': lambda path: (models.save_sign(path).parent / "gltf_buffer_0.bin").unlink(),
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_model_that_fails_is_a_placeholder_with_its_cause_and_no_invented_body(level, tmp_path, cause):
    BROKEN[cause](tmp_path / "bad.glb")
    path = level(holder(url="bad.glb"))
    body, model = diorama.check(path)
    assert (body.code, model.code, model.path) == ("no-collider", "placeholder-model", "/root/Body/Model")
    assert cause in model.message and "bad.glb" in model.message
    assert diorama.colliders(path) == {"colliders": []}


@pytest.mark.parametrize("texture", ["gone.png", "https://example.invalid/sign.png", "gltf_buffer_0.bin"])
def test_a_model_whose_texture_cannot_be_read_still_loads_and_says_so(level, tmp_path, texture):
    models.save_sign(tmp_path / "sign.gltf", texture)
    assert codes(level(holder(url="sign.gltf"))) == ["missing-texture"]


def test_a_dense_model_is_noted_and_one_past_the_limit_is_no_collider(level, tmp_path, monkeypatch):
    models.save(tmp_path / "dense.glb", trimesh.creation.icosphere(5))
    (problem,) = diorama.check(level(holder(url="dense.glb")))
    assert (problem.code, "20,480 triangles" in problem.message) == ("dense-mesh", True)
    assert codes(level(holder("RigidBody3D", url="dense.glb"))) == []
    monkeypatch.setattr(mesh_colliders, "MAX_TRIANGLES", 20_000)
    (problem,) = diorama.check(level(holder(url="dense.glb")))
    assert (problem.code, "20,480 triangles, and the limit is 20,000" in problem.message) == ("no-collider", True)


@pytest.mark.parametrize(
    ("props", "top", "bottom"), [({}, 0, 2), ({"scale": [1, -1, 1]}, 2, 0), ({"rotation": [0, 180, 0]}, 0, 2)]
)
def test_a_model_is_drawn_with_its_texture_and_lit_from_either_side(level, tmp_path, edit, qapp, props, top, bottom):
    models.save_sign(tmp_path / "sign.gltf")
    lights = [
        node("Camera", "Camera3D", position=[0, 0, 2]),
        node("Sun", "DirectionalLight3D", position=[0, 0, 9], intensity=2),
    ]
    physics = edit(level(node("Sign", "ModelInstance3D", model="sign.gltf", **props), *lights)).physics
    picture = pixels(draw_offscreen(game_frame(Stage(physics, editing=False), (64, 64))))
    for row, channel in ((18, top), (46, bottom)):
        assert picture[row, 32, channel] > 180 and np.delete(picture[row, 32], channel).max() < 60


def test_every_kenney_model_loads_with_its_texture_and_holds_a_ball(tmp_path):
    files = sorted((corpus_folder() / "kenney/models").glob("*.glb"))
    nodes = [holder(url=str(file), name=file.stem, at=(9 * index, 0, 0)) for index, file in enumerate(files)]
    ball = Space(3).body(
        "Ball",
        "RigidBody",
        (9 * [file.stem for file in files].index("platform-grass-large-round"), 2),
        Space(3).ball(0.3),
    )
    with Game(open_valid_tree(write(tmp_path / "kenney.scene.json", scene(*nodes, ball)))) as game:
        assert not list(validate(game.tree)) and len(files) == 15
        assert all(
            patch.albedo_texture for file in files for patch in game.tree.find(f"{file.stem}/Model").loaded.submeshes
        )
        advance(game, 90)
        assert game.tree.find("Ball").position[1] == pytest.approx(0.8, abs=0.002)


@pytest.mark.parametrize("sides", [6, 24, 60])
@pytest.mark.parametrize(("floor", "codes"), [(0.08, ["concave-model"]), (1.0, [])], ids=["cup", "solid"])
def test_a_round_cup_that_moves_is_found_to_be_hollow(tmp_path, sides, floor, codes):
    profile = [[0, 0], [0.4, 0], [0.5, 1], [0.43, 1], [0.34, floor], [0, floor]]
    models.save(tmp_path / "cup.glb", trimesh.creation.revolve(profile, sections=sides))
    cup = node("Cup", "RigidBody3D", node("Model", "ModelInstance3D", model="cup.glb"), collider={"shape": "auto"})
    assert [it.code for it in diorama.check(write(tmp_path / "a.scene.json", scene(cup)))] == codes
