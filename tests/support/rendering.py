"""Colours, emissive meshes and instance positions, for tests of what is drawn."""

import numpy as np

from tests.support.scenes import mesh

RED, GREEN, BLUE, BLACK = [255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0]


def glowing(name, color, z, opacity=1, **props):
    return mesh(name, position=[0, 0, z], material={"color": "black", "emissive": color, "opacity": opacity}, **props)


def instance_positions(thing):
    return np.concatenate([it.instances.matrices[:, :3, 3] for it in thing.visuals()])
