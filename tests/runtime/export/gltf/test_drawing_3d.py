"""Meshes, materials, lights and cameras in the glTF of a 3D level."""

import math

import numpy as np
import pytest

from diorama.runtime.scene.colors import linear_rgb
from tests.support.gltf import export
from tests.support.scenes import mesh, node, scene


def test_repeated_primitives_are_stored_once(tmp_path):
    one = export(tmp_path, scene(mesh(mesh="sphere")))
    balls = [
        mesh(f"M{n}", mesh="sphere", size=[n + 1] * 3, material={"color": ["red", "blue"][n % 2]}) for n in range(20)
    ]
    many = export(tmp_path, scene(*balls))
    assert many.buffer == one.buffer
    assert len(many.json["meshes"]) == len(many.json["materials"]) == 2


def test_a_material_is_linear_and_may_glow_above_one(tmp_path):
    material = {"color": "#808080", "opacity": 0.5, "roughness": 0.25, "emissive": "#ff0000", "emissiveIntensity": 4}
    glb = export(tmp_path, scene(mesh(material=material)))
    assert glb.material("Mesh") == {
        "pbrMetallicRoughness": {
            "baseColorFactor": pytest.approx([0.21586] * 3 + [0.5], abs=1e-5),
            "metallicFactor": 0,
            "roughnessFactor": 0.25,
        },
        "alphaMode": "BLEND",
        "emissiveFactor": [1, 0, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    }
    assert "KHR_materials_emissive_strength" in glb.json["extensionsUsed"]


@pytest.mark.parametrize(
    ("kind", "props"),
    [
        ("InstancedMesh3D", {"size": [1, 2, 3], "transforms": [[0, 0, 0, 30, 1], [5, 1, 0, 0, 2]], "solid": True}),
        ("VoxelGrid3D", {"voxels": [[0, 0, 0, 1], [1, 0, 0, 3]]}),
        ("Terrain3D", {"size": [8, 8], "resolution": 8}),
        ("Tree3D", {"count": 5}),
        ("Foliage3D", {"area": [2, 2]}),
        ("Flowers3D", {"area": [1, 1]}),
    ],
)
def test_generated_meshes_keep_their_shape_and_colour(tmp_path, kind, props):
    glb = export(tmp_path, scene(node("It", kind, position=[1, 2, 3], rotation=[0, 40, 0], scale=[2, 1, 1], **props)))
    original = glb.tree.find("It")
    points, colors = [], []
    for visual in original.visuals():
        corners = visual.mesh.triangles.ravel()
        paint = getattr(visual.mesh, "vertex_attributes", np.ones_like(visual.mesh.vertices))[corners, :3]
        matrices = visual.instances.matrices if visual.instances else [np.eye(4)]
        tints = getattr(visual.instances, "colors", None)
        for number, matrix in enumerate(original.world_matrix @ matrices):
            points.append(visual.mesh.vertices[corners] * visual.size @ matrix[:3, :3].T + matrix[:3, 3])
            colors.append(paint * visual.color * (1 if tints is None else tints[number]))
    assert np.sort(glb.points("It"), axis=0) == pytest.approx(np.sort(np.vstack(points), axis=0), abs=1e-3)
    exported = [
        (glb.corners(it, "COLOR_0") if "COLOR_0" in it["attributes"] else np.ones_like(glb.corners(it)))
        * glb.json["materials"][it["material"]]["pbrMetallicRoughness"]["baseColorFactor"][:3]
        for _, it in glb.primitives("It")
    ]
    assert np.vstack(exported).mean(axis=0) == pytest.approx(np.vstack(colors).mean(axis=0), rel=0.04)


def test_instances_share_their_mesh(tmp_path):
    glb = export(tmp_path, scene(node("Rocks", "InstancedMesh3D", transforms=[[n, 0, 0, n, 1] for n in range(30)])))
    assert (len(glb.primitives("Rocks")), len(glb.json["meshes"])) == (30, 1)


def test_no_primitive_of_grass_holds_both_faces_of_a_blade(tmp_path):
    glb = export(tmp_path, scene(node("Grass", "Foliage3D", area=[1, 1])))
    fronts, backs = (np.sort(glb.accessor(it["indices"]).reshape(-1, 3)) for _, it in glb.primitives("Grass"))
    assert len(np.unique(fronts, axis=0)) == len(fronts)
    assert np.array_equal(np.unique(fronts, axis=0), np.unique(backs, axis=0))


@pytest.mark.parametrize("children", [[], [mesh()]])
def test_the_sun_shines_toward_the_origin_whatever_its_rotation(tmp_path, children):
    sun = node("Sun", "DirectionalLight3D", *children, position=[3, 4, 0], rotation=[10, 20, 30], intensity=2)
    lamp = node("Lamp", "OmniLight3D", color="#ff8000", intensity=9, range=5)
    glb = export(tmp_path, scene(sun, lamp))
    assert glb.world("SunLight" if children else "Sun") @ (0, 0, -1, 0) == pytest.approx([-0.6, -0.8, 0, 0], abs=1e-4)
    assert glb.json["extensions"]["KHR_lights_punctual"]["lights"] == [
        {"name": "Sun", "type": "directional", "color": [1, 1, 1], "intensity": 2},
        {
            "name": "Lamp",
            "type": "point",
            "color": pytest.approx(linear_rgb("#ff8000"), abs=1e-6),
            "intensity": 9,
            "range": 5,
        },
    ]


def test_the_current_camera_is_first_and_looks_at_its_target(tmp_path):
    camera = node("Eye", "Camera3D", position=[0, 0, 2], current=True, fov=90, lookAt="../Mesh")
    rig = node("Rig", "Node3D", camera, mesh(position=[1.5, 0, 0]), scale=[2, 2, 2])
    glb = export(tmp_path, scene(node("Other", "Camera3D"), rig))
    assert glb.node("Eye")["camera"] == 0
    assert glb.json["cameras"][0]["perspective"] == {"yfov": math.pi / 2, "znear": 0.1, "zfar": 1000}
    assert glb.world("Eye") @ (0, 0, -5, 1) == pytest.approx([3, 0, 0, 1], abs=1e-4)
