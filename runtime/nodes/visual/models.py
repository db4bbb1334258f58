"""The ModelInstance3D node, which draws and animates a glTF, GLB or OBJ model."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from diorama.runtime.assets.dependencies import MODEL_SUFFIXES
from diorama.runtime.assets.model import AssetContent, Model
from diorama.runtime.assets.model_parts import ModelSubset, part_alone
from diorama.runtime.assets.skinning import RiggedModel
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.nodes.animation.animated_skin import AnimatedSkin
from diorama.runtime.nodes.animation.animator import Animator
from diorama.runtime.nodes.core.asset_ref import AssetRef
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.meshes import GeometryInstance3D, Visual
from diorama.runtime.nodes.visual.model_parts import PARTS_PROP, PartEdits, PartSettings, unknown_part
from diorama.runtime.scene.colors import linear_rgb
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.references import ClipName, FileReference
from diorama.runtime.scene.fields.text import Color, Text, as_choice
from diorama.runtime.scene.problems import excerpt

_CLIP_PROPS = ("animation", "animationUpper")
_PLACEHOLDER_COLOR = "#aeb8d0"
_PLACEHOLDER_ROUGHNESS = 0.85
_LOADING_OPACITY = 0.3
_MAX_WARNINGS = 8


def read_model_lazily(content: AssetContent) -> Model:
    from diorama.runtime.assets.model_loader import read_model  # only a scene with models pays for the import

    return read_model(content)


class ModelInstance3D(GeometryInstance3D, AnimatedSkin):
    """Draws a glTF, GLB or OBJ model. One that can't be loaded shows as a placeholder figure."""

    icon = "mdi6.human"
    signals = (*GeometryInstance3D.signals, "animationFinished")

    model = FileReference("model", MODEL_SUFFIXES, "The model.", affects=Affects.GEOMETRY)
    target_height = Number(
        0.0, "How tall it stands. At 0 it keeps its own size.", unit="m", minimum=0, affects=Affects.GEOMETRY
    )
    tint = Color("#ffffff", "Multiplies its colours.")
    cast_shadow = Flag(False, "Whether it casts a shadow.")
    receive_shadow = Flag(True, "Whether shadows fall on it.", incanto=Incanto.UNKNOWN)

    animation = ClipName(
        "", "The clip that it plays: one of its own, or the $key of a file with one.", group="Animation"
    )
    animation_upper = ClipName("", "A clip that loops from its spine up, over the other.", group="Animation")
    loop = Flag(True, "When off, the clip stops on its last frame.", incanto=Incanto.NO, group="Animation")
    fade_seconds = Number(
        0.15,
        "How long one clip takes to turn into the next.",
        unit="s",
        minimum=0,
        incanto=Incanto.NO,
        group="Animation",
    )

    parts = PartSettings()
    only_part = Text(
        "",
        "Draws only this part of the model, at rest, with the part's origin at the node.",
        affects=Affects.GEOMETRY,
        incanto=Incanto.NO,
        group="Parts",
        when=lambda node: bool(node.only_part or (node.file.value and len(node.file.value.parts) > 1)),
    )

    _animator: Animator | None = None
    _alone: Model | None = None  # held, since the model's cache of them is weak

    @cached_property
    def file(self) -> AssetRef[Model]:
        return AssetRef(self, "model", read_model_lazily)

    @cached_property
    def part_edits(self) -> PartEdits:
        return PartEdits(self)

    @property
    def loaded(self) -> Model | None:
        """The model, or its `onlyPart`."""
        if not (model := self.file.value) or not self.only_part:
            return model
        self._alone = part_alone(model, self.only_part)
        return self._alone

    @property
    def shown(self) -> Model | None:
        """What it draws at rest, with its `parts` applied."""
        return self.part_edits.shown(model) if (model := self.loaded) and self.get(PARTS_PROP) else model

    @property
    def animator(self) -> Animator | None:
        if not isinstance(model := self.loaded, RiggedModel):
            self._animator = None
        elif not self._animator or self._animator.model is not model:
            self._animator = Animator(self, model)
        return self._animator

    @property
    def model_to_world(self) -> Array:
        scale = self.fit_scale(self.loaded or meshes.placeholder_character())
        return self.world_matrix * (scale, scale, scale, 1)

    @property
    def has_real_size(self) -> bool:
        return self.loaded is not None

    @property
    def is_loading(self) -> bool:
        return self.file.is_loading

    def finish_loading(self) -> None:
        self.file.wait_until_loaded()
        if self.get(PARTS_PROP):
            self.part_edits.finish_loading()

    def has_animation(self, animation: str) -> bool:
        return bool(self.animator and self.animator.clip_named(animation))

    def ensure_playing(self, animation: str, loops: bool) -> None:
        if animation != self.animation:
            self.animation = animation
            self.loop = loops

    @handler("play", ClipName("", "The clip."), incanto=Incanto.UNKNOWN)
    def play(self, animation: str) -> None:
        """Starts a clip from its beginning."""
        self.animation = animation

    def sync_prop(self, name: str) -> None:
        super().sync_prop(name)
        if name in _CLIP_PROPS and self._animator:
            self._animator.switch_clip(name, fades=self.tree.physics is not None)

    def inspector_field_for(self, field: Field[Any]) -> Field[Any]:
        if field.name == "onlyPart" and (model := self.file.value):
            return as_choice(field, self.only_part, [it.name for it in model.parts if it.ranges])
        if field.name not in _CLIP_PROPS:
            return field
        files = [f"${key}" for key, it in self.tree.settings["assets"].items() if it["type"] == "animation"]
        return as_choice(field, self.get(field.name), [*(self.animator.model.clips if self.animator else ()), *files])

    def fixed_update(self, game: GameContext) -> None:
        if self._animator and not self._animator.is_at_rest:
            self.invalidate_visuals()
            if self._animator.advance(game.dt):
                self.emit("animationFinished")

    def ready(self, game: GameContext) -> None:
        self.finish_loading()
        self._animator = self.animator

    def build_collision_shape(self, scale: Vec, convex: bool) -> Shape | None:
        if not (model := self.loaded) or not (shown := self.shown):
            return None
        return shown.collision_shape(tuple(np.multiply(scale, self.fit_scale(model)).tolist()), convex)

    def visual(self) -> Visual | None:
        model, shown = self.loaded, self.shown
        if model and not shown:
            return None
        color = linear_rgb(self.tint)
        animator = self.animator
        mesh = model or meshes.placeholder_character()
        if animator and not animator.is_at_rest:
            posed = animator.posed_model()
            shown = shown.following(posed) if isinstance(shown, ModelSubset) else posed
        return Visual(
            shown or mesh,
            (self.fit_scale(mesh),) * 3,
            color if model else tuple(np.multiply(linear_rgb(_PLACEHOLDER_COLOR), color)),
            opacity=_LOADING_OPACITY if self.is_loading else 1.0,
            roughness=_PLACEHOLDER_ROUGHNESS,
            casts_shadow=self.cast_shadow,
            receives_shadow=self.receive_shadow,
        )

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if warning := self.file.load_warning:
            yield Diagnostic("warning", "placeholder-model", warning, ("props", "model"))
        elif model := self.file.value:
            if self.only_part and not self.loaded:
                yield unknown_part(self.only_part, model, ("props", "onlyPart"))
            elif self.get(PARTS_PROP):
                yield from self.part_edits.warnings(model)
            for texture in model.missing_textures[:_MAX_WARNINGS]:
                message = f"{self.file.name} is drawn without its texture {excerpt(texture, 80)}, which can't be read."
                cause = model.texture_errors.get(texture, "")
                yield Diagnostic("warning", "missing-texture", f"{message} {cause}".rstrip())
            for warning in () if self.only_part else model.warnings[:_MAX_WARNINGS]:  # they are about the whole
                yield Diagnostic("warning", "model-feature", f"{self.file.name} {warning}")
        for prop in _CLIP_PROPS:
            if not self.loaded or not self.get(prop):
                continue
            warning = self.animator.clip_warning(prop) if self.animator else "The model has no bones and no clips."
            if warning:
                yield Diagnostic("warning", "unplayed-clip", warning, ("props", prop))

    def fit_scale(self, mesh: meshes.Mesh) -> float:
        height = float(mesh.bounds[1, 1] - mesh.bounds[0, 1])
        return self.target_height / height if self.target_height and height > 1e-6 else 1.0
