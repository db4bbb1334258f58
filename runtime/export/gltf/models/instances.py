"""Writes each instance of a model. It has nodes, skins and animations of its own, and shares everything else."""

from functools import cache
from pathlib import Path, PurePosixPath

import numpy as np

from diorama.runtime.assets.gltf.animation import read_clip
from diorama.runtime.assets.model import AssetContent, AssetError, Model
from diorama.runtime.assets.model_loader import read_model
from diorama.runtime.export.gltf.approximations import Approximations
from diorama.runtime.export.gltf.coverage import is_drawn
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.models.clips import retarget_clip
from diorama.runtime.export.gltf.models.convert_model import convert_model
from diorama.runtime.export.gltf.models.copy_model import copy_model
from diorama.runtime.export.gltf.models.parts import PartWriter
from diorama.runtime.export.gltf.models.stored_model import StoredModel, with_nodes
from diorama.runtime.export.gltf.transforms import decompose, trs
from diorama.runtime.level.data import Level, LevelNode, is_embedded, read_level_file, world_matrix_of
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError, excerpt
from diorama.runtime.scene.progress import raise_if_cancelled

_SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"


def clip_files(level: Level) -> dict[str, dict[str, str]]:
    """Returns, by the path of each model that is drawn, the files of clips that it plays, by their $key."""
    models = [node for node in level["nodes"] if "model" in node and is_drawn(node)]
    found = {it["path"]: _files_named(it, [it["props"]["animation"], it["props"]["animationUpper"]]) for it in models}
    for node in level["nodes"]:
        if node["baseType"] == "CharacterController3D" and "files" in node:
            skin = node.get("targets", {}).get(node["props"]["skinPath"], f"{node['parent']}/Skin")
            if path := next((it for it in found if f"{it}/".startswith(f"{skin}/")), None):
                found[path] |= _files_named(node, list(node["props"]["animations"].values()))
    return found


def _files_named(node: LevelNode, clips: list[str]) -> dict[str, str]:
    return {clip: node["files"][clip] for clip in clips if clip.startswith("$") and clip in node.get("files", ())}


class ModelWriter:
    def __init__(self, document: GltfDocument, level: Level, folder: Path, approximations: Approximations) -> None:
        self._document = document
        self._folder = folder
        self._note = approximations.note
        self._clip_files = clip_files(level)
        models = [node for node in level["nodes"] if node["path"] in self._clip_files]
        self._animated_count = sum(bool(it["model"]["clips"] or self._clip_files[it["path"]]) for it in models)
        self._body_paths = [node["path"] for node in level["nodes"] if "body" in node]
        self._instances: dict[str, tuple[LevelNode, dict[int, int]]] = {}  # with the glTF node of each model node
        self._animation_names: set[str] = set()
        self._stored = cache(self._store)
        self._mesh = cache(self._add_mesh)
        self._retargeted = cache(self._retarget)
        self._parts = PartWriter(document, level, folder, approximations, self._read_model)

    def part_of(self, node: LevelNode) -> Json:
        """Adds a copy of a model's nodes, and returns a glTF node that holds them and is not yet in the document."""
        file, tint = node["model"]["file"], tuple(node["model"]["tint"])
        model = self._parts.edited(node, self._stored(file))
        fit = trs([0, 0, 0], [0, 0, 0, 1], [node["model"]["scale"]] * 3)
        if "onlyPart" in node["model"]:
            self._note_losses(node, file)
            return fit | ({"mesh": self._mesh(file, model.nodes[0]["mesh"], tint)} if "mesh" in model.nodes[0] else {})
        indices = self._add_nodes(node, file, model, tint)
        self._add_animations(node, model, indices)
        self._instances[node["path"]] = node, indices
        return {"children": [indices[root] for root in model.roots], **fit}

    def copies_of(self, node: LevelNode) -> list[Json]:
        """Does the same for each of a node's `modelCopies`. They stand still, so they get no animations."""
        parts = []
        for group in node["modelCopies"]:
            for matrix in group["matrices"]:
                raise_if_cancelled()
                indices = self._add_nodes(node, group["file"], self._stored(group["file"]), (1, 1, 1))
                roots = [indices[root] for root in self._stored(group["file"]).roots]
                parts.append({"children": roots, **decompose(np.array([*matrix, [0, 0, 0, 1]]))[0]})
        return parts

    def _add_nodes(self, node: LevelNode, file: str, model: StoredModel, tint: tuple[float, ...]) -> dict[int, int]:
        """Adds a copy of a model's nodes and skins, and returns the glTF node of each."""
        self._note_losses(node, file)
        return model.add_nodes(self._document, lambda mesh: self._mesh(file, mesh, tint))

    def _note_losses(self, node: LevelNode, file: str) -> None:
        for loss in self._stored(file).losses:
            self._note(node, f"{_name_of(file)} {loss}")

    def place_on_bone(self, node: LevelNode) -> tuple[int, list[Json]] | None:
        """Returns the glTF node of a bone attachment's bone, and its transforms there. Other nodes give None."""
        if node["baseType"] != "BoneAttachment3D" or not is_drawn(node):
            return None
        target = (
            node["parent"] if node["props"]["target"] == ".." else node.get("targets", {}).get(node["props"]["target"])
        )
        owner, indices = self._instances.get(target, (None, {}))
        skeleton = self._stored(owner["model"]["file"]).skeleton if owner else None
        bone = skeleton.find(node["props"]["bone"]) if skeleton else None
        holds_a_body = any(path.startswith(node["path"] + "/") for path in self._body_paths)
        if not owner or not skeleton or bone is None or bone not in indices or holds_a_body:
            self._note(
                node,
                "BoneAttachment3D's 'target' and 'bone' are left out where the bone is missing, the model comes later "
                "in the tree, or a body is attached.",
            )
            return None
        bone_axes = (world_matrix_of(owner) @ skeleton.matrices(skeleton.rest)[bone])[:3, :3] * owner["model"]["scale"]
        scale = np.abs(node["world"]["scale"]) / np.maximum(np.linalg.norm(bone_axes, axis=0), 1e-9)
        return indices[bone], decompose(np.diag([*scale, 1]))

    def _add_animations(self, node: LevelNode, model: StoredModel, indices: dict[int, int]) -> None:
        animations = list(model.animations)
        for key, file in self._clip_files[node["path"]].items():
            if animation := self._retargeted(node["model"]["file"], key, file):
                animations.append(animation)
            else:
                self._note(node, f"The clip {excerpt(key)} is left out, since the model can't play it.")
        for animation in animations:
            name = self._unique_name(
                f"{node['name']}_{animation['name']}" if self._animated_count > 1 else animation["name"]
            )
            self._document.add("animations", with_nodes(animation, indices) | {"name": name})

    def _unique_name(self, wanted: str) -> str:
        name, number = wanted, 1
        while name in self._animation_names:
            number += 1
            name = f"{wanted}_{number}"
        self._animation_names.add(name)
        return name

    def _store(self, file: str) -> StoredModel:
        content, losses = self._read(file), []
        if not file.lower().endswith(".obj"):
            try:
                return copy_model(self._document, content)
            except AssetError:
                losses = ["is damaged in part, so it becomes one mesh as Diorama draws it, with no bones or clips."]
        model = convert_model(self._document, self._read_model(file), content.path.stem if content.path else "Model")
        model.losses += losses
        return model

    def _read_model(self, file: str) -> Model:
        content = self._read(file)
        try:
            return read_model(content)
        except AssetError as error:  # it has changed since the scene was opened
            raise SceneError.in_file(content.path, "unreadable", str(error)) from None

    def _retarget(self, model_file: str, key: str, clip_file: str) -> Json:
        try:
            clip = read_clip(self._read(clip_file))
        except AssetError:
            return None
        return retarget_clip(self._document, self._stored(model_file), key.removeprefix("$"), clip)

    def _add_mesh(self, file: str, index: int, tint: tuple[float, ...]) -> int:
        mesh = self._stored(file).meshes[index]
        primitives = [
            it | {"material": self._document.add_once("materials", _tinted(it["material"], tint))}
            for it in mesh["primitives"]
        ]
        return self._document.add_once("meshes", mesh | {"primitives": primitives})

    def _read(self, file: str) -> AssetContent:
        path = None if is_embedded(file) else (self._folder / file).resolve()
        return AssetContent(read_level_file(file, self._folder), path)


def _tinted(material: Json, tint: tuple[float, ...]) -> Json:
    if tint == (1, 1, 1):
        return material

    def multiplied(values: Json, key: str) -> Json:
        return values | {key: [part * by for part, by in zip(values.get(key, [1] * 4), (*tint, 1), strict=False)]}

    surface = material.get("pbrMetallicRoughness", {})
    tinted = material | {"pbrMetallicRoughness": multiplied(surface, "baseColorFactor")}
    if (older := material.get("extensions", {}).get(_SPECULAR_GLOSSINESS)) is not None:
        tinted["extensions"] = material["extensions"] | {_SPECULAR_GLOSSINESS: multiplied(older, "diffuseFactor")}
    return tinted


def _name_of(file: str) -> str:
    return "An embedded model" if is_embedded(file) else excerpt(PurePosixPath(file).name, 80)
