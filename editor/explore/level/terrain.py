"""The solids and hazards of a survey, for asking where the player's body can be. Points are in ground coordinates."""

from dataclasses import replace

import numpy as np

from diorama.editor.explore.level.survey import Survey
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.agent import Layout
from diorama.runtime.navigation.snapshot import Snapshot
from diorama.runtime.navigation.surface import WalkableSurface

_HAZARD_MARGIN = 1.3  # the player keeps this many of its radii from a hazard


class Terrain:
    def __init__(self, survey: Survey, previous: "Terrain | None" = None, around: Array | None = None) -> None:
        """`around` is scene points that a floor which is cropped, or has no end, must reach to."""
        abilities = survey.abilities
        self.layout = abilities.layout
        self._agent = abilities.agent
        self.is_cropped = False
        if previous:
            self.surface: WalkableSurface = previous.surface.updated(survey.solids)
        else:
            within = _area_to_cover(survey, around)
            self.surface = WalkableSurface.build(survey.solids, self._agent, top_down=self._is_top_down, within=within)
            if self.surface.is_cropped and around is not None:  # the start and the targets must be on what is kept
                points = np.vstack([self.surface.points, around - 8 * abilities.radius, around + 8 * abilities.radius])
                within = np.array([points.min(axis=0), points.max(axis=0)])
                self.surface = WalkableSurface.build(
                    survey.solids, self._agent, top_down=self._is_top_down, within=within
                )
                self.is_cropped = True
        self.floors = self.layout.to_ground(self.surface.points)
        self._deadly, self._harmful = self._zone(survey.deadly), self._zone(survey.harmful)

    @property
    def _is_top_down(self) -> bool:
        return self.layout is Layout.TOP_DOWN

    def fits(self, feet: Array) -> Array:
        return self._is_clear_of(self.surface, feet)

    def is_survivable(self, feet: Array) -> Array:
        return self._is_clear_of(self._deadly, feet)

    def is_safe(self, feet: Array) -> Array:
        return np.asarray(self.is_survivable(feet) & self._is_clear_of(self._harmful, feet))

    def cells_under(self, feet: Array) -> Array:
        return self.surface.cells_under(self.layout.to_scene(feet))

    def floor_heights(self, feet: Array) -> Array:
        """Returns the height of the floor under each point, or minus infinity."""
        cells = self.cells_under(feet)
        heights = np.full(len(feet), -np.inf)
        heights[cells >= 0] = self.floors[cells[cells >= 0], 2]
        return heights

    def _zone(self, shapes: Snapshot) -> WalkableSurface | None:
        """Returns hazards as if they were solids, so that a body is clear of them where it fits."""
        if not shapes.solids:
            return None
        agent = replace(self._agent, radius=self._agent.radius * _HAZARD_MARGIN)
        return WalkableSurface.build(shapes, agent, top_down=self._is_top_down)

    def _is_clear_of(self, solids: WalkableSurface | None, feet: Array) -> Array:
        if solids is None or not len(feet):
            return np.ones(len(feet), bool)
        return solids.fits(self.layout.to_scene(feet))


def _area_to_cover(survey: Survey, around: Array | None) -> Array | None:
    abilities = survey.abilities
    if abilities.is_kept_to_a_line:
        return np.array([[-1e6, 0, survey.line - abilities.radius], [1e6, 0, survey.line + abilities.radius]])
    if abilities.layout is not Layout.TOP_DOWN or around is None:
        return None
    corners = [around]
    for solid in survey.solids.solids:
        reach = np.linalg.norm(solid.faces.corners, axis=-1).max(initial=0)
        corners.append(np.array(solid.pose[:3]) + np.array([[-reach], [reach]]))
    points = np.concatenate(corners)
    return np.array([points.min(axis=0) - 8 * abilities.radius, points.max(axis=0) + 8 * abilities.radius])
