"""Finds the targets of a scene, watches its platforms, and makes the map of it as it starts."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np

from diorama.editor.explore.findings import TargetKind
from diorama.editor.explore.level.level_map import LevelMap
from diorama.editor.explore.level.links import NO_PLACE
from diorama.editor.explore.level.not_tried import not_tried_in
from diorama.editor.explore.level.platforms import watch_platforms
from diorama.editor.explore.level.survey import survey_level
from diorama.editor.explore.level.targets import Target, find_targets
from diorama.editor.explore.level.terrain import Terrain
from diorama.editor.explore.play.explorer import Knowledge, Milestone
from diorama.editor.explore.play.locating import Locator
from diorama.editor.explore.play.run import Interrupted, Run
from diorama.runtime.behaviors.motion.base import MovementBehavior
from diorama.runtime.game import Game
from diorama.runtime.nodes.controllers.respawn import Respawn
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.node_paths import NodePathError, resolve

_MAX_LANDING_STEPS = 600
_WATCH_SECONDS = 1.5


def first_look(new_game: Callable[[], Game], marked_paths: Sequence[str], seed: int) -> Knowledge:
    """Returns the targets, and the first milestone: where the player first stands. Raises SceneError."""
    run = Run(new_game())
    with run.game as game:
        marked = [_marked_node(game, it) for it in marked_paths]
        targets = find_targets(game, run.body, run.abilities, marked)
        wanted = _paths_among(marked, targets, game)
        for_others = [it for it in targets if it.group and game.in_group(it.group) and it.path not in wanted]
        targets = [it for it in targets if it not in for_others]
        knowledge = Knowledge(
            targets,
            respawns=any(isinstance(it, Respawn) for it in run.body.children),
            can_be_won=any(it.ends_level for it in targets)
            or any("won" in it.signals for it in game.tree.behaviors_of_type(Behavior)),
            not_tried=not_tried_in(game.tree, run.body, for_others),
        )
        with suppress(Interrupted):
            while run.steps < _MAX_LANDING_STEPS and not (run.steps > 3 and run.is_grounded and game.is_time_running):
                run.step()
        if run.is_over or not run.is_grounded or not game.is_time_running:
            raise _cannot_start(run)
        survey = survey_level(game, run.body, run.abilities, targets, (), {})
        feet, start = run.abilities.layout.to_scene(run.feet), run.proof()

        _leave_only_platforms_running(run)
        platforms = watch_platforms(game, run.abilities, game.tick, _WATCH_SECONDS)

    run = Run(new_game())
    with run.game as game:
        run.replay(start.tape, start.tape.steps)
        if platforms:
            survey = survey_level(game, run.body, run.abilities, targets, platforms, {})
        terrain = Terrain(survey, around=np.array([feet, *(it.position for it in targets)]))
        level = LevelMap(survey, terrain, targets, seed)
        if (place := Locator(run, level).place_of_player()) == NO_PLACE:
            raise _cannot_start(run)
    if terrain.is_cropped:
        knowledge.not_tried.append("Explore does not go to the far parts of the level's huge floor.")
    if terrain.surface.is_coarse:
        knowledge.not_tried.append("The level is so large that its map is coarse, and may miss narrow ways.")
    level.expand_from(place)
    knowledge.milestones.append(Milestone(start.tape, start.tape.steps, level, place))
    return knowledge


def _leave_only_platforms_running(run: Run) -> None:
    """Nothing can then happen to the player while the platforms are watched, and each step costs less."""
    run.controller.is_passenger, run.controller.enabled, run.body.enabled = True, False, False
    run.game.steps_physics = False
    for mover in run.game.tree.behaviors_of_type(MovementBehavior):
        if mover.body and not any(isinstance(it, Body) for it in mover.body.walk()):
            mover.enabled = False


def _marked_node(game: Game, path: str) -> Node:
    try:
        node = resolve(path, game.tree.root, game.tree.root)
    except NodePathError as error:
        raise SceneError.in_file(
            game.tree.scope.file.path, "missing-node", f"Can't make '{path}' a target. {error}"
        ) from None
    if not isinstance(node, Spatial):
        raise SceneError.in_file(
            game.tree.scope.file.path, "bad-target", f"Can't make '{path}' a target, since it has no position."
        )
    return node


def _paths_among(marked: Sequence[Node], targets: Sequence[Target], game: Game) -> set[str]:
    """Refuses a marked node that would be left out of the findings."""
    paths = {it.path for it in marked}
    if left_out := paths - {it.path for it in targets if it.kind is not TargetKind.OUT_OF_BOUNDS}:
        message = f"Can't make '{min(left_out)}' a target, since it is a template, out of bounds or part of the player."
        raise SceneError.in_file(game.tree.scope.file.path, "bad-target", message)
    return paths


def _cannot_start(run: Run) -> SceneError:
    if not run.game.is_time_running and not run.is_over:
        cause = "The game starts on a screen that has no button connected to resume"
    elif run.is_over:
        cause = "The game ends before the player has moved"
    else:
        cause = f"{run.body.path} finds no ground with room to stand on where it starts"
    return SceneError.in_file(run.game.tree.scope.file.path, "cannot-explore", f"{cause}, so it can't be explored.")
