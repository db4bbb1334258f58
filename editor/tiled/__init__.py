"""Imports a map from the Tiled editor into a 2D scene."""

from functools import partial
from pathlib import Path

from editor.access import Refused
from editor.arranging import group_at
from editor.placing import asset_key
from editor.structure import insert
from editor.workspace import Workspace
from runtime.nodes.sprites import Sprite2D

SUFFIXES = (".tmx", ".tmj", ".json")


def import_map(workspace: Workspace, file: Path) -> list[str]:
    """Imports a map under one new node, as one undo step.

    Returns a line for each kind of feature that was skipped. Raises EditError.
    """
    from editor.tiled.layers import Conversion, read_map  # so that starting the editor does not wait for the library

    if workspace.tree.dimension != 2:
        raise Refused("A Tiled map goes into a 2D scene.")
    tiled = read_map(file)
    with workspace.document.begin(f"Import {file.name}") as transaction:
        converter = Conversion(tiled, partial(asset_key, workspace, transaction, link=Sprite2D.texture))
        root = insert(workspace, transaction, converter.whole(), group_at(workspace))
    workspace.selection.set([root])
    return converter.left_out.lines()
