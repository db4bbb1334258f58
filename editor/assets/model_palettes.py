"""Makes grid maps and scatters from files, and adds, replaces and removes the files in their palettes."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from diorama.editor.assets.cell_guess import guess_cell
from diorama.editor.assets.instantiate import AssetKeys
from diorama.editor.document.property_layers import write_prop_or_default
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.arrange import default_parent
from diorama.editor.operations.hierarchy import insert_node, remove_nodes
from diorama.editor.operations.instances import node_name_for
from diorama.editor.tools.paint.models.base import rows_prop
from diorama.editor.tools.paint.models.palette_items import offered_prefabs, palette_files, prefab_copies
from diorama.editor.tools.paint.palettes import PaletteFile
from diorama.runtime.assets.dependencies import MODEL_SUFFIXES
from diorama.runtime.nodes.scatter.grid_map import GridMap3D
from diorama.runtime.nodes.scatter.model_copies import MODEL_COLUMN, ModelCopies
from diorama.runtime.nodes.scatter.scatter_3d import Scatter3D
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.scene.json_address import MISSING, as_json
from diorama.runtime.scene.scene_file import SUFFIX

MAX_PALETTE_FILES = 500


def palette_suffixes(kind: type[ModelCopies]) -> tuple[str, ...]:
    return (*MODEL_SUFFIXES, SUFFIX) if issubclass(kind, Scatter3D) else tuple(MODEL_SUFFIXES)


def files_for_palette(kind: type[ModelCopies], paths: Sequence[Path]) -> list[Path]:
    """Returns the files that such a node can paint. A folder stands for the models that are directly in it."""
    files = []
    for path in paths:
        if path.is_dir():
            files += sorted(it for it in path.glob("*") if it.name.lower().endswith(MODEL_SUFFIXES))
        elif path.name.lower().endswith(palette_suffixes(kind)):
            files.append(path)
    return list(dict.fromkeys(files))


def add_painted_node(edited_scene: EditedScene, kind: type[ModelCopies], paths: Sequence[Path]) -> None:
    """Adds an empty grid map or scatter with these files in its palette, and selects it. Raises EditError."""
    title = "Grid Map" if kind is GridMap3D else "Scatter"
    is_one_thing = len(paths) == 1 and (kind is Scatter3D or paths[0].is_dir())
    raw = {"name": node_name_for(paths[0]) if is_one_thing else title.replace(" ", ""), "type": kind.__name__}
    with edited_scene.document.begin(f"Add {title}") as transaction:
        node = insert_node(edited_scene, transaction, raw, default_parent(edited_scene))
        assert isinstance(node, ModelCopies)
        _add_files(edited_scene, transaction, node, paths)
    edited_scene.selection.set([node])


def add_to_palette(edited_scene: EditedScene, node: ModelCopies, paths: Sequence[Path]) -> None:
    """Raises EditError."""
    with edited_scene.document.begin("Add to the Palette") as transaction:
        _add_files(edited_scene, transaction, node, paths)


def replace_in_palette(edited_scene: EditedScene, node: ModelCopies, index: int, file: Path) -> None:
    """Makes every copy of one of the node's models show another file."""
    with edited_scene.document.begin(f"Use {file.name}") as transaction:
        models = list(node.get("models"))
        models[index] = AssetKeys(edited_scene, transaction).key_of(file, ModelInstance3D.model)
        _write_models(edited_scene, transaction, node, models)


def remove_from_palette(edited_scene: EditedScene, node: ModelCopies, file: PaletteFile) -> None:
    """Removes a model or a prefab, with all its copies."""
    with edited_scene.document.begin(f"Remove {file.label}") as transaction:
        if file.model_index is not None:
            _remove_model(edited_scene, transaction, node, file.model_index)
        elif isinstance(node, Scatter3D) and file.path:
            copies = [copy for copy, prefab in prefab_copies(node).items() if prefab == file.path]
            if warning := remove_nodes(edited_scene, transaction, copies):
                edited_scene.warned.emit(warning)
            offered_prefabs(node).pop(file.path, None)


def _add_files(edited_scene: EditedScene, transaction: Transaction, node: ModelCopies, paths: Sequence[Path]) -> None:
    if not (files := files_for_palette(type(node), paths)):
        raise EditError(f"A {type(node).__name__} takes these files: {', '.join(palette_suffixes(type(node)))}.")
    present = palette_files(node)
    present_paths = {it.path for it in present}
    files = [it for it in files if it not in present_paths]
    if len(present) + len(files) > MAX_PALETTE_FILES:
        raise EditError(f"A palette can hold {MAX_PALETTE_FILES} files, and that is {len(present) + len(files):,}.")
    prefabs = [it for it in files if it.name.lower().endswith(SUFFIX)]
    assets = AssetKeys(edited_scene, transaction)
    if keys := [assets.key_of(it, ModelInstance3D.model) for it in files if it not in prefabs]:
        _write_models(edited_scene, transaction, node, [*node.get("models"), *keys])
    if isinstance(node, Scatter3D):
        offered_prefabs(node).update(dict.fromkeys(prefabs))
    elif isinstance(node, GridMap3D) and not present and not node.cells and "cellSize" not in node.values:
        _fit_cells_to_models(transaction, node)


def _fit_cells_to_models(transaction: Transaction, node: GridMap3D) -> None:
    bounds = []
    for file in filter(None, map(node.model_file, range(len(node.get("models"))))):
        transaction.raise_if_cancelled()
        file.wait_until_loaded()
        bounds += [file.value.bounds] if file.value else []
    if bounds:
        size, offset = guess_cell(np.array(bounds))
        write_prop_or_default(transaction, node, "cellSize", as_json(size, 4))
        write_prop_or_default(transaction, node, "modelOffset", as_json(offset, 4) if any(offset) else MISSING)


def _remove_model(edited_scene: EditedScene, transaction: Transaction, node: ModelCopies, index: int) -> None:
    rows = node.rows[node.rows[:, MODEL_COLUMN].round() != index]
    rows[:, MODEL_COLUMN] -= rows[:, MODEL_COLUMN].round() > index
    _write_models(edited_scene, transaction, node, [it for at, it in enumerate(node.get("models")) if at != index])
    for name, value in rows_prop(node, rows).items():
        write_prop_or_default(transaction, node, name, value)


def _write_models(edited_scene: EditedScene, transaction: Transaction, node: ModelCopies, models: list[str]) -> None:
    if node.get("models") and node.prop_layer_of("models").scope is not edited_scene.tree.scope:
        raise EditError(f"The models of '{node.name}' are listed in its prefab. Open the prefab to change them.")
    write_prop_or_default(transaction, node, "models", models or MISSING)
