"""Previews a scene's camera in the viewport, aligns it to the editor's view, and names the axis views."""

import dataclasses

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.transform.world_pose import set_transform_prop, set_world_pose
from diorama.runtime.geometry.free_camera import FreeCamera, OrbitCamera
from diorama.runtime.geometry.view import GAME_SIZE, Size, View
from diorama.runtime.nodes.visual.cameras import Camera

_FRAME_FRACTION = 0.96

# The direction from the target to the camera in each view.
AXIS_VIEWS = {
    "Top": (0, 1, 0),
    "Bottom": (0, -1, 0),
    "Front": (0, 0, 1),
    "Back": (0, 0, -1),
    "Right": (1, 0, 0),
    "Left": (-1, 0, 0),
}


def camera_to_preview(edited_scene: EditedScene) -> Camera | None:
    """Returns the selected camera, or else the game's current camera."""
    return next((node for node in edited_scene.selection.nodes if isinstance(node, Camera)), edited_scene.tree.camera)


def axis_view_name(camera: OrbitCamera) -> str:
    return next((name for name, direction in AXIS_VIEWS.items() if camera.axes[:, 2] @ direction > 0.99999), "")


def preview_view(node: Camera, size: Size) -> View:
    """Returns the view through a camera, zoomed so that the game's whole frame fits in the viewport."""
    view = node.view(node.world_matrix, GAME_SIZE)
    ratios = np.divide(GAME_SIZE, size)
    projection = np.diag([*ratios / ratios.max() * _FRAME_FRACTION, 1, 1]) @ view.projection
    return dataclasses.replace(view, projection=projection, size=size)


def align_camera_to_view(edited_scene: EditedScene, node: Camera, camera: FreeCamera) -> None:
    matrix = node.world_matrix
    if isinstance(camera, OrbitCamera):
        matrix[:3] = np.column_stack([camera.axes * np.linalg.norm(matrix[:3, :3], axis=0), camera.eye])
    else:
        matrix[:3, 3] = camera.target
    with edited_scene.document.begin(f"Align {node.name} to the View") as transaction:
        set_world_pose(transaction, node, matrix)
        if not isinstance(camera, OrbitCamera):
            set_transform_prop(transaction, node, "zoom", round(camera.magnification, 3))
