"""Aims jumps at targets in the air, which the player passes through and does not land on."""

import numpy as np

from diorama.editor.explore.jumps.abilities import Abilities
from diorama.editor.explore.jumps.plans import Effort, effort_for
from diorama.editor.explore.level.targets import Target
from diorama.runtime.geometry.rotations import Array


def aims_at(target: Target, starts: Array, abilities: Abilities) -> Array:
    """Returns the nearest aim that is sure to touch a target, or else one at which the head just grazes it."""
    low, high = target.box
    slack = _slack(target) * np.array([1, 1, 0])
    aims = np.clip(starts, low + slack, high - slack)
    aims[:, 2] = low[2]

    is_too_high = effort_for(abilities, aims - starts) >= Effort.TIGHT
    middle, half = (low + high)[:2] / 2, (high - low)[:2] / 2
    aims[is_too_high, :2] = np.clip(aims[is_too_high, :2], middle - half / 3, middle + half / 3)
    aims[is_too_high, 2] = 0.85 * target.outer_box[0, 2] + 0.15 * low[2]
    return np.asarray(aims)


def aim_through(plan: Array, target: Target) -> None:
    plan["lands"], plan["slack"] = False, _slack(target)
    plan["headroom"] = target.box[1, 2] - plan["aim"][:, 2]


def _slack(target: Target) -> float:
    return float(np.ptp(target.box[:, :2], axis=0).min()) / 4
