"""Renders thumbnails of models, images, tile sets, materials, sounds and scenes, one at a time while idle."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QIcon, QImage, QPixmap

from diorama.editor.assets.instantiate import is_scene
from diorama.editor.assets.loader import AssetLoader
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.tile_sets.new_files import is_tile_set
from diorama.panels.assets.kinds import is_sound, kind_icon, split_name
from diorama.panels.assets.waveform import Waveform, read_waveform, waveform_thumbnail
from diorama.panels.materials.preview import material_preview_scene
from diorama.panels.theme import COLORS, icon
from diorama.panels.tile_sets.thumbnail import tile_set_thumbnail
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES, MODEL_SUFFIXES
from diorama.runtime.assets.library import Asset
from diorama.runtime.assets.material_format import is_material
from diorama.runtime.assets.sounds import SOUND_SUFFIXES
from diorama.runtime.geometry.free_camera import free_camera
from diorama.runtime.host.view.offscreen import OffscreenRenderer
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.quality import Quality
from diorama.runtime.scene.fields.references import FileKind
from diorama.runtime.scene.files import FileStamp, file_stamp
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME
from diorama.runtime.scene.scene_file import SUFFIX, SceneFile
from diorama.runtime.tree.drawing.draw_list import DrawList
from diorama.runtime.tree.files.finder import file_uses
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.loading.project import Project
from diorama.runtime.tree.scene_tree import SceneTree

_SIZE = (144, 128)
_SUFFIXES = (".json", *IMAGE_SUFFIXES, *MODEL_SUFFIXES, *SOUND_SUFFIXES)
# A larger scene keeps its plain icon, since its thumbnail would hold the window up or load much art.
_MAX_SCENE_BYTES = 300_000
_MAX_SCENE_NODES = 500
_MAX_SCENE_ASSETS = 50
_MAX_SCENE_ASSET_BYTES = 32 * 2**20
_INTERVAL_MILLISECONDS = 25


class Thumbnails(QObject):
    thumbnail_ready = Signal()

    def __init__(self, play_mode: PlayMode, assets: AssetLoader, parent: QObject) -> None:
        super().__init__(parent)
        self._play_mode = play_mode
        self._assets = assets
        self._icons: dict[Path, tuple[FileStamp, QIcon]] = {}
        self._pending: list[Path] = []
        self._loading: tuple[Path, DrawList] | None = None
        self._loading_sound: tuple[Path, Asset[Waveform]] | None = None
        self._offscreen: OffscreenRenderer | None = None
        self._timer = QTimer(self, interval=_INTERVAL_MILLISECONDS)
        self._timer.timeout.connect(self._process_next)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def icon_for(self, file: Path) -> QIcon:
        """Returns a file's thumbnail, or a placeholder until `thumbnail_ready`. The newest request is served first."""
        if not file.name.lower().endswith(_SUFFIXES) or file.name == PROJECT_FILE_NAME:
            return kind_icon(file)
        stamp, cached = file_stamp(file), self._icons.get(file)
        if cached is None or cached[0] != stamp:
            cached = self._icons[file] = (stamp, cached[1] if cached else kind_icon(file))
            self._pending.append(file)
            self._timer.start()
        return cached[1]

    def close(self) -> None:
        self._timer.stop()
        if self._offscreen:
            self._offscreen.close()

    def _process_next(self) -> None:
        if self._assets.library.is_busy or self._play_mode.run:
            return
        if self._loading:
            file, draw_list = self._loading
            tree = draw_list.tree
            self._loading = None
            if is_scene(file) and not len(draw_list.world_bounds()):  # such as a HUD, whose picture would be blank
                return
            is_loaded = getattr(tree.root, "shared_material", None) if is_material(file) else tree.root.has_real_size
            self._finish(file, self._render(draw_list) if is_scene(file) or is_loaded else None)
        elif self._loading_sound:
            file, sound = self._loading_sound
            self._loading_sound = None
            self._finish(file, waveform_thumbnail(sound.value, _SIZE) if sound.value else None)
        elif self._pending:
            self._start_loading(self._pending.pop())
        else:
            self._timer.stop()

    def _start_loading(self, file: Path) -> None:
        stamp = self._icons[file][0]
        if stamp is None or (is_scene(file) and stamp[1] > _MAX_SCENE_BYTES):
            return
        if is_tile_set(file):
            self._finish(file, tile_set_thumbnail(file, _SIZE))
            return
        self._assets.library.reload_changed()
        if is_sound(file):
            self._loading_sound = (file, self._assets.library.get(read_waveform, f"./{file.name}", file.parent))
            return
        try:
            scene, project = _preview_scene(file), Project(assets=self._assets.library)
            if project.size_of(scene).nodes > _MAX_SCENE_NODES:
                return
            tree = TreeBuilder(scene, project).tree
        except SceneError:
            if not is_scene(file) or split_name(file)[1].lower() == SUFFIX:  # other JSON need not be a scene
                self._finish(file, None)
        else:
            if not is_scene(file) or _has_light_assets(tree):
                self._loading = (file, DrawList(tree, editing=True))  # building it starts loading the scene's assets

    def _finish(self, file: Path, image: QImage | None) -> None:
        thumbnail = QIcon(QPixmap.fromImage(image)) if image else icon("mdi6.file-alert-outline", "warning")
        self._icons[file] = (self._icons[file][0], thumbnail)
        self.thumbnail_ready.emit()

    def _render(self, draw_list: DrawList) -> QImage:
        tree = draw_list.tree
        environment = tree.settings["environment"] | {"background": COLORS["raised"]}
        tree.scope.settings = tree.settings | {"environment": environment}
        self._offscreen = self._offscreen or OffscreenRenderer()
        bounds, camera = draw_list.world_bounds(), free_camera(tree.dimension)
        fill = 0.62 if is_material(tree.scope.file.path) else 1  # a sphere is far from filling its box
        camera.frame(bounds * fill if len(bounds) else np.zeros((1, 2, 3)), _SIZE, closest=0.01)
        frame = Frame(draw_list, None, camera.view(_SIZE), tree.poses.matrices, fog=False)
        frame.render_settings = Quality.LOW.render_settings(is_software=True, is_still=True)
        return self._offscreen.draw(frame)


def _has_light_assets(tree: SceneTree) -> bool:
    files = {use.path for use in file_uses(tree) if use.kind is FileKind.ASSET and use.path}
    if len(files) > _MAX_SCENE_ASSETS:
        return False
    return sum(stamp[1] for file in files if (stamp := file_stamp(file))) <= _MAX_SCENE_ASSET_BYTES


def _preview_scene(file: Path) -> SceneFile:
    if is_scene(file):
        return SceneFile.read(file)
    if is_material(file):
        return material_preview_scene(file)
    # An AnimatedSprite2D shows the first frame of an Aseprite file, and the whole of any other image.
    kind, prop = (
        ("AnimatedSprite2D", "texture") if file.suffix.lower() in IMAGE_SUFFIXES else ("ModelInstance3D", "model")
    )
    return SceneFile({"root": {"name": "It", "type": kind, "props": {prop: f"./{file.name}"}}}, file)
