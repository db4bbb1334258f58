"""Models from glTF, GLB and OBJ files."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from runtime.assets.companions import MODEL_SUFFIXES
from runtime.assets.model import Content, Model
from runtime.geometry import meshes
from runtime.geometry.rotations import Vec
from runtime.geometry.shapes import Shape
from runtime.nodes.asset_slot import AssetSlot
from runtime.nodes.visuals import Figure, Visual
from runtime.scene.colors import linear_light
from runtime.scene.fields import Color, FileLink, Flag, Link, Number
from runtime.scene.notes import Fault, Incanto, Refers
from runtime.scene.problems import excerpt

_PLACEHOLDER_COLOR = "#aeb8d0"
_PLACEHOLDER_ROUGHNESS = 0.85
_LOADING_OPACITY = 0.3


def _read_model(content: Content) -> Model:
    from runtime.assets.model_files import read_model  # trimesh is slow to import

    return read_model(content)


class ModelInstance3D(Figure):
    """Draws a glTF, GLB or OBJ model. One that can't be loaded shows as a placeholder figure."""

    icon = "mdi6.human"

    model = FileLink("model", MODEL_SUFFIXES, "The model.")
    animation = Link(Refers.ASSET, "", "The clip that it plays.", kept=True)
    animation_upper = Link(Refers.ASSET, "", "The clip for its upper body.", kept=True)
    target_height = Number(0.0, "How tall it stands. At 0 it keeps its own size.", unit="m", minimum=0)
    tint = Color("#ffffff", "Multiplies its colours.")
    cast_shadow = Flag(False, "Whether it blocks the main light.")
    receive_shadow = Flag(True, "Whether shadows fall on it.", incanto=Incanto.UNKNOWN)

    @cached_property
    def file(self) -> AssetSlot[Model]:
        return AssetSlot(self, "model", _read_model)

    @property
    def loaded(self) -> Model | None:
        return self.file.value

    @property
    def has_real_size(self) -> bool:
        return self.loaded is not None

    @property
    def is_loading(self) -> bool:
        return self.file.is_loading

    def finish_loading(self) -> None:
        self.file.finish()

    def solid(self, scale: Vec, convex: bool) -> Shape | None:
        model = self.loaded
        return model.solid(tuple(np.multiply(scale, self._fit(model)).tolist()), convex) if model else None

    def visual(self) -> Visual:
        model, color = self.loaded, linear_light(self.tint)
        return Visual(
            model or meshes.pawn(),
            (self._fit(model or meshes.pawn()),) * 3,
            color if model else tuple(np.multiply(linear_light(_PLACEHOLDER_COLOR), color)),
            opacity=_LOADING_OPACITY if self.is_loading else 1.0,
            roughness=_PLACEHOLDER_ROUGHNESS,
            casts_shadow=self.cast_shadow,
            receives_shadow=self.receive_shadow,
        )

    def check(self) -> Iterator[Fault]:
        if complaint := self.file.complaint:
            yield Fault("warning", "placeholder-model", complaint, ("props", "model"))
        elif (model := self.loaded) and model.lacking:
            message = (
                f"{self.file.name} is drawn without its texture {excerpt(model.lacking[0], 80)}, which can't be read."
            )
            yield Fault("warning", "missing-texture", message)

    def _fit(self, mesh: meshes.Mesh) -> float:
        height = float(mesh.bounds[1, 1] - mesh.bounds[0, 1])
        return self.target_height / height if self.target_height and height > 1e-6 else 1.0
