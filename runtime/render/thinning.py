"""Chooses which tufts of grass are worth drawing."""

import numpy as np

from runtime.geometry.rotations import Array
from runtime.render.frame import Frame

_GOLDEN = 0.6180339887
_MARGIN_METRES = 1.0


def thinned(frame: Frame, rows: Array) -> Array:
    """Those in view, and of them the nearer ones more often. Each has a luck of its own, so that none flickers."""
    if len(rows) <= (most := frame.detail.most_cover):
        return rows
    clip, local, slots = np.empty((len(rows), 4)), rows["local"][:, :, 3], rows["slot"]
    starts = np.flatnonzero(np.diff(slots, prepend=-1)).tolist()
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        clip[start:end] = local[start:end] @ (frame.view.matrix @ frame.matrices[slots[start]]).T
    depth = clip[:, 3] + _MARGIN_METRES * (not frame.view.is_parallel)
    seen = np.flatnonzero((np.abs(clip[:, 0]) < depth) & (np.abs(clip[:, 1]) < depth))
    if len(seen) > most:
        seen = seen[np.argpartition(depth[seen] ** 2 * (seen * _GOLDEN % 1), most)[:most]]
    return rows.take(seen)
