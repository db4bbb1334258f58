"""Reads glTF materials as a `Shading`, and the values that go in each vertex."""

from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.gltf import specular_glossiness
from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.assets.gltf.specular_glossiness import MetallicRoughness
from diorama.runtime.assets.gltf.textures import Textures
from diorama.runtime.assets.shading import Shading, TextureMap
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt

# glTF's own default is rough metal, which looks like a mistake where there is little to reflect.
PLAIN_MATERIAL = {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.85}}

_CLEAR_GLASS_OPACITY = 0.2  # it is not 0, since a highlight fades with the opacity too
_MAX_EMISSION = 1e4


class Material(NamedTuple):
    shading: Shading
    vertex_attributes: Array  # one row, laid out as in `default_vertex_attributes`
    uv_sets: list[int]  # the file's number for each of the one or two UV sets that its maps use


class Materials:
    def __init__(self, file: GltfFile) -> None:
        self.textures = Textures(file)
        self.warnings: list[str] = []
        self._file = file
        self._read: dict[int | None, Material] = {}

    def material(self, index: int | None) -> Material:
        if index not in self._read:
            entry = PLAIN_MATERIAL if index is None else self._file.header["materials"][index]
            self._read[index] = self._read_material(entry, entry.get("name") or f"materials[{index}]")
        return self._read[index]

    def _read_material(self, entry: Json, name: object) -> Material:
        extensions = entry.get("extensions", {})
        is_unlit = "KHR_materials_unlit" in extensions
        lit = {} if is_unlit else entry
        base = self._metallic_roughness(entry)
        others = (self.textures.map_of(lit.get(f"{kind}Texture")) for kind in ("emissive", "normal", "occlusion"))
        maps = [base.albedo_map, base.finish_map, *others]
        uv_sets = list(dict.fromkeys(it.uv_set for it in maps if it)) or [0]
        if len(uv_sets) > 2:
            self.warnings.append(f"uses over two UV sets in its material {excerpt(name)}, so some maps are left out.")
        albedo, finish, emission, normal, occlusion = (_renumbered(it, uv_sets[:2]) for it in maps)

        alpha_mode = entry.get("alphaMode", "OPAQUE").lower()
        opacity = 1 if alpha_mode == "opaque" else base.color[3]
        if transmission := self._transmission(lit) * (1 if finish else 1 - base.metalness):
            alpha_mode, opacity = "blend", opacity * (1 - transmission * (1 - _CLEAR_GLASS_OPACITY))
        strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
        glow = np.clip(np.array(lit.get("emissiveFactor", (0, 0, 0)), float) * float(strength), 0, _MAX_EMISSION)
        if "emissiveTexture" in lit and not emission:  # the whole surface would glow, where only parts of it should
            glow[:] = 0
        shading = Shading(
            albedo_map=albedo,
            emission_map=emission,
            normal_map=normal,
            roughness_map=finish,
            metalness_map=finish,
            occlusion_map=occlusion,
            normal_scale=float(entry.get("normalTexture", {}).get("scale", 1)),
            occlusion_strength=float(entry.get("occlusionTexture", {}).get("strength", 1)),
            alpha_mode=alpha_mode,
            alpha_cutoff=float(entry.get("alphaCutoff", 0.5)),
            is_unlit=is_unlit,
            is_double_sided=bool(entry.get("doubleSided")),
        )
        row = np.array([*base.color[:3], opacity, 0, 0, base.roughness, base.metalness, *glow, 0], np.float32)
        return Material(shading, row, uv_sets[:2])

    def _metallic_roughness(self, entry: Json) -> MetallicRoughness:
        if (older := entry.get("extensions", {}).get("KHR_materials_pbrSpecularGlossiness")) is not None:
            return specular_glossiness.convert(older, self.textures, self._file.budget)
        values = entry.get("pbrMetallicRoughness", {})
        return MetallicRoughness(
            np.clip(np.array(values.get("baseColorFactor", (1, 1, 1, 1)), float), 0, 1),
            _fraction(values.get("roughnessFactor", 1)),
            _fraction(values.get("metallicFactor", 1)),
            self.textures.map_of(values.get("baseColorTexture")),
            self.textures.map_of(values.get("metallicRoughnessTexture")),
        )

    def _transmission(self, entry: Json) -> float:
        """Returns how much light passes through. A map of it counts as the average of a sample of its pixels."""
        values = entry.get("extensions", {}).get("KHR_materials_transmission", {})
        factor = _fraction(values.get("transmissionFactor", 0))
        if factor and (texture_map := self.textures.map_of(values.get("transmissionTexture"))):
            step = max(texture_map.image.size) // 64 + 1
            return factor * float(texture_map.image.pixels[::step, ::step, 0].mean()) / 255
        return factor


def _fraction(value: float) -> float:
    return float(min(max(value, 0), 1))


def _renumbered(texture_map: TextureMap | None, uv_sets: list[int]) -> TextureMap | None:
    if not texture_map or texture_map.uv_set not in uv_sets:
        return None
    return texture_map._replace(uv_set=uv_sets.index(texture_map.uv_set))
