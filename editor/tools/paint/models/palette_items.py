"""The models and prefabs that a grid map or a scatter offers to its brushes."""

from collections.abc import Callable
from pathlib import Path
from weakref import WeakKeyDictionary

from diorama.editor.tools.paint.palettes import PaletteFile
from diorama.runtime.nodes.core.node import Node, NodeKey
from diorama.runtime.nodes.protocols import NodeTree
from diorama.runtime.nodes.scatter.model_copies import ModelCopies
from diorama.runtime.nodes.scatter.scatter_3d import Scatter3D

_prefabs_by_tree: WeakKeyDictionary[NodeTree, dict[NodeKey, dict[Path, None]]] = WeakKeyDictionary()


def palette_files(node: ModelCopies) -> list[PaletteFile]:
    """Returns the node's models in their order, and then its prefabs."""
    models = []
    for index, text in enumerate(node.get("models")):
        asset = file.asset if (file := node.model_file(index)) else None
        path = asset.source if asset and isinstance(asset.source, Path) else None
        models.append(PaletteFile(path.stem if path else text[:40] or "None", path, index))
    prefabs = offered_prefabs(node) if isinstance(node, Scatter3D) else {}
    return [*models, *(PaletteFile(path.name.split(".")[0], path, None) for path in prefabs)]


def offered_prefabs(node: Scatter3D) -> dict[Path, None]:
    """Returns a scatter's prefabs as an ordered set, which the caller may change.

    The file records only their copies. A prefab that has none is remembered until the scene is closed.
    """
    prefabs = _prefabs_by_tree.setdefault(node.tree, {}).setdefault(node.key, {})
    prefabs.update(dict.fromkeys(prefab_copies(node).values()))
    return prefabs


def follow_moved_prefabs(tree: NodeTree, new_path: Callable[[Path], Path]) -> None:
    """Gives the prefabs that a scene's scatters remember their paths after a move."""
    by_node = _prefabs_by_tree.get(tree, {})
    for key, prefabs in by_node.items():
        by_node[key] = dict.fromkeys(map(new_path, prefabs))


def prefab_copies(node: Scatter3D) -> dict[Node, Path]:
    """Returns the scatter's children that are instances, each with its prefab."""
    return {it: it.sources[1].scope.file.path for it in node.children if it.is_instance and not it.key.inner}
