"""The physics world of a scene tree. The editor's is never stepped; Play's is."""

from collections.abc import Iterable

import numpy as np

from runtime.geometry.rotations import Array, in_3d, normalized
from runtime.nodes.bodies import VELOCITY_PROPS, Body, CharacterBody, Kind
from runtime.nodes.node import Node
from runtime.nodes.spatial import TRANSFORM_PROPS
from runtime.physics.colliders import Colliders, written_velocity
from runtime.physics.engine import Engine, Role, Touch
from runtime.physics.mover import Footing, Mover
from runtime.physics.queries import Collider, RayHit
from runtime.physics.stepper import Stepper
from runtime.physics.triggers import Triggers
from runtime.tree.observer import TreeObserver
from runtime.tree.scene_tree import SceneTree

STEP_SECONDS = 1 / 60


def _new_engine(dimension: int) -> Engine:
    """Imported late, since a scene needs only one of the two."""
    if dimension == 3:
        from runtime.physics.bullet import BulletEngine

        return BulletEngine(STEP_SECONDS)
    from runtime.physics.chipmunk import ChipmunkEngine

    return ChipmunkEngine(STEP_SECONDS)


class PhysicsWorld(TreeObserver):
    """Follows the tree. Without `simulate` it is only posed and asked: it writes nothing back and sends no signal.

    Changes pile up until something asks, so a burst of edits costs one update.
    """

    def __init__(self, tree: SceneTree, simulate: bool) -> None:
        self.tree = tree
        self.simulate = simulate
        self._colliders = Colliders(_new_engine(tree.dimension))
        self._stepper = Stepper(self._colliders, tree, STEP_SECONDS)
        self._triggers = Triggers(tree)
        self._reshaped: dict[Body, None] = {}
        self._seen_version = 0
        self.settings_changed()
        tree.observe(self)
        self._catch_up()

    def close(self) -> None:
        if self in self.tree.observers:
            self.tree.observers.remove(self)
            self._colliders.engine.close()

    @property
    def colliders(self) -> Colliders:
        """Up to date with the tree."""
        self._catch_up()
        return self._colliders

    def step(self) -> None:
        assert self.simulate
        self._catch_up()
        self._stepper.step()
        self._triggers.update(self.colliders)

    def cast_ray(
        self, origin: Array, direction: Array, length: float, exclude: Node | None = None, static_only: bool = False
    ) -> RayHit | None:
        """Areas and disabled bodies never stop a ray."""
        colliders = self.colliders

        def accepts(body: int) -> bool:
            node = colliders.by_body[body].node
            return node is not exclude and (node.kind is Kind.STATIC or not static_only)

        end = origin + normalized(direction) * length
        touch = colliders.engine.cast_ray(origin, end, accepts) if direction.any() and length > 0 else None
        return self._as_hit(touch) if touch else None

    def contacts_of(self, node: Body, reach: float, pose: Array | None = None) -> list[RayHit]:
        """The enabled solids within `reach` of a body: where it is, or with its shape at `pose`."""
        colliders = self.colliders
        collider = colliders.by_node[node]
        touches = colliders.engine.near(collider.body, colliders.pose_of(collider) if pose is None else pose, reach)
        return [hit for hit in map(self._as_hit, touches) if hit.node.enabled and hit.node.kind is not Kind.AREA]

    def bounds_of(self, node: Body) -> Array:
        """The engine's lowest and highest corners, or just the node's position if it has no shape."""
        collider = self.colliders.by_node.get(node)
        return self._colliders.engine.bounds(collider.body) if collider else np.tile(node.rigid_pose[:3], (2, 1))

    def velocity_of(self, node: Body) -> tuple[Array, Array] | None:
        """Linear and angular, from the solver. None for a body that it does not hold."""
        collider = self.colliders.by_node.get(node)
        return self._stepper.velocity_of(collider) if collider else None

    def velocity_at(self, node: Body, point: Array) -> Array:
        collider = self.colliders.by_node[node]
        linear, angular = self._stepper.velocity_of(collider)
        return linear + np.cross(angular, point - self._colliders.pose_of(collider)[:3])

    def push(self, node: Body, impulse: Array, point: Array) -> None:
        if node.kind is Kind.DYNAMIC and (collider := self.colliders.by_node.get(node)):
            self._colliders.engine.push(collider.body, impulse, point)

    def move_character(self, node: CharacterBody, floating: bool = False) -> Footing:
        """A `floating` character has no floor, and slides along everything alike."""
        collider = self.colliders.by_node.get(node)
        if collider is None:
            return Footing()
        return Mover(self, node, self._colliders.pose_of(collider), floating).move(STEP_SECONDS)

    def scope(self, selected: Iterable[Node]) -> list[Body]:
        """The bodies at or under each node, or else the nearest one above it."""
        bodies, held = [], self.colliders.by_node
        for top in selected:
            below = [node for node in top.walk() if isinstance(node, Body) and node in held]
            bodies += below or [node for node in top.lineage() if isinstance(node, Body) and node in held][:1]
        return list(dict.fromkeys(bodies))

    def added(self, top: Node) -> None:
        self._reshaped.update({node: None for node in top.walk() if isinstance(node, Body)})
        self._refit_above(top)

    def removed(self, top: Node) -> None:
        for node in top.walk():
            if isinstance(node, Body):
                self._reshaped.pop(node, None)
                self._colliders.discard(node)
        self._refit_above(top)

    def moved(self, top: Node, old_parent: Node) -> None:
        self._refit(old_parent)
        self._refit_above(top)

    def changed(self, node: Node, prop: str) -> None:
        if not isinstance(node, Body):
            self._refit_above(node)
            return
        if prop == "collider":
            self._reshaped[node] = None
        if collider := self._colliders.by_node.get(node):
            self._apply(collider, prop)

    def settings_changed(self) -> None:
        self.gravity = np.array(in_3d(self.tree.settings["physics"]["gravity"]))
        self._colliders.engine.set_gravity(self.gravity)

    def _apply(self, collider: Collider, prop: str) -> None:
        if prop in VELOCITY_PROPS:
            velocity = list(self._colliders.engine.velocity(collider.body))
            velocity[VELOCITY_PROPS.index(prop)] = written_velocity(collider.node, prop)
            self._colliders.engine.set_velocity(collider.body, *velocity)
        elif prop in TRANSFORM_PROPS and collider.role is Role.FREE:
            self._colliders.follow_nodes([collider], blend=False)
        elif prop not in (*TRANSFORM_PROPS, "velocity"):
            self._colliders.configure(collider)

    def _refit_above(self, node: Node) -> None:
        if node.parent:
            self._refit(node.parent)

    def _refit(self, node: Node) -> None:
        """Something under this node changed, which an auto collider at or above it may take its shape from."""
        body = next((above for above in node.lineage() if isinstance(above, Body)), None)
        if body and body.collider.get("shape") == "auto":
            self._reshaped[body] = None

    def _catch_up(self) -> None:
        if self._reshaped:
            self._reshape()
        if self.tree.poses.version != self._seen_version:
            self._follow_moves()

    def _reshape(self) -> None:
        colliders, shaped, velocities = self._colliders, [], {}
        pending, self._reshaped = self._reshaped, {}
        for node in pending:
            inert = node.has_forbidden_shape or (self.simulate and node.is_template)
            placed, held = None if inert else node.shape(), colliders.by_node.get(node)
            if held and placed and held.placed.shape == placed.shape:
                colliders.reframe(held, placed)
                continue
            if placed and node.kind is Kind.DYNAMIC:
                written = tuple(written_velocity(node, prop) for prop in VELOCITY_PROPS)
                velocities[node] = colliders.engine.velocity(held.body) if held else written
            colliders.discard(node)
            shaped += [(node, placed)] if placed else []
        if not colliders.by_node:
            self._seen_version = self.tree.poses.version  # new bodies start where the tree has them
        colliders.add(shaped)
        for node, velocity in velocities.items():
            colliders.engine.set_velocity(colliders.by_node[node].body, *velocity)
        if colliders.engine.is_bloated and not self.simulate:
            colliders.move_to(_new_engine(self.tree.dimension))
            self.settings_changed()

    def _follow_moves(self) -> None:
        slots = np.flatnonzero(self.tree.poses.moved_since(self._seen_version)).tolist()
        self._seen_version = self.tree.poses.version
        moved = [collider for collider in map(self._colliders.by_node_slot.get, slots) if collider]
        if self.simulate:
            self._stepper.drive([collider for collider in moved if collider.node.kind is Kind.STATIC])
            moved = [collider for collider in moved if collider.node.kind in (Kind.CHARACTER, Kind.AREA)]
        self._colliders.follow_nodes(moved)

    def _as_hit(self, touch: Touch) -> RayHit:
        return RayHit(self._colliders.by_body[touch.body].node, touch.point, touch.normal, touch.distance)
