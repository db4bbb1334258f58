"""Large textures, which every view shares. Each lasts as long as its image, so it is uploaded only once."""

import weakref

from diorama.runtime.assets.model import ImageData
from diorama.runtime.render import opengl as GL
from diorama.runtime.render.textures import ImageTexture, Sampling

_MIN_PIXELS = 512 * 512


class SharedTextures:
    """The contexts that draw with these must share their objects, as Qt's do with `AA_ShareOpenGLContexts`."""

    def __init__(self) -> None:
        self._textures: weakref.WeakKeyDictionary[ImageData, dict[Sampling, ImageTexture]] = weakref.WeakKeyDictionary()
        self._unused: list[ImageTexture] = []  # an image may be freed on any thread, with no context current

    @staticmethod
    def suits(image: ImageData, sampling: Sampling) -> bool:
        """A tile map's cells are left out, since each stroke makes new ones and the history keeps the old."""
        return image.size[0] * image.size[1] >= _MIN_PIXELS and sampling is not Sampling.DATA

    def get(self, image: ImageData, sampling: Sampling) -> ImageTexture:
        textures = self._textures.setdefault(image, {})
        if sampling not in textures:
            self.release_unused()
            textures[sampling] = ImageTexture(image, sampling)
            weakref.finalize(image, self._unused.append, textures[sampling])
            GL.glFlush()  # or another context might not see it
        return textures[sampling]

    def release_unused(self) -> None:
        while self._unused:
            self._unused.pop().release()


shared_textures = SharedTextures()
