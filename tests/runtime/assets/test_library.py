"""Loading, sharing and reloading assets."""

import threading

import numpy as np
import pytest
import trimesh

from diorama.editor.checks import check_world
from diorama.editor.edited_scene import EditedScene
from diorama.editor.play.play_session import PlaySession
from diorama.runtime.assets.library import AssetLibrary
from tests.support import models
from tests.support.scenes import node, scene, write


@pytest.fixture
def edited_scene(tmp_path):
    models.save_sign(tmp_path / "sign.gltf")
    body = node("Body", "StaticBody3D", node("Art", "ModelInstance3D", model="sign.gltf"), collider={"shape": "auto"})
    library = AssetLibrary()
    library.enable_background_loading()
    edited_scene = EditedScene.open(write(tmp_path / "a.scene.json", scene(body)), library)
    yield edited_scene
    library.close()
    edited_scene.close()


def test_a_load_runs_on_another_thread_and_is_shared_by_any_spelling(tmp_path):
    library, path = AssetLibrary(), models.save_image(tmp_path / "a.png")
    library.enable_background_loading()

    def read(content):
        return threading.current_thread()

    asset = library.get(read, "a.png", tmp_path)
    assert asset.is_loading and library.get(read, f"../{tmp_path.name}/./a.png", tmp_path) is library.get(
        read, str(path), path
    )
    library.deliver_loaded(wait=True)
    assert asset.value not in (None, threading.current_thread())
    library.close()


def test_a_model_that_is_still_loading_is_not_a_problem_and_play_waits_for_it(edited_scene):
    assert (edited_scene.physics.colliders.by_node, check_world(edited_scene.physics)) == ({}, [])
    play = PlaySession(edited_scene)
    assert len(play.physics.colliders.by_node) == len(edited_scene.physics.colliders.by_node) == 1
    play.close()


def test_a_changed_model_or_texture_is_read_again_and_its_collider_follows(edited_scene, tmp_path):
    library, art = edited_scene.project.assets, edited_scene.tree.find("Body/Art")

    def catch_up():
        library.reload_changed()
        library.deliver_loaded(wait=True)
        return art.loaded

    first = catch_up()
    assert catch_up() is first
    models.save_image(tmp_path / "paint job/sign.png", (0, 255, 0, 255))
    assert catch_up().submeshes[0].albedo_texture.pixels[0, 0].tolist() == [0, 255, 0, 255]
    models.save(tmp_path / "sign.gltf", trimesh.creation.box((5, 1, 1)))
    catch_up()
    assert np.ptp(edited_scene.physics.bounds_of(art.parent)[:, 0]) == pytest.approx(5, abs=0.01)
