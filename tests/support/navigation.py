"""Walkable surfaces of small levels, in metres with y up for both dimensions."""

from diorama.runtime.navigation.agent import Agent
from diorama.runtime.navigation.snapshot import take_snapshot
from diorama.runtime.navigation.surface import WalkableSurface


def agent_in(space, radius=0.4, height=1.8, max_slope=45, step_height=0.35):
    return Agent(radius * space.metre, height * space.metre, max_slope, step_height * space.metre)


def snapshot_of(level, *filters):
    """Takes a game or an edited scene."""
    return take_snapshot(level.tree, level.physics, *filters)


def surface_of(level, agent, **options):
    return WalkableSurface.build(snapshot_of(level), agent, **options)
