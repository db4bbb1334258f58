"""The materials and textures of a glTF model."""

import base64

import numpy as np
import pytest
from PIL import Image

import diorama
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.model import AssetContent
from diorama.runtime.assets.shading import Sampler
from tests.support.gltf_source import SQUARE, GltfSource, data_uri, image_uri, varied_sources
from tests.support.scenes import node, scene, write

SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"


@pytest.fixture
def source():
    return GltfSource()


def shading(source):
    return source.read().submeshes[0].shading


def test_factors_keep_their_precision_and_are_multiplied_by_vertex_colours(source):
    source.attributes["COLOR_0"] = source.accessor([[1, 0.5, 1, 0.25]] * 4)
    surface = {"baseColorFactor": [0.0015, 1, 0, 0.5], "roughnessFactor": 0.3, "metallicFactor": 0.6}
    material = source.material(pbrMetallicRoughness=surface, emissiveFactor=[1, 0.5, 0], alphaMode="BLEND")
    source.extend(material, "KHR_materials_emissive_strength", emissiveStrength=5)
    assert source.read().vertex_attributes[0] == pytest.approx([0.0015, 0.5, 0, 0.125, 0, 0, 0.3, 0.6, 5, 2.5, 0, 0])
    del material["alphaMode"]
    assert source.read().vertex_attributes[0, 3] == 1


def test_maps_keep_their_samplers_uv_sets_and_options():
    source = varied_sources()["painted"]
    source.attributes["TEXCOORD_1"] = source.accessor(SQUARE[:, :2] * 3)
    material = source.header["materials"][0]
    material["normalTexture"] = source.texture("#8080ff", scale=2)
    material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = source.texture("green")
    del material["extensions"]
    model = source.read()
    it = model.submeshes[0].shading
    assert (it.alpha_mode, it.alpha_cutoff, it.is_double_sided) == ("mask", 0.1, True)
    assert (it.normal_scale, it.occlusion_strength, it.roughness_map) == (2, 0.5, it.metalness_map)
    assert it.albedo_map.sampler == Sampler("clamp", "repeat", is_nearest=True)
    assert [it.uv_set if it else None for it in it.maps] == [0, None, 0, 0, 0, 1]
    assert np.array_equal(model.second_uvs, model.vertices[:, :2] * 3)


def test_a_texture_transform_scales_then_turns_then_moves_and_can_choose_the_uv_set(source):
    source.attributes["TEXCOORD_2"] = source.accessor([[7, 8]] * 4)
    transform = {"scale": [2, 3], "rotation": np.pi / 2, "offset": [10, 20], "texCoord": 2}
    source.material(emissiveTexture=source.extend(source.texture("red"), "KHR_texture_transform", **transform))
    assert np.dot(shading(source).emission_map.transform, (1, 1, 1)) == pytest.approx([13, 18])
    assert source.read().vertex_attributes[0, 4:6].tolist() == [7, 8]


def test_a_third_uv_set_is_a_warning(source):
    kinds = ("emissiveTexture", "normalTexture", "occlusionTexture")
    source.material(name="Busy", **{kind: source.texture("red", texCoord=number) for number, kind in enumerate(kinds)})
    assert not shading(source).occlusion_map and '"Busy"' in source.read().warnings[0]


def test_an_image_is_shared_between_an_opaque_and_a_blended_material(source):
    surface = {"baseColorTexture": source.texture(Image.new("RGBA", (2, 2), (9, 8, 7, 0)))}
    source.material(pbrMetallicRoughness=surface)
    blended = source.add("materials", pbrMetallicRoughness=surface, alphaMode="BLEND")
    source.mesh["primitives"].append(source.primitive | {"material": blended})
    first, second = source.read().submeshes
    assert (first.is_transparent, second.is_transparent) == (False, True)
    assert first.albedo_texture is second.albedo_texture and first.albedo_texture.pixels[0, 0].tolist() == [9, 8, 7, 0]


def test_unlit_and_glass(source):
    source.extend(source.material(emissiveFactor=[1, 1, 1]), "KHR_materials_unlit")
    assert shading(source).is_unlit and not source.read().vertex_attributes[:, 8:].any()
    glass = source.material(pbrMetallicRoughness={"metallicFactor": 0})
    source.extend(glass, "KHR_materials_transmission", transmissionFactor=1)
    assert shading(source).alpha_mode == "blend" and source.read().vertex_attributes[0, 3] < 0.3


@pytest.mark.parametrize(
    ("diffuse", "specular", "color", "metalness"),
    [([0.8, 0.2, 0], [0.04] * 3, [0.8, 0.2, 0], 0), ([0, 0, 0], [1, 0.7, 0.3], [1, 0.7, 0.3], 1)],
)
def test_specular_glossiness_factors_become_plastic_or_metal(source, diffuse, specular, color, metalness):
    values = {"diffuseFactor": [*diffuse, 1], "specularFactor": specular, "glossinessFactor": 0.75}
    source.extend(source.material(), SPECULAR_GLOSSINESS, **values)
    row = source.read().vertex_attributes[0]
    assert [*row[:3], *row[6:8]] == pytest.approx([*color, 0.25, metalness], abs=1e-3)


def test_specular_glossiness_maps_are_converted_pixel_by_pixel(source):
    diffuse = Image.fromarray(np.array([[[200, 50, 0], [0, 0, 0]]], "u1"))
    specular = Image.fromarray(np.array([[[56, 56, 56, 0], [255, 200, 100, 255]]], "u1"))
    maps = {"diffuseTexture": source.texture(diffuse), "specularGlossinessTexture": source.texture(specular)}
    source.extend(source.material(), SPECULAR_GLOSSINESS, **maps)
    it = shading(source)
    assert it.albedo_map.image.pixels[0].tolist() == [[200, 50, 0, 255], [255, 200, 100, 255]]
    assert it.roughness_map.image.pixels[0, :, 1:3].tolist() == [[255, 0], [0, 255]]


def test_a_webp_texture_is_preferred_to_its_fallback(source):
    source.material(emissiveTexture=source.texture("red"))
    webp = source.add("images", uri=image_uri("blue", "WEBP"))
    source.extend(source.header["textures"][0], "EXT_texture_webp", source=webp)
    assert shading(source).emission_map.image.pixels[0, 0].tolist() == [0, 0, 255, 255]


def test_16_bit_grey_is_scaled_in_a_model_and_in_a_sprite(source):
    grey = Image.fromarray(np.full((2, 2), 64 * 257, np.uint16))
    source.material(emissiveTexture=source.texture(grey))
    sprite = read_image(AssetContent(base64.b64decode(image_uri(grey).partition(",")[2]), None))
    assert shading(source).emission_map.image.pixels[0, 0].tolist() == sprite.pixels[0, 0].tolist() == [64, 64, 64, 255]


def test_a_large_texture_is_reduced_and_keeps_the_colour_of_its_clear_pixels(source):
    image = Image.new("RGBA", (4500, 300), (10, 200, 30, 0))
    image.paste((255, 0, 0, 255), (0, 150, 4500, 300))
    source.material(emissiveTexture=source.texture(image))
    pixels = shading(source).emission_map.image.pixels
    assert pixels.shape[1] == 2048 and pixels[[0, -1], -1].tolist() == [[10, 200, 30, 0], [255, 0, 0, 255]]


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        ({"uri": image_uri("red", "TIFF")}, "not a PNG"),
        ({"uri": image_uri(Image.effect_noise((64, 64), 50))[:1001]}, "damaged"),
        ({"uri": image_uri(Image.new("1", (9000, 1)))}, "8192 pixels"),
        ({"uri": data_uri(b"")}, "not a PNG"),
        ({}, "no uri"),
    ],
)
def test_a_bad_texture_and_an_unknown_extension_are_warnings_that_name_them(source, tmp_path, image, cause):
    texture = source.add("textures", source=source.add("images", name="Bark", **image))
    source.extend(source.material(pbrMetallicRoughness={"baseColorTexture": {"index": texture}}), "ACME_sparkle")
    source.save(tmp_path / "tree.gltf")
    level = write(tmp_path / "a.scene.json", scene(node("Tree", "ModelInstance3D", model="tree.gltf")))
    problems = {it.code: it.message for it in diorama.check(level)}
    assert problems.keys() == {"missing-texture", "model-feature"}
    assert '"Bark"' in problems["missing-texture"] and cause in problems["missing-texture"]
    assert "ACME_sparkle" in problems["model-feature"]
