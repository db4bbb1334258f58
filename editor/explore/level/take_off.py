"""Suits a jump's plan to the place that it starts from."""

import numpy as np

from diorama.editor.explore.jumps.abilities import Abilities
from diorama.editor.explore.jumps.plans import flat_length
from diorama.editor.explore.level.places import Kind, Places
from diorama.editor.explore.level.terrain import Terrain
from diorama.runtime.geometry.rotations import Array

_RUN_UP_SECONDS = 0.1  # in which a controller reaches any speed


def plan_take_offs(plans: Array, sources: Array, abilities: Abilities, terrain: Terrain, places: Places) -> Array:
    """Changes the plans in place. Returns the places that they start from, moved back where one needs a run-up."""
    rows = places.rows[sources]
    is_on_floor = rows["kind"] == Kind.FLOOR
    offsets = plans["aim"] - plans["start"]
    distance = np.maximum(flat_length(offsets), 1e-9)
    plans["support"] = np.where(rows["kind"] == Kind.PLATFORM, rows["margin"] + abilities.radius / 2, 0)
    plans["jumps_at_edge"] &= is_on_floor
    plans["jumps"] = np.maximum(plans["jumps"], ~is_on_floor * min(abilities.max_jumps, 1))
    if abilities.can_drop_through:
        is_one_way = terrain.fits(rows["point"] - (0, 0, abilities.step_height)) & is_on_floor
        is_underneath = distance <= rows["margin"] + 2 * abilities.radius
        plans["drops_through"] = is_one_way & is_underneath & (plans["jumps"] == 0)

    seconds = abilities.flight_seconds(offsets[:, 2], abilities.jump_speed, 0)
    is_long = (distance > 0.5 * seconds * plans["speed"]) | (plans["speed"] < abilities.top_speed)
    is_running_jump = (plans["jumps"] > 0) & ~plans["rises_first"] & (plans["first_wall"] == 0)
    length = _RUN_UP_SECONDS * plans["speed"]
    starts = plans["start"] - offsets * (1, 1, 0) * (length / distance)[:, None]
    cells = terrain.cells_under(starts)
    has_room = (cells >= 0) & (places.rows["region"][cells] == rows["region"])
    has_room &= np.abs(places.points[cells, 2] - starts[:, 2]) <= length

    runs_up = is_on_floor & is_long & is_running_jump & has_room
    plans["start"][runs_up] = np.column_stack([starts[:, :2], places.points[cells, 2]])[runs_up]
    plans["run_up"] = length * runs_up + plans["jumps_at_edge"] * (rows["margin"] + abilities.radius / 3)
    return np.where(runs_up, cells, sources)
