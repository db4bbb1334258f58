"""The jobs of an exploration. Each one's result depends only on its arguments, and not on where or when it runs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from diorama.editor.explore.findings import Proof, ReachMap, Surprise, TargetKind, TargetResult, Trap
from diorama.editor.explore.level.dead_ends import find_dead_ends
from diorama.editor.explore.level.level_map import LevelMap
from diorama.editor.explore.level.reach_map import merged, reach_map_of
from diorama.editor.explore.play.attempts import attempt_target
from diorama.editor.explore.play.explorer import Explorer, Knowledge, Milestone
from diorama.editor.explore.play.falls import find_endless_fall
from diorama.editor.explore.play.first_look import first_look
from diorama.editor.explore.play.old_proofs import replay_old_proofs
from diorama.editor.explore.play.run import Run
from diorama.editor.explore.play.tour import Tour
from diorama.editor.explore.play.traps import confirm_trap
from diorama.editor.explore.search.scene_source import SceneSource
from diorama.editor.explore.search.workers import Report
from diorama.editor.explore.surprises.find import find_mismatches
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.input.tape import Tape


class DeadEnd(NamedTuple):
    start: Milestone
    places: Array

    @property
    def points(self) -> Array:
        return np.asarray(self.start.level.places.points[self.places])


@dataclass
class Outcome:
    """What a job has found. It is also what a job reports on the way."""

    proofs: dict[str, Proof] = field(default_factory=dict)
    win: Proof | None = None
    map: ReachMap | None = None
    misses: list[TargetResult] = field(default_factory=list)
    traps: list[Trap] = field(default_factory=list)
    surprises: list[Surprise] = field(default_factory=list)
    dead_ends: list[DeadEnd] = field(default_factory=list)
    knowledge: Knowledge | None = None


@dataclass(frozen=True)
class Jobs:
    scene: SceneSource
    seed: int

    def look(self, marked_paths: Sequence[str], report: Report) -> Outcome:
        knowledge = first_look(self.scene.game_starter(self.seed), marked_paths, self.seed)
        report(Outcome(map=_reach_map(knowledge), knowledge=replace(knowledge, milestones=[])))
        return Outcome(dead_ends=_dead_ends(knowledge, knowledge.milestones[0]), knowledge=knowledge)

    def tour(self, knowledge: Knowledge, old_tapes: Sequence[Tape], report: Report) -> Outcome:
        with self._explorer(knowledge, report) as explorer:
            replay_old_proofs(explorer, old_tapes)
            goals = [it for it in knowledge.targets if it.kind is not TargetKind.OUT_OF_BOUNDS]
            wants_win = knowledge.can_be_won and not (knowledge.win or explorer.run.is_won)
            if wants_win or not old_tapes:
                explorer.go_back_to(knowledge.milestones[0])
            Tour(explorer, goals, wants_win).run()
        outcome = _outcome_of(knowledge)
        if (last := knowledge.milestones[-1]).level is not knowledge.milestones[0].level:
            outcome.dead_ends = _dead_ends(knowledge, next(it for it in knowledge.milestones if it.level is last.level))
        return replace(outcome, knowledge=knowledge)

    def attempts(self, knowledge: Knowledge, paths: Sequence[str], report: Report) -> Outcome:
        """Tries harder for the targets that the tour has missed, and for the places that are out of bounds."""
        with self._explorer(knowledge, report) as explorer:
            targets = [it for it in knowledge.targets if it.path in paths]
            misses = [miss for it in targets if (miss := attempt_target(explorer, it))]
        return replace(_outcome_of(knowledge), misses=misses)

    def trap(self, knowledge: Knowledge, dead_end: DeadEnd, report: Report) -> Outcome:
        with self._explorer(knowledge, lambda _: None) as explorer:
            trap = confirm_trap(explorer, *dead_end)
        return Outcome(knowledge.proofs, traps=[trap] if trap else [])

    def surprises(self, knowledge: Knowledge, report: Report) -> Outcome:
        with self._explorer(knowledge, lambda _: None) as explorer:
            fall = find_endless_fall(explorer)
        return Outcome(surprises=[fall] if fall else [])

    def mismatches(self, knowledge: Knowledge, report: Report) -> Outcome:
        with self._explorer(knowledge, lambda _: None) as explorer:
            return Outcome(surprises=find_mismatches(explorer))

    def verify(self, knowledge: Knowledge, tape: Tape, report: Report) -> tuple[dict[str, int], bool]:
        """Replays a tape in a fresh game. Returns the step at which it reaches each target, and whether it wins."""
        run = Run(self.scene.game_starter(self.seed)(), knowledge.targets)
        with run.game:
            run.replay(tape, tape.steps)
        return {it.path: step for it, step in run.reached.items()}, run.is_won

    def _explorer(self, knowledge: Knowledge, report: Report) -> Explorer:
        starter = self.scene.game_starter(self.seed)
        return Explorer(starter, knowledge, self.seed, lambda path, proof: report(Outcome({path: proof})))


def _outcome_of(knowledge: Knowledge) -> Outcome:
    return Outcome(knowledge.proofs, knowledge.win, _reach_map(knowledge))


def _reach_map(knowledge: Knowledge) -> ReachMap:
    places: dict[LevelMap, list[int]] = {}
    for milestone in knowledge.milestones:
        places.setdefault(milestone.level, []).append(milestone.place)
    return merged([reach_map_of(level, knowledge.home_in(level), it) for level, it in places.items()])


def _dead_ends(knowledge: Knowledge, start: Milestone) -> list[DeadEnd]:
    home = knowledge.home_in(start.level)
    found = find_dead_ends(start.level, start.place, home, knowledge.targets, knowledge.respawns)
    return [DeadEnd(start, it) for it in found]
