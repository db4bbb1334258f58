"""Generates skinned glTF models out of boxes."""

import json

import numpy as np

from diorama.runtime.geometry import meshes, rotations
from diorama.runtime.scene.colors import linear_rgb

_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def skinned_glb(bones, boxes, clips, interpolation="LINEAR"):
    """Returns the bytes of a GLB file.

    bones: name to (parent, position in the model), parents first. boxes: rows of (bone, centre, size, colour).
    clips: name to (seconds, {(bone, "rotation" or "translation"): evenly spaced Euler degrees, or offsets}).
    """
    names = list(bones)
    blob = bytearray()
    header = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "accessors": [], "bufferViews": []}

    def add_accessor(numbers, kind="<f4"):
        rows = np.array(numbers, kind).reshape(len(numbers), -1)
        header["bufferViews"].append({"buffer": 0, "byteOffset": len(blob), "byteLength": rows.nbytes})
        form = {"componentType": 5126 if kind == "<f4" else 5123, "type": _TYPES[rows.shape[1]], "count": len(rows)}
        span = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        header["accessors"].append({"bufferView": len(header["bufferViews"]) - 1, **form, **span})
        blob.extend(rows.tobytes() + bytes(-rows.nbytes % 4))
        return len(header["accessors"]) - 1

    offsets = {name: np.subtract(at, bones[parent][1] if parent else 0.0) for name, (parent, at) in bones.items()}
    header["nodes"] = [{"name": name, "translation": offsets[name].tolist()} for name in names]
    for index, (parent, _) in enumerate(bones.values()):
        if parent:
            header["nodes"][names.index(parent)].setdefault("children", []).append(index)
    if boxes:
        cube = meshes.box()
        mesh = meshes.merge_meshes(
            [meshes.Mesh(cube.vertices * it[2] + it[1], cube.normals, cube.triangles) for it in boxes]
        )
        attributes = {
            "POSITION": add_accessor(mesh.vertices),
            "NORMAL": add_accessor(mesh.normals),
            "COLOR_0": add_accessor(np.repeat([linear_rgb(it[3]) for it in boxes], 24, axis=0)),
            "JOINTS_0": add_accessor(np.repeat([[names.index(it[0]), 0, 0, 0] for it in boxes], 24, axis=0), "<u2"),
            "WEIGHTS_0": add_accessor([[1, 0, 0, 0]] * len(mesh.vertices)),
        }
        primitive = {"attributes": attributes, "indices": add_accessor(mesh.triangles.ravel(), "<u2"), "material": 0}
        inverses = [[*np.eye(4)[:3].ravel(), *np.negative(at), 1] for _, at in bones.values()]
        header["materials"] = [{"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.7}}]
        header["meshes"] = [{"primitives": [primitive]}]
        header["skins"] = [{"joints": list(range(len(names))), "inverseBindMatrices": add_accessor(inverses)}]
        header["nodes"].append({"name": "Body", "mesh": 0, "skin": 0})
        header["scenes"][0]["nodes"].append(len(names))
    header["animations"] = [{"name": name, "channels": [], "samplers": []} for name in clips]
    for clip, (seconds, tracks) in zip(header["animations"], clips.values(), strict=True):
        for index, ((bone, path), keys) in enumerate(tracks.items()):
            values = list(map(rotations.from_euler, keys)) if path == "rotation" else offsets[bone] + keys
            times = add_accessor(np.linspace(0, seconds, len(keys)))
            clip["samplers"].append({"input": times, "output": add_accessor(values), "interpolation": interpolation})
            clip["channels"].append({"sampler": index, "target": {"node": names.index(bone), "path": path}})
    text = json.dumps(header | {"buffers": [{"byteLength": len(blob)}]}, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    lengths = np.array([2, 28 + len(text) + len(blob), len(text), len(blob)], "<u4").tobytes()
    return b"glTF" + lengths[:12] + b"JSON" + text + lengths[12:] + b"BIN\0" + blob
