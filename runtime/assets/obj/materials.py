"""Turns the statements of an MTL material into a `Shading`, and the values that go in each vertex."""

import math
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from diorama.runtime.assets.gltf.limits import Budget, Limit
from diorama.runtime.assets.images import read_texture
from diorama.runtime.assets.model import AssetError, ImageData
from diorama.runtime.assets.obj.mtl import MapStatement, MaterialLibraries, MaterialStatements, read_beside
from diorama.runtime.assets.shading import AlphaMode, Sampler, Shading, TextureMap
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.scene.problems import excerpt

_DRAWN_MAPS = ("map_kd", "map_d", "map_ke", "map_pr", "map_pm", "norm", "bump")
_PLAIN_ROUGHNESS = 0.85
_MAX_SHININESS = 1000
_MAX_EMISSION = 1e4
_BUMP_HEIGHT = 1 / 64  # of white above black, as a share of the image's width
_MAX_SOFT_SHARE = 0.2  # an opacity map with fewer half-clear pixels than this is a cut-out


class Material(NamedTuple):
    shading: Shading
    vertex_attributes: Array  # one row, laid out as in `default_vertex_attributes`


class Materials:
    def __init__(self, libraries: MaterialLibraries, folder: Path, budget: Budget) -> None:
        self.errors = dict(libraries.errors)  # why each file can't be read
        self.warnings: list[str] = []
        self._libraries = libraries
        self._folder = folder
        self._budget = budget
        self._images: dict[str, ImageData | None] = {}
        self._with_opacity = cache(partial(_with_opacity, budget))
        self._as_normal_map = cache(_as_normal_map)

    def material(self, name: str) -> Material:
        """An empty name gives the material of faces that have none."""
        known = self._libraries.materials
        if name and name not in known and known and name not in ("None", "(null)"):  # as Blender writes no material
            self.warnings.append(f"uses the material {excerpt(name)}, which its MTL files do not have.")
        statements = known.get(name, MaterialStatements())
        values, maps = statements.values, statements.maps
        if unread := [key for key, it in maps.items() if key not in _DRAWN_MAPS and it != maps.get("map_kd")]:
            self.warnings.append(f"is drawn without {', '.join(unread[:8])} of its material {excerpt(name)}.")
        albedo, alpha, emission, roughness, metalness, normal, bump = (self._map(maps.get(it)) for it in _DRAWN_MAPS)
        # Exporters write their viewport's colour beside a texture, and do not mean it as a tint.
        color = np.ones(3) if albedo else _color(values.get("kd", [1])).clip(0, 1)
        glow = _color(values.get("ke", [0])).clip(0, _MAX_EMISSION)
        if "map_ke" in maps:
            glow = (glow if glow.any() else np.ones(3)) * bool(emission)
        opacity = self._opacity(values, name)
        alpha_mode: AlphaMode = "blend" if opacity < 1 else "opaque"
        if alpha:
            image, is_soft = self._with_opacity(albedo.image if albedo else None, alpha.image)
            albedo = (albedo or alpha)._replace(image=image)
            alpha_mode = "blend" if is_soft or opacity < 1 else "mask"
        if bump and not normal:
            normal = bump._replace(image=self._as_normal_map(bump.image))
        relief = maps.get("norm") or maps.get("bump")
        shading = Shading(
            albedo,
            emission,
            normal,
            roughness,
            metalness,
            normal_scale=relief.numbers("bm", 1)[0] if relief else 1.0,
            alpha_mode=alpha_mode,
            is_double_sided=True,
        )
        finish = np.clip([1 if roughness else _roughness(values), 1 if metalness else values.get("pm", [0])[0]], 0, 1)
        return Material(shading, np.array([*color, opacity, 0, 0, *finish, *glow, 0], np.float32))

    def _opacity(self, values: dict[str, list[float]], name: str) -> float:
        opacity = values["d"][0] if "d" in values else 1 - values.get("tr", [0])[0]
        if opacity <= 0:  # some exporters have d and Tr the wrong way round
            self.warnings.append(f"has the material {excerpt(name)} as wholly clear, and it is drawn as opaque.")
        return opacity if 0 < opacity < 1 else 1

    def _map(self, statement: MapStatement | None) -> TextureMap | None:
        if not statement or not (image := self._image(statement.file)):
            return None
        (width, height), (u, v) = statement.numbers("s", 1, 1), statement.numbers("o", 0, 0)
        sampler = Sampler("clamp", "clamp") if statement.options.get("clamp") == [b"on"] else Sampler()
        return TextureMap(image, sampler, transform=((width, 0, u), (0, height, 1 - height - v)))  # OBJ's v runs up

    def _image(self, name: str) -> ImageData | None:
        if name not in self._images:
            try:
                self._budget.add_file(0)  # once the limit is passed, no more files are read
                data = read_beside(name, self._folder)
                self._budget.add_file(len(data))
                self._images[name] = read_texture(data, partial(self._budget.spend, Limit.PIXELS))
            except AssetError as error:
                self._images[name], self.errors[name] = None, str(error)
        return self._images[name]


def _color(numbers: list[float]) -> Array:
    return np.array(numbers if len(numbers) == 3 else numbers[:1] * 3, float)


def _roughness(values: dict[str, list[float]]) -> float:
    if "pr" in values:
        return values["pr"][0]
    has_highlight = any(values.get("ks", [1])) and values.get("illum", [2])[0] >= 2
    if "ns" not in values or not has_highlight:
        return _PLAIN_ROUGHNESS
    return 1 - math.sqrt(max(values["ns"][0], 0) / _MAX_SHININESS)  # the inverse of what Blender writes


def _with_opacity(budget: Budget, color: ImageData | None, opacity: ImageData) -> tuple[ImageData, bool]:
    """Returns the colours with the map's alpha, or else its grey, as their alpha, and whether that needs blending."""
    budget.spend(Limit.PIXELS, math.prod((color or opacity).size))
    levels = opacity.pixels[..., 3 if opacity.pixels[..., 3].min() < 255 else 0]
    pixels = color.pixels.copy() if color else np.full_like(opacity.pixels, 255)
    pixels[..., 3] = Image.fromarray(levels).resize((color or opacity).size)
    return ImageData(pixels), bool(((levels > 16) & (levels < 240)).mean() > _MAX_SOFT_SHARE)


def _as_normal_map(bump: ImageData) -> ImageData:
    """A grey bump map holds heights. Blender and others write a normal map under the same keyword."""
    if np.ptp(bump.pixels[::4, ::4, :3], axis=2).mean() > 16:
        return bump
    heights = bump.pixels[..., 0] * np.float32(_BUMP_HEIGHT * bump.size[0] / 255)
    down, right = ((np.roll(heights, -1, axis) - np.roll(heights, 1, axis)) / 2 for axis in (0, 1))
    pixels = np.full_like(bump.pixels, 255)
    pixels[..., :3] = normalized(np.stack([-right, down, np.ones_like(heights)], axis=2)) * 127.5 + 128 - 1e-3
    return ImageData(pixels)
