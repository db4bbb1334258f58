"""Groups the equal rows of an array, which `np.unique` does far more slowly."""

import numpy as np

from diorama.runtime.geometry.rotations import Array


def equal_row_groups(rows: Array) -> list[Array]:
    """Returns, for each distinct row, the indices of the rows that equal it."""
    if not len(rows):
        return []
    order = np.lexsort(rows.T)
    ordered = rows[order]
    starts = np.flatnonzero((ordered[1:] != ordered[:-1]).any(axis=1)) + 1
    return np.split(order, starts)
