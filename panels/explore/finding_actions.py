"""What the user can do with a finding: look at it, watch its tape, and save that."""

import re

import numpy as np
from PySide6.QtWidgets import QWidget

from diorama.editor.exploring.report import STEPS_PER_SECOND, Finding, Status
from diorama.editor.session import Session
from diorama.panels.play.play_controller import PlayController
from diorama.panels.play.tape_files import save_tape
from diorama.panels.viewport.panes import ViewportPanes

_WATCHED_STEPS = 6 * STEPS_PER_SECOND
_FRAME_MARGIN_METRES = 3.5


class FindingActions:
    def __init__(self, window: QWidget, session: Session, panes: ViewportPanes, player: PlayController) -> None:
        self._window, self._session, self._panes, self._player = window, session, panes, player

    def select(self, finding: Finding) -> None:
        """Selects a finding, and a surprise's node. A target's gizmo would hide how near the player came to it."""
        edited_scene = self._session.scenes.current
        node = edited_scene.tree.find(finding.path) if finding.status is Status.SURPRISE else None
        edited_scene.selection.set([node] if node else [])
        self._session.explore.select(finding)

    def reveal(self, finding: Finding) -> None:
        """Selects a finding, and frames its place. Its node may be far larger than that, as a tile map is."""
        self.select(finding)
        points = [finding.position, *([] if finding.nearest is None else [finding.nearest])]
        if finding.status is Status.WIN and finding.proof:
            points += [finding.proof.trail.min(axis=0), finding.proof.trail.max(axis=0)]
        margin = _FRAME_MARGIN_METRES * self._session.scenes.current.metre
        self._panes.active.camera.frame_box(
            np.array([np.min(points, axis=0) - margin, np.max(points, axis=0) + margin])
        )

    def watch(self, finding: Finding, from_start: bool = False) -> None:
        """Plays the last seconds of a finding's tape, or all of a winning run."""
        if not finding.proof:
            return
        self.select(finding)
        tape, shows_all = finding.proof.tape, from_start or finding.status is Status.WIN
        self._player.replay(tape, skipped_steps=0 if shows_all else max(tape.steps - _WATCHED_STEPS, 0))
        if self._session.explore.results.is_stale and self._session.play_mode.run:
            self._session.messages.warned.emit("The scene has changed since this tape was made, so it may go astray.")

    def save_tape(self, finding: Finding) -> None:
        if finding.proof:
            name = re.sub(r"\W+", "-", finding.title).strip("-") or "explore"
            save_tape(self._window, self._session, finding.proof.tape, name)
