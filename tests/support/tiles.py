"""A tile map, and a player to walk on it."""

import numpy as np

from diorama.runtime.scene.fields.grids import EncodedGrid
from tests.support.scenes import box, node


def tiles(cells, **props):
    return node("Tiles", "TileMap2D", cells=str(EncodedGrid.from_cells(np.array(cells))), **props)


def tile_player(*children, at=(48, -20)):
    controller = node("Controller", "CharacterController2D")
    return node("Player", "CharacterBody2D", controller, *children, position=list(at), collider=box(24, 40))
