"""Particles, trails and billboards."""

from runtime.nodes.node import Node

EFFECT_TYPES: tuple[type[Node], ...] = ()
