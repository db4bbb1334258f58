"""The brushes that scatter the models and prefabs of a Scatter3D."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

import numpy as np

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import remove_nodes
from diorama.editor.operations.instances import insert_instance
from diorama.editor.operations.names import ChildNames
from diorama.editor.tools.paint.models.base import palette_hint, require_visible, rows_prop
from diorama.editor.tools.paint.models.palette_items import palette_files, prefab_copies
from diorama.editor.tools.paint.palettes import ModelPalette, Palette, PaletteFile
from diorama.editor.tools.paint.scatter_stroke import RoundBrush, ScatterStroke
from diorama.editor.tools.tool import ToolDrag, ViewportPointer
from diorama.editor.transform.surface_snap import SurfaceSnapper
from diorama.editor.transform.world_pose import set_world_poses, topmost_spatials, world_matrices
from diorama.runtime.geometry.instances import instance_transforms
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.scatter.model_copies import MAX_COPIES, MODEL_COLUMN
from diorama.runtime.nodes.scatter.scatter_3d import Scatter3D
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.json_text import Json

SCATTER_BRUSH_ID = "models_scatter"

_PALETTE_HINT = "The brush mixes those that are chosen, and erases only those. Ctrl and Shift choose several."


class _ModelScatterBrush(RoundBrush[Scatter3D]):
    node_type = Scatter3D

    size = Number(
        1.0,
        "The scale of the models. Prefabs keep their own size.",
        minimum=0.01,
        maximum=1000,
        when=lambda brush: not brush.is_eraser,
    )
    unchosen: Field[frozenset[Path | None]] = Field(frozenset(), "The files of the palette that are not in use.")

    def start_stroke(self, edited_scene: EditedScene, node: Scatter3D, pointer: ViewportPointer) -> ToolDrag:
        require_visible(node)
        files = palette_files(node)
        if not (chosen := [files[index] for index in self._chosen(files)]):
            raise EditError("There is nothing to scatter yet. Drag models or prefabs from Assets into the palette.")
        return _ModelStroke(edited_scene, node, self, chosen)

    def palette(self, node: Scatter3D) -> Palette:
        files = palette_files(node)
        choose, hint = partial(self._choose, files), palette_hint(node, _PALETTE_HINT)
        return ModelPalette(files, frozenset(self._chosen(files)), choose, hint, is_multiple=True)

    def _chosen(self, files: list[PaletteFile]) -> list[int]:
        """Choosing none is the same as choosing all."""
        return [index for index, it in enumerate(files) if it.path not in self.unchosen] or list(range(len(files)))

    def _choose(self, files: list[PaletteFile], indices: Collection[int]) -> None:
        self.unchosen = frozenset(it.path for index, it in enumerate(files) if index not in indices)


class ScatterModelsBrush(_ModelScatterBrush):
    id = SCATTER_BRUSH_ID
    name = "Scatter"
    icon = "spray"
    shortcut = "Shift+1"
    hint = "Drag to scatter the chosen models and prefabs over surfaces. Shift erases them."
    order = 530


class EraseModelsBrush(_ModelScatterBrush):
    id = "models_erase"
    name = "Erase"
    icon = "eraser"
    shortcut = "Shift+2"
    hint = "Drag to erase the copies of the chosen models and prefabs."
    order = 531
    is_eraser = True


class _ModelStroke(ScatterStroke):
    """Models go into the node's draft. Prefabs are inserted at once, as nodes."""

    node: Scatter3D

    def __init__(
        self, edited_scene: EditedScene, node: Scatter3D, brush: _ModelScatterBrush, files: list[PaletteFile]
    ) -> None:
        self._copies = prefab_copies(node)
        super().__init__(edited_scene, node, brush, node.rows, f"{brush.name} Copies")
        self._size = brush.size
        self._files = files
        self._names = ChildNames()
        self._lifts: dict[Path, float] = {}  # from the bottom of each prefab to its origin
        self._refusal = ""  # why the scene can take no more nodes

    def begin(self, transaction: Transaction) -> None:
        """Tries each prefab once, to measure it and to refuse one that can't be placed."""
        for file in () if self.brush.is_eraser else self._files:
            if file.model_index is None and file.path:
                trial = insert_instance(self.edited_scene, transaction, file.path, self.node)
                self._lifts[file.path] = trial.world_matrix[1, 3] - _bottom_of(self.edited_scene, trial)
                transaction.rollback()

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        readout = super().update(pointer, transaction)
        return self._refusal or readout

    def positions(self) -> Array:
        origins = world_matrices(list(self._copies))[:, :3, 3] if self._copies else np.zeros((0, 3))
        return np.vstack([super().positions(), origins])

    def add(self, transaction: Transaction, point: Array, yaw: float, scale: float) -> None:
        file = self._files[self.random.integers(len(self._files))]
        if file.model_index is not None and len(self.rows) < MAX_COPIES:
            local = transform_points(np.linalg.pinv(self.node.world_matrix), point)
            self.rows = np.vstack([self.rows, [*local, file.model_index, yaw, scale * self._size]])
        elif file.model_index is None and file.path and not self._refusal:
            try:
                self._add_instance(transaction, file.path, point, yaw)
            except EditError as refusal:
                self._refusal = str(refusal)

    def keep(self, transaction: Transaction, is_kept: Array) -> None:
        of_models, of_prefabs = np.split(is_kept, [len(self.rows)])
        indices = [it.model_index for it in self._files if it.model_index is not None]
        self.rows = self.rows[of_models | ~np.isin(self.rows[:, MODEL_COLUMN], indices)]
        chosen = {it.path for it in self._files}
        pairs = zip(self._copies.items(), of_prefabs, strict=True)
        if erased := [copy for (copy, prefab), stays in pairs if not stays and prefab in chosen]:
            if warning := remove_nodes(self.edited_scene, transaction, erased):
                self.edited_scene.warned.emit(warning)
            self._copies = prefab_copies(self.node)

    def final_props(self) -> dict[str, Json]:
        return rows_prop(self.node, self.rows)

    def _add_instance(self, transaction: Transaction, prefab: Path, point: Array, yaw: float) -> None:
        """Stands a new instance on the point, and turns it about the vertical."""
        copy = insert_instance(self.edited_scene, transaction, prefab, self.node, self._names)
        origin = copy.world_matrix[:3, 3]
        move = instance_transforms(np.array([point + self._lifts[prefab] * self.edited_scene.up]), 1.0, np.radians(yaw))
        move = move[0] @ instance_transforms(-origin[None])[0]
        set_world_poses(transaction, {it: move @ it.world_matrix for it in topmost_spatials(copy)})
        self._copies[copy] = prefab


def _bottom_of(edited_scene: EditedScene, node: Node) -> float:
    for inner in node.walk():
        inner.finish_loading()
    return float(SurfaceSnapper(edited_scene, [node]).box[0, 1])
