"""Starts and stops the explorations of a window's tabs, and keeps their results."""

from PySide6.QtCore import QObject, QTimer, Signal

from diorama.editor.edited_scene import EditedScene
from diorama.editor.exploring.background_search import BackgroundSearch
from diorama.editor.exploring.report import Finding, headline
from diorama.editor.exploring.results import Results
from diorama.editor.exploring.scene_version import SceneVersion
from diorama.editor.messages import Messages
from diorama.editor.scripts.trust import untrusted_scripts
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.render.frame import PaintedCells
from diorama.runtime.scene.problems import SceneError, and_more

_POLL_MILLISECONDS = 150
_STALE_OPACITY = 0.25


class ExploreRunner(QObject):
    """A search goes on while another tab is current."""

    changed = Signal()  # the current tab's results, the selected finding, or whether they are shown

    def __init__(self, scenes: OpenScenes, messages: Messages) -> None:
        super().__init__()
        self.is_shown = True  # whether the viewport shows the map and the markers
        self._scenes, self._messages = scenes, messages
        self._results: dict[EditedScene, Results] = {}
        self._poll_timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll_timer.timeout.connect(self._poll)
        self._stale_timer = QTimer(self, singleShot=True, interval=_POLL_MILLISECONDS)
        self._stale_timer.timeout.connect(self._mark_stale)
        scenes.switched.connect(self.changed)
        scenes.closed.connect(self._forget)
        for signal in (scenes.edited, scenes.rebuilt):
            signal.connect(self.check_for_changes)

    @property
    def results(self) -> Results:
        """Those of the current tab."""
        return self._results.get(self._scenes.current) or Results()

    @property
    def painted_cells(self) -> list[PaintedCells]:
        results = self.results
        cells = results.cells if self.is_shown else []
        return [it._replace(fill_opacity=_STALE_OPACITY) for it in cells] if results.is_stale else cells

    def start(self) -> None:
        """Explores the current scene, in place of any search of it that is still running."""
        self._scenes.commit_pending()
        edited_scene, open_scenes, old = self._scenes.current, self._scenes.all, self.results
        self._forget(edited_scene)
        edited_scene.reload_scripts()
        tapes = old.tapes_to_try
        self._results[edited_scene] = Results(
            SceneVersion(edited_scene, open_scenes),
            BackgroundSearch(edited_scene, open_scenes, tapes),
            tapes,
            [it.name for it in untrusted_scripts(edited_scene)],
            old.selected_key,
        )
        self.is_shown = True
        self._poll_timer.start()
        self.changed.emit()

    def cancel(self) -> None:
        """Stops the current tab's search, and keeps what it has found."""
        if search := self.results.search:
            search.cancel()

    def clear(self) -> None:
        self._forget(self._scenes.current)
        self.changed.emit()

    def select(self, finding: Finding | None) -> None:
        self.results.selected_key = finding.key if finding else None
        self.is_shown = self.is_shown or finding is not None
        self.changed.emit()

    def toggle_shown(self) -> None:
        self.is_shown = not self.is_shown
        self.changed.emit()

    def check_for_changes(self) -> None:
        if self._results and not self._stale_timer.isActive():
            self._stale_timer.start()

    def close(self) -> None:
        for edited_scene in list(self._results):
            self._forget(edited_scene)

    def _forget(self, edited_scene: EditedScene) -> None:
        if (results := self._results.pop(edited_scene, None)) and results.search:
            results.search.close()

    def _mark_stale(self) -> None:
        for results in list(self._results.values()):
            if not results.is_stale and results.version and results.version.has_changed(self._scenes.all):
                results.is_stale = True
                self.changed.emit()

    def _poll(self) -> None:
        searches = [(scene, results, results.search) for scene, results in self._results.items() if results.search]
        if not searches:
            self._poll_timer.stop()
        for edited_scene, results, search in searches:
            has_ended = search.future.done()  # asked first, so that `latest` is then the last
            is_new = (update := search.latest) and update.exploration is not results.exploration
            if update and is_new:
                results.take(update)
            if has_ended:
                self._finish(edited_scene, results, search)
            if (is_new or has_ended) and edited_scene is self._scenes.current:
                self.changed.emit()

    def _finish(self, edited_scene: EditedScene, results: Results, search: BackgroundSearch) -> None:
        results.search, name = None, edited_scene.document.name
        try:
            search.future.result()
        except SceneError as error:
            results.error = _refusal(error)
            self._messages.warned.emit(f"{name}: {results.error}")
        if results.exploration and results.exploration.is_complete:
            self._messages.logged.emit(f"Explored {name}: {headline(results.exploration).lower()}", False)


def _refusal(error: SceneError) -> str:
    first, *others = error.problems
    if first.code in ("no-player", "cannot-explore"):
        return first.message
    where = f"{first.path}: " if first.path else ""
    more = f" ({and_more(len(others)).strip()})" if others else ""
    return f"The scene can't be explored until its errors are fixed. {where}{first.message}{more}"
