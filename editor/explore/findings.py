"""What an exploration finds, as plain data. Positions are in the scene, and have three numbers."""

from dataclasses import dataclass, field
from enum import Enum, IntEnum

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.input.tape import Tape
from diorama.runtime.navigation.agent import Agent, Layout


class TargetKind(Enum):
    PICKUP = "pickup"
    CHECKPOINT = "checkpoint"
    INTERACTABLE = "interactable"
    TRIGGER = "trigger"
    MARKED = "marked"
    OUT_OF_BOUNDS = "out of bounds"


class Access(IntEnum):
    """The easiest way that leads to a place."""

    ON_FOOT = 0
    BY_JUMPING = 1
    BY_A_TIGHT_JUMP = 2
    NOT_REACHED = 3


class SurpriseKind(Enum):
    NOT_SOLID = "not-solid"
    INVISIBLE_WALL = "invisible-wall"
    OUT_OF_BOUNDS = "out-of-bounds"
    ENDLESS_FALL = "endless-fall"


@dataclass(frozen=True, eq=False)
class Proof:
    """A tape of the player's input from the start of the scene."""

    tape: Tape
    trail: Array  # where the player's feet were after each step


@dataclass(frozen=True, eq=False)
class ReachMap:
    """The floors of the level. It comes from planning, so it is an estimate: only a Proof is certain."""

    layout: Layout
    agent: Agent
    cell_size: float
    points: Array  # one for each cell of the walkable surface where the player has room
    access: Array  # the Access of each


@dataclass(frozen=True, eq=False)
class TargetResult:
    path: str
    kind: TargetKind
    position: Array
    proof: Proof | None = None
    nearest: Array | None = None  # the middle of the player at its nearest approach, if it was not reached
    shortfall: str = ""  # what was lacking, such as "0.8 m too high"
    attempt: Proof | None = None  # the run that ends at the nearest approach


@dataclass(frozen=True, eq=False)
class Trap:
    position: Array  # the middle of the player as its tape ends
    floor_path: str  # the body that it stands on
    points: Array  # the cells of the trap
    proof: Proof


@dataclass(frozen=True, eq=False)
class Surprise:
    kind: SurpriseKind
    path: str  # the node that it is about
    message: str
    position: Array
    proof: Proof | None = None


@dataclass(frozen=True)
class Exploration:
    """The findings so far. A target that has no proof is not known to be out of reach."""

    is_complete: bool = False
    progress: float = 0.0  # from 0 to 1
    activity: str = "Starting"
    map: ReachMap | None = None
    targets: tuple[TargetResult, ...] = ()
    traps: tuple[Trap, ...] = ()
    surprises: tuple[Surprise, ...] = ()
    win: Proof | None = None  # a run that wins the game, or goes on to the next scene
    not_tried: tuple[str, ...] = field(default=())  # a sentence for each thing in the level that Explore can't use
    can_be_won: bool = False  # whether anything in the level wins the game or changes the scene

    @property
    def unreached(self) -> list[TargetResult]:
        return [it for it in self.targets if not it.proof]

    @property
    def proofs(self) -> list[Proof]:
        """Those of the targets and of the win, which a later exploration tries first."""
        return [proof for proof in (*(it.proof for it in self.targets), self.win) if proof]
