"""Builds the mesh colliders of the next game while the editor is idle, so that Play need not wait for them."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer

from diorama.editor.play.play_mode import PlayMode
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.editor.time_slicer import TimeSlicer
from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.geometry.shapes import TriangleMesh

MIN_SCENE_TRIANGLES = 30_000  # fewer take Play under a tenth of a second

_MAX_MESH_TRIANGLES = 50_000  # a mesh is built in one piece, so a larger one would hold the window up
_DELAY_MILLISECONDS = 200


class MeshPreparation(QObject):
    def __init__(self, scenes: OpenScenes, play_mode: PlayMode, assets: AssetLibrary) -> None:
        super().__init__()
        self.is_busy = False
        self._scenes = scenes
        self._play_mode = play_mode
        self._assets = assets
        self._has_prepared = False
        self._slicer = TimeSlicer(self)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._start_if_idle)
        for signal in (scenes.edited, scenes.rebuilt, play_mode.changed):
            signal.connect(self.schedule)
        play_mode.about_to_start.connect(self.schedule)
        self.schedule()

    def schedule(self) -> None:
        """Interrupts the work, and goes on with it once the user has paused."""
        self.is_busy = True
        self._slicer.stop()
        self._timer.start()

    def close(self) -> None:
        self._timer.blockSignals(True)
        self._slicer.stop()
        self._discard()

    def _start_if_idle(self) -> None:
        if self._play_mode.run:
            self.is_busy = False
        elif self._assets.is_busy or self._scenes.current.document.has_open_transaction:
            self.schedule()
        else:
            self._slicer.start_later(self._prepare())

    def _prepare(self) -> Iterator[None]:
        shapes = (collider.placed.shape for collider in self._scenes.current.physics.colliders)
        meshes = {it for it in shapes if isinstance(it, TriangleMesh) and len(it.triangles) <= _MAX_MESH_TRIANGLES}
        if sum(len(it.triangles) for it in meshes) < MIN_SCENE_TRIANGLES:
            self._discard()
        else:
            from diorama.runtime.physics.bullet.prepared_meshes import prepared_meshes  # a 2D scene needs no Bullet

            self._has_prepared = True
            yield from prepared_meshes.prepare(meshes)
        self.is_busy = False

    def _discard(self) -> None:
        if self._has_prepared:
            from diorama.runtime.physics.bullet.prepared_meshes import prepared_meshes

            prepared_meshes.discard()
