"""Runs one search on a thread, from a copy of what Play would run."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

from diorama.editor.edited_scene import EditedScene
from diorama.editor.play.scene_snapshot import unsaved_prefabs
from diorama.runtime.input.tape import Tape
from diorama.runtime.render.frame import PaintedCells
from diorama.runtime.scene.json_text import deep_copy

if TYPE_CHECKING:
    from diorama.editor.explore.findings import Exploration


class Update(NamedTuple):
    exploration: Exploration
    cells: list[PaintedCells]  # its map, ready to draw


class BackgroundSearch:
    """The thread only ever replaces `latest`, which the main thread reads when it likes."""

    def __init__(self, edited_scene: EditedScene, open_scenes: Sequence[EditedScene], old_tapes: list[Tape]) -> None:
        file, folder = edited_scene.document.file, edited_scene.project.script_folder
        self.latest: Update | None = None
        self._path, self._data = file.path, deep_copy(file.data)
        self._scripts = folder.path.parent if folder.path and folder.is_trusted else None
        self._prefabs = {path: deep_copy(it.data) for path, it in unsaved_prefabs(edited_scene, open_scenes).items()}
        self._cancelled = threading.Event()
        self._executor = ThreadPoolExecutor(1, "explore")
        self.future = self._executor.submit(self._search, old_tapes)  # its result may raise SceneError
        self._executor.shutdown(wait=False)

    def cancel(self) -> None:
        self._cancelled.set()

    def close(self) -> None:
        """Cancels the search, and waits until its processes have ended."""
        self.cancel()
        self._executor.shutdown()

    def _search(self, old_tapes: list[Tape]) -> None:
        from diorama.editor.explore.search.scene_source import SceneSource
        from diorama.editor.explore.search.search import SearchOptions, search

        source = SceneSource(self._path, self._data, self._scripts, self._prefabs)
        self._publish(search(source, SearchOptions(old_tapes=old_tapes), self._publish, self._cancelled.is_set))

    def _publish(self, exploration: Exploration) -> None:
        from diorama.editor.exploring.map_painting import paint_map

        old = self.latest
        if old and old.exploration.map is exploration.map and old.exploration.traps == exploration.traps:
            self.latest = Update(exploration, old.cells)
        else:
            self.latest = Update(exploration, paint_map(exploration.map, exploration.traps) if exploration.map else [])
