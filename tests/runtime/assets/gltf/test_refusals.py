"""A glTF file that is damaged, unsupported or past a limit is refused with its cause."""

import copy
import json
import random
import tracemalloc

import numpy as np
import pytest
from PIL import Image

from diorama.runtime.assets.gltf.model import read_gltf_model
from diorama.runtime.assets.model import AssetContent, AssetError
from diorama.runtime.export.gltf.models.plain_glb import plain_glb
from tests.support.gltf_source import MESHOPT_STREAMS, GltfSource, data_uri, varied_sources

ODD_VALUES = [None, True, -1, 0, 1, 2, 3, 5, 2**31, 10**40, 0.5, -1e38, 1e-300, float("nan"), "", "x", [], [0], {}]
ODD_VALUES += ["VEC2", "VEC4", "SCALAR", "MAT3", 5121, 5125, 5126, "weights", "CUBICSPLINE", data_uri(b"\xff" * 64)]


def huge_accessor(source):
    source.mesh["primitives"] = [{"attributes": {"POSITION": source.zeros(10**9)}}]


def huge_attribute(source):
    source.attributes["COLOR_0"] = source.zeros(10**9)


def huge_instancing(source):
    source.instance(TRANSLATION=source.zeros(10**8))


def reused_mesh(source):
    source.mesh["primitives"] *= 200
    source.header |= {"nodes": [source.node] * 200, "scenes": []}


def doubling_nodes(source):
    source.header["nodes"] = [*({"children": [it + 1, it + 1]} for it in range(40)), source.node]


def deep_nodes(source):
    source.header["nodes"] = [*({"children": [it + 1]} for it in range(1000)), source.node]


def cyclic_nodes(source):
    source.node["children"] = [source.add("nodes", children=[0])]


def many_targets(source):
    zeros = source.zeros(30_000)
    source.mesh["primitives"] = [{"attributes": {"POSITION": zeros}, "targets": [{"POSITION": zeros}] * 2000}]


def many_joints(source):
    source.node["skin"] = source.add("skins", joints=[0])
    zeros = source.zeros(3000, 4)
    sets = {f"{kind}_{it}": zeros for kind in ("JOINTS", "WEIGHTS") for it in range(200)}
    source.mesh["primitives"] = [{"attributes": {"POSITION": source.zeros(3000), **sets}}]


def long_clip(source):
    source.clip("translation", [0], [[0, 0, 0]])
    source.header["animations"][0]["samplers"] = [{"input": source.zeros(10**9, 1), "output": source.zeros(10**9)}]


def huge_meshopt(source):
    view = source.meshopt_view(MESHOPT_STREAMS["square"], 10**9, 12, "ATTRIBUTES")
    source.attributes["POSITION"] = source.zeros(4, bufferView=view)


def meshopt_without_data(source):
    huge_meshopt(source)
    del source.header["bufferViews"][-1]["extensions"]


def huge_draco(source):
    """Its header is that of a sequential mesh with 2**28 points, and its accessors still say 4."""
    source.use_draco()
    stream = b"DRACO\2\2\1\0\0\0" + b"\0\x80\x80\x80\x80\1\1" + b"\1\1\0\x09\3\0\0\0"
    source.primitive["extensions"]["KHR_draco_mesh_compression"]["bufferView"] = source.view(stream)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (huge_accessor, "1,000,000 vertices"),
        (huge_attribute, "numbers"),
        (huge_instancing, "vertices"),
        (reused_mesh, "primitives"),
        (doubling_nodes, "child more than once"),
        (deep_nodes, "256 deep"),
        (cyclic_nodes, "cycle"),
        (many_targets, "numbers"),
        (many_joints, "joint weights"),
        (long_clip, "numbers"),
        (huge_meshopt, "meshopt"),
        (meshopt_without_data, "uses EXT_meshopt_compression, but"),
        (huge_draco, "numbers"),
        (lambda it: it.header.update(extensionsRequired=["ACME_sparkle"]), 'requires the extension "ACME_sparkle"'),
        (lambda it: it.header.update(asset={"version": "1.0"}), 'version "1.0"'),
        (lambda it: it.node.update(mesh=4), r"nodes\[0\].mesh is 4"),
        (lambda it: it.node.update(scale=[1, "2", 3]), r"nodes\[0\].scale .* must be 3 numbers"),
        (lambda it: it.node.update(scale=[1e30] * 3), "out of range"),
        (lambda it: it.header["accessors"][0].update(count=5), r"accessors\[0\] runs past the end"),
        (lambda it: it.primitive.update(indices=it.accessor(np.uint8([[0], [1], [9]]))), "not one of its 4 vertices"),
        (lambda it: it.attributes.update(POSITION=it.accessor([[np.nan] * 3] * 4)), "NaN"),
    ],
)
def test_a_small_file_is_refused_before_it_takes_much_memory(spoil, cause):
    source = GltfSource()
    spoil(source)
    tracemalloc.start()
    try:
        with pytest.raises(AssetError, match=cause):
            source.read()
        assert tracemalloc.get_traced_memory()[1] < 30e6
    finally:
        tracemalloc.stop()


def test_a_texture_past_the_limit_on_pixels_is_left_out():
    source = GltfSource()
    source.material(emissiveTexture=source.texture("red"), normalTexture=source.texture(Image.new("1", (8192, 8192))))
    assert "pixels of textures" in source.read().texture_errors["images[1]"]


def places_in(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


def mutated(header, rng):
    header = copy.deepcopy(header)
    for _ in range(rng.choice([1, 1, 2])):
        holder, key = rng.choice(list(places_in(header)))
        if key == "uri" and isinstance(holder[key], str) and len(holder[key]) > 50:
            at = rng.randrange(40, len(holder[key]) - 4)
            holder[key] = holder[key][:at] + rng.choice("AB/gz9") + holder[key][at + 1 :]
        elif rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = copy.deepcopy(rng.choice(ODD_VALUES))
    return json.dumps(header).encode()


def outcome(data):
    """Reads, plays and exports a file."""
    try:
        model = read_gltf_model(AssetContent(data, None))
        assert all(np.isfinite(it).all() for it in (model.vertices, model.normals, model.vertex_attributes))
        assert 0 <= model.triangles.min() <= model.triangles.max() < len(model.vertices)
        for clip in getattr(model, "clips", {}).values():
            pose = clip.pose(model.skeleton, 0.4, loops=True)
            model.posed(pose, model.skeleton.matrices(pose))
        plain_glb(AssetContent(data, None))
    except AssetError:
        return "refused"
    return "read"


@pytest.mark.parametrize("count", [40, pytest.param(1500, marks=pytest.mark.long)])
def test_a_mutated_file_is_read_or_refused_with_a_cause(count):
    rng = random.Random(count)
    for source in varied_sources().values():
        assert {outcome(mutated(source.header, rng)) for _ in range(count)} == {"read", "refused"}
        glb = plain_glb(AssetContent(json.dumps(source.header).encode(), None))
        for at in (*range(0, 24, 4), *rng.sample(range(len(glb)), count // 4)):
            assert outcome(glb[:at]) == "refused"
            outcome(glb[:at] + bytes([rng.randrange(256)]) + glb[at + 1 :])
