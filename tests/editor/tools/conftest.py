"""Fixtures for tests of the viewport's tools."""

import pytest

from tests.support.scenes import node
from tests.support.tool_driver import ToolDriver


@pytest.fixture
def hand(edit, space):
    thing = space.block("Thing", (0.123456789, 1), (1, 1))
    skew = (
        {"rotation": [20, 35, 50], "scale": [2, 0.5, 3]}
        if space.dimension == 3
        else {"rotation": 35, "scale": [2, 0.5]}
    )
    return ToolDriver(edit(space.scene(node("Parent", f"Node{space.dimension}D", thing, **skew))))
