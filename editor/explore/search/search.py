"""Runs an exploration in rounds of jobs.

Which jobs there are, and the order in which their outcomes count, depend only on the scene and the seed. So a search
that finishes gives the same answer on any number of cores.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from diorama.editor.explore.findings import Exploration, Surprise, SurpriseKind, TargetKind, TargetResult
from diorama.editor.explore.level.reach_map import merged
from diorama.editor.explore.play.explorer import Knowledge
from diorama.editor.explore.play.old_proofs import longest_tapes
from diorama.editor.explore.search.jobs import DeadEnd, Jobs, Outcome
from diorama.editor.explore.search.scene_source import SceneSource
from diorama.editor.explore.search.workers import Job, Stopped, WorkerError, WorkerPool
from diorama.runtime.input.tape import Tape
from diorama.runtime.platforms.process import usable_cores
from diorama.runtime.scene.problems import SceneError

DEFAULT_SECONDS = 300.0

_ATTEMPT_JOBS = 8  # the missed targets are shared among at most this many
_ROUNDS = (
    ("Mapping the level", 0.0, 0.1),
    ("Playing to each target", 0.1, 0.6),
    ("Trying harder", 0.6, 0.85),
    ("Replaying the proofs", 0.85, 1.0),
)


@dataclass(frozen=True)
class SearchOptions:
    targets: Sequence[str] = ()  # the paths of further nodes to reach
    seconds: float = DEFAULT_SECONDS
    seed: int = 0
    old_tapes: Sequence[Tape] = ()  # tried first
    cores: int | None = None  # all, if not given


def search(
    scene: SceneSource,
    options: SearchOptions,
    on_change: Callable[[Exploration], None] = lambda _: None,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> Exploration:
    """Returns when the search is complete, out of time or cancelled. `on_change` is called on the caller's thread.

    Raises SceneError if the scene has errors or no player, or if a script fails.
    """
    deadline = time.monotonic() + options.seconds
    cores = options.cores or usable_cores()
    with WorkerPool(cores, lambda: is_cancelled() or time.monotonic() > deadline) as pool:
        state = Search(Jobs(scene, options.seed), pool, on_change)
        try:
            return state.run(options)
        except Stopped:
            return replace(state.so_far(), activity="Cancelled" if is_cancelled() else "Out of time")
        except WorkerError as error:
            raise SceneError.in_file(scene.path, "cannot-explore", f"Explore has stopped. {error}") from None


class Search:
    def __init__(self, jobs: Jobs, pool: WorkerPool, on_change: Callable[[Exploration], None]) -> None:
        self._jobs, self._pool, self._on_change = jobs, pool, on_change
        self._knowledge: Knowledge | None = None
        self._found = Outcome()  # by the rounds that have ended
        self._so_far = Outcome()  # also by the one that is running, in whatever order its jobs reported
        self._round = -1
        self._share_done = 0.0

    def run(self, options: SearchOptions) -> Exploration:
        jobs = self._jobs
        (first,) = self._run_round([partial(jobs.look, options.targets)])
        knowledge = first.knowledge
        tour, *_ = self._run_round(
            [
                partial(jobs.tour, knowledge, options.old_tapes),
                partial(jobs.surprises, knowledge),
                *(partial(jobs.trap, knowledge, it) for it in first.dead_ends),
            ]
        )
        knowledge = tour.knowledge
        missed = [it.path for it in knowledge.targets if it.path not in self._found.proofs]
        shares = [it.tolist() for it in np.array_split(missed, _ATTEMPT_JOBS) if len(it)]
        self._run_round(
            [
                partial(jobs.mismatches, knowledge),
                *(partial(jobs.attempts, knowledge, it) for it in shares),
                *(partial(jobs.trap, knowledge, it) for it in tour.dead_ends if _is_new(it, first.dead_ends)),
            ]
        )
        self._verify(replace(knowledge, milestones=[], runs=[], proofs={}, win=None))
        return replace(self.so_far(), is_complete=True, progress=1.0, activity="Done")

    def so_far(self) -> Exploration:
        found, targets = self._so_far, self._knowledge.targets if self._knowledge else ()
        misses = {it.path: it for it in found.misses}
        results, surprises = [], list(found.surprises)
        for target in targets:
            proof = found.proofs.get(target.path)
            if target.kind is not TargetKind.OUT_OF_BOUNDS:
                result = TargetResult(target.path, target.kind, target.position, proof)
                results.append(result if proof else misses.get(target.path, result))
            elif proof:
                message = "The player can get into this area, which is marked as out of bounds."
                surprises.append(Surprise(SurpriseKind.OUT_OF_BOUNDS, target.path, message, proof.trail[-1], proof))
        activity, start, end = _ROUNDS[max(self._round, 0)]
        reached = sum(bool(it.proof) for it in results) / max(len(results), 1)
        share = (self._share_done + reached) / 2 if self._round == 1 else self._share_done
        not_tried = tuple(self._knowledge.not_tried) if self._knowledge else ()
        progress = start + (end - start) * share
        return Exploration(
            False,
            progress,
            activity,
            found.map,
            tuple(results),
            tuple(found.traps),
            tuple(surprises),
            found.win,
            not_tried,
            can_be_won=bool(self._knowledge and self._knowledge.can_be_won),
        )

    def _run_round(self, jobs: Sequence[Job]) -> list[Any]:
        self._round, self._share_done = self._round + 1, 0.0
        self._on_change(self.so_far())
        results: dict[int, Any] = {}
        for index, result in self._pool.run(jobs, self._take_report):
            results[index] = result
            self._share_done = len(results) / len(jobs)
            self._take_report(result if isinstance(result, Outcome) else Outcome())
        ordered = [results[it] for it in range(len(jobs))]
        for outcome in ordered:
            if isinstance(outcome, Outcome):
                self._found = _combined(self._found, outcome)
        self._so_far = replace(self._found, map=self._found.map or self._so_far.map)
        return ordered

    def _take_report(self, outcome: Outcome) -> None:
        self._knowledge = self._knowledge or outcome.knowledge
        self._so_far = _combined(self._so_far, outcome)
        self._on_change(self.so_far())

    def _verify(self, knowledge: Knowledge) -> None:
        """Replays each proof in a fresh game, and gives up any that fails, as one may if a script reads the clock."""
        found = self._found
        tapes = longest_tapes(it.tape for it in (*found.proofs.values(), found.win) if it)
        replays = self._run_round([partial(self._jobs.verify, knowledge, it) for it in tapes])
        proofs, misses = {}, list(found.misses)
        for target in knowledge.targets:
            if not (proof := found.proofs.get(target.path)):
                continue
            events, steps = proof.tape.events, proof.tape.steps
            own = (it for it, tape in zip(replays, tapes, strict=True) if tape.up_to(steps).events == events)
            if any(reached.get(target.path, np.inf) <= steps for reached, _ in own):
                proofs[target.path] = proof
            else:
                shortfall = "it was reached once, but the same input did not reach it again"
                misses.append(TargetResult(target.path, target.kind, target.position, shortfall=shortfall))
        win = found.win if any(is_won for _, is_won in replays) else None
        self._so_far = replace(found, proofs=proofs, misses=misses, win=win)


def _combined(first: Outcome, second: Outcome) -> Outcome:
    """Where both have a proof, the first one's counts."""
    maps = [it for it in (first.map, second.map) if it]
    return Outcome(
        second.proofs | first.proofs,
        first.win or second.win,
        merged(maps) if maps else None,
        first.misses + second.misses,
        first.traps + second.traps,
        first.surprises + second.surprises,
    )


def _is_new(dead_end: DeadEnd, known: Sequence[DeadEnd]) -> bool:
    radius = dead_end.start.level.abilities.radius
    point = dead_end.points[len(dead_end.places) // 2]
    return all(np.linalg.norm(it.points - point, axis=1).min() > radius for it in known)
