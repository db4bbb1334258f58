"""Gives bodies a compound of convex pieces, which another process works out while the editor goes on."""

import io
import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from diorama.editor.colliders import vhacd_process
from diorama.editor.colliders.triangle_set import TriangleSet
from diorama.editor.document.property_layers import write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.messages import Messages
from diorama.editor.settings.preferences import SplitQuality
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.editor.transform.colliders import COLLIDER_ADDRESS
from diorama.editor.transform.world_pose import round_for_file
from diorama.runtime.geometry import mesh_colliders
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import ConvexHullShape
from diorama.runtime.nodes.core.node import Node, NodeKey
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body, GeneratedShapeBody, body_of
from diorama.runtime.nodes.physics.collider_fitting import attached_geometry, combined_visual_mesh
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import and_more

MOST_PIECES = {SplitQuality.LOW: 12, SplitQuality.MEDIUM: 32, SplitQuality.HIGH: 96}

_VOXELS_AND_DEPTH = {SplitQuality.LOW: (50_000, 6), SplitQuality.MEDIUM: (200_000, 8), SplitQuality.HIGH: (800_000, 9)}
_MAX_PIECE_CORNERS = 32
_RETRY_MILLISECONDS = 200


def splittable_bodies(nodes: Sequence[Node]) -> Iterator[Body]:
    """Yields the nodes' 3D bodies that draw a mesh or a model. A body may come more than once."""
    owners = (body_of(node) for node in nodes if isinstance(node, Spatial))
    bodies = (it for it in owners if it and it.dimension == 3 and not isinstance(it, GeneratedShapeBody))
    return (body for body in bodies if any(it.has_real_size and it.visual() for it in attached_geometry(body)))


@dataclass
class _Task:
    """One mesh to split, and the bodies that draw it."""

    mesh: Mesh
    keys: list[NodeKey] = field(default_factory=list)
    collider: Json = None


class ConvexSplitter(QObject):
    """Runs one job at a time. A job's results are written together, as one undo step."""

    changed = Signal()

    def __init__(self, scenes: OpenScenes, messages: Messages) -> None:
        super().__init__()
        self.subject = ""  # names the job's bodies
        self.quality = SplitQuality.MEDIUM
        self._messages = messages
        self._edited_scene: EditedScene | None = None
        self._process: QProcess | None = None
        self._tasks: list[_Task] = []
        self._done_count = 0
        self._retry_timer = QTimer(self, singleShot=True, interval=_RETRY_MILLISECONDS)
        self._retry_timer.timeout.connect(self._write_when_idle)
        scenes.closed.connect(self._on_scene_closed)

    @property
    def is_running(self) -> bool:
        return self._edited_scene is not None

    @property
    def progress(self) -> tuple[int, int]:
        """How many of the job's meshes are split, and how many it has."""
        return self._done_count, len(self._tasks)

    def start(self, edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
        """Starts to split the nodes' bodies, at the quality that the user prefers. Raises EditError.

        If a job is running in the same scene, it starts again with these bodies added.
        """
        if self._edited_scene not in (None, edited_scene):
            raise EditError(f"{self.subject} is still being split. Wait for that, or cancel it.")
        earlier = (edited_scene.tree.nodes.get(key) for task in self._tasks for key in task.keys)
        bodies = list(dict.fromkeys(splittable_bodies([*filter(None, earlier), *nodes])))
        self.cancel()
        tasks: dict[bytes, _Task] = {}  # copies of a model are split once
        for body in bodies:
            if (mesh := combined_visual_mesh(body)) and mesh_colliders.has_volume(mesh.vertices):
                tasks.setdefault(mesh.vertices.tobytes() + mesh.triangles.tobytes(), _Task(mesh)).keys.append(body.key)
        if not tasks:
            raise EditError("Only a mesh or model that is not flat can be split into convex pieces.")
        self._edited_scene, self._tasks = edited_scene, list(tasks.values())
        self.subject = bodies[0].name + and_more(len(bodies) - 1)
        self.quality = edited_scene.options.split_quality
        self._start_process()
        self.changed.emit()

    def restart(self) -> None:
        """Starts the running job again, at the quality that is now preferred. Raises EditError."""
        if self._edited_scene:
            self.start(self._edited_scene, [])

    def cancel(self) -> None:
        process, self._process = self._process, None
        if process:
            process.blockSignals(True)
            process.kill()
            process.waitForFinished()
            process.deleteLater()
        self._retry_timer.stop()
        self._edited_scene, self._tasks, self._done_count = None, [], 0
        self.changed.emit()

    def _start_process(self) -> None:
        voxels, depth = _VOXELS_AND_DEPTH[self.quality]
        options = {
            "maxConvexHulls": MOST_PIECES[self.quality],
            "resolution": voxels,
            "maxRecursionDepth": depth,
            "maxNumVerticesPerCH": _MAX_PIECE_CORNERS,
            "asyncACD": False,  # one thread gives the same pieces each time, and leaves the editor a core
        }
        meshes = io.BytesIO()
        np.savez(meshes, *(array for it in self._tasks for array in (it.mesh.vertices, it.mesh.triangles)))
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONPATH", os.pathsep.join(filter(None, sys.path)))
        process = self._process = QProcess(self)
        process.setProcessEnvironment(environment)
        process.readyReadStandardOutput.connect(self._read_results)
        process.finished.connect(self._on_finished)
        process.errorOccurred.connect(self._on_error)
        # It is run as a file, so that it need not import Diorama.
        process.start(sys.executable, ["-P", vhacd_process.__file__, json.dumps(options)])
        process.write(meshes.getvalue())
        process.closeWriteChannel()

    def _read_results(self) -> None:
        while self._process and self._process.canReadLine():
            pieces = json.loads(bytes(self._process.readLine().data()))
            task = self._tasks[self._done_count]
            task.collider = _compound_of([np.array(it) for it in pieces], task.mesh)
            self._done_count += 1
            self.changed.emit()

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if self._process and error is QProcess.ProcessError.FailedToStart:
            self._fail(self._process.errorString())

    def _on_finished(self) -> None:
        assert self._process
        self._read_results()
        if self._done_count == len(self._tasks):
            self._write_when_idle()
        else:
            printed = bytes(self._process.readAllStandardError().data()).decode(errors="replace").strip()
            self._fail(printed.rpartition("\n")[2] or "V-HACD stopped without a result.")

    def _fail(self, cause: str) -> None:
        self._messages.logged.emit(f"{self.subject} could not be split, and is unchanged. {cause}", True)
        self.cancel()

    def _write_when_idle(self) -> None:
        """Waits for a drag or a dialog to end, since a new transaction would cancel its edit."""
        edited_scene, tasks, subject = self._edited_scene, self._tasks, self.subject
        assert edited_scene
        if edited_scene.document.has_open_transaction or QGuiApplication.modalWindow():
            self._retry_timer.start()
            return
        self.cancel()
        counts = []
        with edited_scene.document.begin(f"Split {subject} into Convex Pieces") as transaction:
            for key, task in {key: it for it in tasks for key in it.keys}.items():
                if not isinstance(body := edited_scene.tree.nodes.get(key), Body):
                    continue
                mesh = combined_visual_mesh(body)
                if not (mesh and np.array_equal(mesh.vertices, task.mesh.vertices)):
                    self._messages.warned.emit(f"What '{body.name}' draws has changed meanwhile, so it is not split.")
                elif not task.collider:
                    self._messages.warned.emit(f"What '{body.name}' draws is too thin to split.")
                else:
                    write_value(transaction, body, COLLIDER_ADDRESS, task.collider)
                    counts.append(len(task.collider["parts"]))
        if counts:
            self._messages.logged.emit(f"Split {subject}. Convex pieces: {sum(counts):,}.", False)

    def _on_scene_closed(self, edited_scene: EditedScene) -> None:
        if edited_scene is self._edited_scene:
            self.cancel()


def _compound_of(pieces: list[Array], mesh: Mesh) -> Json:
    """Returns a compound collider, or None. A flat piece is given a little thickness.

    V-HACD's voxels cut corners, so each corner of the mesh's hull joins its nearest piece. The body then rests on the
    ground where it is drawn to.
    """
    if not (pieces := [it for it in pieces if len(it)]):
        return None
    faces = [_corners(hull)[hull.triangles] for hull in map(mesh_colliders.convex_hull, pieces)]
    outermost = _corners(mesh_colliders.convex_hull(mesh.vertices))
    piece_of_face = np.repeat(range(len(pieces)), [len(it) for it in faces])
    owners = piece_of_face[TriangleSet(np.vstack(faces)).nearest(outermost)[1]]
    hulls = [mesh_colliders.convex_hull(np.vstack([it, outermost[owners == index]])) for index, it in enumerate(pieces)]
    rounded = [_corners(hull).round(4) for hull in hulls]
    solid = filter(mesh_colliders.has_volume, rounded)
    parts = [{"shape": "convex", "vertices": round_for_file(points.ravel())} for points in solid]
    return {"shape": "compound", "parts": parts} if parts else None


def _corners(hull: ConvexHullShape) -> Array:
    return hull.points + hull.centre
