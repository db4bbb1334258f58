"""Helper lines for the viewport: camera frustums, the ranges of lights and behaviours, and the player's last path."""

from collections.abc import Iterator

from diorama.editor.edited_scene import EditedScene
from diorama.editor.transform.parallax_view import drawn_shift
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.guides import segments_from
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.cameras import Camera
from diorama.runtime.render.frame import HelperLines

_UNSELECTED_COLOR = (0.55, 0.52, 0.78)
_SELECTED_COLOR = (1.0, 0.78, 0.42)
_BEHAVIOR_COLOR = (0.45, 0.92, 0.82)
_PLAYER_PATH_COLOR = (1.0, 0.55, 0.75)
_MAX_NODES = 32


def helper_lines_of(
    edited_scene: EditedScene, preview_camera: Node | None = None, view: View | None = None
) -> Iterator[HelperLines]:
    """Yields the helper lines of every camera, and of other nodes while they are selected."""

    def as_drawn(segments: Array, node: Node) -> Array:
        if view is None or isinstance(node, Camera):
            return segments
        return segments + drawn_shift(edited_scene.stage, node, view)

    if edited_scene.options.last_run:
        yield HelperLines(edited_scene.player_path, _PLAYER_PATH_COLOR, is_bold=True)
    selected = edited_scene.selection.nodes[:_MAX_NODES]
    if preview_camera:
        selected.append(preview_camera)
    for node in dict.fromkeys([*edited_scene.tree.of_type(Camera)[:_MAX_NODES], *selected]):
        is_shown = not any(ancestor.hides_subtree for ancestor in node.self_and_ancestors())
        if is_shown and (segments := segments_from(node.guide, node)) is not None:
            yield HelperLines(
                as_drawn(segments, node),
                _SELECTED_COLOR if node in selected else _UNSELECTED_COLOR,
                is_bold=node in selected,
            )
    for node in dict.fromkeys(it for top in selected for it in (top, *top.children[:_MAX_NODES])):
        if node.behavior and (segments := segments_from(node.behavior.guide, node)) is not None:
            yield HelperLines(as_drawn(segments, node), _BEHAVIOR_COLOR, is_bold=node in selected)
