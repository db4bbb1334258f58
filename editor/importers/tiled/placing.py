"""Places a Tiled map in the open scene."""

from pathlib import Path

from diorama.editor.assets.instantiate import AssetDrop
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.importers.built_in import TILED
from diorama.editor.importers.writing import edited_files, write_import
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.scene_file import SUFFIX

MAP_SUFFIXES = (*TILED.suffixes, ".json")


def place_map(edited_scene: EditedScene, file: Path) -> list[str]:
    """Imports a map as a scene of its own, and adds an instance of that to the open scene, as one undo step.

    Returns the import's warnings. Raises EditError.
    """
    if edited_scene.tree.dimension != 2:
        raise EditError("A Tiled map goes into a 2D scene.")
    own_path = edited_scene.document.path
    destination = (own_path or file).with_name(file.stem + SUFFIX)
    if destination == own_path:
        destination = destination.with_name(f"{file.stem}-map{SUFFIX}")
    try:
        plan = TILED.plan(file, destination)
        if plan.destination in edited_files(plan):
            raise EditError(f"{destination.name} holds other work. Use File > Import to choose another name.")
        write_import(plan)
    except SceneError as error:
        raise EditError(f"{Path(error.problems[0].file).name}: {error.cause}") from None
    AssetDrop(edited_scene, [plan.destination]).drop()
    return [it.message for it in plan.warnings]
