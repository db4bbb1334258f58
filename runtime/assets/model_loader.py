"""Reads a glTF, GLB or OBJ file into one mesh."""

from diorama.runtime.assets.gltf.model import read_gltf_model
from diorama.runtime.assets.model import AssetContent, Model


def read_model(content: AssetContent) -> Model:
    if content.path and content.path.suffix.lower() == ".obj":
        from diorama.runtime.assets.obj.model import read_obj  # few scenes need it

        return read_obj(content.data, content.path)
    return read_gltf_model(content)
