"""Sets the scene's panorama, from a menu or by dragging an image onto the sky."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from diorama.editor.assets.material_drop import MaterialDrop
from diorama.editor.document.property_layers import write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.materials.applying import goes_on_surfaces
from diorama.editor.tools.tool import ViewportPointer
from diorama.runtime.assets.images import image_size
from diorama.runtime.assets.model import AssetError, read_asset
from diorama.runtime.assets.panorama import has_panorama_shape, read_panorama
from diorama.runtime.nodes.visual.shared_material import SharedMaterialNode
from diorama.runtime.scene.scene_settings import PANORAMA_SUFFIXES
from diorama.runtime.tree.drawing.mesh_picking import mesh_hits
from diorama.runtime.tree.panorama_ref import PANORAMA_ADDRESS


def may_be_sky(edited_scene: EditedScene, file: Path) -> bool:
    return edited_scene.tree.dimension == 3 and file.suffix.lower() in PANORAMA_SUFFIXES


def is_panorama_drop(edited_scene: EditedScene, files: Sequence[Path]) -> bool:
    """Returns whether the files are one HDR image, or one image that has a panorama's shape."""
    if len(files) != 1 or not may_be_sky(edited_scene, files[0]):
        return False
    try:
        return not goes_on_surfaces(files[0]) or has_panorama_shape(*image_size(read_asset(files[0])))
    except AssetError:  # the drop of a material says why
        return False


def use_as_sky(edited_scene: EditedScene, file: Path) -> None:
    """Raises EditError."""
    drop = PanoramaDrop(edited_scene, file)
    drop.aim_at_sky()
    drop.drop()


class PanoramaDrop:
    """Over the sky, the image shows as the sky at once. Over a mesh, it is dropped as any other image is."""

    def __init__(self, edited_scene: EditedScene, file: Path) -> None:
        scene = edited_scene.document.file
        self._edited_scene = edited_scene
        self._file = file
        self._asset = edited_scene.tree.assets.get(read_panorama, scene.url_of(file), scene.folder)  # kept loaded
        self._on_sky: Transaction | None = None
        self._on_mesh: MaterialDrop | None = None

    @property
    def surfaces(self) -> list[SharedMaterialNode]:
        return self._on_mesh.surfaces if self._on_mesh else []

    @property
    def readout(self) -> str:
        return self._on_mesh.readout if self._on_mesh else self._label

    def move(self, pointer: ViewportPointer) -> None:
        is_over_mesh = any(mesh_hits(self._edited_scene.stage.draw_list, pointer.view, pointer.pixel))
        if is_over_mesh and not (self._on_mesh or self._asset.error) and goes_on_surfaces(self._file):
            self.cancel()
            with suppress(EditError):  # a damaged image goes to the sky, whose drop says what is wrong
                self._on_mesh = MaterialDrop(self._edited_scene, [self._file])
        if is_over_mesh and self._on_mesh:
            self._on_mesh.move(pointer)
        else:
            self.aim_at_sky()

    def aim_at_sky(self) -> None:
        if not self._on_sky:
            self.cancel()
            self._on_sky = self._edited_scene.document.begin(self._label)
            write_value(self._on_sky, None, PANORAMA_ADDRESS, self._edited_scene.document.file.url_of(self._file))

    def drop(self) -> None:
        """Raises EditError."""
        if self._on_mesh:
            self._on_mesh.drop()
        elif self._on_sky and self._on_sky.is_open:
            self._edited_scene.tree.panorama.wait_until_loaded()
            if self._asset.error:
                self.cancel()
                raise EditError(f"{self._file.name} can't be the sky. {self._asset.error}")
            self._on_sky.commit()

    def cancel(self) -> None:
        if pending := self._on_sky or self._on_mesh:
            pending.cancel()
        self._on_sky = self._on_mesh = None

    @property
    def _label(self) -> str:
        return f"Use {self._file.name} as the Sky"
