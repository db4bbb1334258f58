"""Helper lines for the viewport: camera frustums, the ranges of lights and behaviours, and the player's last path."""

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


def guides_of(workspace: Workspace, preview_camera: Node | None = None) -> Iterator[Guide]:
    """Yields the helper lines of every camera, and of other nodes while they are selected."""
    if workspace.options.last_run:
        yield Guide(workspace.last_run, _RUN, is_bold=True)
    selected = workspace.selection.nodes[:_MOST]
    if preview_camera:
        selected.append(preview_camera)
    for node in dict.fromkeys([*workspace.tree.of_type(Camera)[:_MOST], *selected]):
        is_shown = not any(ancestor.hides_subtree for ancestor in node.lineage())
        if is_shown and (segments := node.guide()) is not None:
            yield Guide(segments, _CHOSEN if node in selected else _FAINT, is_bold=node in selected)
    for node in dict.fromkeys(it for top in selected for it in (top, *top.children[:_MOST])):
        if node.behavior and (segments := node.behavior.guide()) is not None:
            yield Guide(segments, _REACH, is_bold=node in selected)
