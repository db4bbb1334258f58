"""Where the children of parallax layers are drawn for one view. Poses never change, so physics is not affected."""

from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.instances import instance_matrices, world_copies
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.parallax import layers_of
from diorama.runtime.tree.drawing.draw_list import DrawList

MAX_REPEATS = 20_000  # of one mesh in one layer; those farthest from the view's centre are left out
MAX_OVERLAP = 8  # a repeat so short that more copies would pile up along an axis is drawn at a multiple of its size

_POINT = np.zeros((2, 3))


class LayerOffset(NamedTuple):
    """How far from its position a node is drawn, and the steps at which it is drawn again."""

    shift: Array  # x and y
    steps: Array  # a 2×2 matrix, with one step in each column
    repeats: Array  # for each step, whether it is used

    def toward(self, displacement: Array) -> Array:
        """Returns the whole steps that come nearest to a displacement, added together."""
        return np.asarray(self.steps @ (np.round(np.linalg.solve(self.steps, displacement)) * self.repeats))


def layer_offset(node: Node, view: View, tick_fraction: float = 1.0) -> LayerOffset:
    """The shifts of nested layers add up, and the nearest one that repeats decides the steps."""
    layers = layers_of(node) if view.scrolls_layers else []
    shift = sum((it.shift_for(view.eye, tick_fraction) for it in layers), np.zeros(2))
    for layer in layers:
        repeats = np.greater(layer.repeat_size, 0)
        steps = layer.world_matrix[:2, :2] * np.where(repeats, layer.repeat_size, 1)
        if repeats.any() and abs(np.linalg.det(steps)) > 1e-9:
            return LayerOffset(shift, steps, repeats)
    return LayerOffset(shift, np.eye(2), np.zeros(2, bool))


class PlacedRows(NamedTuple):
    rows: Array
    sources: Array  # for each row, the index of the row that it was made from


class ParallaxPlacer:
    """Moves and repeats the instance rows of a draw list, for one view."""

    def __init__(
        self, draw_list: DrawList, view: View, matrices: Array | None = None, tick_fraction: float = 1.0
    ) -> None:
        self._view = view
        self._matrices = draw_list.tree.poses.matrices if matrices is None else matrices
        layers, self._layer_of_slot = draw_list.parallax_layers
        self._offsets = [layer_offset(it, view, tick_fraction) for it in layers] if view.scrolls_layers else []

    @property
    def has_layers(self) -> bool:
        return bool(self._offsets)

    def place(self, rows: Array, bounds: Array = _POINT) -> PlacedRows:
        """Returns the rows as they are drawn. `bounds` are those of their mesh. Repeats out of view are left out."""
        if not self.has_layers or (layers := self._layer_of_slot[rows["slot"]]).max(initial=-1) < 0:
            return PlacedRows(rows, np.arange(len(rows)))
        matrices = instance_matrices(rows, self._matrices)
        sources = []
        repeat_shifts = []
        for layer in np.unique(layers).tolist():
            members = np.flatnonzero(layers == layer)
            shifts = np.zeros((len(members), 2))
            if layer >= 0:
                offset = self._offsets[layer]
                matrices[members, :2, 3] += offset.shift
                if offset.repeats.any():
                    originals, shifts = self._repeats_in_view(matrices[members], bounds, offset)
                    members = members[originals]
            sources.append(members)
            repeat_shifts.append(shifts)
        chosen = np.concatenate(sources)
        placed = matrices[chosen]
        placed[:, :2, 3] += np.concatenate(repeat_shifts)
        return PlacedRows(world_copies(rows[chosen], placed), chosen)

    def world_matrices(self, rows: Array, bounds: Array = _POINT) -> tuple[Array, Array]:
        """Returns the matrix of each instance that is drawn, and the index of the row that it was made from."""
        placed, sources = self.place(rows, bounds)
        return instance_matrices(placed, self._matrices), sources

    def _repeats_in_view(self, matrices: Array, bounds: Array, offset: LayerOffset) -> tuple[Array, Array]:
        """Returns which of the instances each copy repeats, and how far it is from that one. Lengths are in steps."""
        to_steps = np.linalg.inv(offset.steps)
        centres = matrices[:, :2, :3] @ bounds.mean(axis=0) + matrices[:, :2, 3]
        half_sizes = np.abs(to_steps @ matrices[:, :2, :3]) @ np.ptp(bounds, axis=0) / 2
        strides = np.maximum(np.ceil(2 * half_sizes / MAX_OVERLAP), 1)
        to_centre = (self._view.eye[:2] - centres) @ to_steps.T / strides
        reach = (np.abs(to_steps) @ np.abs(1 / self._view.projection.diagonal()[:2]) + half_sizes) / strides
        most = np.where(offset.repeats, 2 * reach + 1, 1).prod(axis=1).sum()
        if most > MAX_REPEATS:
            reach = np.maximum(reach * (MAX_REPEATS / most) ** (1 / offset.repeats.sum()), 0.5)
        firsts = np.ceil(to_centre - reach) * offset.repeats
        counts = (np.floor(to_centre + reach) * offset.repeats - firsts + 1).astype(int)
        totals = counts.prod(axis=1)
        originals = np.arange(len(matrices)).repeat(totals)
        ranks = np.arange(len(originals)) - (totals.cumsum() - totals)[originals]
        rows, columns = np.divmod(ranks, counts[originals, 0])
        steps = (firsts[originals] + np.column_stack([columns, rows])) * strides[originals]
        return originals, steps @ offset.steps.T
