"""The base class of nodes that can be drawn with a material file or a prototype grid."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from diorama.runtime.assets.material_file import Material, grid_material, read_material
from diorama.runtime.assets.material_format import MATERIAL_SUFFIX
from diorama.runtime.assets.prototype_grids import BUILT_IN_SCHEME, GRID_MATERIALS
from diorama.runtime.assets.shading import Shading
from diorama.runtime.nodes.core.asset_ref import AssetRef
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.references import FileReference
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.problems import did_you_mean, excerpt

MATERIAL_FILE_PROP = "materialFile"

_ASLANT_DEGREES = 0.01


class MaterialReference(FileReference):
    """Names a material file, or a prototype grid."""


class SharedMaterialNode(Node3D):
    """A node that takes a shared material."""

    material_file = MaterialReference(
        "material",
        [MATERIAL_SUFFIX],
        "A shared material, which takes the place of its own. A prototype grid is named as builtin:grid-orange.",
        incanto=Incanto.NO,
        group="Material",
    )

    @cached_property
    def material_asset(self) -> AssetRef[Material]:
        return AssetRef(self, MATERIAL_FILE_PROP, read_material)

    @property
    def shared_material(self) -> Material | None:
        """The material that `materialFile` names, once it has loaded."""
        if not (url := self.material_file):
            return None
        return grid_material(url) if url in GRID_MATERIALS else self.material_asset.value

    @property
    def _names_file(self) -> bool:
        return bool(url := self.material_file) and url not in GRID_MATERIALS

    @property
    def material_path(self) -> Path | None:
        """The file that `materialFile` names, which may be missing. A prototype grid has none."""
        asset = self.material_asset.asset if self._names_file else None
        return asset.source if asset and isinstance(asset.source, Path) else None

    def shading_with(self, material: Material) -> Shading:
        return shading_for(self, material)

    def finish_loading(self) -> None:
        super().finish_loading()
        if self._names_file:
            self.material_asset.wait_until_loaded()

    def material_warnings(self) -> Iterator[Diagnostic]:
        if self._names_file:
            yield from material_warnings(self.material_file, self.material_asset, ("props", MATERIAL_FILE_PROP))


def shading_for(node: Node, material: Material) -> Shading:
    mapping = material.values["mapping"]
    is_local = (_may_move(node) or _is_aslant(node)) if mapping == "auto" else mapping == "local"
    return material.local_shading if is_local else material.shading


def material_warnings(url: str, file: AssetRef[Material], at: Address) -> Iterator[Diagnostic]:
    if not url or url in GRID_MATERIALS:
        return
    asset = file.asset
    if url.startswith(BUILT_IN_SCHEME):
        message = f"Diorama has no material {excerpt(url, 80)}.{did_you_mean(url, GRID_MATERIALS)}"
        yield Diagnostic("warning", "missing-material", message, at)
    elif asset and asset.error:
        message = f"It is drawn without its material {file.name}. {asset.error}"
        yield Diagnostic("warning", "missing-material", message, at)
    elif asset and asset.value:
        for warning in asset.value.warnings:
            yield Diagnostic("warning", "material-fault", f"In the material {file.name}: {warning}", at)


def _may_move(node: Node) -> bool:
    """Returns whether a node is at or under a moving body, a template, a keyframed node or a script.

    The script of the whole level does not count.
    """
    return node.is_template or any(
        it.is_movable_body or it.tree.is_keyframed(it) or bool(it.script and (it.parent or "collider" in it.fields))
        for it in node.self_and_ancestors()
    )


def _is_aslant(node: Node) -> bool:
    """Returns whether a node is turned by other than right angles, where the world's planes would stretch an image."""
    turns = (it.rotation for it in node.self_and_ancestors() if isinstance(it, Node3D))
    return any(abs((angle + 45) % 90 - 45) > _ASLANT_DEGREES for turn in turns for angle in turn)
