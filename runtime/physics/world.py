"""The physics world of a scene tree. The editor's world is never stepped, and Play's is."""

from collections.abc import Iterable

import numpy as np

from diorama.runtime.geometry.mass_properties import MassProperties
from diorama.runtime.geometry.rotations import Array, cross, in_3d, normalized
from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, CharacterBody, RigidBody
from diorama.runtime.nodes.physics.joints import has_collision_exception
from diorama.runtime.nodes.physics.results import Footing, MoveResult, RayHit, SweptHit
from diorama.runtime.nodes.protocols import VectorLike
from diorama.runtime.physics.backend import ContactPoint
from diorama.runtime.physics.character.batch_move import translate_characters
from diorama.runtime.physics.character.character_step import step_with_characters
from diorama.runtime.physics.character.crushing import Crushes
from diorama.runtime.physics.character.move_and_slide import CharacterMover
from diorama.runtime.physics.character.shape_mover import SKIN_METRES
from diorama.runtime.physics.simulation.area_volumes import enclosing_areas
from diorama.runtime.physics.simulation.overlaps import colliders_within
from diorama.runtime.physics.simulation.triggers import TriggerMonitor
from diorama.runtime.physics.sync.scene_sync import STEP_SECONDS, PhysicsSync
from diorama.runtime.tree.scene_tree import SceneTree

Excluded = Node | frozenset[Node] | None


class PhysicsWorld(PhysicsSync):
    """Steps and queries a scene's bodies.

    Without `simulate` it only answers queries: it writes nothing back and emits no signal.
    """

    def __init__(self, tree: SceneTree, simulate: bool, in_steps: bool = False) -> None:
        """With `in_steps`, it can't be used until the caller has run `initial_steps`."""
        super().__init__(tree, simulate, in_steps)
        self.triggers = TriggerMonitor(tree, self._colliders)
        self._stepper.between_substeps = lambda: self.triggers.note_substep_contacts(self._colliders)
        self.crushes = Crushes(self)
        self._queued_characters: dict[CharacterBody, None] = {}
        self._footings: dict[RigidBody, Footing | None] = {}
        self._standing_pairs: list[tuple[Body, Body]] = []  # each rigid character and its floors in the last step

    def step(self) -> None:
        assert self.simulate
        queued, self._queued_characters = list(self._queued_characters), {}
        footings, self._footings = self._footings, {}
        self.triggers.begin_step(self.colliders)
        step_with_characters(self, self._stepper, queued, footings)
        self._standing_pairs = [(node, floor) for node, it in footings.items() if it for floor in it.supports]
        self.triggers.update(self.colliders, self._standing_pairs + self.crushes.pairs())
        self.crushes.emit_signals()

    def cast_ray(
        self,
        origin: VectorLike,
        direction: VectorLike,
        length: float,
        exclude: Excluded = None,
        static_only: bool = False,
        *,
        mask: Iterable[str] | None = None,
        for_body: Body | None = None,
    ) -> RayHit | None:
        """Returns the first hit along a ray, or None.

        Areas and disabled bodies never stop a ray. A ray that starts inside a body hits it at distance 0. With a
        `mask`, only bodies in one of those layers stop it. With `for_body`, only other bodies that it meets do.
        """
        return self.cast_sphere(origin, direction, 0.0, length, exclude, static_only, mask=mask, for_body=for_body)

    def cast_sphere(
        self,
        origin: VectorLike,
        direction: VectorLike,
        radius: float,
        length: float,
        exclude: Excluded = None,
        static_only: bool = False,
        *,
        mask: Iterable[str] | None = None,
        for_body: Body | None = None,
    ) -> RayHit | None:
        """Returns the first hit of a moving sphere, or None.

        The hit's distance is how far the centre travels, and its point is where the sphere touches.
        """
        colliders = self.colliders
        excluded = exclude if isinstance(exclude, frozenset) else (exclude,)
        wanted = None if mask is None else frozenset(Body.collision_mask.coerce(mask, ("mask",)) or ())
        own_filter = for_body.collision_filter if for_body else None

        def accepts(body: int) -> bool:
            collider = colliders.by_body[body]
            node = collider.node
            if wanted is not None and wanted.isdisjoint(node.collision_layer):
                return False
            if own_filter and (node is for_body or not own_filter.meets(collider.params.collision_filter)):
                return False
            return node not in excluded and (node.kind is BodyKind.STATIC or not static_only)

        start, heading = (np.array(in_3d(list(it)), dtype=float) for it in (origin, direction))
        if not any(heading.tolist()) or length <= 0:
            return None
        contact = colliders.backend.cast(start, start + normalized(heading) * length, radius, accepts)
        return self.as_hit(contact) if contact else None

    def solids_around(self, node: Body, pose: Array, reach: float, *, characters: bool = True) -> list[Body]:
        """Returns at least every solid that a body meets within `reach` of its shape at `pose`."""
        colliders = self.colliders
        own = colliders.by_node[node]
        extent = own.placed.shape.bounding_radius + reach
        around = colliders.backend.query_aabb((pose[:3] - extent).tolist(), (pose[:3] + extent).tolist())
        others = (colliders.by_body[body] for body in around)
        skipped = (BodyKind.AREA,) if characters else (BodyKind.AREA, BodyKind.CHARACTER)
        solids = (it for it in others if it.node.kind not in skipped and it is not own and it.params.enabled)
        return [it.node for it in solids if own.params.collision_filter.meets(it.params.collision_filter)]

    def contacts_of(
        self, node: Body, reach: float, pose: Array | None = None, among: list[Body] | None = None
    ) -> list[RayHit]:
        """Returns the closest points of the solids within `reach` of a body, or of its shape at `pose`."""
        colliders = self.colliders
        collider = colliders.by_node[node]
        if pose is None:
            pose = colliders.pose_of(collider)
        if among is None:
            among = self.solids_around(node, pose, reach)
        others = [colliders.by_node[it].body for it in among]
        if not others:
            return []
        return [
            self.as_hit(contact) for contact in colliders.backend.closest_points(collider.body, pose, reach, others)
        ]

    def neighbours_of(self, node: Body) -> list[Body]:
        """Returns the bodies whose bounding boxes meet this body's, itself included."""
        colliders = self.colliders
        return [colliders.by_body[body].node for body in colliders.backend.query_aabb(*self.bounds_of(node).tolist())]

    def penetrations(self, node: Body, among: Iterable[Body] | None = None) -> list[RayHit]:
        """Returns the deepest point of each solid that a body penetrates, where one of the two can be pushed out."""
        colliders = self.colliders
        collider = colliders.by_node.get(node)
        if collider is None or not node.enabled or node.kind is BodyKind.AREA:
            return []
        around = self.neighbours_of(node) if among is None else among
        others = [colliders.by_node[other].body for other in around if _can_push_apart(node, other)]
        contacts = (
            colliders.backend.closest_points(collider.body, colliders.pose_of(collider), 0.0, others) if others else []
        )
        deepest = {it.body: it for it in sorted(contacts, key=lambda it: -it.distance) if not it.one_way}
        return [self.as_hit(contact) for contact in deepest.values() if contact.distance < 0]

    def overlapping(self, node: Body, among: Iterable[Body] | None = None) -> list[Body]:
        colliders = self.colliders
        held = colliders.by_node
        others = None if among is None else [held[it] for it in among if it in held]
        if node not in held:
            return []
        inside = colliders_within(colliders, held[node], 0.0, others) + enclosing_areas(colliders, held[node], others)
        if not inside:
            return []
        return [collider.node for collider in sorted(set(inside), key=lambda it: it.serial) if collider.node.enabled]

    def touching(self, node: Body, among: Iterable[Body] | None = None) -> list[Body]:
        """Returns what overlaps a body. For a solid, that includes the characters that stand on it or against it."""
        if node.kind is BodyKind.AREA or not (node.enabled and self.has_body(node)):
            return self.overlapping(node, among)
        others = None if among is None else [it for it in among if self.has_body(it)]
        skins = 2 * SKIN_METRES * node.scene_units_per_metre
        near = [hit.node for hit in self.contacts_of(node, skins, among=others) if hit.distance <= skins]
        near += [other for pair in self._standing_pairs for own, other in (pair, pair[::-1]) if own is node]
        wanted = (it for it in near if it.enabled and node.meets(it) and (others is None or it in others))
        return list(dict.fromkeys([*self.overlapping(node, others), *wanted]))

    def swept_hits(self, node: Body) -> list[SweptHit]:
        """Returns, in order of time, what a body ran into in the last step too fast for `overlapping` to tell."""
        return self.triggers.swept_hits.get(node, []) if node.enabled else []

    def report_travel(self, node: Node, motion: VectorLike) -> None:
        """Says that a node was just moved along `motion`, and not teleported, so that it meets the areas on its way."""
        self.triggers.travel.report(node, in_3d(motion))

    def shape_of(self, node: Body) -> PlacedShape:
        """Returns the shape that the engine holds for a body, which must be in the world."""
        return self.colliders.by_node[node].placed

    def shape_pose_of(self, node: Body) -> Array:
        """Returns the world pose of that shape."""
        return self.colliders.pose_of(self._colliders.by_node[node])

    def bounds_of(self, node: Body) -> Array:
        """Returns the lowest and highest corners of a body's bounding box.

        Both are the node's position if it has no shape.
        """
        collider = self.colliders.by_node.get(node)
        return self._colliders.backend.bounds(collider.body) if collider else np.tile(node.rigid_pose[:3], (2, 1))

    def mass_of(self, node: Body) -> float:
        """Returns the mass that the solver uses, or 0 for a body that is not dynamic or is not in the world."""
        return (
            self.mass_properties_of(node).mass
            if node.kind is BodyKind.DYNAMIC and node in self.colliders.by_node
            else 0.0
        )

    def mass_properties_of(self, node: Body) -> MassProperties:
        return self.colliders.backend.mass_properties(self._colliders.by_node[node].body)

    def velocity_of(self, node: Body) -> tuple[Array, Array] | None:
        """Returns the solver's linear and angular velocity, or None for a body that is not in the world."""
        collider = self.colliders.by_node.get(node)
        return self._stepper.velocity_of(collider) if collider else None

    def velocity_at(self, node: Body, point: Array) -> Array:
        collider = self.colliders.by_node[node]
        linear, angular = self._stepper.velocity_of(collider)
        return linear + cross(angular, point - self._colliders.pose_of(collider)[:3])

    def has_body(self, node: Body) -> bool:
        """Returns whether the body was in the world at the last sync. It does not sync, so it is cheap."""
        return node in self._colliders.by_node

    def is_asleep(self, node: Body) -> bool:
        collider = self.colliders.by_node.get(node) if self.simulate and node.kind is BodyKind.DYNAMIC else None
        return collider is not None and self._colliders.backend.is_asleep(collider.body)

    def is_jointed(self, node: Body) -> bool:
        return bool(self._joints.attached_to(node))

    def are_jointed(self, first: Body, second: Body) -> bool:
        return not set(self._joints.attached_to(first)).isdisjoint(self._joints.attached_to(second))

    def apply_impulse(self, node: Body, impulse: Array, point: Array) -> None:
        if node.kind is BodyKind.DYNAMIC and (collider := self.colliders.by_node.get(node)):
            self._colliders.backend.apply_impulse(collider.body, impulse, point)

    def move_character(
        self, node: CharacterBody, floating: bool = False, *, passes_one_way: bool = False
    ) -> MoveResult:
        """Moves a character by one step. A `floating` one has no floor, and slides along every surface alike."""
        collider = self.colliders.by_node.get(node)
        if collider is None:
            raise ValueError(f"{node.path} has no collider to move with")
        pose = self._colliders.target_poses([collider])[0]
        offset, result = CharacterMover(self, node, pose, floating, passes_one_way).move(STEP_SECONDS)
        translate_characters(self.tree.poses, [node], offset[None])
        self.report_travel(node, offset)
        return result

    def queue_move(self, node: CharacterBody) -> None:
        """Queues a character to move by its `velocity` as the next step begins.

        For a crowd, that is far quicker than moving them one by one.
        """
        self._queued_characters[node] = None

    def set_footing(self, node: RigidBody, footing: Footing | None) -> None:
        """Makes a rigid body a character for the next step. It stands on `footing`, or is in the air."""
        self._footings[node] = footing

    def crushers_of(self, node: Body) -> dict[Body, RayHit]:
        """Returns each body that crushes a character, with the contact at which that began."""
        return self.crushes.of(node)

    def bodies_for_selection(self, selected: Iterable[Node]) -> list[Body]:
        """Returns the bodies at or under each node, or else the nearest body above it."""
        bodies = []
        held = self.colliders.by_node
        for top in selected:
            below = [node for node in top.walk() if isinstance(node, Body) and node in held]
            bodies += (
                below or [node for node in top.self_and_ancestors() if isinstance(node, Body) and node in held][:1]
            )
        return list(dict.fromkeys(bodies))

    def as_hit(self, contact: ContactPoint) -> RayHit:
        return RayHit(
            self._colliders.by_body[contact.body].node, contact.point, contact.normal, contact.distance, contact.one_way
        )


def _can_push_apart(first: Body, second: Body) -> bool:
    def lets_in(body: Body, other: Body) -> bool:
        if isinstance(body, CharacterBody) and other.kind is not BodyKind.DYNAMIC:
            return body in other.self_and_ancestors() or (
                other.kind is BodyKind.CHARACTER and not body.collide_with_characters
            )
        return body.kind is BodyKind.AREA or not body.enabled or body.is_template or body.collider.get("oneWay", False)

    can_collide = first is not second and (first.is_movable_body or second.is_movable_body) and first.meets(second)
    return can_collide and not (
        lets_in(first, second) or lets_in(second, first) or has_collision_exception(first, second)
    )
