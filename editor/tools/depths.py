"""Labels that say how deep the selected bodies are in others."""

from editor.overlaps import Overlap
from editor.tools.parts import ring
from editor.tools.tool import Mark
from editor.workspace import Workspace
from runtime.geometry.view import View
from runtime.render.inspection import OVERLAP_COLOR

_MOST_LABELS = 4


def depth_marks(overlaps: list[Overlap], workspace: Workspace, view: View) -> list[Mark]:
    selected = set(workspace.physics.scope(workspace.selection.nodes)) if overlaps else set()
    deepest = sorted((it for it in overlaps if selected & {it.body, it.other}), key=lambda it: -it.depth)
    marks = [
        Mark(OVERLAP_COLOR, polygon=ring(view.project(it.point), 4), text=f"{it.depth_text} deep", is_alarm=True)
        for it in deepest[:_MOST_LABELS]
    ]
    return [mark for mark in marks if mark.is_in_front]
