"""Hand-made findings, and a stand-in for the search that reports them."""

import threading
from dataclasses import replace

import numpy as np

from diorama.editor.explore.findings import Access, Proof, ReachMap
from diorama.runtime.input.tape import Tape
from diorama.runtime.navigation.agent import Agent, Layout


def at(space, x, y):
    return np.array([*space.vector(x, y), 0][:3], float)


def proof(space, x, steps=30):
    """Returns a tape with no input, and a trail along the floor to x."""
    return Proof(Tape(steps=steps), np.linspace(at(space, 0, 0), at(space, x, 0), steps))


def floor_map(space):
    """Returns a floor from x = −4 to 4, with 2 m of each Access in turn."""
    layout, size = Layout.SPACE_3D if space.dimension == 3 else Layout.SIDE_VIEW, 0.125
    along = np.arange(-4, 4, size) + size / 2
    across = np.arange(-1, 1, size) + size / 2 if space.dimension == 3 else [0]
    ground = np.array([(x, z, 0) for x in along for z in across])
    access = ((ground[:, 0] + 4) // (8 / len(Access))).astype(np.uint8)
    agent = Agent(0.3 * space.metre, 1.6 * space.metre)
    return ReachMap(layout, agent, size * space.metre, layout.to_scene(ground * space.metre), access)


class ScriptedSearch:
    """Reports `found`, and returns it as complete once `may_finish` is set."""

    def __init__(self):
        self.found = None
        self.calls = []  # the source and the options of each
        self.may_finish = threading.Event()
        self.running = 0

    def __call__(self, source, options, on_change, is_cancelled):
        self.calls.append((source, options))
        self.running += 1
        on_change(replace(self.found, activity="Playing", progress=0.5))
        while not (is_cancelled() or self.may_finish.wait(0.005)):
            pass
        self.running -= 1
        return replace(self.found, activity="Cancelled") if is_cancelled() else replace(self.found, is_complete=True)
