"""The nodes for grey-boxing: solids that keep their parameters, and the cuts in them."""

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.solids.solid import Cut3D, Solid3D

SOLID_TYPES: tuple[type[Node], ...] = (Solid3D, Cut3D)
