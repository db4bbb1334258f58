"""The base of the nodes that draw many copies of a few models, and collide with their triangles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from diorama.runtime.assets.dependencies import MODEL_SUFFIXES
from diorama.runtime.assets.model import Model
from diorama.runtime.geometry import mesh_colliders, meshes
from diorama.runtime.geometry.instances import MultiMesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import ORIGIN, PlacedShape
from diorama.runtime.nodes.core.asset_ref import AssetRef
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.nodes.physics.bodies import GeneratedShapeBody
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.meshes import UNIT_SIZE, Visual
from diorama.runtime.nodes.visual.models import read_model_lazily
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.containers import ListOf
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.grids import NumberRows
from diorama.runtime.scene.fields.references import FileReference

MAX_COPIES = 100_000
MODEL_COLUMN = 3  # of a row, after x, y and z

_PLACEHOLDER_COLOR = (0.43, 0.48, 0.63)
_PREVIEW_OPACITY = 0.7
_MAX_QUICK_TRIANGLES = 15_000
_MAX_WARNINGS = 8


class CopyGroup(NamedTuple):
    """The copies of one model."""

    file: AssetRef[Model] | None  # None if the rows name no entry of `models`
    matrices: Array  # (n, 4, 4), in the node's space

    @property
    def model(self) -> Model | None:
        return self.file.value if self.file else None


class ModelCopies(GeneratedShapeBody, Node3D):
    """A subclass has a prop with a row of numbers for each copy, and turns those rows into matrices."""

    category = "World"
    rows_prop: ClassVar[str]

    models = ListOf(
        FileReference("model", MODEL_SUFFIXES, "A model."),
        "The models that it draws. The brush's palette adds and removes them.",
        affects=Affects.GEOMETRY,
        when=lambda _: False,  # the rows refer to them by their place in the list
    )
    solid: Flag
    cast_shadow = Flag(True, "Whether the copies block light.")

    _draft: Array | None = None
    _preview: Array | None = None

    def matrices_of(self, rows: Array) -> Array:
        raise NotImplementedError

    def rows_beside(self, preview: Array) -> Array:
        """Returns the rows that are still drawn while these are previewed."""
        return self.rows

    @property
    def rows(self) -> Array:
        return self._stored_rows if self._draft is None else self._draft

    @property
    def has_real_size(self) -> bool:
        return any(group.model for group in self.copy_groups(self.rows))

    @property
    def generated_element_count(self) -> int:
        return len(self.get(self.rows_prop))

    @property
    def is_loading(self) -> bool:
        return any(group.file and group.file.is_loading for group in self.copy_groups(self._stored_rows))

    @property
    def triangle_count(self) -> int:
        return sum(len(it.matrices) * len(it.model.triangles) for it in self.copy_groups(self._stored_rows) if it.model)

    @property
    def is_slow_to_shape(self) -> bool:
        """Whether building its collider takes too long to do after each stroke of a brush."""
        return self.solid and self.triangle_count > _MAX_QUICK_TRIANGLES

    def model_file(self, index: int) -> AssetRef[Model] | None:
        """Returns the file of an entry of `models`, or None if there is no such entry or it is empty."""
        names = self.get("models")
        if not (0 <= index < len(names) and (name := names[index])):
            return None
        if name not in self._files:
            self._files[name] = AssetRef(self, "models", read_model_lazily, name)
        return self._files[name]

    def copy_groups(self, rows: Array) -> list[CopyGroup]:
        indices = np.clip(rows[:, MODEL_COLUMN].round(), -1, len(self.get("models"))).astype(int)
        matrices = self.matrices_of(rows)
        return [CopyGroup(self.model_file(it), matrices[indices == it]) for it in np.unique(indices).tolist()]

    def show_draft(self, rows: Array | None) -> None:
        self._draft = rows
        self.invalidate_visuals()

    def show_preview(self, rows: Array | None) -> bool:
        """Draws these rows too, see-through. Returns whether that changes anything."""
        is_same = rows is self._preview or (
            rows is not None and self._preview is not None and np.array_equal(rows, self._preview)
        )
        if not is_same:
            self._preview = rows
            self.invalidate_visuals()
        return not is_same

    def sync_prop(self, name: str) -> None:
        super().sync_prop(name)
        if name == self.rows_prop:
            vars(self).pop("_stored_rows", None)
        elif name == "models":
            self._files = {text: file for text, file in self._files.items() if text in self.get("models")}

    def finish_loading(self) -> None:
        for file in self._listed_files():
            file.wait_until_loaded()

    def ready(self, game: GameContext) -> None:
        self.finish_loading()

    def visuals(self) -> Sequence[Visual]:
        if self._preview is None:
            return self._visuals_of(self.rows)
        see_through = [
            it._replace(opacity=_PREVIEW_OPACITY, casts_shadow=False) for it in self._visuals_of(self._preview)
        ]
        return [*self._visuals_of(self.rows_beside(self._preview)), *see_through]

    def shape(self) -> PlacedShape | None:
        """Returns all the copies as one mesh, so that there is no seam where two of them meet."""
        if not self.solid or self.is_loading or self._refusal:
            return None
        copies = [(it.model, it.matrices) for it in self.copy_groups(self._stored_rows) if it.model]
        return PlacedShape.at(mesh_colliders.shape_from_copies(copies, self.scale), ORIGIN) if copies else None

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        warnings = [file.load_warning for file in self._listed_files() if file.load_warning]
        for warning in warnings[:_MAX_WARNINGS]:
            yield Diagnostic("warning", "missing-model", warning, ("props", "models"))
        if count := sum(len(it.matrices) for it in self.copy_groups(self._stored_rows) if not it.file):
            message = f"'models' lacks the model of {count:,} of the '{self.rows_prop}'. A placeholder stands in."
            yield Diagnostic("warning", "missing-model", message, ("props", self.rows_prop))
        if self.solid and self._refusal:
            yield Diagnostic("warning", "too-dense", f"Physics skips it. {self._refusal}")

    @cached_property
    def _files(self) -> dict[str, AssetRef[Model]]:
        return {}

    @cached_property
    def _stored_rows(self) -> Array:
        field = self.fields[self.rows_prop]
        assert isinstance(field, NumberRows)
        return np.reshape(self.get(self.rows_prop), (-1, len(field.default_row))).astype(float)

    @property
    def _refusal(self) -> str:
        return mesh_colliders.too_many_triangles(self.triangle_count)

    def _listed_files(self) -> list[AssetRef[Model]]:
        return list(filter(None, map(self.model_file, range(len(self.get("models"))))))

    def _visuals_of(self, rows: Array) -> list[Visual]:
        return [
            Visual(
                group.model or meshes.box(),
                UNIT_SIZE,
                (1.0, 1.0, 1.0) if group.model else _PLACEHOLDER_COLOR,
                casts_shadow=self.cast_shadow,
                receives_shadow=True,
                instances=MultiMesh(group.matrices),
            )
            for group in self.copy_groups(rows)
            if not (group.file and group.file.is_loading)
        ]
