"""Finds the cells of a surface that a walker starts from and heads for."""

import math

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.agent import Layout
from diorama.runtime.navigation.surface import WalkableSurface

_NEAR_RADII = 3


def floor_under(surface: WalkableSurface, point: Array) -> int:
    """Returns the cell with room that a point is on or just above, or −1."""
    cell = int(surface.cells_under(point[None])[0])
    is_on = cell >= 0 and surface.has_room[cell] and math.dist(point, surface.points[cell]) <= surface.agent.height
    return cell if is_on else -1


def cell_for(surface: WalkableSurface, feet: Array) -> int:
    """Returns the cell that something stands on, stands beside or will land on, or −1."""
    if (cell := floor_under(surface, feet)) >= 0:
        return cell
    reach = _NEAR_RADII * max(surface.agent.radius, surface.cell_size)
    if (cell := surface.nearest_cell(feet, reach)) >= 0:
        return cell
    below = int(surface.cells_under(feet[None])[0])
    return surface.nearest_cell(surface.points[below], reach) if below >= 0 else -1


def goal_for(surface: WalkableSurface, start: int, goal: Array) -> tuple[int, bool]:
    """Returns the goal's cell and True. If there is no way there, it returns the nearest that has one, and False."""
    if (cell := cell_for(surface, goal)) < 0:
        cell = surface.nearest_cell(goal)
    if surface.regions[cell] == surface.regions[start]:
        return cell, True
    return surface.nearest_cell(goal, region=int(surface.regions[start])), False


def is_on_open_ground(surface: WalkableSurface, point: Array) -> bool:
    """Returns whether a point is past the edge of a surface whose ground goes on: a top-down one, or a huge floor's."""
    goes_on = surface.layout is Layout.TOP_DOWN or surface.is_cropped
    return bool(goes_on and surface.cells_under(point[None])[0] < 0 and surface.fits(point[None])[0])
