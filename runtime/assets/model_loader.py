"""Reads a glTF, GLB or OBJ file into one mesh."""

from diorama.runtime.assets.gltf.model import read_gltf_model
from diorama.runtime.assets.memory import asset_memory
from diorama.runtime.assets.model import AssetContent, Model


def read_model(content: AssetContent) -> Model:
    model = _read(content)
    size = sum(it.nbytes for it in (model.vertices, model.normals, model.triangles, model.vertex_attributes))
    return asset_memory.reserve(2 * size).keep_with(model)  # the GPU has a copy


def _read(content: AssetContent) -> Model:
    if content.path and content.path.suffix.lower() == ".obj":
        from diorama.runtime.assets.obj.model import read_obj  # few scenes need it

        return read_obj(content.data, content.path)
    return read_gltf_model(content)
