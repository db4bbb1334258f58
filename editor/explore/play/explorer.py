"""Holds a run together with the map of the level as that run has left it, and can go back to an earlier moment."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from diorama.editor.explore.findings import Proof
from diorama.editor.explore.level.level_map import LevelMap
from diorama.editor.explore.level.links import NO_PLACE
from diorama.editor.explore.level.platforms import Platform, watch_platforms
from diorama.editor.explore.level.survey import Survey, survey_level
from diorama.editor.explore.level.targets import Target
from diorama.editor.explore.level.terrain import Terrain
from diorama.editor.explore.play.pilot import Pilot
from diorama.editor.explore.play.run import Interrupted, Run
from diorama.editor.explore.play.walking import Walker
from diorama.runtime.game import Game
from diorama.runtime.input.tape import Tape

_MAX_SETTLING_TRIES = 6


class Milestone(NamedTuple):
    """A moment at which the player stood safely."""

    tape: Tape  # it may go on beyond this moment
    steps: int
    level: LevelMap
    place: int


@dataclass
class Knowledge:
    """What one job hands on to the next."""

    targets: Sequence[Target]
    respawns: bool  # the player has a Respawn
    can_be_won: bool
    not_tried: list[str]
    milestones: list[Milestone] = field(default_factory=list)
    proofs: dict[str, Proof] = field(default_factory=dict)  # by the path of the target
    win: Proof | None = None
    runs: list[Proof] = field(default_factory=list)  # every run in full, for the nearest approaches

    def home_in(self, level: LevelMap) -> int:
        """Returns the place of a map where the player starts, or NO_PLACE if that is gone."""
        first = self.milestones[0]
        if level is first.level:
            return first.place
        point = level.abilities.layout.to_scene(first.level.places.points[first.place])
        return level.terrain.surface.nearest_cell(point, 2 * level.abilities.radius)


class Explorer:
    def __init__(
        self, new_game: Callable[[], Game], knowledge: Knowledge, seed: int, on_proof: Callable[[str, Proof], None]
    ) -> None:
        """Starts from the first milestone, which must exist."""
        self.knowledge, self.random = knowledge, np.random.default_rng(seed)
        self._new_game, self._seed, self._on_proof = new_game, seed, on_proof
        self._springs: dict[Target, float] = {}
        self._start(knowledge.milestones[0].level)

    def __enter__(self) -> "Explorer":
        return self

    def __exit__(self, *_: object) -> None:
        self._finish_run()

    def go_back_to(self, milestone: Milestone) -> None:
        """Plays a milestone's tape. It goes on with this run if that is still on the way there."""
        run = self.run
        if run.is_over or run.steps > milestone.steps or run.tape.events != milestone.tape.up_to(run.steps).events:
            self._finish_run()
            self._start(milestone.level)
        self.run.replay(milestone.tape, milestone.steps)
        self._set_level(milestone.level)

    def settle(self) -> int:
        """Lets the player land, and returns its place. That is NO_PLACE if the run is over, or the player is lost."""
        for _ in range(_MAX_SETTLING_TRIES):
            try:
                self.pilot.jumper.land()
                if (place := self.pilot.locator.place_of_player()) != NO_PLACE and self.run.is_grounded:
                    self.level.expand_from(place)
                    return place
                if not self.update_map():
                    self._step_off()
            except Interrupted:
                if self.run.is_over:
                    break
                with suppress(Interrupted):
                    self.run.wait(2)  # after a respawn, the controller must look for the ground again
        return NO_PLACE

    def add_milestone(self, place: int) -> None:
        self.knowledge.milestones.append(Milestone(self.run.tape, self.run.steps, self.level, place))

    def survey(self, new_platforms: Sequence[Platform] = ()) -> Survey:
        run = self.run
        self._springs |= run.springs
        platforms = [*(it for it, _ in self.level.survey.platforms), *new_platforms]
        return survey_level(run.game, run.body, run.abilities, self.knowledge.targets, platforms, self._springs)

    def update_map(self, new_platforms: Sequence[Platform] = ()) -> bool:
        """Makes a new map if the level has changed, and returns whether it has."""
        survey = self.survey(new_platforms)
        if survey.has_same_level_as(self.level.survey):
            return False
        self._set_level(LevelMap(survey, Terrain(survey, self.level.terrain), self.knowledge.targets, self._seed))
        return True

    def watch(self, patience: float, leaves_sinking_floor: bool = False) -> bool:
        """Waits for doors and lifts to stop, and returns whether the level has changed. Raises Interrupted."""
        run, start = self.run, self.run.feet

        def wait(steps: int) -> None:
            for _ in range(steps):
                run.step()
                if leaves_sinking_floor and run.feet[2] < start[2] - run.abilities.step_height / 4:
                    raise Interrupted

        known = [it.path for it, _ in self.level.survey.platforms]
        return self.update_map(watch_platforms(run.game, run.abilities, wait, patience, known))

    def _start(self, level: LevelMap) -> None:
        self.run = Run(self._new_game(), self.knowledge.targets)
        self.run.on_reached = self._note_proof
        self._walker = Walker(self.run)
        self._set_level(level)

    def _set_level(self, level: LevelMap) -> None:
        self.level = level
        self.pilot = Pilot(self.run, level, self._walker)

    def _finish_run(self) -> None:
        run, knowledge = self.run, self.knowledge
        knowledge.runs.append(run.proof())
        if run.is_won and not knowledge.win:
            knowledge.win = knowledge.runs[-1]
        self._springs |= run.springs
        run.game.close()

    def _note_proof(self, target: Target) -> None:
        if target.path not in self.knowledge.proofs:
            proof = self.knowledge.proofs[target.path] = self.run.proof()
            self._on_proof(target.path, proof)

    def _step_off(self) -> None:
        """Hops away from something that the map does not have, such as an enemy or a steep slope."""
        angle = self.random.uniform(0, 2 * np.pi)
        heading = np.array([np.cos(angle), 0.0 if self.run.abilities.is_on_a_line else np.sin(angle)])
        for step in range(15):
            self.run.step(heading / np.linalg.norm(heading) * self.run.abilities.walk_speed, jump=0 < step < 6)
