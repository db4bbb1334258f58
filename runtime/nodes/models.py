"""Models from glTF and GLB files."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from runtime.assets.model import AssetError, Model
from runtime.geometry import meshes
from runtime.geometry.rotations import Vec
from runtime.geometry.shapes import Shape
from runtime.nodes.visuals import Figure, Visual
from runtime.scene.addresses import MISSING, value_at
from runtime.scene.colors import linear_light
from runtime.scene.fields import Color, Flag, Link, Number
from runtime.scene.notes import Fault, Incanto, Refers
from runtime.scene.problems import excerpt

_PLACEHOLDER_COLOR = "#aeb8d0"
_ROUGHNESS = 0.85


class ModelInstance3D(Figure):
    """Draws a glTF or GLB model. One that can't be loaded shows as a placeholder figure."""

    icon = "mdi6.human"

    model = Link(Refers.ASSET, "", "A $key from the scene's assets, or the path of a file from the scene's folder.")
    animation = Link(Refers.ASSET, "", "The clip that it plays.", kept=True)
    animation_upper = Link(Refers.ASSET, "", "The clip for its upper body.", kept=True)
    target_height = Number(0.0, "How tall it stands. At 0 it keeps its own size.", unit="m", minimum=0)
    tint = Color("#ffffff", "Multiplies its colours.")
    cast_shadow = Flag(False, "Whether it blocks the main light.")
    receive_shadow = Flag(False, "Whether shadows fall on it.", incanto=Incanto.UNKNOWN)

    _place: tuple[str, Path] | None = None
    _loaded: Model | None = None
    _failure = ""

    @property
    def loaded(self) -> Model | None:
        if (place := self._find_file()) != self._place:
            self._place, self._loaded, self._failure = place, None, ""
            try:
                self._loaded = self.tree.builder.project.assets.model(*place) if place else None
            except AssetError as error:
                self._failure = str(error)
        return self._loaded

    def solid(self, scale: Vec, convex: bool) -> Shape | None:
        model = self.loaded
        return model.solid(tuple(np.multiply(scale, self._fit(model)).tolist()), convex) if model else None

    def visual(self) -> Visual:
        model, color = self.loaded, linear_light(self.tint)
        return Visual(
            model or meshes.pawn(),
            (self._fit(model or meshes.pawn()),) * 3,
            color if model else tuple(np.multiply(linear_light(_PLACEHOLDER_COLOR), color)),
            roughness=_ROUGHNESS,
            casts_shadow=self.cast_shadow,
            receives_shadow=self.receive_shadow,
        )

    def check(self) -> Iterator[Fault]:
        model, name = self.loaded, excerpt(self._place[0] if self._place else "", 80)
        if self._failure:
            yield Fault("warning", "placeholder-model", f"A placeholder stands in for {name}. {self._failure}")
        elif model and model.lacking:
            message = f"{name} is drawn without its texture {excerpt(model.lacking[0], 80)}, which can't be read."
            yield Fault("warning", "missing-texture", message)

    def _fit(self, mesh: meshes.Mesh) -> float:
        height = float(mesh.bounds[1, 1] - mesh.bounds[0, 1])
        return self.target_height / height if self.target_height and height > 1e-6 else 1.0

    def _find_file(self) -> tuple[str, Path] | None:
        """Its URL, and the folder of the scene that wrote it."""
        for raw, scope, _ in self.sources if self.model else ():
            if raw is self.sources[-1].raw or value_at(raw, ("overrides", "model")) is not MISSING:
                asset = scope.settings["assets"].get(self.model[1:], {"url": ""})
                url = asset["url"] if self.model.startswith("$") else self.model
                return (url, scope.file.path.parent) if url else None
        return None
