"""Decides what to build of the next game, and when."""

import gc

from PySide6.QtCore import QObject, QTimer

from diorama.editor.checks.runner import CheckRunner
from diorama.editor.edited_scene import EditedScene
from diorama.editor.play.preparation.prepared_game import PreparedGame, can_prepare
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.editor.time_slicer import TimeSlicer, promote_objects
from diorama.runtime.geometry.shapes import TriangleMesh
from diorama.runtime.nodes.core.node import is_slow_to_generate
from diorama.runtime.nodes.physics.bodies import body_of
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.steps import Steps
from diorama.runtime.tree.loading.project import MAX_ELEMENTS

MIN_NODES = 2_000  # with fewer, Play is quick anyway, and not worth the memory
MIN_SCENE_TRIANGLES = 30_000  # fewer take Play under a tenth of a second

_MAX_NODES = 30_000  # some steps visit every node, and would hold the window up
_MAX_MESH_TRIANGLES = 50_000  # a mesh is built in one piece, so a larger one would too
_DELAY_MILLISECONDS = 400


class GamePreparation(QObject):
    """Keeps a `PreparedGame` of the current scene, and its mesh colliders. Only the meshes outlast an edit."""

    def __init__(self, scenes: OpenScenes, checks: CheckRunner) -> None:
        super().__init__()
        self.is_busy = False
        self._scenes = scenes
        self._checks = checks
        self._game: PreparedGame | None = None
        self._outdated: list[PreparedGame] = []
        self._has_prepared_meshes = False
        self._slicer = TimeSlicer(self)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._start_if_idle)
        self._is_playing = False
        for signal in (scenes.edited, scenes.rebuilt, scenes.previewed):
            signal.connect(self.invalidate)
        self.invalidate()

    def invalidate(self) -> None:
        """Starts again once the user has paused. It costs nothing now, since even freeing the old game waits."""
        if self._game:
            self._outdated.append(self._game)
            self._game = None
        self.is_busy = True
        self._slicer.stop()
        self._timer.start()

    def set_playing(self, is_playing: bool) -> None:
        self._is_playing = is_playing
        self.invalidate()

    def take(self) -> PreparedGame | None:
        """Returns the game of the scene as it is now, which may be unfinished. The caller then owns it."""
        game, self._game = self._game, None
        self.invalidate()
        for outdated in self._outdated:
            outdated.close()  # the new game reuses its physics client
        return game

    def close(self) -> None:
        self._timer.blockSignals(True)
        if game := self.take():
            game.close()
        self._discard_meshes()

    def _start_if_idle(self) -> None:
        edited_scene = self._scenes.current
        is_waiting = edited_scene.project.assets.is_busy or edited_scene.document.has_open_transaction
        if self._is_playing:
            self.is_busy = False
        elif is_waiting or not self._checks.is_up_to_date:
            self._timer.start()
        else:
            self._slicer.start_later(self._prepare())

    def _prepare(self) -> Steps[None]:
        while self._outdated:
            for _ in self._outdated[0].freeing_steps:  # `yield from` would end them when this is interrupted
                yield
            del self._outdated[0]
        edited_scene = self._scenes.current
        meshes = {shape for it in edited_scene.physics.colliders if isinstance(shape := it.placed.shape, TriangleMesh)}
        yield from self._prepare_meshes({it for it in meshes if len(it.triangles) <= _MAX_MESH_TRIANGLES})
        has_heavy_meshes = _triangle_count(meshes) >= MIN_SCENE_TRIANGLES
        if (has_heavy_meshes or len(edited_scene.tree.nodes) >= MIN_NODES) and self._can_prepare_game():
            # A world uses up the prepared meshes, which would then have to be built again after each edit.
            yield from self._prepare_game(with_physics=not has_heavy_meshes and _suits_a_prepared_world(edited_scene))
        self.is_busy = False

    def _prepare_game(self, with_physics: bool) -> Steps[None]:
        gc.collect(0)  # or the garbage of the latest edits would be promoted too
        game = self._game = PreparedGame(self._scenes.current, with_physics)
        try:
            for _ in game.steps:
                promote_objects()
                yield
        except SceneError:  # the scene is past a limit, which Play will report
            self._game = None

    def _can_prepare_game(self) -> bool:
        edited_scene = self._scenes.current
        return (
            len(edited_scene.tree.nodes) <= _MAX_NODES
            and sum(it.generated_element_count for it in edited_scene.tree.nodes.values()) <= MAX_ELEMENTS
            and self._checks.has_passed
            and can_prepare(edited_scene, self._scenes.all)
        )

    def _prepare_meshes(self, meshes: set[TriangleMesh]) -> Steps[None]:
        if _triangle_count(meshes) < MIN_SCENE_TRIANGLES:
            self._discard_meshes()
        else:
            from diorama.runtime.physics.bullet.prepared_meshes import prepared_meshes  # a 2D scene needs no Bullet

            self._has_prepared_meshes = True
            yield from prepared_meshes.prepare(meshes)

    def _discard_meshes(self) -> None:
        if self._has_prepared_meshes:
            from diorama.runtime.physics.bullet.prepared_meshes import prepared_meshes

            prepared_meshes.discard()


def _suits_a_prepared_world(edited_scene: EditedScene) -> bool:
    """A collider is made in one piece, so none may be slow. Only a full collection can free pymunk's bodies."""
    if edited_scene.tree.dimension == 2:
        return False
    slow_nodes = filter(is_slow_to_generate, edited_scene.tree.nodes.values())
    return edited_scene.physics.colliders.by_node.keys().isdisjoint(map(body_of, slow_nodes))


def _triangle_count(meshes: set[TriangleMesh]) -> int:
    return sum(len(it.triangles) for it in meshes)
