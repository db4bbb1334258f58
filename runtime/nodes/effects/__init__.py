"""What is only there to be seen."""

from runtime.nodes.node import Node
from runtime.nodes.effects.particles import Particles3D, Particles2D
from runtime.nodes.effects.trail import Trail3D
from runtime.nodes.effects.billboard import Billboard3D

EFFECT_TYPES: tuple[type[Node], ...] = (Particles3D, Particles2D, Trail3D, Billboard3D,)
