"""Finds the static bodies that stop a walking player where nothing is drawn."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from diorama.editor.explore.findings import SurpriseKind
from diorama.editor.explore.jumps.plans import UP
from diorama.editor.explore.level.places import spread_out
from diorama.editor.explore.play.run import Run
from diorama.editor.explore.surprises.drawn import is_marked_as_decoration
from diorama.editor.explore.surprises.drawn_2d import Drawn2D
from diorama.editor.explore.surprises.drawn_3d import Drawn3D
from diorama.editor.explore.surprises.reached_ground import Mismatch, ReachedGround
from diorama.runtime.geometry.rotations import Array, in_3d
from diorama.runtime.navigation.agent import Layout
from diorama.runtime.nodes.physics.bodies import Body, BodyKind


def invisible_walls(run: Run, ground: ReachedGround, drawn: Drawn2D | Drawn3D) -> Iterator[Mismatch]:
    abilities, to_scene = run.abilities, run.abilities.layout.to_scene
    cells, headings = _blocked_steps(ground)
    feet = ground.level.terrain.floors[cells]
    # From the height of the player's middle, the floor itself is too far away to count.
    near = 2 * abilities.radius if abilities.layout is Layout.TOP_DOWN else 0.4 * abilities.height
    ahead = to_scene(feet + headings * abilities.radius + abilities.height / 2 * UP)
    # Where the floor is not drawn either, the level has no art yet.
    rows = np.flatnonzero(~drawn.is_drawn_near(ahead, near) & drawn.is_floor_drawn(to_scene(feet)))

    walls = [(*wall, int(cells[it])) for it in rows if (wall := _wall_ahead(run, ground, feet[it], headings[it]))]
    # A low beam or the underside of a ramp is drawn, though not near the player's middle.
    is_drawn = drawn.is_drawn_near(np.reshape([point for _, point, _ in walls], (-1, 3)), ground.sag / 2)
    by_body: dict[Body, list[tuple[Array, int]]] = {}
    for body, point, cell in compress(walls, ~is_drawn):
        by_body.setdefault(body, []).append((point, cell))
    for body, places in by_body.items():
        if not is_marked_as_decoration(body):
            points = np.array([it for it, _ in places])
            middle = int(np.linalg.norm(points - points.mean(axis=0), axis=1).argmin())
            yield Mismatch(SurpriseKind.INVISIBLE_WALL, body.path, *places[middle])


def _wall_ahead(run: Run, ground: ReachedGround, feet: Array, heading: Array) -> tuple[Body, Array] | None:
    """Returns the static body that is in the way of the player's middle, knees or head, and the scene point on it."""
    abilities, to_scene = run.abilities, run.abilities.layout.to_scene
    reach = abilities.radius + 2 * ground.level.terrain.surface.cell_size
    for height in (abilities.height / 2, ground.sag, 0.9 * abilities.height):
        if hit := run.game.physics.cast_ray(to_scene(feet + height * UP), to_scene(heading), reach, for_body=run.body):
            is_wall = hit.node.kind is BodyKind.STATIC and not hit.one_way
            return (hit.node, np.array(in_3d(list(hit.point)))) if is_wall else None
    return None


def _blocked_steps(ground: ReachedGround) -> tuple[Array, Array]:
    """Returns reached cells, about a radius apart, from which a step runs into a solid, and each step's direction."""
    abilities, terrain = ground.abilities, ground.level.terrain
    surface = terrain.surface
    rows, sides = np.nonzero(surface.neighbours[ground.cells, : 2 if abilities.is_kept_to_a_line else 4] < 0)
    kept = spread_out(ground.points[rows], sides, np.zeros(len(rows)), 2 * abilities.radius)
    rows, headings = rows[kept], np.pad(surface.directions[sides[kept]], ((0, 0), (0, 1))).astype(float)
    is_blocked = ~terrain.fits(ground.points[rows] + headings * 1.5 * surface.cell_size + abilities.step_height * UP)
    return ground.cells[rows[is_blocked]], headings[is_blocked]
