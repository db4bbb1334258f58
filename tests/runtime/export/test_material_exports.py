"""Shared materials look the same in every export as they do in Diorama."""

import json

import jsonschema
import numpy as np
import pytest
from PIL import Image

import diorama
from diorama.runtime.game.stage import Stage
from diorama.runtime.host.view.offscreen import draw_offscreen
from diorama.runtime.render.frame import game_frame
from tests.runtime.level.test_resolve import closed, shortened
from tests.support.editor_driver import pixels
from tests.support.gltf import export_file, validator_errors
from tests.support.godot import GodotProject, export_to_godot
from tests.support.materials import block, glowing_quarters, save_plain, write_material
from tests.support.scenes import mesh, node, scene, write

SIZE = (480, 320)
CAMERA = node("Camera", "Camera3D", position=[4, 4, 7], rotation=[-25, 30, 0], current=True)
DARK = {"background": "black", "toneMapping": "none", "ambient": {"intensity": 0}}

_TAKE_SHOT = """
func probe(level, shot):
	root.size = Vector2i(shot.size[0], shot.size[1])
	for i in 8:
		await process_frame
	root.get_texture().get_image().save_png(shot.file)
	var materials = level.find_children("*", "MeshInstance3D", true, false).map(func(it): return it.material_override)
	return materials.map(func(it): return it.resource_path.get_file())
"""


def blocks(material):
    crate = block("Crate", "RigidBody3D", (2.3, 1, 1.2), size=[1, 0.7, 1.3], scale=[1, 2, 1], materialFile=material)
    crate["props"]["rotation"] = [0, 20, 0]
    return [
        block("Floor", position=(0.3, -0.25, 0.1), size=[7, 0.5, 5], materialFile=material),
        block("Wall", position=(-1.2, 1.1, -1), size=[3.3, 2.2, 1.5], materialFile=material),
        crate,
    ]


def every_map(folder):
    maps = {key: save_plain(folder / "maps" / f"{key}.bmp", (128, 120, 250)).name for key in ("a", "b", "c")}
    return write_material(
        folder / "maps" / "all.material.json",
        **dict.fromkeys(["texture", "emissiveTexture", "occlusionTexture", "opacityTexture"], maps["a"]),
        roughnessTexture=maps["b"],
        metalnessTexture=maps["c"],
        normalTexture=maps["a"],
        metalness=1,
        emissive="red",
        normalFormat="directx",
        alphaMode="cutout",
        rotation=30,
    )


def varied_scene(folder):
    url = f"maps/{every_map(folder).name}"
    data = scene(
        *blocks(url),
        mesh("Ball", mesh="sphere", scale=[-1, 1, 1], materialFile=url),
        node("Land", "Terrain3D", resolution=5, materialFile="builtin:grid-green"),
        node("Rocks", "InstancedMesh3D", mesh="gem", transforms=[[0, 0, 0, 0, 1], [2, 0, 0, 30, 2]], materialFile=url),
    )
    return write(folder / "varied.scene.json", data)


def picture(edit, path):
    return pixels(draw_offscreen(game_frame(Stage(edit(path).physics, editing=False), SIZE)))


def share_unlike(ours, theirs):
    assert (ours.max(axis=2) > 128).mean() > 0.15
    return (np.abs(ours - theirs).max(axis=2) > 100).mean()


def test_the_resolved_level_names_the_maps_and_fits_its_schema(tmp_path):
    level = diorama.load(varied_scene(tmp_path))
    jsonschema.validate(shortened(level), closed(diorama.schema(resolved=True)))
    world, local, grid = level["materials"]
    assert (world["mapping"], local["mapping"], grid["name"]) == ("world", "local", "grid-green")
    assert world["maps"]["roughness"] == "maps/b.bmp"
    assert world["maps"]["normal"].startswith("data:image/png;name=a_gl.png")
    assert {"maps/all.material.json", "maps/b.bmp"} <= set(level["files"])
    assert not any("colors" in it for it in level["meshes"])


def test_the_validator_accepts_every_map(tmp_path):
    plan, _ = export_file(varied_scene(tmp_path), tmp_path / "out" / "level.gltf")
    assert any("Instances share one mesh" in it.message for it in plan.warnings)
    material = json.loads(plan.destination.read_text("utf-8"))["materials"][0]
    assert {"normalTexture", "emissiveTexture", "occlusionTexture", "alphaCutoff"} <= material.keys()
    assert validator_errors(plan.destination) == []


@pytest.mark.parametrize("keys", [{}, {"tileSize": [2, 0.7], "offset": [0.2, 0.3], "rotation": 25}])
def test_a_gltf_that_is_drawn_back_tiles_as_the_scene_does(edit, tmp_path, qapp, keys):
    things = blocks(glowing_quarters(tmp_path, **keys))
    path = write(tmp_path / "a.scene.json", scene(*things, CAMERA, environment=DARK))
    export_file(path, tmp_path / "level.glb")
    back = scene(node("Back", "ModelInstance3D", model="level.glb"), CAMERA, environment=DARK)
    assert share_unlike(picture(edit, path), picture(edit, write(tmp_path / "b.scene.json", back))) < 0.005


def test_godot_is_told_what_triplanar_mapping_lacks(tmp_path):
    plan = export_to_godot(varied_scene(tmp_path), tmp_path / "godot" / "level.tscn")
    assert [it.message for it in plan.warnings if "material all loses its 'rotation'" in it.message]
    assert (tmp_path / "godot/level_assets/images/grid.png").is_file()


@pytest.mark.long
def test_godot_loads_every_map_and_tiles_as_the_scene_does(edit, tmp_path, qapp):
    project = GodotProject(tmp_path / "godot")
    things = blocks(glowing_quarters(tmp_path, tileSize=[1.5, 1.5]))
    path = write(tmp_path / "a.scene.json", scene(*things, CAMERA, environment=DARK))
    export_to_godot(path, project.folder / "a.tscn")
    export_to_godot(varied_scene(tmp_path), project.folder / "varied.tscn")
    project.import_files()
    shot = {"size": SIZE, "file": str(tmp_path / "godot.png")}
    options = ("--rendering-driver", "opengl3", "--audio-driver", "Dummy")
    assert project.probe(project.folder / "varied.tscn", _TAKE_SHOT, shot, options)[:2] == ["all.tres"] * 2
    frozen = "func prepare(level):\n\tlevel.get_node('Crate').freeze = true\n"
    project.probe(project.folder / "a.tscn", frozen + _TAKE_SHOT, shot, options)
    theirs = np.asarray(Image.open(shot["file"]).convert("RGB")).astype(int)
    assert share_unlike(picture(edit, path), theirs) < 0.02
