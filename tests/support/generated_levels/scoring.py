"""Explores generated levels, and compares the findings with the known answers."""

import math
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import get_context

import diorama
from diorama.editor.explore.search.scene_source import SceneSource
from diorama.editor.explore.search.search import SearchOptions, search
from tests.support.generated_levels.level import generate
from tests.support.scenes import write

_PLAYER = "/root/Player"


@dataclass
class Score:
    counts: Counter = field(default_factory=Counter)
    misses: list[str] = field(default_factory=list)

    def __add__(self, other):
        return Score(self.counts + other.counts, self.misses + other.misses)

    def __str__(self):
        counts = self.counts
        return (
            f"{counts['levels']} levels, {counts['unfinished']} unfinished, {counts['seconds']:.0f} s of search\n"
            f"Targets reached: {counts['reachable'] - counts['not reached']} of {counts['reachable']}\n"
            f"Unreachable targets reached: {counts['reached the unreachable']} of {counts['unreachable']}\n"
            f"Traps found: {counts['traps'] - counts['trap not found']} of {counts['traps']}\n"
            f"False traps: {counts['false trap']}\n"
            f"Tapes that do not replay: {counts['tape does not replay']} of {counts['tapes']}"
        )


def score_levels(dimension, seeds, folder):
    """Yields the score of each level. Each core explores one level at a time, and the files stay in `folder`."""
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        yield from pool.map(partial(_explore_and_score, dimension, folder), seeds)


def _explore_and_score(dimension, folder, seed):
    level = generate(dimension, seed)
    path = write(folder / f"{dimension}d-{seed}" / "level.scene.json", level.scene)
    started = time.monotonic()
    exploration = search(SceneSource(path, level.scene), SearchOptions(cores=1))
    timing = Score(Counter(seconds=time.monotonic() - started))
    return timing + score(level, path, exploration)


def score(level, path, exploration):
    """`path` is the level's scene file. The tapes are written beside it."""
    reachable = sum(it.is_reachable for it in level.targets)
    totals = Counter(levels=1, reachable=reachable, unreachable=len(level.targets) - reachable, traps=len(level.traps))
    result = Score(totals)

    def miss(kind, piece, what):
        result.counts[kind] += 1
        result.misses.append(f"{level.player.dimension}D seed {level.seed}, {piece}: {kind}: {what}")

    def is_in(trap, position):
        return level.distance_to(trap, position) <= level.player.radius

    if not exploration.is_complete:
        miss("unfinished", "the search", exploration.activity)
    found = {it.path: it for it in exploration.targets}
    replays = _Replays(path, [*exploration.proofs, *(it.proof for it in exploration.traps)])
    for target in level.targets:
        finding = found.get(target.path)
        if finding and finding.proof:
            result.counts["tapes"] += 1
            if not target.is_reachable:
                miss("reached the unreachable", target.piece, target.path)
            if not replays.emits(finding.proof, target):
                miss("tape does not replay", target.piece, target.path)
        elif target.is_reachable:
            reason = finding.shortfall if finding else "it is not listed"
            miss("not reached", target.piece, f"{target.path} ({reason})")
    for trap in level.traps:
        if not any(is_in(trap, it.position) for it in exploration.traps):
            miss("trap not found", trap.piece, f"at {level.projection.to_scene(trap.bounds.mean(axis=0))}")
    for trap in exploration.traps:
        result.counts["tapes"] += 1
        piece = min(level.pieces, key=lambda it: level.distance_to(it, trap.position)).piece
        where = f"at {trap.position.round(2).tolist()} on {trap.floor_path}"
        if not any(is_in(it, trap.position) for it in level.traps):
            miss("false trap", piece, where)
        end = replays.end_of(trap.proof)
        if math.dist(end, trap.position[: len(end)]) > level.player.radius * level.projection.metre:
            miss("tape does not replay", piece, f"the trap {where}")
    return result


class _Replays:
    """Plays tapes through `diorama.run`. A tape that is the start of a longer one shares that one's run."""

    def __init__(self, path, proofs):
        self._reports, runs = {}, []
        for proof in sorted(proofs, key=lambda it: -it.tape.steps):
            tape = proof.tape
            report = next((report for longer, report in runs if longer.up_to(tape.steps) == tape), None)
            if report is None:
                tape_path = path.with_name(f"{len(runs) + 1}.tape.json")
                tape.write(tape_path)
                report = diorama.run(path, tape=tape_path, trace=[_PLAYER])
                runs.append((tape, report))
            self._reports[proof] = report

    def emits(self, proof, target):
        """A trigger also signals the floor that it touches, so the player must be among the signal's values."""
        return any(
            (it["from"], it["signal"]) == (target.path, target.signal)
            and it["step"] <= proof.tape.steps
            and _PLAYER in it["args"]
            for it in self._reports[proof]["signals"]
        )

    def end_of(self, proof):
        return self._reports[proof]["trace"][_PLAYER][proof.tape.steps - 1]
