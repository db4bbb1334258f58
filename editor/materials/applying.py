"""Puts shared materials on the surfaces of a scene."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from diorama.editor.document.property_layers import write_prop_or_default
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.materials.new_files import ImageMaterial
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.material_file import material_name
from diorama.runtime.assets.material_format import MATERIAL_SUFFIX, is_material
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.visual.shared_material import MATERIAL_FILE_PROP, SharedMaterialNode
from diorama.runtime.scene.json_address import MISSING

SURFACE_SUFFIXES = (MATERIAL_SUFFIX, *IMAGE_SUFFIXES)
NO_SURFACE = "A material goes on a block, a solid, a mesh or a terrain."


def goes_on_surfaces(file: Path) -> bool:
    return file.name.lower().endswith(SURFACE_SUFFIXES)


def each_surface_of(nodes: Iterable[Node]) -> Iterator[SharedMaterialNode]:
    """Yields the nodes that take a material. A body or a group stands for those under it, but the level does not."""
    for node in nodes:
        if isinstance(node, SharedMaterialNode):
            yield node
        elif node.parent or isinstance(node, Body):
            yield from (it for it in node.walk() if isinstance(it, SharedMaterialNode))


def surfaces_of(nodes: Iterable[Node]) -> list[SharedMaterialNode]:
    return list(dict.fromkeys(each_surface_of(nodes)))


def material_for(file: Path) -> Path:
    """Returns a material itself, or an image's material, which it writes if there is none. Raises EditError."""
    if is_material(file):
        return file
    material = ImageMaterial(file)
    material.write()
    return material.path


def write_material_url(transaction: Transaction, surfaces: Iterable[Node], url: str) -> None:
    with transaction.batch():
        for node in surfaces:
            write_prop_or_default(transaction, node, MATERIAL_FILE_PROP, url or MISSING)


def apply_material(edited_scene: EditedScene, nodes: Sequence[Node], material: Path | str) -> None:
    """Applies a material, an image or a prototype grid's URL, as one undo step. "" removes it. Raises EditError."""
    if not (surfaces := surfaces_of(nodes)):
        raise EditError(NO_SURFACE)
    if isinstance(material, Path):
        path = material_for(material)
        url, name = edited_scene.document.file.url_of(path), material_name(path)
    else:
        url, name = material, material.partition(":")[2]
    with edited_scene.document.begin(f"Apply {name}" if url else "Remove Material") as transaction:
        write_material_url(transaction, surfaces, url)
        surfaces[0].finish_loading()
