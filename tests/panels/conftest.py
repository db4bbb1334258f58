"""Fixtures for tests in the real window."""

import pytest

from tests.support.scenes import box, node


@pytest.fixture
def crates(editor, space):
    def crate(name, x):
        look = node(
            "Look", "MeshInstance3D" if space.dimension == 3 else "ColorRect2D", size=[space.metre] * space.dimension
        )
        return space.body(name, "StaticBody", (x, 2), box(*[space.metre] * space.dimension), look)

    editor.show(space.scene(space.block("Floor", (0, -0.5), (12, 1)), crate("A", -2), crate("B", 2)))
    editor.viewport.setFocus()
    return editor.node("A"), editor.node("B")
