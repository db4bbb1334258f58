"""Labels that show how deeply the selected bodies penetrate other bodies."""

from editor.overlaps import Overlap
from editor.tools.parts import ring
from editor.tools.tool import Mark
from editor.workspace import Workspace
from runtime.geometry.view import View
from runtime.render.inspection import OVERLAP_COLOR

_MOST_LABELS = 4


def depth_marks(overlaps: list[Overlap], workspace: Workspace, view: View) -> list[Mark]:
    selected = set(workspace.physics.scope(workspace.selection.nodes)) if overlaps else set()
    relevant = [overlap for overlap in overlaps if selected & {overlap.body, overlap.other}]
    deepest = sorted(relevant, key=lambda overlap: -overlap.depth)
    marks = [
        Mark(
            OVERLAP_COLOR,
            polygon=ring(view.project(overlap.point), 4),
            text=f"{overlap.depth_text} deep",
            is_alarm=True,
        )
        for overlap in deepest[:_MOST_LABELS]
    ]
    return [mark for mark in marks if mark.is_in_front]
