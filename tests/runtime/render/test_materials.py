"""Textures, emission, transparency and colour, rendered with real OpenGL."""

import numpy as np
import pytest
import trimesh
from PIL import Image

import diorama
from tests.support import models
from tests.support.rendering import glowing
from tests.support.scenes import mesh, node


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_obj_is_drawn_with_its_texture_and_incanto_may_not_load_it(render, tmp_path, newline):
    models.save_obj(tmp_path / "a.obj", newline)
    red, green, blue = render(node("It", "ModelInstance3D", model="a.obj"), environment={"ambient": {"intensity": 2}})[
        50, 50
    ]
    assert (red, green > 180, blue) == (0, True, 0)
    assert diorama.check(tmp_path / "a.scene.json") == []
    assert [it.code for it in diorama.check(tmp_path / "a.scene.json", target="incanto")] == ["unknown-to-incanto"]


@pytest.mark.parametrize(("mode", "wanted"), [("OPAQUE", [188, 0, 0]), ("BLEND", [94, 0, 64])])
def test_a_models_own_glow_and_transparency_are_drawn(render, tmp_path, mode, wanted):
    material = trimesh.visual.material.PBRMaterial(
        emissiveFactor=[0.5, 0, 0], baseColorFactor=[0, 0, 0, 128], alphaMode=mode
    )
    corners = [[-1, -1, 0], [1, -1, 0], [0, 1, 0]]
    models.save(
        tmp_path / "a.glb",
        trimesh.Trimesh(corners, [[0, 1, 2]], visual=trimesh.visual.TextureVisuals(material=material)),
    )
    drawn = render(node("It", "ModelInstance3D", model="a.glb"), glowing("Wall", "#000080", -2))
    assert drawn[50, 50] == pytest.approx(wanted, abs=3)


@pytest.mark.parametrize("order", [1, -1])
def test_an_image_can_be_opaque_in_one_material_and_see_through_in_another(render, tmp_path, order):
    clear = Image.new("RGBA", (4, 4), (0, 0, 0, 0))
    squares = []
    for x, mode in ((-1, "OPAQUE"), (0, "BLEND"))[::order]:
        material = trimesh.visual.material.PBRMaterial(baseColorTexture=clear, alphaMode=mode)
        visual = trimesh.visual.TextureVisuals([[0, 0], [1, 0], [1, 1], [0, 1]], material)
        corners = [[x, -1, 0], [x + 1, -1, 0], [x + 1, 1, 0], [x, 1, 0]]
        squares.append(trimesh.Trimesh(corners, [[0, 1, 2], [0, 2, 3]], visual=visual))

    def share_one_image(header):
        for texture in header["textures"]:
            texture["source"] = 0

    glb = trimesh.exchange.gltf.export_glb(trimesh.Scene(squares), tree_postprocessor=share_one_image)
    (tmp_path / "a.glb").write_bytes(glb)
    drawn = render(node("It", "ModelInstance3D", model="a.glb"), glowing("Wall", "#000080", -2))
    assert drawn[50, [45, 55], 2] == pytest.approx([0, 128], abs=3)


@pytest.mark.parametrize("order", [1, -1])
def test_transparent_things_blend_from_far_to_near_whatever_their_meshes(render, order):
    things = [glowing("Near", "#800000", 0, 0.75), glowing("Far", "#000080", -3, 0.75, mesh="sphere")]
    assert render(*things[::order])[50, 50] == pytest.approx([96, 0, 24], abs=3)


def test_colours_come_out_as_authored_and_light_adds_linearly(render):
    def grey(intensity, **environment):
        lit = {"ambient": {"intensity": intensity * np.pi}} | environment
        return render(mesh(material={"color": "#808080"}), environment=lit)[50, 50, 0]

    assert [grey(1), grey(2), grey(1, exposure=2), grey(0.5)] == pytest.approx([128, 176, 176, 92], abs=1)
    assert 240 < grey(5) < grey(20) <= 255
    assert grey(0.05, toneMapping="filmic") < grey(0.05) and grey(1, toneMapping="filmic") > grey(1)


def test_water_is_blue_and_sparks_add_their_light(render):
    sea = node("Sea", "Water3D", position=[0, -1, 0])
    sparks = node("Sparks", "Particles3D", speed=[0, 0], colorStart="lime", colorEnd="lime", sizeStart=60, blend="add")
    seen = render(sea, sparks, node("Sun", "DirectionalLight3D", position=[0, 1, 0], intensity=3))
    assert seen[90, 50, 2] > seen[90, 50, 0] + 40 and seen[48, 50, 1] > 200
