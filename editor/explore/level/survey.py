"""Reads from a running game, as plain data, all that planning needs to know."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from diorama.editor.explore.jumps.abilities import Abilities
from diorama.editor.explore.level.platforms import Platform
from diorama.editor.explore.level.targets import Harm, Target, harm_of
from diorama.runtime.behaviors.motion.base import MovementBehavior
from diorama.runtime.game import Game
from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.navigation.faces import faces_of
from diorama.runtime.navigation.snapshot import Snapshot, Solid, take_snapshot
from diorama.runtime.nodes.controllers.ladders import Ladder, ladders_in
from diorama.runtime.nodes.physics.bodies import Area, Body, BodyKind, PhysicsMaterialBody, StaticBody

_EVERYWHERE = np.array([[-1e7, -1e7], [1e7, 1e7]])
_MIN_RESTITUTION = 0.5


@dataclass(frozen=True)
class Survey:
    abilities: Abilities
    solids: Snapshot  # all that stays put, and crates
    deadly: Snapshot
    harmful: Snapshot  # what hurts, and what ends the level
    platforms: tuple[tuple[Platform, Snapshot], ...]  # each with its shapes at its first stop
    ladders: tuple[tuple[float, float, float, float], ...]  # left, right, top and bottom
    trampolines: Mapping[str, float]  # the restitution of each bouncy body
    springs: Mapping[Target, float]  # the upward speed that each trigger has been seen to give
    crates: frozenset[str]
    line: float  # the z of a 3D player that is kept to a line

    def has_same_level_as(self, other: "Survey") -> bool:
        """A crate that has only settled or been nudged makes no difference."""
        return not self.changed_bodies(other) and self._features() == other._features()

    def changed_bodies(self, other: "Survey") -> set[str]:
        precision = self.abilities.radius / 2

        def coarse(survey: Survey) -> set[tuple[object, ...]]:
            solids = (*survey.solids.solids, *survey.deadly.solids)
            return {(it.path, it.faces.digest, *_rounded_pose(it, precision)) for it in solids}

        return {str(it[0]) for it in coarse(self) ^ coarse(other)}

    def _features(self) -> tuple[object, ...]:
        return [it.path for it, _ in self.platforms], [it.path for it in self.springs], self.ladders


def survey_level(
    game: Game,
    player: Body,
    abilities: Abilities,
    targets: Sequence[Target],
    platforms: Iterable[Platform],
    springs: Mapping[Target, float],
) -> Survey:
    tree = game.tree
    everything = take_snapshot(
        tree, game.physics, player, lambda it: it.kind is not BodyKind.CHARACTER and not _roams(it)
    )
    moving = []
    for platform in platforms:
        solids = [it for it in everything.solids if it.path == platform.path]
        if solids and isinstance(body := tree.find(platform.path), Body):
            to_first_stop = compose(platform.stops[0], invert(body.rigid_pose))
            solids = [it._replace(pose=tuple(compose(to_first_stop, np.array(it.pose)).tolist())) for it in solids]
            moving.append((platform, Snapshot(tree.dimension, tuple(solids))))

    bodies = [it for it in tree.of_type(Body) if game.physics.has_body(it) and it.enabled and not it.is_template]
    harms = {it: harm_of(it, game, player) for it in bodies if isinstance(it, Area | StaticBody) and not _moves(it)}
    endings = {it.path for it in targets if it.ends_level and not it.action}
    ladders: list[Ladder] = ladders_in(game, _EVERYWHERE, player) if abilities.climb_speed else []
    bouncy = (it for it in bodies if isinstance(it, PhysicsMaterialBody) and it.restitution >= _MIN_RESTITUTION)
    return Survey(
        abilities,
        solids=everything.without({it.path for it, _ in moving}),
        deadly=_shapes_of([it for it, harm in harms.items() if harm is Harm.KILLS], game),
        harmful=_shapes_of([it for it, harm in harms.items() if harm is Harm.HURTS or it.path in endings], game),
        platforms=tuple(moving),
        ladders=tuple(it[:4] for it in ladders),
        trampolines={it.path: it.restitution for it in bouncy if tree.dimension == 3},
        springs=dict(springs),
        crates=frozenset(it.path for it in bodies if it.kind is BodyKind.DYNAMIC and it is not player),
        line=float(player.rigid_pose[2]),
    )


def moving_hazards(game: Game, player: Body) -> list[Body]:
    """Returns the enemies' hitboxes, which no plan can count on, and which the player dodges as it meets them."""
    bodies = (it for it in game.tree.of_type(Body) if game.physics.has_body(it) and not it.is_template)
    return [it for it in bodies if harm_of(it, game, player) is not Harm.NONE and _moves(it)]


def _moves(body: Body) -> bool:
    """Returns whether a body is part of something that goes about by itself."""
    for node in body.self_and_ancestors():
        if isinstance(node, Body) and node.is_movable_body:
            return True
        if any(isinstance(it.behavior, MovementBehavior) and it.behavior.body is node for it in (node, *node.children)):
            return True
    return False


def _roams(body: Body) -> bool:
    """Returns whether a rigid body is a creature or a vehicle, and no crate."""
    return body.kind is BodyKind.DYNAMIC and any(
        isinstance(it.behavior, MovementBehavior) and it.behavior.body is body for it in (body, *body.children)
    )


def _shapes_of(bodies: Iterable[Body], game: Game) -> Snapshot:
    physics = game.physics
    solids = (
        Solid(body.path, faces, tuple(physics.shape_pose_of(body).tolist()))
        for body in bodies
        for faces in faces_of(physics.shape_of(body).shape)
    )
    return Snapshot(game.tree.dimension, tuple(solids))


def _rounded_pose(solid: Solid, precision: float) -> tuple[int, ...]:
    return (*(round(it / precision) for it in solid.pose[:3]), *(round(it * 20) for it in solid.pose[3:]))
