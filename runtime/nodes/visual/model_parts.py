"""The `parts` prop of a model, which hides some of its parts and gives others a shared material."""

from collections.abc import Iterator
from dataclasses import replace

from diorama.runtime.assets.material_file import Material, grid_material, read_material
from diorama.runtime.assets.material_format import MATERIAL_SUFFIX
from diorama.runtime.assets.model import Model
from diorama.runtime.assets.model_parts import ModelSubset, PartLook, with_parts_changed
from diorama.runtime.assets.prototype_grids import GRID_MATERIALS
from diorama.runtime.geometry.meshes import EMPTY_MESH
from diorama.runtime.nodes.core.asset_ref import AssetRef
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.meshes import UNIT_SIZE, Visual, material_colors
from diorama.runtime.nodes.visual.shared_material import (
    MATERIAL_FILE_PROP,
    MaterialReference,
    material_warnings,
    shading_for,
)
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.containers import MapOf, Record, Values
from diorama.runtime.scene.fields.field import Fields, Flag
from diorama.runtime.scene.problems import did_you_mean, excerpt

PARTS_PROP = "parts"

_MAX_WARNINGS = 8


class PartSettings(MapOf):
    """What is changed in each part of a model, by the part's name."""

    def __init__(self) -> None:
        part: Fields = {
            "visible": Flag(True, "When off, it and the parts under it are not drawn and do not collide."),
            MATERIAL_FILE_PROP: MaterialReference(
                "material", [MATERIAL_SUFFIX], "A shared material, for it and the parts under it."
            ),
        }
        super().__init__(
            Record("What is changed in one part.", part),
            "Hides parts of the model, or gives them another material, by their names.",
            affects=Affects.GEOMETRY,
            incanto=Incanto.NO,
            group="Parts",
            when=lambda node: node.loaded is not None or bool(node.get(PARTS_PROP)),
        )


def hidden_parts(model: Model, settings: Values) -> frozenset[str]:
    """Returns the parts that are hidden, with those under them."""
    hidden = {name for name, it in settings.items() if not it["visible"] and name in model.parts_by_name}
    for part in model.parts if hidden else ():
        if part.parent in hidden:
            hidden.add(part.name)
    return frozenset(hidden)


class PartEdits:
    """Applies a node's `parts` to its model, and keeps the materials loaded."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._files: dict[str, AssetRef[Material]] = {}
        self._shown: ModelSubset | None = None  # held, since the model's cache of them is weak

    def shown(self, model: Model) -> ModelSubset | None:
        looks = {name: _look_of(it) for name, it in self.materials(model).items()}
        self._shown = with_parts_changed(model, hidden_parts(model, self._settings), looks)
        return self._shown

    def materials(self, model: Model) -> dict[str, Visual]:
        """Returns the shared material of each part that has one, as a visual with no mesh."""
        files, found = self._material_files(), dict[str, Visual]()
        for part in model.parts if files else ():
            url = self._settings.get(part.name, {}).get(MATERIAL_FILE_PROP)
            if url and (material := grid_material(url) if url in GRID_MATERIALS else files[url].value):
                colors = material_colors(material.values)
                found[part.name] = Visual(EMPTY_MESH, UNIT_SIZE, *colors, shading=shading_for(self._node, material))
            elif part.parent in found:
                found[part.name] = found[part.parent]
        return found

    def finish_loading(self) -> None:
        for url, file in self._material_files().items():
            if url not in GRID_MATERIALS:
                file.wait_until_loaded()

    def warnings(self, model: Model) -> Iterator[Diagnostic]:
        for name in [it for it in self._settings if it not in model.parts_by_name][:_MAX_WARNINGS]:
            yield unknown_part(name, model, ("props", PARTS_PROP, name))
        for url, file in self._material_files().items():
            name = next(name for name, it in self._settings.items() if it[MATERIAL_FILE_PROP] == url)
            yield from material_warnings(url, file, ("props", PARTS_PROP, name, MATERIAL_FILE_PROP))

    @property
    def _settings(self) -> Values:
        return self._node.get(PARTS_PROP)

    def _material_files(self) -> dict[str, AssetRef[Material]]:
        urls = filter(None, (it[MATERIAL_FILE_PROP] for it in self._settings.values()))
        self._files = {it: self._files.get(it) or AssetRef(self._node, PARTS_PROP, read_material, it) for it in urls}
        return self._files


def unknown_part(name: str, model: Model, at: tuple[str, ...]) -> Diagnostic:
    message = f"The model has no part {excerpt(name)}.{did_you_mean(name, model.parts_by_name)}"
    if name in model.parts_by_name:
        message = f"The part {excerpt(name)} has no triangles of its own."
    return Diagnostic("warning", "unknown-part", message, at)


def _look_of(visual: Visual) -> PartLook:
    assert visual.shading
    shading = replace(visual.shading, alpha_mode="blend") if visual.opacity < 1 else visual.shading
    return PartLook(shading, (*visual.color, visual.opacity, visual.roughness, visual.metalness, *visual.emission))
