"""Textures on the GPU. All calls need their context to be current."""

from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
from PIL import Image

from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.shading import Sampler
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.render import opengl as GL
from diorama.runtime.render.gl import delete_names, new_name, pointer_to

MAP_UNITS = range(1, 7)  # for a material's maps; an icon or the shadow map takes 0
ALBEDO_UNIT = MAP_UNITS[0]
LAMP_SHADOW_UNIT, REFLECTION_UNIT, PANORAMA_UNIT = 7, 8, 9
_UPLOAD_UNIT = 15  # no shader samples it
_WRAP_MODES = {"repeat": GL.GL_REPEAT, "clamp": GL.GL_CLAMP_TO_EDGE, "mirror": GL.GL_MIRRORED_REPEAT}

WHITE = ImageData(np.full((1, 1, 4), 255, np.uint8))


class Sampling(Enum):
    COLOR_MAP = auto()  # a material's sRGB map, which is filtered in linear colour space
    DATA_MAP = auto()  # a material's map of normals or other numbers
    LINEAR = auto()
    NEAREST = auto()
    DATA = auto()  # the bytes are numbers, which a shader fetches exactly


class Texture:
    def __init__(self, size: tuple[int, int], internal_format: int, pixel_format: int, pixels: Array | None) -> None:
        self.id = new_name(GL.glGenTextures)
        self.bind(_UPLOAD_UNIT)
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
        data = None if pixels is None else pointer_to(np.asarray(pixels, np.uint8))
        GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, internal_format, *size, 0, pixel_format, GL.GL_UNSIGNED_BYTE, data)
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 4)
        self._set_sampling(GL.GL_LINEAR, GL.GL_LINEAR, GL.GL_CLAMP_TO_EDGE)

    def bind(self, unit: int = 0) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_2D, self.id)

    def release(self) -> None:
        delete_names(GL.glDeleteTextures, self.id)

    @staticmethod
    def _set_sampling(min_filter: int, mag_filter: int, wrap: int) -> None:
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, min_filter)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAG_FILTER, mag_filter)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_WRAP_S, wrap)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_WRAP_T, wrap)


class ImageTexture(Texture):
    def __init__(self, image: ImageData, sampling: Sampling) -> None:
        self._sampler: Sampler | None = None
        if sampling is Sampling.DATA:
            super().__init__(image.size, GL.GL_RGBA8, GL.GL_RGBA, image.pixels)
            return
        if sampling is Sampling.COLOR_MAP:
            super().__init__(image.size, GL.GL_SRGB8_ALPHA8, GL.GL_RGBA, image.pixels)
        elif sampling is Sampling.DATA_MAP:
            super().__init__(image.size, GL.GL_RGBA8, GL.GL_RGBA, image.pixels)
        else:
            premultiplied = np.asarray(Image.fromarray(image.pixels).convert("RGBa"))
            super().__init__(image.size, GL.GL_RGBA8, GL.GL_RGBA, premultiplied)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_LEVEL, image.max_mip_level)
        GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
        self._set_sampling(
            GL.GL_LINEAR_MIPMAP_LINEAR,
            GL.GL_NEAREST if sampling is Sampling.NEAREST else GL.GL_LINEAR,
            GL.GL_REPEAT if image.repeats else GL.GL_CLAMP_TO_EDGE,
        )

    def bind_with(self, sampler: Sampler, unit: int) -> None:
        self.bind(unit)
        if sampler == self._sampler:
            return
        self._sampler = sampler
        magnified = GL.GL_NEAREST if sampler.is_nearest else GL.GL_LINEAR
        minified = GL.GL_LINEAR_MIPMAP_LINEAR if sampler.has_mipmaps else magnified
        self._set_sampling(minified, magnified, _WRAP_MODES[sampler.wrap_u])
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_WRAP_T, _WRAP_MODES[sampler.wrap_v])


class ShadowMap(Texture):
    def __init__(self, side: int) -> None:
        super().__init__((side, side), GL.GL_DEPTH_COMPONENT16, GL.GL_DEPTH_COMPONENT, None)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)
        self.side = side
        self.framebuffer = new_name(GL.glGenFramebuffers)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, GL.GL_TEXTURE_2D, self.id, 0)
        GL.glDrawBuffer(GL.GL_NONE)
        GL.glReadBuffer(GL.GL_NONE)

    def release(self) -> None:
        delete_names(GL.glDeleteFramebuffers, self.framebuffer)
        super().release()


class ShadowMapArray:
    """Shadow maps of one size, as the layers of one texture."""

    def __init__(self, side: int, layers: int) -> None:
        self.side, self.layers = side, layers
        self._id = new_name(GL.glGenTextures)
        self.bind()
        target, depth = GL.GL_TEXTURE_2D_ARRAY, GL.GL_DEPTH_COMPONENT
        GL.glTexImage3D(target, 0, GL.GL_DEPTH_COMPONENT32F, side, side, layers, 0, depth, GL.GL_FLOAT, None)
        GL.glTexParameteri(target, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)
        GL.glTexParameteri(target, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
        for wrap in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(target, wrap, GL.GL_CLAMP_TO_EDGE)
        self._framebuffer = new_name(GL.glGenFramebuffers)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glDrawBuffer(GL.GL_NONE)
        GL.glReadBuffer(GL.GL_NONE)

    def bind(self) -> None:
        GL.glActiveTexture(GL.GL_TEXTURE0 + LAMP_SHADOW_UNIT)
        GL.glBindTexture(GL.GL_TEXTURE_2D_ARRAY, self._id)

    def begin(self, layer: int) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glFramebufferTextureLayer(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, self._id, 0, layer)
        GL.glViewport(0, 0, self.side, self.side)
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)

    def release(self) -> None:
        delete_names(GL.glDeleteFramebuffers, self._framebuffer)
        delete_names(GL.glDeleteTextures, self._id)


class PanoramaTexture(Texture):
    """An image that wraps from right to left. Each mipmap level is rows of RGB, as bytes or as floats."""

    def __init__(self, levels: Sequence[Array]) -> None:
        super().__init__((1, 1), GL.GL_RGB8, GL.GL_RGB, None)
        is_bytes = levels[0].dtype == np.uint8
        stored, given = (GL.GL_RGB8, GL.GL_UNSIGNED_BYTE) if is_bytes else (GL.GL_RGB16F, GL.GL_FLOAT)
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 1)
        for index, level in enumerate(levels):
            pixels = pointer_to(level if is_bytes else level.astype(np.float32))
            GL.glTexImage2D(GL.GL_TEXTURE_2D, index, stored, level.shape[1], len(level), 0, GL.GL_RGB, given, pixels)
        GL.glPixelStorei(GL.GL_UNPACK_ALIGNMENT, 4)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_LEVEL, len(levels) - 1)
        self._set_sampling(GL.GL_LINEAR_MIPMAP_LINEAR if len(levels) > 1 else GL.GL_LINEAR, GL.GL_LINEAR, GL.GL_REPEAT)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_WRAP_T, GL.GL_CLAMP_TO_EDGE)


class RenderTarget(Texture):
    """A texture to render into, with a depth buffer."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size = size
        self._depth = Texture(size, GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_COMPONENT, None)
        super().__init__(size, GL.GL_RGBA8, GL.GL_RGBA, None)
        self._framebuffer = new_name(GL.glGenFramebuffers)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        for attachment, texture in ((GL.GL_COLOR_ATTACHMENT0, self), (GL.GL_DEPTH_ATTACHMENT, self._depth)):
            GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, attachment, GL.GL_TEXTURE_2D, texture.id, 0)

    def begin(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glViewport(0, 0, *self.size)
        GL.glClearColor(0, 0, 0, 1)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)

    def release(self) -> None:
        delete_names(GL.glDeleteFramebuffers, self._framebuffer)
        self._depth.release()
        super().release()
