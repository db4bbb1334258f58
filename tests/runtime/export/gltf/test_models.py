"""Models, skins and clips in a glTF export."""

import json

import numpy as np
import pytest

from diorama.runtime.assets.gltf.file import STORAGE_EXTENSIONS
from diorama.runtime.assets.gltf.model import read_gltf_model
from diorama.runtime.assets.model import AssetContent
from tests.support.gltf import export, validator_errors
from tests.support.gltf_source import SQUARE, GltfSource, image_uri, varied_sources
from tests.support.models import arch, save, save_obj
from tests.support.scenes import box, mesh, node, scene
from tests.support.skinned_models import skinned_glb

BONES = {"Hips": (None, (0, 1, 0)), "Hand": ("Hips", (1, 1, 0))}
WAVE = (1, {("Hand", "rotation"): [(0, 0, 0), (0, 0, 90)]})


class Source(GltfSource):
    def export(self, folder, **props):
        self.save(folder / "model.gltf")
        return export(folder, scene(node("Model", "ModelInstance3D", model="model.gltf", **props)))


def figure(folder, name, *children, **props):
    boxes = [("Hips", (0, 1, 0), (1, 2, 1), "#ffffff"), ("Hand", (1, 1, 0), (0.2, 0.2, 0.2), "#ff0000")]
    (folder / "figure.glb").write_bytes(skinned_glb(BONES, boxes, {"Wave": WAVE}))
    return node(name, "ModelInstance3D", *children, model="figure.glb", **props)


def test_instances_share_all_but_their_nodes(tmp_path):
    save(tmp_path / "arch.glb", arch())
    arches = [
        node(f"Arch{n}", "ModelInstance3D", model="arch.glb", position=[10 * n, 0, 0], targetHeight=6, tint=tint)
        for n, tint in enumerate(["white", "white", "red"])
    ]
    one, many = export(tmp_path, scene(arches[0])), export(tmp_path, scene(*arches))
    assert many.buffer == one.buffer
    assert len(many.json["meshes"]) == 2 * len(one.json["meshes"])
    assert many.bounds("Arch1") == pytest.approx(np.array([[7, 0, -1], [13, 6, 1]]))
    assert many.material("Arch2")["pbrMetallicRoughness"]["baseColorFactor"] == [1, 0, 0, 1]


def test_each_instance_has_its_own_skin_and_clips(tmp_path):
    alone = export(tmp_path, scene(figure(tmp_path, "Ann")))
    glb = export(tmp_path, scene(figure(tmp_path, "Ann"), figure(tmp_path, "Bob")))
    assert [it["name"] for it in alone.json["animations"]] == ["Wave"]
    assert glb.buffer == alone.buffer
    for name, skin, animation in zip(("Ann", "Bob"), glb.json["skins"], glb.json["animations"], strict=True):
        assert animation["name"] == f"{name}_Wave"
        assert animation["channels"][0]["target"] == {"node": skin["joints"][1], "path": "rotation"}
        assert set(skin["joints"]) <= set(glb.subtree(name))


def test_clips_of_other_files_are_retargeted_by_bone_name(tmp_path):
    bones = {"mixamorig:Hand": (None, (0, 0, 0)), "Tail": (None, (0, 0, 0))}
    for name, bone in (("run", "mixamorig:Hand"), ("wag", "Tail")):
        tracks = {(bone, "rotation"): [(0, 0, 0), (0, 90, 0)]}
        (tmp_path / f"{name}.glb").write_bytes(skinned_glb(bones, [], {"Take": (2, tracks)}))
    assets = {name: {"type": "animation", "url": f"{name}.glb"} for name in ("run", "wag")}
    controller = node("Controller", "CharacterController3D", animations={"run": "$run"})
    player = node(
        "Player", "CharacterBody3D", controller, figure(tmp_path, "Skin", animation="$wag"), collider=box(1, 1, 1)
    )
    glb = export(tmp_path, scene(player, assets=assets))
    _, run = glb.json["animations"]
    assert (run["name"], run["channels"][0]["target"]["node"]) == ("run", glb.index("Hand"))
    assert glb.accessor(run["samplers"][0]["input"])[-1] == 2
    assert glb.accessor(run["samplers"][0]["output"])[-1] == pytest.approx([0, 0.5**0.5, 0, 0.5**0.5], abs=1e-5)
    assert '"$wag" is left out' in glb.warnings
    assert validator_errors(glb.path) == []


def test_an_attachment_hangs_on_its_bone_at_its_own_size(tmp_path):
    grip, lost = (
        node("Grip", "BoneAttachment3D", mesh("Sword"), bone="hand"),
        node("Lost", "BoneAttachment3D", bone="Foot"),
    )
    glb = export(tmp_path, scene(figure(tmp_path, "Ann", grip, lost, targetHeight=8, rotation=[0, 90, 0])))
    assert (glb.parent_name("Grip"), glb.parent_name("Lost")) == ("Hand", "Ann")
    assert glb.world("Sword") == pytest.approx(glb.tree.find("Ann/Grip/Sword").world_matrix, abs=1e-4)
    assert "'bone'" in glb.warnings


def test_a_material_keeps_every_texture_and_extension(tmp_path):
    source = Source()
    transform = {"KHR_texture_transform": {"scale": [2, 3]}}
    source.primitive["material"] = 0
    source.header |= {
        "extensionsUsed": ["KHR_texture_transform", "KHR_materials_clearcoat", "EXT_texture_webp", "ACME_sparkle"],
        "images": [{"uri": image_uri("red")}, {"uri": image_uri("blue", "WEBP")}, {"uri": "gone.png"}],
        "samplers": [{"wrapS": 33648}],
        "textures": [{"source": 2}, {"extensions": {"EXT_texture_webp": {"source": 1}}}, {"source": 0, "sampler": 0}],
        "materials": [
            {
                "pbrMetallicRoughness": {"baseColorTexture": {"index": 2, "extensions": transform}},
                "occlusionTexture": {"index": 0},
                "extensions": {
                    "KHR_materials_clearcoat": {"clearcoatTexture": {"index": 1}},
                    "ACME_sparkle": {"of": 7},
                },
            }
        ],
    }
    glb = source.export(tmp_path)
    material = glb.material("Model")
    color = material["pbrMetallicRoughness"]["baseColorTexture"]
    assert (glb.pixels(color)[0, 0].tolist(), color["extensions"]) == ([255, 0, 0, 255], transform)
    assert glb.json["samplers"][glb.json["textures"][color["index"]]["sampler"]] == {"wrapS": 33648}
    coat = material["extensions"]["KHR_materials_clearcoat"]["clearcoatTexture"]
    assert glb.pixels(coat)[0, 0].tolist() == [0, 0, 255, 255]
    assert "occlusionTexture" not in material and "1 texture(s) that can't be read" in glb.warnings
    assert "ACME_sparkle" in glb.warnings and "ACME_sparkle" not in json.dumps(glb.json)
    assert validator_errors(glb.path) == []


def test_morph_targets_and_their_clips_are_kept(tmp_path):
    source = Source()
    changed = {"indices": {"bufferView": source.view(np.array([2], "u1")), "componentType": 5121}}
    sparse = {"count": 1, **changed, "values": {"bufferView": source.view(np.array([0, 4, 0], "<f4"))}}
    source.primitive["targets"] = [{"POSITION": source.accessor(SQUARE * 0, sparse=sparse)}]
    source.header["meshes"][0]["weights"] = [0.5]
    sampler = {"input": source.accessor([[0], [1]]), "output": source.accessor([[0], [1]]), "interpolation": "STEP"}
    clip = {
        "name": "Grow",
        "samplers": [sampler],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "weights"}}],
    }
    source.header["animations"] = [clip, clip]
    glb = source.export(tmp_path)
    (morphing,) = glb.json["meshes"]
    assert morphing["weights"] == [0.5]
    assert glb.accessor(morphing["primitives"][0]["targets"][0]["POSITION"])[:, 1].tolist() == [0, 0, 4, 0]
    assert [it["name"] for it in glb.json["animations"]] == ["Grow_2", "Grow"]
    assert glb.json["animations"][0]["samplers"][0]["interpolation"] == "STEP"
    assert validator_errors(glb.path) == []


def test_quantized_instanced_strips_become_plain_triangles(tmp_path):
    source = Source()
    corners = source.accessor((SQUARE[[0, 1, 3, 2]] * 65535).astype("<u2"), normalized=True)
    source.primitive |= {"attributes": {"POSITION": corners}, "mode": 5}
    source.primitive["indices"] = source.accessor(np.arange(4, dtype="u1")[:, None])
    offsets = {"TRANSLATION": source.accessor([[0, 0, 0], [5, 0, 0]])}
    source.node |= {"extensions": {"EXT_mesh_gpu_instancing": {"attributes": offsets}}}
    source.header["extensionsUsed"] = ["EXT_mesh_gpu_instancing", "KHR_mesh_quantization"]
    glb = source.export(tmp_path)
    assert glb.bounds("Model").tolist() == [[0, 0, 0], [6, 1, 0]]
    first, second, third = glb.points("Model").reshape(-1, 3, 3).swapaxes(0, 1)
    assert np.cross(second - first, third - first).tolist() == [[0, 0, 1]] * 4
    assert "extensionsUsed" not in glb.json and "extension" not in glb.warnings


def test_every_kind_of_file_is_exported_as_it_is_drawn_in_valid_plain_gltf(tmp_path):
    sources = varied_sources()
    for name, source in sources.items():
        source.save(tmp_path / f"{name}.gltf")
    glb = export(tmp_path, scene(*(node(it, "ModelInstance3D", model=f"{it}.gltf", tint="red") for it in sources)))
    assert ".gltf" not in glb.warnings and not set(STORAGE_EXTENSIONS) & set(glb.json["extensionsUsed"])
    copy = read_gltf_model(AssetContent(glb.path.read_bytes(), None))
    corners = [model.vertices[model.triangles.ravel()] for model in (copy, *(it.read() for it in sources.values()))]
    assert np.sort(corners[0], axis=0) == pytest.approx(np.sort(np.vstack(corners[1:]), axis=0), abs=1e-5)
    assert validator_errors(glb.path) == []


def test_an_obj_keeps_its_texture(tmp_path):
    save_obj(tmp_path / "sign.obj")
    glb = export(tmp_path, scene(node("Sign", "ModelInstance3D", model="sign.obj")))
    ((_, primitive),) = glb.primitives("Sign")
    assert glb.corners(primitive, "TEXCOORD_0") == pytest.approx(glb.corners(primitive)[:, :2] * (0.5, -0.5) + 0.5)
    assert glb.pixels(glb.material("Sign")["pbrMetallicRoughness"]["baseColorTexture"])[0, 0].tolist() == [
        0,
        255,
        0,
        255,
    ]


def test_a_file_that_breaks_the_rules_is_written_as_diorama_draws_it(tmp_path):
    source = Source()
    source.node["extras"] = {"weight": float("nan")}
    glb = source.export(tmp_path)
    assert glb.bounds("Model").tolist() == [[0, 0, 0], [1, 1, 0]]
    assert '"model.gltf" is damaged in part' in glb.warnings


def test_a_missing_model_becomes_its_placeholder(tmp_path):
    glb = export(tmp_path, scene(node("Ghost", "ModelInstance3D", model="gone.glb", targetHeight=2)))
    assert glb.bounds("Ghost")[:, 1] == pytest.approx([0, 2], abs=0.01)
    assert "placeholder" in glb.warnings
