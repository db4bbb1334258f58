"""The material that an image makes, and edits of a material file."""

import json

import pytest

from diorama.editor.document.scene_access import MIXED, EditError
from diorama.editor.materials.applying import material_for
from diorama.editor.materials.document import MaterialDocument, MaterialEdit
from tests.support.materials import save_plain, write_material
from tests.support.scenes import write


def material_of(folder, dropped, *others):
    for name in (dropped, *others):
        save_plain(folder / name, (200, 100, 50), size=(256, 128))
    path = material_for(folder / dropped)
    return path.name, json.loads(path.read_text("utf-8"))


def test_an_ambientcg_set_is_found_from_any_of_its_maps(tmp_path):
    words = ["Roughness", "Color", "NormalDX", "NormalGL", "Metalness", "AmbientOcclusion", "Opacity", "Displacement"]
    name, data = material_of(tmp_path, *(f"Fence7_1K-JPG_{it}.jpg" for it in words), "Fence8_1K-JPG_Emission.jpg")
    assert name == "Fence7_1K-JPG.material.json"
    assert {key: value.rpartition("_")[2] for key, value in data.items() if key.endswith("exture")} == {
        "texture": "Color.jpg",
        "normalTexture": "NormalGL.jpg",
        "roughnessTexture": "Roughness.jpg",
        "metalnessTexture": "Metalness.jpg",
        "occlusionTexture": "AmbientOcclusion.jpg",
        "opacityTexture": "Opacity.jpg",
    }
    assert (data["metalness"], data["alphaMode"], data["tileSize"]) == (1, "cutout", [2, 1])
    assert "normalFormat" not in data


def test_a_poly_haven_set_keeps_to_one_resolution(tmp_path):
    endings = ["diff_1k.jpg", "nor_dx_1k.png", "arm_1k.jpg", "rough_1k.jpg", "nor_gl_4k.png"]
    name, data = material_of(tmp_path, *(f"red_metal_{it}" for it in endings))
    assert name == "red_metal_1k.material.json"
    assert (data["normalTexture"], data["normalFormat"]) == ("red_metal_nor_dx_1k.png", "directx")
    assert (data["roughnessTexture"], data["metalnessTexture"]) == ("red_metal_rough_1k.jpg", "red_metal_arm_1k.jpg")


def test_a_picture_of_metal_is_no_metalness_map(tmp_path):
    _, data = material_of(tmp_path, "wall.png", "wall_metal.png", "wall_normal.png")
    assert [key for key in data if key.endswith("exture")] == ["texture", "normalTexture"]
    assert material_of(tmp_path, "wall_metal.png")[1]["texture"] == "wall_metal.png"


def test_an_image_reuses_its_material_and_never_replaces_another(tmp_path):
    write_material(tmp_path / "brick.material.json", color="red")
    assert material_of(tmp_path, "brick.png")[0] == "brick_2.material.json"
    (tmp_path / "brick_2.material.json").rename(tmp_path / "wall.material.json")
    assert material_of(tmp_path, "brick.png")[0] == "wall.material.json"


def test_a_damaged_image_makes_no_material(tmp_path):
    (tmp_path / "a.png").write_bytes(b"no")
    with pytest.raises(EditError, match=r"a\.png can't be used"):
        material_for(tmp_path / "a.png")
    assert len(list(tmp_path.iterdir())) == 1


def test_a_drag_is_one_undo_step_and_a_cancelled_one_is_none(tmp_path):
    path = write_material(tmp_path / "m.material.json", mine=[1], tileSize=[1, 3])
    before, document = path.read_bytes(), MaterialDocument(path)
    cancelled = MaterialEdit(document, "roughness")
    cancelled.update(0.2)
    cancelled.cancel()
    assert (path.read_bytes(), document.undo_label, document.redo_label) == (before, "", "")
    drag = MaterialEdit(document, "tileSize")
    for width in (2, 3, 4):
        drag.update([width, MIXED])
    drag.commit()
    assert json.loads(path.read_text("utf-8")) == json.loads(before) | {"tileSize": [4, 3]}
    document.undo()
    assert (path.read_bytes(), document.undo_label) == (before, "")


def test_a_drag_keeps_what_another_program_wrote_in_the_meantime(tmp_path):
    document = MaterialDocument(path := write(tmp_path / "wall.material.json", {"type": "material"}))
    drag = MaterialEdit(document, "roughness")
    drag.update(0.2)
    write(path, {"type": "material", "color": "#123456"})
    document.check_files()
    drag.update(0.3)
    drag.commit()
    assert MaterialDocument(path).data == {"type": "material", "color": "#123456", "roughness": 0.3}
    document.undo()
    assert document.data == {"type": "material", "color": "#123456"}


def test_a_cancelled_drag_does_not_take_back_what_another_program_wrote(tmp_path):
    document = MaterialDocument(path := write(tmp_path / "wall.material.json", {"type": "material"}))
    drag = MaterialEdit(document, "roughness")
    drag.update(0.2)
    theirs = write(path, {"type": "material", "color": "#123456"}).read_text("utf-8")
    document.check_files()
    drag.cancel()
    assert (path.read_text("utf-8"), document.undo_label) == (theirs, "Reload")
    document.undo()
    assert document.data == {"type": "material", "roughness": 0.2}
