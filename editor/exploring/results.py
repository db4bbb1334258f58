"""What one tab keeps of its latest exploration."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from diorama.editor.exploring.background_search import BackgroundSearch, Update
from diorama.editor.exploring.report import Finding, findings_of
from diorama.editor.exploring.scene_version import SceneVersion
from diorama.runtime.input.tape import Tape
from diorama.runtime.render.frame import PaintedCells

if TYPE_CHECKING:
    from diorama.editor.explore.findings import Exploration


@dataclass
class Results:
    """As made with no arguments, it is that of a scene that has not been explored."""

    version: SceneVersion | None = None  # of the scene as the search began
    search: BackgroundSearch | None = None  # while it runs
    old_tapes: list[Tape] = field(default_factory=list)  # those that the search was given
    skipped_scripts: list[str] = field(default_factory=list)  # the names of the files that are not trusted
    selected_key: Hashable = None
    exploration: Exploration | None = None
    cells: list[PaintedCells] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    error: str = ""
    is_stale: bool = False

    @property
    def selected(self) -> Finding | None:
        return next((it for it in self.findings if it.key == self.selected_key), None)

    @property
    def problems(self) -> list[Finding]:
        return [it for it in self.findings if it.problem]

    @property
    def tapes_to_try(self) -> list[Tape]:
        """Those for the next search. One that did not finish may not have got to its own old tapes."""
        found = [it.tape for it in self.exploration.proofs] if self.exploration else []
        return found if self.exploration and self.exploration.is_complete else found + self.old_tapes

    def take(self, update: Update) -> None:
        self.exploration, self.cells = update
        self.findings = findings_of(update.exploration)
