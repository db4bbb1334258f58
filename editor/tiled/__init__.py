"""Brings a map from the Tiled editor into a 2D scene."""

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
    """As one node, in one undo step. Gives a line for each kind of thing that was left out. Raises Refused."""
    from editor.tiled.layers import Conversion, read_map  # so that starting the editor does not wait for the library

    if workspace.tree.dimension != 2:
        raise Refused("A Tiled map goes into a 2D scene.")
    tiled = read_map(file)
    with workspace.document.begin(f"Import {file.name}") as transaction:
        conversion = Conversion(tiled, partial(asset_key, workspace, transaction, link=Sprite2D.texture))
        top = insert(workspace, transaction, conversion.whole(), group_at(workspace))
    workspace.selection.set([top])
    return conversion.left_out.lines()
