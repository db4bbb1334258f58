"""Visual effects, which never affect the game: particles, trails and billboards."""

from runtime.nodes.effects.billboard import Billboard3D
from runtime.nodes.effects.particles import Particles2D, Particles3D
from runtime.nodes.effects.trail import Trail3D
from runtime.nodes.node import Node

EFFECT_TYPES: tuple[type[Node], ...] = (
    Particles3D,
    Particles2D,
    Trail3D,
    Billboard3D,
)
