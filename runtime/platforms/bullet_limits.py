"""How much one call to pybullet can carry. Its limits are smaller on macOS, and it drops what is past them."""

from typing import NamedTuple

from diorama.runtime.platforms import system


class BulletLimits(NamedTuple):
    vertices: int
    indices: int
    upload_bytes: int
    rays: int


# Physics keeps to these on every system, so that a game plays the same on all of them.
MACOS_LIMITS = BulletLimits(vertices=8192, indices=32_768, upload_bytes=2**20, rays=4095)

_OTHER_LIMITS = BulletLimits(vertices=131_072, indices=524_288, upload_bytes=8 * 2**20, rays=16_383)


def own_limits() -> BulletLimits:
    return MACOS_LIMITS if system.NAME == "darwin" else _OTHER_LIMITS
