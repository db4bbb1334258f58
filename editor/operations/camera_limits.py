"""Fits a 2D camera's limits to the level."""

from collections.abc import Sequence

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.transform.world_pose import round_for_file
from diorama.runtime.geometry.free_camera import enclosing_box
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.cameras import Camera2D
from diorama.runtime.scene.json_text import Json

LIMIT_PROPS = ("limitX", "limitY")


def level_bounds(edited_scene: EditedScene) -> Array | None:
    """Returns the lowest and highest x and y of what the level draws, without its scrolling layers, or None."""
    boxes = edited_scene.stage.draw_list.level_bounds()
    return enclosing_box(boxes)[:, :2].round(2) if len(boxes) else None


def cameras_to_limit(edited_scene: EditedScene, nodes: Sequence[Node]) -> list[Camera2D]:
    """Returns the selected 2D cameras, or else the one that the game starts with."""
    selected = [it for it in nodes if isinstance(it, Camera2D)]
    current = edited_scene.tree.camera
    return selected or ([current] if isinstance(current, Camera2D) else [])


def fitted_limits(edited_scene: EditedScene, camera: Node) -> dict[str, Json]:
    """Returns the values of the limit props that hold the camera to the level. Raises EditError."""
    assert isinstance(camera, Camera2D)
    if (bounds := level_bounds(edited_scene)) is None:
        raise EditError("The level draws nothing to fit the camera's limits to.")
    if edited_scene.tree.settings["physics"]["gravity"][1] > 0:  # a low level gets sky above it, and no gap below
        bounds[0, 1] = min(bounds[0, 1], bounds[1, 1] - np.ptp(camera.guide()[..., 1]))
    return dict(zip(LIMIT_PROPS, round_for_file((bounds - camera.limit_origin).T, 2), strict=True))


def fit_camera_limits(edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
    cameras = cameras_to_limit(edited_scene, nodes)
    with edited_scene.document.begin("Fit Camera Limits") as transaction:
        for camera in cameras:
            for prop, limits in fitted_limits(edited_scene, camera).items():
                write_value(transaction, camera, ("props", prop), limits)
        edited_scene.selection.set(cameras)
