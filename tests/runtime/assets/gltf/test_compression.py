"""Draco and meshopt data in a glTF model."""

import DracoPy
import numpy as np
import pytest

from diorama.runtime.assets.gltf.draco.size import decoded_numbers
from diorama.runtime.assets.gltf.meshopt.view import decompress
from diorama.runtime.assets.model import AssetError
from tests.support.gltf_source import MESHOPT_STREAMS, SQUARE, GltfSource, varied_sources
from tests.support.surfaces import grid

INDICES = [0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 0, 5, 6, 7, 7, 6, 900, 900, 6, 901, 901, 6, 900, 300, 5, 70]
INDICES += [0, 1, 2, 3, 1, 4]
FILTERED = {  # each with its type, the stored value of 1, and its numbers
    "OCTAHEDRAL": ("<i2", 32767, [0.6, 0, 0.8, 1, -0.48, 0.6, -0.64, -1]),
    "QUATERNION": ("<i2", 32767, [0, 0.6, 0, 0.8, 0.8, -0.36, 0.48, 0]),
    "EXPONENTIAL": ("<f4", 1, [1.5, -300, 0.125, 0]),
    "COLOR": ("<u2", 65535, [1, 0.5, 0, 1, 0.2, 0.4, 0.9, 0.5]),
}
LAYOUTS = {
    "version0": {"count": 270, "byteStride": 16, "mode": "ATTRIBUTES"},
    "version1": {"count": 270, "byteStride": 16, "mode": "ATTRIBUTES"},
    "triangles": {"count": len(INDICES), "byteStride": 4, "mode": "TRIANGLES"},
    "indices": {"count": len(INDICES), "byteStride": 4, "mode": "INDICES"},
    **{name: {"count": 2, "byteStride": 8, "mode": "ATTRIBUTES", "filter": name} for name in FILTERED},
}


def decoded(name, dtype):
    return np.frombuffer(decompress(MESHOPT_STREAMS[name], LAYOUTS[name], name), dtype)


@pytest.mark.parametrize("name", ["version0", "version1"])
def test_meshopt_attributes(name):
    rows = [[it // 9 + 90 * (it % 50 == 0), it * 300 % 65536, it % 2 * 3 << 7, 7] for it in range(270)]
    assert decoded(name, "<u4").reshape(-1, 4).tolist() == rows


def test_meshopt_indices_and_triangles():
    assert decoded("indices", "<u4").tolist() == INDICES
    for found, wanted in zip(decoded("triangles", "<u4").reshape(-1, 3), np.reshape(INDICES, (-1, 3)), strict=True):
        assert any((np.roll(found, turn) == wanted).all() for turn in range(3))


@pytest.mark.parametrize("name", FILTERED)
def test_meshopt_filters(name):
    dtype, one, numbers = FILTERED[name]
    assert decoded(name, dtype) / one == pytest.approx(numbers, abs=1e-3)


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_damaged_meshopt_stream_is_refused_or_has_the_stated_size(name):
    rng, layout, refused = np.random.default_rng(1), LAYOUTS[name], 0
    for attempt in range(60):
        data = bytearray(MESHOPT_STREAMS[name])
        data[rng.integers(len(data))] = rng.integers(256)
        try:
            found = decompress(bytes(data[: rng.integers(len(data))] if attempt % 4 == 0 else data), layout, "a view")
            assert len(found) == layout["count"] * layout["byteStride"]
        except AssetError:
            refused += 1
    assert refused


@pytest.mark.parametrize("kind", ["draco", "meshopt"])
def test_a_compressed_model_is_read(kind):
    source = varied_sources()[kind]
    source.header["extensionsRequired"] = source.header["extensionsUsed"]
    model = source.read()
    assert model.unique_vertices == pytest.approx(np.unique(SQUARE, axis=0), abs=1e-3)
    assert (model.normals == (0, 0, 1)).all() and not model.warnings


def test_draco_attributes_are_found_by_id_and_normalized():
    source = GltfSource()
    source.use_draco(generic_attributes={9: np.full((4, 3), 51, "u1")})
    source.primitive["attributes"]["COLOR_0"] = source.zeros(4, 3, 5121, normalized=True)
    source.primitive["extensions"]["KHR_draco_mesh_compression"]["attributes"]["COLOR_0"] = 9
    assert source.read().vertex_attributes[0, :3] == pytest.approx([0.2] * 3)


@pytest.mark.parametrize("options", [{"preserve_order": True}, {"compression_level": 1}, {"compression_level": 9}])
@pytest.mark.parametrize("cells", [2, 30])
def test_a_draco_stream_s_size_is_known_before_it_is_decoded(options, cells):
    points, triangles = grid(cells, 10, np.hypot)
    sizes = []
    for width in (1, 101):
        extra = {"named": np.zeros((len(points), width), "f4")}
        stream = DracoPy.encode(points, triangles[3:], generic_attributes=extra, create_metadata=True, **options)
        sizes.append((decoded_numbers(stream), sum(it["data"].size for it in DracoPy.decode(stream).attributes)))
    counted, real = np.subtract(sizes[1], sizes[0])
    assert real <= counted <= 6 * real
