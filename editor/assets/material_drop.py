"""A material or an image that is being dragged onto a surface."""

import base64
import json
from collections.abc import Sequence
from pathlib import Path

from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.materials.applying import NO_SURFACE, goes_on_surfaces, surfaces_of, write_material_url
from diorama.editor.materials.new_files import ImageMaterial
from diorama.editor.materials.texture_sets import texture_set_of
from diorama.editor.tools.tool import ViewportPointer
from diorama.runtime.assets.material_file import material_name, read_material
from diorama.runtime.assets.material_format import MAP_KEYS, is_material
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.shared_material import SharedMaterialNode
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.drawing.mesh_picking import mesh_hits


def is_material_drop(edited_scene: EditedScene, files: Sequence[Path]) -> bool:
    return edited_scene.tree.dimension == 3 and all(map(goes_on_surfaces, files))


def drop_on_node(edited_scene: EditedScene, files: Sequence[Path], node: Node) -> None:
    """Raises EditError."""
    drop = MaterialDrop(edited_scene, files)
    drop.aim_at(node)
    drop.drop()


class MaterialDrop:
    """The surfaces under the pointer show the material at once. An image's material is written only at the drop."""

    def __init__(self, edited_scene: EditedScene, files: Sequence[Path]) -> None:
        """Raises EditError."""
        file, scene = files[0], edited_scene.document.file
        if files[1:] and not set(files) <= set(texture_set_of(file).maps.values()):
            raise EditError("A surface takes one material. Drag one material or image at a time.")
        self.surfaces: list[SharedMaterialNode] = []  # those that the drop would change
        self._edited_scene = edited_scene
        self._of_image = None if is_material(file) else ImageMaterial(file)
        path = self._of_image.path if self._of_image else file
        self._name = material_name(path)
        self._url = scene.url_of(path)
        new_json = self._of_image and self._of_image.new_json
        self._preview_url = _data_uri(new_json, path.parent) if new_json else self._url
        self._asset = edited_scene.tree.assets.get(read_material, self._preview_url, scene.folder)  # kept loaded
        self._transaction = edited_scene.document.begin(f"Apply {self._name}")

    @property
    def readout(self) -> str:
        if len(self.surfaces) > 1:
            return f"Apply {self._name} to {len(self.surfaces):,} surfaces"
        return f"Apply {self._name}" if self.surfaces else f"Drop {self._name} on a block, mesh or terrain"

    def move(self, pointer: ViewportPointer) -> None:
        hits = mesh_hits(self._edited_scene.stage.draw_list, pointer.view, pointer.pixel)
        node = min(hits, key=lambda hit: hit[0], default=(0, None))[1]
        is_open = isinstance(node, SharedMaterialNode) and not self._edited_scene.is_locked(node)
        self.aim_at(node if is_open else None)

    def aim_at(self, node: Node | None) -> None:
        """Shows the material on a node's surfaces, or on the whole selection's if they are among those."""
        surfaces = surfaces_of([node] if node else [])
        selected = surfaces_of(self._edited_scene.selection.nodes)
        if surfaces and set(surfaces) <= set(selected):
            surfaces = selected
        if surfaces != self.surfaces:
            self.surfaces = surfaces
            self._write(self._preview_url)

    def drop(self) -> None:
        """Raises EditError."""
        if not self._transaction.is_open:
            return
        try:
            self._require_usable()
            if self._of_image:
                self._of_image.write()
        except EditError:
            self.cancel()
            raise
        self._write(self._url)
        self.surfaces[0].finish_loading()
        self._transaction.commit()

    def cancel(self) -> None:
        self._transaction.cancel()

    def _require_usable(self) -> None:
        if not self.surfaces:
            raise EditError(NO_SURFACE)
        self._edited_scene.tree.assets.load_now(self._asset)
        if self._asset.error:
            raise EditError(f"The material {self._name} can't be used. {self._asset.error}")

    def _write(self, url: str) -> None:
        if self._transaction.is_open:
            with self._transaction.batch():
                self._transaction.rollback()
                write_material_url(self._transaction, self.surfaces, url)


def _data_uri(material: Json, folder: Path) -> str:
    """Returns a URL that holds a material which has no file yet."""
    data = material | {key: (folder / material[key]).as_posix() for key in MAP_KEYS if key in material}
    return "data:application/json;base64," + base64.b64encode(json.dumps(data).encode()).decode()
