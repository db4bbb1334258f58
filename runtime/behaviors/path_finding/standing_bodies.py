"""Follows which static bodies of a running game stand still, since only those are part of the walkable surface."""

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import StaticBody
from diorama.runtime.nodes.protocols import GameContext

_LOOK_EVERY_TICKS = 15


class StandingBodies:
    """A body that moves is left out until it rests, so a door costs two updates of a surface and not one a step."""

    def __init__(self) -> None:
        self.bodies: dict[StaticBody, object] = {}  # each with all that a surface depends on
        self.moving: set[StaticBody] = set()
        self.revision = 0
        self._poses: dict[StaticBody, list[float]] = {}
        self._ignored: set[Node] = set()
        self._next_look = 0

    def ignore(self, walker: Node) -> None:
        """Leaves out a walker's own bodies, even while it waits."""
        if own := {it for it in walker.walk() if isinstance(it, StaticBody)} - self._ignored:
            self._ignored |= own
            if not own.isdisjoint(self.bodies):
                self.bodies = {body: state for body, state in self.bodies.items() if body not in own}
                self.revision += 1

    def update(self, game: GameContext) -> bool:
        """Looks at the bodies if that is due, and returns whether it did."""
        if game.ticks < self._next_look:
            return False
        self._next_look = game.ticks + _LOOK_EVERY_TICKS
        physics, tree = game.physics, game.tree
        physics.sync()
        self._ignored = {it for it in self._ignored if it in tree}
        solids = [it for it in tree.of_type(StaticBody) if it.enabled and physics.has_body(it)]
        rows = tree.poses.rigid[[it.pose_slot for it in solids]].round(6).tolist()
        poses = dict(zip(solids, rows, strict=True))
        self.moving = {body for body, pose in poses.items() if self._poses.get(body, pose) != pose}
        self._poses = poses
        standing: dict[StaticBody, object] = {
            body: (pose, physics.shape_of(body), body.collision_filter)
            for body, pose in poses.items()
            if body not in self.moving and body not in self._ignored
        }
        if standing != self.bodies:
            self.bodies = standing
            self.revision += 1
        return True
