"""An exploration in words: its summary, and one list of its findings for the dock, the viewport and Problems."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING

from diorama.runtime.geometry.rotations import Array

if TYPE_CHECKING:
    from diorama.editor.explore.findings import Exploration, Proof, TargetResult

STEPS_PER_SECOND = 60

_TRAP_MESSAGE = "The player can get in here, and Explore found no way out and no respawn."


class Status(Enum):
    """The values are the headings of the dock's list, in its order."""

    NOT_REACHED = "Not reached"
    TRAP = "Traps"
    SURPRISE = "Surprises"
    UNDECIDED = "Not reached so far"
    WIN = "Win"
    REACHED = "Reached"


@dataclass(frozen=True, eq=False)
class Finding:
    key: Hashable  # the same in the next exploration, if that finds the same thing
    status: Status
    title: str
    detail: str
    path: str  # of its node, or empty
    position: Array
    proof: Proof | None = None  # for a target that was not reached, the run that came nearest
    nearest: Array | None = None  # the middle of the player at the end of that run

    @property
    def problem(self) -> str:
        """What the Problems panel says of it, or nothing if it is no problem."""
        if self.status is Status.NOT_REACHED:
            return f"Explore did not reach this: {self.detail}."
        return self.detail if self.status in (Status.TRAP, Status.SURPRISE) else ""


def findings_of(exploration: Exploration) -> list[Finding]:
    """Returns them in the order of their status."""
    return sorted(_findings(exploration), key=lambda it: list(Status).index(it.status))


def headline(exploration: Exploration) -> str:
    targets = exploration.targets
    if not targets:
        return "No targets to reach"
    reached = len(targets) - len(exploration.unreached)
    return f"{reached:,} of {_counted(len(targets), 'target')} reached"


def outcome(exploration: Exploration) -> str:
    """Returns whether the level was won, and the numbers of traps and surprises."""
    so_far = "" if exploration.is_complete else " so far"
    parts = []
    if exploration.win:
        parts.append(f"Won in {_duration(exploration.win)}")
    elif exploration.can_be_won:
        parts.append(f"Not won{so_far}")
    parts.append(_counted(len(exploration.traps), "trap") if exploration.traps else f"No traps found{so_far}")
    if exploration.surprises:
        parts.append(_counted(len(exploration.surprises), "surprise"))
    return "  ·  ".join(parts)


def _findings(exploration: Exploration) -> Iterator[Finding]:
    for target in exploration.targets:
        yield _target_finding(target, exploration.is_complete)
    for trap in exploration.traps:
        title = f"Trap on {_short_path(trap.floor_path)}" if trap.floor_path else "Trap"
        key = (Status.TRAP, *trap.position.tolist())
        yield Finding(key, Status.TRAP, title, _TRAP_MESSAGE, trap.floor_path, trap.position, trap.proof)
    for it in exploration.surprises:
        title = _short_path(it.path) or "Level"
        yield Finding(
            (it.kind, it.path, *it.position.tolist()),
            Status.SURPRISE,
            title,
            it.message,
            it.path,
            it.position,
            it.proof,
        )
    if win := exploration.win:
        yield Finding(Status.WIN, Status.WIN, "A winning run", _duration(win), "", win.trail[-1], win)


def _target_finding(target: TargetResult, is_complete: bool) -> Finding:
    if target.proof:
        status, detail = Status.REACHED, _duration(target.proof)
    elif target.shortfall or is_complete:
        status, detail = Status.NOT_REACHED, target.shortfall or "no way that was tried gets there"
    else:
        status, detail = Status.UNDECIDED, ""
    path, proof = target.path, target.proof or target.attempt
    return Finding(path, status, _short_path(path), detail, path, target.position, proof, target.nearest)


def _short_path(path: str) -> str:
    return path.removeprefix("/root/")


def _duration(proof: Proof) -> str:
    return f"{proof.tape.steps / STEPS_PER_SECOND:.1f} s"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
