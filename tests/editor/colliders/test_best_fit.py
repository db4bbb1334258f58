"""Best Fit finds the shape that a drawing has, however it is turned, and says truly how far off the others are."""

import numpy as np
import pytest
import trimesh

from diorama.editor.checks import check_world
from diorama.editor.colliders.best_fit import BestFits
from diorama.editor.document.scene_access import EditError
from diorama.editor.operations.collider_commands import fit_to_mesh
from tests.support.colliders import disc, loaded_body, ring_and_dot, sprite_scene
from tests.support.scenes import change, corpus_folder, mesh, node, scene, write

SIZES = {"box": [3, 0.5, 1], "capsule": [0.4, 2, 0.4], "cylinder": [0.9, 0.5, 0.9], "sphere": [0.7] * 3}


def thing(*children, dimension=3):
    return scene(node("Thing", f"StaticBody{dimension}D", *children), dimension=dimension)


def assert_accepted_by_the_checks(edited_scene, fits):
    for fit in fits:
        change(edited_scene, "%Thing", "collider", fit.collider)
        assert [it.diagnostic.message for it in check_world(edited_scene.physics)] == []


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("shape", SIZES)
@pytest.mark.long
def test_a_turned_primitive_gets_its_own_shape(edit, shape, seed):
    rotation = np.random.default_rng(seed).uniform(-180, 180, 3).tolist()
    edited_scene = edit(thing(mesh(mesh=shape, size=SIZES[shape], rotation=rotation, position=[1, 2, 3])))
    best = BestFits(loaded_body(edited_scene))
    assert best.suggested.shape == shape
    assert best.suggested.error < 0.02
    assert best.suggested.collider["offset"] == pytest.approx([1, 2, 3], abs=0.01)
    assert_accepted_by_the_checks(edited_scene, best.fits)


@pytest.mark.parametrize("shape", ["box", "cylinder"])
def test_a_turn_that_is_baked_into_a_model_is_found(edit, tmp_path, shape):
    solid = trimesh.creation.box([3, 1, 1]) if shape == "box" else trimesh.creation.cylinder(0.5, 3)
    solid.apply_transform(trimesh.transformations.euler_matrix(0.4, 0.9, 2.0)).export(tmp_path / "baked.obj")
    data = thing(node("Model", "ModelInstance3D", model="baked.obj"))
    best = BestFits(loaded_body(edit(write(tmp_path / "baked.scene.json", data))))
    assert (best.suggested.shape, best.suggested.error < 0.01) == (shape, True)


def test_the_errors_of_a_cube_are_those_of_geometry(edit):
    fits = {it.shape: it for it in BestFits(loaded_body(edit(thing(mesh(size=[2, 2, 2]))))).fits}
    assert fits["box"].collider == {"shape": "box", "size": [2, 2, 2]}
    assert (fits["box"].error, fits["convex"].error) == pytest.approx((0, 0), abs=1e-6)
    assert fits["sphere"].overhang == pytest.approx(3**0.5 - 1, abs=0.02)
    assert fits["cylinder"].overhang == pytest.approx(2**0.5 - 1, abs=0.02)


def test_a_turned_rect_and_pill_are_found_and_fit_to_mesh_keeps_the_turn(edit):
    for radius, shape in ((0, "rect"), (20, "capsule")):
        drawing = node("Card", "ColorRect2D", size=[200, 40], rotation=25, cornerRadius=radius)
        edited_scene = edit(thing(drawing, dimension=2))
        best = BestFits(body := loaded_body(edited_scene))
        assert (best.suggested.shape, best.suggested.error < 1) == (shape, True)
        assert_accepted_by_the_checks(edited_scene, [best.suggested])
        bounds = body.shape().bounds
        fit_to_mesh(edited_scene, [body])
        assert body.shape().bounds == pytest.approx(bounds, abs=1)


def test_a_sprite_is_fitted_by_its_opaque_pixels(edit, tmp_path):
    best = BestFits(loaded_body(edit(sprite_scene(tmp_path, disc(25, (30, 32))))))
    assert best.suggested.collider == {"shape": "circle", "radius": 25, "offset": [-18, 0]}
    assert BestFits(loaded_body(edit(sprite_scene(tmp_path, ring_and_dot())))).suggested.shape == "polygon"
    with pytest.raises(EditError, match="draws nothing solid"):
        BestFits(loaded_body(edit(sprite_scene(tmp_path, np.zeros((8, 8))))))


@pytest.mark.long
def test_a_faint_shadow_is_left_out_and_the_checks_accept_that(edit, tmp_path):
    opacity = np.where(disc(20, (30, 22)), 1, 0.2 * disc(25, (60, 38)))
    edited_scene = edit(sprite_scene(tmp_path, opacity, rotation=30))
    best = BestFits(loaded_body(edited_scene))
    assert best.suggested.collider["radius"] == pytest.approx(20, abs=0.7)
    assert_accepted_by_the_checks(edited_scene, best.fits)


@pytest.mark.long
def test_a_flat_model_can_be_fitted(edit, tmp_path):
    (tmp_path / "flat.obj").write_text("v 0 0 0\nv 2 0 0\nv 2 0 1\nv 0 0 1\nf 1 2 3\nf 1 3 4\n")
    data = thing(node("Model", "ModelInstance3D", model="flat.obj", rotation=[20, 30, 0]))
    best = BestFits(loaded_body(edit(write(tmp_path / "flat.scene.json", data))))
    assert (best.suggested.shape, best.suggested.error < 0.01) == ("box", True)


@pytest.mark.long
def test_every_fit_of_a_real_model_passes_the_checks(edit, tmp_path):
    for model in sorted(corpus_folder().glob("[kr]*/**/*.glb")):
        data = thing(node("Model", "ModelInstance3D", model=str(model), rotation=[0, 20, 0]))
        edited_scene = edit(write(tmp_path / "model.scene.json", data))
        assert_accepted_by_the_checks(edited_scene, BestFits(loaded_body(edited_scene)).fits)
