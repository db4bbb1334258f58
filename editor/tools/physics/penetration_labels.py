"""Labels that show how deeply the selected bodies penetrate other bodies."""

from diorama.editor.checks.penetrations import BodyPenetration
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tools.common.gizmo_parts import circle_points
from diorama.editor.tools.tool import OverlayItem
from diorama.runtime.geometry.view import View
from diorama.runtime.render.debug_draw_options import OVERLAP_COLOR

_MAX_LABELS = 4


def penetration_labels(overlaps: list[BodyPenetration], edited_scene: EditedScene, view: View) -> list[OverlayItem]:
    selected = set(edited_scene.physics.bodies_for_selection(edited_scene.selection.nodes)) if overlaps else set()
    relevant = [overlap for overlap in overlaps if selected & {overlap.body, overlap.other}]
    deepest = sorted(relevant, key=lambda overlap: -overlap.depth)
    marks = [
        OverlayItem(
            OVERLAP_COLOR,
            polygon=circle_points(view.project(overlap.point), 4),
            text=f"{overlap.depth_text} deep",
            is_warning=True,
        )
        for overlap in deepest[:_MAX_LABELS]
    ]
    return [mark for mark in marks if mark.is_in_front_of_camera]
