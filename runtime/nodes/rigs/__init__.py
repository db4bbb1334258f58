"""What follows or turns a model's bones."""

from runtime.nodes.node import Node

RIG_TYPES: tuple[type[Node], ...] = ()
