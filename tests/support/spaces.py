"""The two dimensions, for tests that need one of them in place of the `space` fixture."""

from tests.support.scenes import Space

SPACE_3D, SPACE_2D = Space(3), Space(2)
