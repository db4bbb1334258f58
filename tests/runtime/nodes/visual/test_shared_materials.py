"""Nodes that are drawn with a material file: how it is read, mapped, reloaded and carried along."""

import shutil

import numpy as np
import pytest

import diorama
from diorama.editor.build_game.game_data import GameData
from diorama.runtime.assets.material_file import material_from_json
from diorama.runtime.tree.validation import validate
from tests.support.materials import block, save_plain, write_material
from tests.support.scenes import advance, mesh, node, scene, write

GRID = "builtin:grid-orange"


def material(folder, **keys):
    return material_from_json({"type": "material", **keys}, folder)


def mappings(edited_scene):
    return [key.shading.uv_mapping for key in edited_scene.stage.draw_list.meshes.rows()]


def test_a_file_takes_the_place_of_the_inline_material_until_it_is_missing(edit, tmp_path):
    file = write_material(tmp_path / "m.material.json", color="blue")
    own = {"color": "red", "opacity": 0.5}
    tree = edit(write(tmp_path / "a.scene.json", scene(mesh(material=own, materialFile=file.name)))).tree
    assert tree.find("Mesh").visual()[2:4] == ((0, 0, 1), 1)
    file.unlink()
    tree.assets.reload_changed()
    assert tree.find("Mesh").visual()[2:4] == ((1, 0, 0), 0.5)


def test_saving_an_image_reloads_the_materials_that_use_it(edit, tmp_path):
    save_plain(tmp_path / "a.png", (255, 0, 0))
    write_material(tmp_path / "m.material.json", texture="a.png")
    land = node("Land", "Terrain3D", resolution=3, materialFile="m.material.json")
    edited_scene = edit(write(tmp_path / "a.scene.json", scene(land)))
    save_plain(tmp_path / "a.png", (0, 255, 0), size=(8, 8))
    edited_scene.tree.assets.reload_changed()
    (key,) = edited_scene.stage.draw_list.meshes.rows()
    assert key.shading.albedo_map.image.pixels[0, 0].tolist() == [0, 255, 0, 255]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "without its material"),
        (b"{", "Line 1"),
        (b"\xff\xfe\xfd", "UTF-8"),
        (b"[]", "not a material"),
        (b'{"type": "material", "format": 2}', "format 2"),
        (b'{"type": "material", "tileSize": "big"}', "'tileSize' must be"),
        (b'{"type": "material", "texture": "gone.png"}', "gone.png"),
        (b'{"type": "material", "texture": "m.material.json"}', "not a PNG"),
        (b'{"type": "material", "texture": "x.png", "tileSize": [0, 0]}', "tileSize"),
        (b'{"type": "material", "mapping": "round"}', "mapping"),
        (b'{"type": "material", "colour": "red"}', "'color'"),
    ],
)
def test_a_bad_file_is_a_warning_that_names_the_cause(edit, tmp_path, content, cause):
    if content:
        (tmp_path / "m.material.json").write_bytes(content)
    tree = edit(write(tmp_path / "a.scene.json", scene(mesh(materialFile="m.material.json")))).tree
    problems = [it.problem for it in validate(tree)]
    assert {(it.severity, it.path) for it in problems} == {("warning", "/root/Mesh")}
    assert any("m.material.json" in it.message and cause in it.message for it in problems), problems


def test_a_misspelt_grid_is_a_warning_and_incanto_is_told_of_any(edit):
    tree = edit(scene(mesh(materialFile="builtin:grid-orang"))).tree
    assert GRID in next(validate(tree)).problem.message
    tree = edit(scene(mesh(materialFile=GRID))).tree
    assert not list(validate(tree))
    assert "materialFile" in next(validate(tree, for_incanto=True)).problem.message


def test_directx_normals_are_flipped_and_an_opacity_map_becomes_alpha(tmp_path):
    save_plain(tmp_path / "a.png", (10, 20, 30))
    save_plain(tmp_path / "o.png", (99, 99, 99), size=(2, 2))
    keys = {"texture": "a.png", "normalTexture": "a.png", "opacityTexture": "o.png"}
    shading = material(tmp_path, **keys, normalFormat="directx", alphaMode="cutout").shading
    assert shading.normal_map.image.pixels[0, 0].tolist() == [10, 235, 30, 255]
    assert shading.albedo_map.image.pixels[3, 3].tolist() == [10, 20, 30, 99]


def test_an_offset_moves_the_image_right_and_up_and_a_rotation_turns_it_anticlockwise(tmp_path):
    shading = material(tmp_path, texture="builtin:grid", tileSize=[2, 4], offset=[1, 3], rotation=90).shading
    right_and_down = np.array([[1, -3, 1], [1, -5, 1], [5, -3, 1]])
    assert right_and_down @ np.transpose(shading.albedo_map.transform) == pytest.approx(np.eye(3)[:, 1:])


@pytest.mark.parametrize("kind", ["RigidBody3D", "CharacterBody3D"])
def test_a_material_is_fixed_to_a_body_that_moves(edit, kind):
    assert mappings(edit(scene(block("It", kind, materialFile=GRID)))) == ["local"]


@pytest.mark.parametrize(
    ("address", "value", "mapping"),
    [
        (("props", "rotation"), [0, -270, 0], "world"),
        (("props", "rotation"), [0, 30, 0], "local"),
        (("script",), {"name": "Oscillate"}, "local"),
    ],
)
def test_the_mapping_follows_an_edit_of_the_body(edit, address, value, mapping):
    edited_scene = edit(scene(block("It", materialFile=GRID)))
    assert mappings(edited_scene) == ["world"]
    change = edited_scene.edit([edited_scene.tree.find("It")], address, "Change")
    change.update(value)
    change.commit()
    assert mappings(edited_scene) == [mapping]


def test_the_pieces_of_a_shattered_prefab_keep_its_material(play, tmp_path):
    write_material(tmp_path / "props" / "wood.material.json", color="blue")
    crate = block("Crate", materialFile="wood.material.json") | {"script": {"name": "Shatter"}}
    prefab = write(tmp_path / "props" / "crate.scene.json", scene() | {"root": crate})
    game = play(scene({"name": "Crate", "instance": str(prefab)}))
    advance(game, 1)
    game.tree.find("Crate").call_handler("break", ())
    advance(game, 1)
    assert game.tree.root.children[0].children[0].children[0].visual().color == (0, 0, 1)


def test_its_files_follow_save_as_bundles_and_builds(edit, tmp_path):
    save_plain(tmp_path / "home/art/images/a.png", (255, 0, 0))
    write_material(tmp_path / "home/art/m.material.json", texture="images/a.png", emissiveTexture="builtin:grid")
    things = mesh(materialFile="art/m.material.json"), mesh("Grid", materialFile=GRID)
    path = write(tmp_path / "home/a.scene.json", scene(*things))
    edited_scene = edit(path)
    assert set(GameData(edited_scene.tree).files) == {"a.scene.json", "art/m.material.json", "art/images/a.png"}
    diorama.export(path, tmp_path / "bundle/a.scene.json", bundle=True)
    (tmp_path / "other").mkdir()
    edited_scene.save(tmp_path / "other/a.scene.json")
    assert [it.material_file for it in edited_scene.tree.root.children] == ["../home/art/m.material.json", GRID]
    shutil.rmtree(tmp_path / "home")
    bundled = edit(tmp_path / "bundle/a.scene.json").tree
    assert not list(validate(bundled))
    assert bundled.find("Mesh").visual().shading.albedo_map
