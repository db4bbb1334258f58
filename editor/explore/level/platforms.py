"""Finds the moving platforms of a level by watching it run."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from diorama.editor.explore.jumps.abilities import STEP_SECONDS, Abilities
from diorama.runtime.behaviors.motion.waypoints import Patrol
from diorama.runtime.game import Game
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.binding import bind_tracks
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.nodes.physics.bodies import Body, StaticBody

_STEPS_PER_LOOK = 6
_MAX_SECONDS = 45.0
_MAX_STOPS = 48


@dataclass(frozen=True, eq=False)
class Platform:
    """A static body that goes round, or back and forth, for ever."""

    path: str
    stops: Array  # poses along its route, about a body's width apart
    seconds: float  # no less than one round of it


class _Route:
    """The poses that one body has been seen in."""

    def __init__(self, pose: Array, size: float, spacing: float) -> None:
        self.stops = [pose]
        self.last_stop = 0
        self.has_returned = self.has_gone_round = False
        self.newest_stop_at = self.moved_at = 0.0
        self._weights = np.array([1, 1, 1, *[2 * size] * 4]) / spacing  # a turn moves its rim
        self._heading = self._first_heading = np.zeros(7)
        self._pose = pose

    def add(self, pose: Array, seconds: float) -> None:
        heading = pose - self._pose
        if heading @ self._heading < 0:
            self._add_stop(self._pose, seconds, 0.2)  # where it turns back is where one gets on or off
        self._add_stop(pose, seconds, 1)
        if not self._first_heading.any():
            self._first_heading = heading
        elif self.has_returned and self._passes_start(pose, heading):
            self.has_gone_round = True
        self._pose, self._heading, self.moved_at = pose, heading, seconds

    def _passes_start(self, pose: Array, heading: Array) -> bool:
        is_at_start = np.linalg.norm(pose - self.stops[0]) <= np.linalg.norm(heading)
        likeness = heading @ self._first_heading / (np.linalg.norm(heading) * np.linalg.norm(self._first_heading))
        return bool(is_at_start and likeness > 0.99)

    def _add_stop(self, pose: Array, seconds: float, min_distance: float) -> None:
        stops = np.array(self.stops)
        signs = np.where(stops[:, 3:] @ pose[3:] < 0, -1, 1)[:, None]  # a quaternion and its negative are one turn
        offsets = np.hstack([stops[:, :3], stops[:, 3:] * signs]) - pose
        distances = np.linalg.norm(offsets * self._weights, axis=1)
        if distances.min() >= min_distance:
            self.last_stop, self.newest_stop_at = len(self.stops), seconds
            self.stops.append(pose)
        elif distances.argmin() < self.last_stop:
            self.has_returned = True

    def is_known(self, seconds: float, patience: float) -> bool:
        """Returns whether it has gone round, come to rest, or long been going only where it has been before."""
        if self.has_gone_round:
            return True
        repeats_for = min(1.3 * self.newest_stop_at, 8) + 1
        return seconds - self.moved_at > patience or seconds - self.newest_stop_at > max(repeats_for, patience)


def watch_platforms(
    game: Game, abilities: Abilities, wait: Callable[[int], None], patience: float, known: Collection[str] = ()
) -> list[Platform]:
    """Runs the game by `wait` until each static body has rested for `patience` seconds, or has repeated itself."""
    tree = game.tree
    bodies: list[Body] = [it for it in tree.of_type(StaticBody) if game.physics.has_body(it) and it.path not in known]
    slots = np.array([it.pose_slot for it in bodies], int)
    poses = tree.poses.rigid[slots]
    pauses = _longest_pauses(game)
    patience_with = {it: patience + pauses.get(it, 0.0) for it in bodies}
    min_seconds = max(patience_with.values(), default=patience)
    routes: dict[Body, _Route] = {}
    seconds = 0.0
    while seconds < _MAX_SECONDS:
        wait(_STEPS_PER_LOOK)
        seconds += _STEPS_PER_LOOK * STEP_SECONDS
        before, poses = poses, tree.poses.rigid[slots]
        for index in np.flatnonzero((np.abs(poses - before) > 1e-5).any(axis=1)):
            if (body := bodies[index]) not in tree or not game.physics.has_body(body):
                continue
            if body not in routes:
                size = game.physics.shape_of(body).shape.bounding_radius
                routes[body] = _Route(before[index], size, 2 * abilities.radius)
            routes[body].add(poses[index], seconds)
        if seconds >= min_seconds and all(it.is_known(seconds, patience_with[body]) for body, it in routes.items()):
            break
    return [
        Platform(body.path, _thinned(np.array(route.stops)), seconds)
        for body, route in routes.items()
        if body in tree and (route.has_returned or seconds - route.moved_at <= patience_with[body])
    ]


def _longest_pauses(game: Game) -> dict[Node, float]:
    """Returns the most seconds that each node on a patrol, or in a looping clip, may rest before it moves again."""
    movers: list[tuple[Node, float]] = [
        (it.body, it.pause_at) for it in game.tree.behaviors_of_type(Patrol) if it.body and it.is_going
    ]
    for player in game.tree.of_type(AnimationPlayer):
        clip = player.parsed_clips.get(player.current_clip)
        if clip and clip.loop != "none" and player.is_playing and player.speed > 0:
            moving = (it for it in bind_tracks(player, clip) if it.track.property.startswith(("position", "rotation")))
            movers += [(it.node, clip.length / player.speed) for it in moving]
    return {node: seconds for mover, seconds in sorted(movers, key=lambda it: it[1]) for node in mover.walk()}


def _thinned(stops: Array) -> Array:
    """Keeps the ends of a long route, and evenly spread stops between them."""
    if len(stops) <= _MAX_STOPS:
        return stops
    extremes = [*stops[:, :3].argmin(axis=0), *stops[:, :3].argmax(axis=0)]
    return stops[np.union1d(np.linspace(0, len(stops) - 1, _MAX_STOPS).astype(int), extremes)]
