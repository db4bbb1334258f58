"""Culls ground cover, such as tufts of grass, to the number that the quality level allows."""

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.render.frame import Frame

_GOLDEN_RATIO_FRACTION = 0.6180339887
_MARGIN_METRES = 1.0


def cull_ground_cover(frame: Frame, rows: Array) -> Array:
    """Returns the instances to draw: those in view, with nearer ones more likely.

    Each instance has a fixed pseudo-random priority, so that none flickers.
    """
    limit = frame.render_settings.max_ground_cover
    if len(rows) <= limit:
        return rows
    clip = np.empty((len(rows), 4))
    local = rows["local"][:, :, 3]
    slots = rows["slot"]
    starts = np.flatnonzero(np.diff(slots, prepend=-1)).tolist()
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        clip[start:end] = local[start:end] @ (frame.view.matrix @ frame.matrices[slots[start]]).T
    margin = 0.0 if frame.view.is_orthographic else _MARGIN_METRES
    depth = clip[:, 3] + margin
    visible = np.flatnonzero((np.abs(clip[:, 0]) < depth) & (np.abs(clip[:, 1]) < depth))
    if len(visible) > limit:
        visible = visible[np.argpartition(depth[visible] ** 2 * (visible * _GOLDEN_RATIO_FRACTION % 1), limit)[:limit]]
    return rows.take(visible)
