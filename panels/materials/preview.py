"""Shows a material file on a sphere or a cube."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent

from diorama.panels.theme import COLORS
from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.free_camera import OrbitCamera
from diorama.runtime.host.view.gl_widget import GLWidget
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.render.frame import Frame
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.loading.builder import TreeBuilder

PREVIEW_METRES = 2
_SIZES = {"sphere": [PREVIEW_METRES / 2] * 3, "box": [PREVIEW_METRES] * 3}
_DISTANCES = {"sphere": 3.0, "box": 4.6}
_NEAREST, _FARTHEST = 2.0, 12.0


def material_preview_scene(file: Path) -> SceneFile:
    """Returns a scene whose root is a sphere with the material."""
    sun = {"name": "Sun", "type": "DirectionalLight3D", "props": {"position": [1.5, 4, 4], "intensity": 2.4}}
    props = {"mesh": "sphere", "size": _SIZES["sphere"], "materialFile": f"./{file.name}"}
    root = {"name": "It", "type": "MeshInstance3D", "props": props, "children": [sun]}
    environment = {"background": COLORS["raised"], "ambient": {"intensity": 1}}
    return SceneFile({"environment": environment, "root": root}, file)


class MaterialPreview(GLWidget):
    """It has an asset library of its own, so it follows the file during Play too."""

    def __init__(self, file: Path) -> None:
        super().__init__()
        self._tree = TreeBuilder(material_preview_scene(file)).tree
        self._stage = Stage(PhysicsWorld(self._tree, simulate=False), editing=False)
        self._camera = OrbitCamera()
        self._last_position = QPointF()
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.show_shape("box")

    def show_shape(self, shape: str) -> None:
        self._tree.root.set("mesh", shape)
        self._tree.root.set("size", _SIZES[shape])
        self._camera.distance = _DISTANCES[shape]
        self.update()

    def reload(self) -> None:
        self._tree.assets.reload_changed()
        self.update()

    def dispose(self) -> None:
        self.release()
        self._stage.physics.close()

    def frame(self) -> Frame:
        stage = self._stage
        return Frame(stage.draw_list, stage.physics, self._camera.view(self.view_size), self._tree.poses.matrices)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last_position = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            moved, self._last_position = event.position() - self._last_position, event.position()
            self._camera.orbit(np.array([moved.x(), moved.y()]))
            self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        distance = self._camera.distance * 0.9 ** (event.angleDelta().y() / 120)
        self._camera.distance = min(max(distance, _NEAREST), _FARTHEST)
        self.update()
