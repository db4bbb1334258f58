"""Previews a scene's camera in the viewport, aligns it to the editor's view, and names the axis views."""

import dataclasses

import numpy as np

from editor.placement import put, set_world_pose
from editor.workspace import Workspace
from runtime.geometry.free_camera import OrbitCamera
from runtime.geometry.view import Size, View
from runtime.nodes.cameras import GAME_SIZE, Camera

_FRAME_SHARE = 0.96

# The direction from the target to the camera in each view.
SIDES = {
    "Top": (0, 1, 0),
    "Bottom": (0, -1, 0),
    "Front": (0, 0, 1),
    "Back": (0, 0, -1),
    "Right": (1, 0, 0),
    "Left": (-1, 0, 0),
}


def chosen_camera(workspace: Workspace) -> Camera | None:
    """Returns the selected camera, or else the game's current camera."""
    return next((node for node in workspace.selection.nodes if isinstance(node, Camera)), workspace.tree.camera)


def side_shown(camera: OrbitCamera) -> str:
    return next((name for name, direction in SIDES.items() if camera.axes[:, 2] @ direction > 0.99999), "")


def view_through(node: Camera, size: Size) -> View:
    """Returns the view through a camera, zoomed so that the game's whole frame fits in the viewport."""
    view = node.view(node.world_matrix, GAME_SIZE)
    ratios = np.divide(GAME_SIZE, size)
    projection = np.diag([*ratios / ratios.max() * _FRAME_SHARE, 1, 1]) @ view.projection
    return dataclasses.replace(view, projection=projection, size=size)


def align_camera(workspace: Workspace, node: Camera) -> None:
    camera, matrix = workspace.camera, node.world_matrix
    if isinstance(camera, OrbitCamera):
        matrix[:3] = np.column_stack([camera.axes * np.linalg.norm(matrix[:3, :3], axis=0), camera.eye])
    else:
        matrix[:3, 3] = camera.target
    with workspace.document.begin(f"Align {node.name} to the View") as transaction:
        set_world_pose(transaction, node, matrix)
        if not isinstance(camera, OrbitCamera):
            put(transaction, node, "zoom", round(camera.magnification, 3))
