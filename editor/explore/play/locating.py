"""Matches the places of a level's map with the running game, in which its platforms move."""

import numpy as np

from diorama.editor.explore.jumps.abilities import STEP_SECONDS
from diorama.editor.explore.level.level_map import LevelMap
from diorama.editor.explore.level.links import NO_PLACE
from diorama.editor.explore.level.places import Kind
from diorama.editor.explore.play.run import Run
from diorama.runtime.geometry.rotations import Array, rotate
from diorama.runtime.nodes.physics.bodies import Body


class Locator:
    def __init__(self, run: Run, level: LevelMap) -> None:
        self._run, self._level, self._rows = run, level, level.places.rows
        self.last_place = 0  # where the player was last found
        self._layout = run.abilities.layout
        self._bodies = [run.game.tree.find(platform.path) for platform, _ in level.survey.platforms]
        self._rungs = np.flatnonzero((self._rows["kind"] == Kind.LADDER) & (self._rows["region"] >= 0))
        self._on_platforms = [np.flatnonzero(self._rows["platform"] == it) for it in range(len(self._bodies))]

    def position_of(self, place: int) -> Array:
        """Returns where a place is now."""
        if body := self._platform_under(place):
            return self._on(body, self._rows["local"][place])
        return np.array(self._rows["point"][place])

    def velocity_of(self, place: int) -> Array:
        if not (body := self._platform_under(place)):
            return np.zeros(3)
        point = self._layout.to_scene(self.position_of(place))
        return self._layout.to_ground(self._run.game.physics.velocity_at(body, point))

    def steps_per_round(self, place: int) -> int:
        """Returns how long a place's platform takes to come round again, or 0 if it is on none."""
        index = NO_PLACE if place == NO_PLACE else self._rows["platform"][place]
        return round(self._level.survey.platforms[index][0].seconds / STEP_SECONDS) if index >= 0 else 0

    def platform_middles(self) -> list[int]:
        return [int(places[0]) for places in self._on_platforms if len(places)]

    def place_of_player(self) -> int:
        """Returns the place where the player stands or climbs, or NO_PLACE if the map has none there."""
        run, points = self._run, self._level.places.points
        radius, feet = run.abilities.radius, run.feet
        found = [(np.inf, NO_PLACE)]
        if not run.is_climbing:
            surface = self._level.terrain.surface
            cell = surface.nearest_cell(self._layout.to_scene(feet), 3 * radius + run.abilities.step_height)
            found += [(self._distance(points[cell]), cell)] if cell >= 0 else []
        if len(self._rungs):
            distances = np.linalg.norm(points[self._rungs] - feet, axis=1)
            if distances.min() < 4 * radius:
                found.append((distances.min() + radius, int(self._rungs[distances.argmin()])))
        for places in self._on_platforms:
            if len(places) and (body := self._platform_under(places[0])) and self._is_on(body):
                found.append((radius * 0.75, int(places[np.linalg.norm(points[places] - feet, axis=1).argmin()])))
        if (place := min(found)[1]) != NO_PLACE:
            self.last_place = place
        return place

    def _distance(self, point: Array) -> float:
        return float(np.linalg.norm(point - self._run.feet))

    def _is_on(self, body: Body) -> bool:
        abilities = self._run.abilities
        low, high = np.sort(self._layout.to_ground(self._run.game.physics.bounds_of(body)), axis=0)
        margin = np.array([abilities.radius, abilities.radius, abilities.step_height])
        return bool((self._run.feet >= low - margin * (1, 1, 0)).all() and (self._run.feet <= high + margin).all())

    def _platform_under(self, place: int) -> Body | None:
        index = NO_PLACE if place == NO_PLACE else self._rows["platform"][place]
        body, game = self._bodies[index] if index >= 0 else None, self._run.game
        return body if isinstance(body, Body) and body in game.tree and game.physics.has_body(body) else None

    def _on(self, body: Body, local: Array) -> Array:
        pose = body.rigid_pose
        return self._layout.to_ground(pose[:3] + rotate(pose[3:], local))
