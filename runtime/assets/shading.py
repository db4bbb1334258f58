"""How a surface is drawn: its texture maps, and what its alpha means. The colours that multiply them are kept apart."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from diorama.runtime.assets.model import ImageData

Wrap = Literal["repeat", "clamp", "mirror"]
AlphaMode = Literal["opaque", "mask", "blend"]
# With "world" and "local", each face takes its UVs in metres from the nearest axis plane of the world or of its node.
UvMapping = Literal["uv", "world", "local"]
UvTransform = tuple[tuple[float, float, float], tuple[float, float, float]]  # two rows that multiply (u, v, 1)

NO_UV_TRANSFORM: UvTransform = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0))


class Sampler(NamedTuple):
    wrap_u: Wrap = "repeat"
    wrap_v: Wrap = "repeat"
    is_nearest: bool = False
    has_mipmaps: bool = True


class TextureMap(NamedTuple):
    image: ImageData
    sampler: Sampler = Sampler()
    uv_set: int = 0  # 1 is a model's `second_uvs`
    transform: UvTransform = NO_UV_TRANSFORM


@dataclass(frozen=True)
class Shading:
    """Equal shadings batch together. The maps' channels are glTF's, so a grey image serves for any of them."""

    albedo_map: TextureMap | None = None
    emission_map: TextureMap | None = None
    normal_map: TextureMap | None = None  # its green points up the image
    roughness_map: TextureMap | None = None  # in green
    metalness_map: TextureMap | None = None  # in blue
    occlusion_map: TextureMap | None = None  # in red
    normal_scale: float = 1.0
    occlusion_strength: float = 1.0
    alpha_mode: AlphaMode = "opaque"
    alpha_cutoff: float = 0.5
    is_unlit: bool = False
    is_double_sided: bool = False
    uv_mapping: UvMapping = "uv"
    name: str = field(default="", compare=False)  # of its shared material, for exports

    @classmethod
    def of_image(cls, image: ImageData | None) -> Shading:
        """Returns the shading of a sprite or a generated mesh: seen from both sides, and cut out by its image."""
        if image is None:
            return cls(is_double_sided=True)
        return cls(TextureMap(image), alpha_mode="mask", is_double_sided=True)

    @property
    def maps(self) -> tuple[TextureMap | None, ...]:
        return (
            self.albedo_map,
            self.emission_map,
            self.normal_map,
            self.roughness_map,
            self.metalness_map,
            self.occlusion_map,
        )
