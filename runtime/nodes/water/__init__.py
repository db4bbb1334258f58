"""Water."""

from runtime.nodes.node import Node

WATER_TYPES: tuple[type[Node], ...] = ()
