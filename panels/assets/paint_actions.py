"""The entries of the Assets panel's context menu that start a grid map or a scatter."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from diorama.editor.assets.model_palettes import add_painted_node, files_for_palette
from diorama.editor.session import Session
from diorama.panels.theme import icon
from diorama.runtime.nodes.scatter.grid_map import GridMap3D
from diorama.runtime.nodes.scatter.model_copies import ModelCopies
from diorama.runtime.nodes.scatter.scatter_3d import Scatter3D


def add_paint_actions(
    menu: QMenu, session: Session, paths: Sequence[Path], run_edit: Callable[[Callable[[], None]], None]
) -> None:
    """Adds the entries that suit these files and folders, if any do."""
    if session.scenes.current.tree.dimension != 3:
        return
    for kind, verb in ((GridMap3D, "New Grid Map"), (Scatter3D, "New Scatter")):
        if files := files_for_palette(kind, paths):
            text = f"{verb} from These {len(files):,} Files" if len(files) > 1 else f"{verb} from This File"
            menu.addAction(icon(kind.icon), text, partial(run_edit, partial(_start_painting, session, kind, paths)))


def _start_painting(session: Session, kind: type[ModelCopies], paths: Sequence[Path]) -> None:
    add_painted_node(session.scenes.current, kind, paths)
    for brush in session.toolbox.available_brushes[:1]:
        session.toolbox.select(brush)
