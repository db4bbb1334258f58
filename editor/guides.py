"""Lines that show where cameras look, what lights and behaviours reach, and where the player last went."""

from collections.abc import Iterator

from editor.workspace import Workspace
from runtime.nodes.cameras import Camera
from runtime.nodes.node import Node
from runtime.render.frame import Guide

_FAINT = (0.55, 0.52, 0.78)
_CHOSEN = (1.0, 0.78, 0.42)
_REACH = (0.45, 0.92, 0.82)
_RUN = (1.0, 0.55, 0.75)
_MOST = 32


def guides_of(workspace: Workspace, looked_through: Node | None = None) -> Iterator[Guide]:
    """Every camera has its own, and any other node has while it is selected."""
    if workspace.options.last_run:
        yield Guide(workspace.last_run, _RUN, is_bold=True)
    selected = workspace.selection.nodes[:_MOST] + ([looked_through] if looked_through else [])
    for node in dict.fromkeys([*workspace.tree.of_type(Camera)[:_MOST], *selected]):
        is_shown = not any(above.hides_subtree for above in node.lineage())
        if is_shown and (segments := node.guide()) is not None:
            yield Guide(segments, _CHOSEN if node in selected else _FAINT, is_bold=node in selected)
    for node in dict.fromkeys(it for top in selected for it in (top, *top.children[:_MOST])):
        if node.behavior and (segments := node.behavior.guide()) is not None:
            yield Guide(segments, _REACH, is_bold=node in selected)
