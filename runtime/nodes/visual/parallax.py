"""The Parallax2D node: a layer that is drawn scrolled and repeated."""

from typing import ClassVar

import numpy as np

from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Node2D
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.numbers import Vector


class Parallax2D(Node2D, incanto=Incanto.NO):
    """A layer whose children scroll at their own rate as the camera moves, and may repeat. Only their drawing moves."""

    icon = "mdi6.image-filter-hdr"
    initial_editor_props: ClassVar = {"scrollScale": [0.5, 1]}

    scroll_scale = Vector(
        (1.0, 1.0),
        "How fast it scrolls: 1 with the level, less for what is far away, and 0 to stay on the screen.",
        step=0.005,
        affects=Affects.NOTHING,
    )
    scroll_offset = Vector((0.0, 0.0), "Moves where it is drawn.", unit="px", step=1, affects=Affects.NOTHING)
    repeat_size = Vector(
        (0.0, 0.0),
        "The distance at which its children are drawn again, without end. 0 is no repeat on that axis.",
        unit="px",
        minimum=0,
        step=1,
        affects=Affects.NOTHING,
    )
    autoscroll = Vector(
        (0.0, 0.0), "How fast its scroll offset grows in the game.", unit="px/s", step=0.5, affects=Affects.NOTHING
    )

    _drift: Vec = (0.0, 0.0)  # how far autoscroll has moved it since the last tick ended
    _last_drift: Vec = (0.0, 0.0)  # how far it moved in that tick

    @property
    def displaces_children(self) -> bool:
        """Whether its children are ever drawn anywhere but at their positions."""
        return tuple(self.scroll_scale) != (1, 1) or any((*self.scroll_offset, *self.repeat_size, *self.autoscroll))

    def shift_for(self, camera_centre: Array, tick_fraction: float = 1.0) -> Array:
        """Returns how far from their positions its children are drawn, in world space."""
        offset = self.scroll_offset - np.multiply(self._last_drift, 1 - tick_fraction)
        return np.asarray(camera_centre[:2] * np.subtract(1, self.scroll_scale) + offset)

    def fixed_update(self, game: GameContext) -> None:
        if any(self.autoscroll):
            self._drift = tuple(speed * game.dt for speed in self.autoscroll)
            self.scroll_offset = tuple(np.add(self.scroll_offset, self._drift).tolist())

    def update(self, game: GameContext) -> None:
        self._last_drift, self._drift = self._drift, (0.0, 0.0)


def layers_of(node: Node) -> list[Parallax2D]:
    """Returns the parallax layers at or above a node, nearest first."""
    return [it for it in node.self_and_ancestors() if isinstance(it, Parallax2D)]
