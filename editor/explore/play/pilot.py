"""Takes the real player along a route of the level's map, one walk, climb or jump after another."""

import itertools
from collections.abc import Callable

import numpy as np

from diorama.editor.explore.jumps.abilities import STEP_SECONDS
from diorama.editor.explore.jumps.plans import flat_length
from diorama.editor.explore.level.level_map import Approach, LevelMap
from diorama.editor.explore.level.links import Link
from diorama.editor.explore.level.places import Kind
from diorama.editor.explore.level.targets import Target
from diorama.editor.explore.play.jumping import Jumper
from diorama.editor.explore.play.locating import Locator
from diorama.editor.explore.play.run import Interrupted, Run
from diorama.editor.explore.play.walking import OffRoute, Stuck, Walker
from diorama.runtime.nodes.core.spatial import Spatial

_TOUCH_STEPS = 45


class Pilot:
    """Whatever goes wrong is noted in the map, so that the next route differs."""

    def __init__(self, run: Run, level: LevelMap, walker: Walker) -> None:
        self._run, self._level, self._walker = run, level, walker
        self.locator = Locator(run, level)
        self.jumper = Jumper(run, level, walker, self.locator)

    def go_to_target(self, target: Target, route: list[int], approach: Approach) -> None:
        """Stops as soon as the target is reached, or a move has failed. Raises Interrupted."""

        def is_reached() -> bool:
            return target in self._run.reached

        if not self.follow(route, is_reached) or is_reached():
            return
        if approach.link:
            self._take(approach.link, is_reached, target.action)
        else:
            self._touch(target, approach.place)

    def follow(self, route: list[int], is_done: Callable[[], bool] = lambda: False) -> bool:
        """Returns whether every move worked. Raises Interrupted."""
        start = 0
        for index, pair in enumerate(itertools.pairwise(route)):
            if link := self._level.links.get(pair):
                if not (self._go_without_jumps(route[start : index + 1], is_done) and self._take(link, is_done)):
                    return False
                start = index + 1
        return self._go_without_jumps(route[start:], is_done)

    def _take(self, link: Link, is_done: Callable[[], bool], use: str = "") -> bool:
        if is_done():
            return True
        has_worked = False
        try:
            has_worked = self.jumper.take(link, is_done, use)
        except Interrupted:
            has_worked = is_done()
            raise
        finally:
            if not has_worked:
                self._level.drop_link(link)
        return has_worked

    def _go_without_jumps(self, places: list[int], is_done: Callable[[], bool]) -> bool:
        """Platforms and trampolines need no move here: the jump off them walks to its start, and waits there."""
        rows = self._level.places.rows
        parts = [list(group) for _, group in itertools.groupby(places, lambda it: rows["kind"][it])]
        for part, following in zip(parts, [*parts[1:], None], strict=True):
            kind, next_kind = rows["kind"][part[0]], following and rows["kind"][following[0]]
            try:
                if kind == Kind.LADDER:
                    self._walker.climb_to(rows["point"][part[-1]], is_done)
                elif kind == Kind.FLOOR and len(part) > 1:
                    stops = self.jumper.is_launched if next_kind == Kind.BOUNCE else is_done
                    margins = np.where(rows["is_near_hazard"][part], 0, rows["margin"][part])
                    self._walker.follow(rows["point"][part], margins, stops, self._patience(part))
            except Interrupted:
                distances = np.linalg.norm(rows["point"][part] - self._run.previous_feet, axis=1)
                if not self._run.is_won:
                    self._level.block(part[distances.argmin()])
                raise
            except Stuck as stuck:
                self._level.block(part[stuck.index])
                return False
            except OffRoute:
                return False
        return True

    def _patience(self, places: list[int]) -> int:
        """Returns how long to wait for a platform that passes through a route, such as a gate, to get out of it."""
        level = self._level
        points, seconds = level.places.points[places[:: max(len(places) // 100, 1)]], [0.0]
        for platform, solids in level.survey.platforms:
            size = max(float(np.linalg.norm(it.faces.corners, axis=-1).max()) for it in solids.solids)
            stops = level.abilities.layout.to_ground(platform.stops[:, :3])
            if np.linalg.norm(points[:, None] - stops, axis=2).min() < size + level.abilities.height:
                seconds.append(platform.seconds)
        return round(max(seconds) / STEP_SECONDS)

    def _touch(self, target: Target, place: int) -> None:
        """Goes the last of the way to a target that can be touched from the ground, and uses it if it needs that."""
        run, level = self._run, self._level
        node, row = run.game.tree.find(target.path), level.places.rows[place]
        steps = _TOUCH_STEPS + self.locator.steps_per_round(place)
        for step in range(steps):
            if target in run.reached:
                return
            point = self.locator.position_of(place)
            if isinstance(node, Spatial) and node in run.game.tree and step > 12 and row["kind"] == Kind.FLOOR:
                middle = run.abilities.layout.to_ground(node.world_matrix[:3, 3])
                if flat_length(middle - point) < row["margin"] or row["margin"] >= level.terrain.surface.drop_range:
                    point = middle
            self._walker.step_toward(point, use=target.action if step % 4 == 3 else "")
        if target not in run.reached:
            level.stop_standing_at(target, place)
