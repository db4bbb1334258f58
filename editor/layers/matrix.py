"""Which layers meet which, worked out from the masks of a scene's bodies."""

from enum import Enum

import numpy as np

from diorama.runtime.tree.scene_layers import SceneLayers


class Meeting(Enum):
    """How many pairs meet, of a body in one layer and a body in another."""

    ALL = "all"
    SOME = "some"
    NONE = "none"
    NO_BODIES = "no bodies"


class LayerMatrix:
    def __init__(self, layers: SceneLayers) -> None:
        self.layers = layers
        self.names = layers.names
        filters = list(layers.filters)
        members = np.array([[name in it.layers for it in filters] for name in self.names], dtype=float)
        meets = np.array([[first.meets(second) for second in filters] for first in filters], dtype=float)
        self._meeting_pairs = members @ meets.reshape(len(filters), len(filters)) @ members.T
        self._pairs = np.outer(members.sum(axis=1), members.sum(axis=1))

    def meeting(self, row: int, column: int) -> Meeting:
        """A body is also paired with itself, which stands for a copy of it."""
        meeting, pairs = self._meeting_pairs[row, column], self._pairs[row, column]
        if not pairs:
            return Meeting.NO_BODIES
        if meeting == pairs:
            return Meeting.ALL
        return Meeting.SOME if meeting else Meeting.NONE
