"""Renders thumbnails of models, images and scenes, one at a time while the editor is idle."""

from contextlib import closing
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap

from editor.placing import is_scene
from editor.session import Session
from panels.theme import COLORS, icon
from runtime.assets.companions import PICTURE_SUFFIXES
from runtime.game.stage import Stage
from runtime.geometry.free_camera import free_camera
from runtime.host.offscreen import Offscreen
from runtime.physics.world import PhysicsWorld
from runtime.render.frame import Frame
from runtime.render.quality import Quality
from runtime.scene.files import Stamp, stamp_of
from runtime.scene.problems import SceneError
from runtime.scene.scene_file import SceneFile
from runtime.tree.builder import Builder
from runtime.tree.draw_list import DrawList
from runtime.tree.project import Project
from runtime.tree.scene_tree import SceneTree

_SIZE = (144, 128)
_LARGEST_SCENE_BYTES = 300_000
_PAUSE_MILLISECONDS = 25


class Thumbnails(QObject):
    made = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._icons: dict[Path, tuple[Stamp, QIcon]] = {}
        self._wanted: list[Path] = []
        self._loading: tuple[Path, SceneTree] | None = None
        self._offscreen: Offscreen | None = None
        self._timer = QTimer(self, interval=_PAUSE_MILLISECONDS)
        self._timer.timeout.connect(self._work)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def of(self, file: Path) -> QIcon:
        """Returns a file's thumbnail, or a placeholder until `thumbnail_ready`. The newest request is served first."""
        stamp, cached = stamp_of(file), self._icons.get(file)
        if cached is None or cached[0] != stamp:
            placeholder = icon("mdi6.movie-open-outline" if is_scene(file) else "mdi6.file-outline", "off")
            cached = self._icons[file] = (stamp, cached[1] if cached else placeholder)
            self._wanted.append(file)
            self._timer.start()
        return cached[1]

    def close(self) -> None:
        self._timer.stop()
        if self._offscreen:
            self._offscreen.close()

    def _work(self) -> None:
        if self._session.assets.is_busy or self._session.play:
            return
        if self._loading:
            file, tree = self._loading
            self._loading = None
            self._finish(file, self._draw(tree) if is_scene(file) or tree.root.has_real_size else None)
        elif self._wanted:
            self._begin(self._wanted.pop())
        else:
            self._timer.stop()

    def _begin(self, file: Path) -> None:
        stamp = self._icons[file][0]
        if stamp is None or (is_scene(file) and stamp[1] > _LARGEST_SCENE_BYTES):
            return
        self._session.assets.reload_changed()
        try:
            tree = Builder(_showing(file), Project(assets=self._session.assets)).tree
        except SceneError:
            self._finish(file, None)
        else:
            DrawList(tree, editing=True)  # building it starts loading the scene's assets
            self._loading = (file, tree)

    def _finish(self, file: Path, image: QImage | None) -> None:
        thumbnail = QIcon(QPixmap.fromImage(image)) if image else icon("mdi6.file-alert-outline", "warning")
        self._icons[file] = (self._icons[file][0], thumbnail)
        self.made.emit()

    def _draw(self, tree: SceneTree) -> QImage:
        tree.settings["environment"] = tree.settings["environment"] | {"background": COLORS["raised"]}
        self._offscreen = self._offscreen or Offscreen()
        with closing(PhysicsWorld(tree, simulate=False)) as physics:
            stage, camera = Stage(physics, editing=True), free_camera(tree.dimension)
            camera.frame(stage.boxes(), _SIZE, closest=0.01)
            frame = Frame(stage.draw_list, physics, camera.view(_SIZE), tree.poses.matrices, fog=False)
            frame.detail = Quality.LOW.detail(is_software=True, is_still=True)
            return self._offscreen.draw(frame)


def _showing(file: Path) -> SceneFile:
    if is_scene(file):
        return SceneFile.read(file)
    kind, prop = ("Sprite2D", "texture") if file.suffix.lower() in PICTURE_SUFFIXES else ("ModelInstance3D", "model")
    return SceneFile({"root": {"name": "It", "type": kind, "props": {prop: f"./{file.name}"}}}, file)
