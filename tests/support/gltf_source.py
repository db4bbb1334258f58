"""Builds small glTF files, entry by entry."""

import base64
import io
import json
from pathlib import Path

import DracoPy
import numpy as np
from PIL import Image

from diorama.runtime.assets.gltf.model import read_gltf_model
from diorama.runtime.assets.model import AssetContent

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], "<f4")
SQUARE_TRIANGLES = np.array([[0, 1, 2], [0, 2, 3]], "u1")
# Made by meshoptimizer's own encoder, from the values that test_compression.py expects.
MESHOPT_STREAMS = {
    name: base64.b64decode(text)
    for name, text in json.loads(Path(__file__).with_name("meshopt_streams.json").read_text("utf-8")).items()
}

_COMPONENT_TYPES = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def image_uri(image, kind="PNG"):
    """`image` is a Pillow image, or a colour."""
    content = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.new("RGB", (4, 4), image)).save(content, kind, lossless=True)
    return data_uri(content.getvalue())


class GltfSource:
    """A .gltf of one square, which a test then adds to. Methods that add an entry return its index."""

    def __init__(self):
        self.header = {"asset": {"version": "2.0"}}
        self.attributes = {"POSITION": self.accessor(SQUARE), "TEXCOORD_0": self.accessor(SQUARE[:, :2])}
        self.primitive = {"attributes": self.attributes, "indices": self.accessor(SQUARE_TRIANGLES.reshape(-1, 1))}
        self.mesh = {"primitives": [self.primitive]}
        self.node = {"name": "Square", "mesh": 0}
        self.header |= {"scenes": [{"nodes": [0]}], "nodes": [self.node], "meshes": [self.mesh]}

    def add(self, kind, **entry):
        self.header.setdefault(kind, []).append(entry)
        return len(self.header[kind]) - 1

    def extend(self, entry, name, **values):
        entry.setdefault("extensions", {})[name] = values
        self.header["extensionsUsed"] = sorted({*self.header.get("extensionsUsed", ()), name})
        return entry

    def view(self, rows, **keys):
        content = rows if isinstance(rows, bytes) else rows.tobytes()
        buffer = self.add("buffers", uri=data_uri(content), byteLength=len(content))
        return self.add("bufferViews", buffer=buffer, byteLength=len(content), **keys)

    def accessor(self, rows, **keys):
        rows = np.asarray(rows, getattr(rows, "dtype", "<f4"))
        index = self.zeros(len(rows), rows.shape[1], _COMPONENT_TYPES[rows.dtype.name])
        self.header["accessors"][index] |= {"bufferView": self.view(rows), **keys}
        return index

    def zeros(self, count, width=3, component_type=5126, **keys):
        """Adds an accessor that has no buffer view."""
        kind = {1: "SCALAR", 16: "MAT4"}.get(width, f"VEC{width}")
        return self.add("accessors", componentType=component_type, count=count, type=kind, **keys)

    def sparse(self, changes):
        indices = {"bufferView": self.view(np.array(list(changes), "<u2")), "componentType": 5123}
        values = {"bufferView": self.view(np.array(list(changes.values()), "<f4"))}
        return {"count": len(changes), "indices": indices, "values": values}

    def texture(self, image, kind="PNG", **keys):
        """Returns a material's reference to a new texture."""
        return {"index": self.add("textures", source=self.add("images", uri=image_uri(image, kind))), **keys}

    def material(self, **entry):
        """Gives the square a new material, and returns it."""
        self.primitive["material"] = self.add("materials", **entry)
        return self.header["materials"][-1]

    def clip(self, path, times, values, interpolation="LINEAR", node=0, **keys):
        sampler = {"input": self.accessor(np.array([times], "<f4").T), "output": self.accessor(values)}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        self.add("animations", samplers=[sampler | {"interpolation": interpolation}], channels=[channel], **keys)

    def instance(self, **attributes):
        accessors = {name: it if isinstance(it, int) else self.accessor(it) for name, it in attributes.items()}
        self.extend(self.node, "EXT_mesh_gpu_instancing", attributes=accessors)

    def meshopt_view(self, stream, count, stride, mode, extension="EXT_meshopt_compression"):
        packed = self.header["bufferViews"][self.view(stream)]
        fallback = self.add("buffers", **self.extend({"byteLength": count * stride}, extension, fallback=True))
        self.extend(packed, extension, **packed, count=count, byteStride=stride, mode=mode)
        packed |= {"buffer": fallback, "byteLength": count * stride}
        return len(self.header["bufferViews"]) - 1

    def use_draco(self, points=SQUARE, triangles=SQUARE_TRIANGLES, **options):
        stream = DracoPy.encode(points, triangles.astype("u4"), **options)
        position = DracoPy.decode(stream).get_attribute_by_type(DracoPy.AttributeType.POSITION)["unique_id"]
        self.primitive |= {"attributes": {"POSITION": self.zeros(4)}, "indices": self.zeros(6, 1, 5123)}
        view = self.view(stream)
        self.extend(self.primitive, "KHR_draco_mesh_compression", bufferView=view, attributes={"POSITION": position})

    def read(self):
        return read_gltf_model(AssetContent(json.dumps(self.header).encode(), None))

    def save(self, path):
        path.write_text(json.dumps(self.header))
        return path


def varied_sources():
    """Returns valid files that between them use every part of the reader, by name."""
    sources = {it: GltfSource() for it in ("draco", "meshopt", "instanced", "painted", "glossy", "skinned", "fan")}
    sources["draco"].use_draco()

    source = sources["meshopt"]
    points = source.meshopt_view(MESHOPT_STREAMS["square"], 4, 12, "ATTRIBUTES")
    indices = source.meshopt_view(MESHOPT_STREAMS["squareIndices"], 6, 2, "TRIANGLES", "KHR_meshopt_compression")
    source.attributes["POSITION"] = source.zeros(4, bufferView=points)
    source.primitive["indices"] = source.zeros(6, 1, 5123, bufferView=indices)

    source = sources["instanced"]
    source.instance(TRANSLATION=[[0, 0, 0], [5, 0, 0]], ROTATION=[[0, 0, 0, 1], [0, 1, 0, 0]], SCALE=[[1, 2, 1]] * 2)
    source.primitive["targets"] = [{"POSITION": source.zeros(4, sparse=source.sparse({2: (0, 4, 0)}))}]
    source.mesh["weights"] = [0.5]
    source.clip("weights", [0, 1], [[0], [0], [1], [1], [1], [0]], "CUBICSPLINE")

    source = sources["painted"]
    source.attributes["TEXCOORD_1"] = source.accessor((SQUARE[:, :2] * 65535).astype("<u2"), normalized=True)
    source.attributes["COLOR_0"] = source.accessor(np.full((4, 4), 128, "u1"), normalized=True)
    color = source.extend(source.texture("red"), "KHR_texture_transform", scale=[2, 2], rotation=1, offset=[1, 0])
    source.header["textures"][0]["sampler"] = source.add("samplers", wrapS=33071, magFilter=9728)
    surface = {"baseColorTexture": color, "metallicFactor": 0, "baseColorFactor": [1, 1, 1, 0.5]}
    material = source.material(pbrMetallicRoughness=surface, alphaMode="MASK", alphaCutoff=0.1, doubleSided=True)
    material |= {"occlusionTexture": source.texture("grey", texCoord=1, strength=0.5), "emissiveFactor": [1, 0, 0]}
    source.extend(material, "KHR_materials_emissive_strength", emissiveStrength=3)
    source.extend(material, "KHR_materials_transmission", transmissionFactor=1, transmissionTexture={"index": 0})

    source = sources["glossy"]
    maps = {"diffuseTexture": source.texture("blue"), "specularGlossinessTexture": source.texture("#333")}
    source.extend(source.material(), "KHR_materials_pbrSpecularGlossiness", **maps, glossinessFactor=0.5)

    source = sources["skinned"]
    bone = source.add("nodes", name="Bone", matrix=[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1])
    source.header["scenes"][0]["nodes"].append(source.add("nodes", children=[bone], scale=[2, 2, 2]))
    source.node["skin"] = source.add("skins", joints=[bone], inverseBindMatrices=source.accessor([np.eye(4).ravel()]))
    source.attributes |= {"JOINTS_0": source.zeros(4, 4, 5121), "WEIGHTS_0": source.accessor([[1, 0, 0, 0]] * 4)}
    source.attributes["NORMAL"] = source.accessor([[0, 0, 1]] * 4)
    source.clip("rotation", [0, 1], [[0, 0, 0, 1], [0, 1, 0, 0]], "STEP", bone, name="Turn")

    sources["fan"].mesh["primitives"] = [{"attributes": sources["fan"].attributes, "mode": 6}]
    return sources
