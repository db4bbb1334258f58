"""Visual effects, which never affect the game: particles, trails and billboards."""

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.effects.billboard import Billboard3D
from diorama.runtime.nodes.effects.particles import Particles2D, Particles3D
from diorama.runtime.nodes.effects.trail import Trail3D

EFFECT_TYPES: tuple[type[Node], ...] = (
    Particles3D,
    Particles2D,
    Trail3D,
    Billboard3D,
)
