"""Keeps a viewport's distance map up to date. The measuring is done on a worker thread, once the user pauses."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from threading import Event

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from diorama.editor.colliders.distances_2d import measure_2d
from diorama.editor.colliders.distances_3d import Checkpoint, measure_3d
from diorama.editor.colliders.silhouette import Drawing
from diorama.editor.edited_scene import EditedScene
from diorama.runtime.geometry import meshes, rotations
from diorama.runtime.geometry.heightfield import Heightfield
from diorama.runtime.geometry.instances import instance_matrices
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.geometry.waves import WaterMesh
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import BodyKind, body_of
from diorama.runtime.render.distance_map import DistanceMap, Instances
from diorama.runtime.scene.progress import Cancelled

Measurement = Callable[[Checkpoint], Iterator[DistanceMap]]  # each map is finer than the last

_DELAY_MILLISECONDS = 150
_PENDING = DistanceMap(is_pending=True)


class DistanceTracker(QObject):
    changed = Signal()
    # These come from the worker thread.
    _measured = Signal(object, object)  # the event that tells whether the map is still wanted, and the map
    _finished = Signal(object)  # the future

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.map: DistanceMap | None = None  # None while the view is off
        self._subject: tuple[EditedScene, View] | None = None
        self._state: object = None
        self._executor = ThreadPoolExecutor(1)
        self._future: Future[None] | None = None
        self._abandoned = Event()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._start)
        self._measured.connect(self._take_map)
        self._finished.connect(self._on_finished)

    @property
    def is_measuring(self) -> bool:
        return self._timer.isActive() or self._future is not None

    def follow(self, edited_scene: EditedScene, view: View) -> None:
        """Measures again if the scene has changed, or if the view has and the map covers only part of the level."""
        state = (edited_scene, edited_scene.revision, frozenset(edited_scene.locked))
        is_partial = view.is_2d or (self.map is not None and self.map.region[3] < np.inf)
        has_moved = self._subject is None or not np.array_equal(self._subject[1].matrix, view.matrix)
        self._subject = (edited_scene, view)
        if state != self._state:
            self._state, self.map = state, _PENDING
        elif not (is_partial and has_moved):
            return
        self._abandon()
        self._timer.start()
        self.changed.emit()

    def invalidate(self) -> None:
        """Makes the next `follow` measure again, as is needed when a file has loaded."""
        self._state = None

    def stop(self) -> None:
        if self.map:
            self._abandon()
            self.map = self._subject = self._state = None
            self.changed.emit()

    def close(self) -> None:
        self._abandon()
        self._executor.shutdown()

    def _abandon(self) -> None:
        self._timer.stop()
        self._abandoned.set()
        self._future = None

    def _start(self) -> None:
        assert self._subject
        abandoned = self._abandoned = Event()

        def checkpoint() -> None:
            if abandoned.is_set():
                raise Cancelled

        def measure(measurement: Measurement) -> None:
            for found in measurement(checkpoint):
                self._measured.emit(abandoned, found)

        self._future = self._executor.submit(measure, measurement_of(*self._subject))
        self._future.add_done_callback(self._finished.emit)

    def _take_map(self, abandoned: Event, found: DistanceMap) -> None:
        if not abandoned.is_set():
            self.map = found
            self.changed.emit()

    def _on_finished(self, future: Future[None]) -> None:
        if future is self._future:
            self._future = None
            self.changed.emit()
            future.result()  # raises what the worker raised


def measurement_of(edited_scene: EditedScene, view: View) -> Measurement:
    """Copies what is drawn and what is solid, and returns the work of measuring them, which any thread can do."""
    colliders = edited_scene.physics.colliders
    solids = [it for it in colliders.by_node if it.enabled and it.kind is not BodyKind.AREA]
    wireframes = [
        (wireframe, instance_matrices(rows, colliders.poses.matrices))
        for wireframe, rows in colliders.wireframes.rows(solids).items()
    ]
    if view.is_2d:
        return partial(measure_2d, *_drawings(edited_scene), wireframes, view)
    drawn: Instances = []
    unmeasured: Instances = []
    for mesh, _, matrices, owners in _batches(edited_scene):
        is_measured = _are_measured(edited_scene, owners)
        drawn.append((mesh, matrices[is_measured]))
        unmeasured.append((mesh, matrices[~is_measured]))
    solid_shapes = (colliders.by_node[it].placed.shape for it in solids)
    terrains = {it.wireframe()[0]: it for it in solid_shapes if isinstance(it, Heightfield)}
    fills = [(_whole_surface(terrains[it]) if it in terrains else it.fill, matrices) for it, matrices in wireframes]
    return partial(measure_3d, drawn, unmeasured, fills, view.focal_point)


def _whole_surface(terrain: Heightfield) -> meshes.Mesh:
    """Returns every triangle of a heightfield, since its wireframe is filled by only some of its rows."""
    points = (terrain.height_map.points() - terrain.centre) @ rotations.to_matrix(np.array(terrain.base_rotation))
    vertices = (points[:, ::-1] if terrain.is_mirrored else points).reshape(-1, 3)
    return meshes.Mesh(vertices, vertices, meshes.grid_triangles(*points.shape[:2]))


def _batches(edited_scene: EditedScene) -> Iterator[tuple[meshes.Mesh, Array, Array, list[Node]]]:
    """Yields each drawn mesh with its rows, their world matrices and their nodes. Nothing stands on sparks or grass."""
    for key, batch in edited_scene.stage.draw_list.meshes.batches.items():
        if not (key.blend or key.is_cover or isinstance(key.mesh, WaterMesh)) and len(key.mesh.triangles):
            yield key.mesh, batch.rows, instance_matrices(batch.rows, edited_scene.tree.poses.matrices), batch.owners


def _are_measured(edited_scene: EditedScene, nodes: list[Node]) -> Array:
    """Triggers differ from their meshes on purpose, and locking is how a user marks scenery that has no body."""

    def is_measured(node: Node) -> bool:
        if node.is_template or (not node.has_real_size and node.visual()):
            return False
        body = body_of(node)
        return body.kind is not BodyKind.AREA if body else not edited_scene.is_locked(node)

    verdicts = {node: is_measured(node) for node in dict.fromkeys(nodes)}
    return np.array([verdicts[node] for node in nodes], dtype=bool)


def _drawings(edited_scene: EditedScene) -> tuple[list[Drawing], list[Drawing]]:
    """Returns the drawings that belong to a body, and those that do not."""
    attached: list[Drawing] = []
    loose: list[Drawing] = []
    for mesh, rows, matrices, owners in _batches(edited_scene):
        corner_radii = rows["paint"][:, 10].tolist()
        for index in np.flatnonzero(_are_measured(edited_scene, owners)).tolist():
            (attached if body_of(owners[index]) else loose).append(Drawing(mesh, matrices[index], corner_radii[index]))
    return attached, loose
