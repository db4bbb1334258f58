"""Physics bodies. Each kind is written once; its 2D and 3D types only declare their units."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any, ClassVar

import numpy as np

from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node, ToggleableNode
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node2D, Node3D, Spatial
from diorama.runtime.nodes.physics import tile_areas
from diorama.runtime.nodes.physics.collider_field import SWITCH_OFF_HINT, ColliderField
from diorama.runtime.nodes.physics.collider_fitting import attached_geometry, collider_source, why_no_shape
from diorama.runtime.nodes.physics.collision_layers import (
    DEFAULT_LAYER,
    CollisionFilter,
    LayerMask,
    LayerNames,
    Layers,
    filter_of,
)
from diorama.runtime.nodes.physics.results import MoveResult
from diorama.runtime.nodes.physics.shape_fields import shape_records_2d, shape_records_3d
from diorama.runtime.nodes.visual.meshes import GeometryInstance
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.containers import NumberList
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Number, Vec, Vector
from diorama.runtime.scene.values import FrozenDict

DEFAULT_FRICTION = 0.5
TRIGGER_SIGNALS = ("triggerEnter", "triggerExit")
VELOCITY_PROPS = ("linearVelocity", "angularVelocity")


class BodyKind(Enum):
    STATIC = "static"
    DYNAMIC = "dynamic"
    CHARACTER = "character"
    AREA = "area"


def _unsuitable_shape_message(shape: str) -> str:
    if shape == tile_areas.TILES_SHAPE:
        return tile_areas.TILES_SHAPE_RULE
    others = "polygon" if shape == "chain" else "convex, compound or auto"
    return f"A {shape} can't move. Use a static body, or a {others} collider."


class Body(Spatial, ToggleableNode):
    kind: ClassVar[BodyKind]
    signals: ClassVar[tuple[str, ...]] = TRIGGER_SIGNALS
    ignores_parent_scale = True

    collision_shape_override: PlacedShape | None = None  # overrides the shape that the props describe
    collider: ColliderField
    enabled = Flag(True, "When off, it touches nothing and sends no signals.", affects=Affects.BODY)
    collision_layer = LayerNames[Layers](
        (DEFAULT_LAYER,), "The layers that it is in.", group="Collision", affects=Affects.BODY
    )
    collision_mask = LayerMask(
        "The layers that it meets, or all if absent. A pair meets when each one's mask has a layer of the other.",
        group="Collision",
        affects=Affects.BODY,
    )

    @property
    def collision_filter(self) -> CollisionFilter:
        return filter_of(self.collision_layer, self.collision_mask)

    def meets(self, other: Body) -> bool:
        """Returns whether the two bodies' collision layers and masks let them touch."""
        return self.collision_filter.meets(other.collision_filter)

    def check_value(self, name: str, value: Any) -> None:
        if name == "collider" and not type(self).collider.allows(shape := value.get("shape", ""), self):
            raise ValueError(f"'collider' does not suit the body. {_unsuitable_shape_message(shape)} {SWITCH_OFF_HINT}")

    def shape(self) -> PlacedShape | None:
        return self.collision_shape_override or type(self).collider.placed_shape(self.collider, self)

    @property
    def auto_collider_source(self) -> GeometryInstance | None:
        """The mesh, model, terrain or polygon that the collider takes its shape from, if any."""
        return collider_source(self, self.collider.get("shape", ""))

    @property
    def is_movable_body(self) -> bool:
        return self.kind in (BodyKind.DYNAMIC, BodyKind.CHARACTER)

    @property
    def has_forbidden_shape(self) -> bool:
        return not type(self).collider.allows(self.collider.get("shape", ""), self)

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        shape = self.collider.get("shape")
        if shape == tile_areas.TILES_SHAPE and self.has_forbidden_shape:
            yield Diagnostic("warning", "wrong-parent", f"{tile_areas.TILES_SHAPE_RULE} Physics skips this body.")
        elif shape == tile_areas.TILES_SHAPE:
            yield from tile_areas.check_tag(self)
        elif self.has_forbidden_shape:
            yield Diagnostic("error", f"moving-{shape}", _unsuitable_shape_message(str(shape)))
        elif shape == "heightfield" and not self.shape():
            yield Diagnostic(
                "warning", "no-collider", "A heightfield needs a Terrain3D under the body, or physics skips it."
            )
        elif shape == "auto" and not self.shape() and not any(it.is_loading for it in attached_geometry(self)):
            needed = "a mesh or a model" if self.dimension == 3 else "a Polygon2D"
            message = f"An auto collider needs {needed} under the body. Without one, physics skips the body."
            if geometry := self.auto_collider_source:
                message = f"Physics skips the body. {why_no_shape(geometry)}"
            yield Diagnostic("warning", "no-collider", message)
        elif not shape and not any(
            "collider" in diagnostic.address for it in self.sources for diagnostic in it.diagnostics.entries
        ):
            yield Diagnostic("warning", "no-collider", "The body has no collider, so physics skips it.")


def body_of(node: Node) -> Body | None:
    """Returns the node itself if it is a body, or else its nearest ancestor that is one."""
    return next((ancestor for ancestor in node.self_and_ancestors() if isinstance(ancestor, Body)), None)


def solid_body_of(node: Node) -> Body | None:
    """Returns the nearest body at or above a node that is not an area."""
    return next((it for it in node.self_and_ancestors() if isinstance(it, Body) and it.kind is not BodyKind.AREA), None)


class Body3D(Body, Node3D):
    collider = ColliderField(shape_records_3d())
    initial_editor_props: ClassVar = {"collider": {"shape": "box", "size": [1, 1, 1]}}


class Body2D(Body, Node2D):
    collider = ColliderField(shape_records_2d())
    initial_editor_props: ClassVar = {"collider": {"shape": "rect", "size": [64, 64]}}


class PhysicsMaterialBody(Body):
    friction = Number(DEFAULT_FRICTION, "0 is ice, 1 is rubber.", minimum=0, step=0.005, affects=Affects.BODY)
    restitution = Number(0.0, "The share of speed that a bounce keeps.", minimum=0, step=0.005, affects=Affects.BODY)


class StaticBody(PhysicsMaterialBody):
    icon = "mdi6.wall"
    kind = BodyKind.STATIC


class GeneratedShapeBody(StaticBody):
    """A static body whose collision shape is generated from its other props. It has no collider prop."""

    collider: Any = FrozenDict()

    def __init_subclass__(cls, incanto: Incanto | None = None) -> None:
        super().__init_subclass__(incanto)
        scale = copy.copy(cls.fields["scale"])
        scale.help = "Stretches both what is drawn and what collides. Physics ignores the scale of its ancestors."
        cls.fields = {**cls.fields, "scale": scale}

    @property
    def has_forbidden_shape(self) -> bool:
        return False

    def shape(self) -> PlacedShape | None:
        raise NotImplementedError

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        return iter(())


class StaticBody3D(StaticBody, Body3D):
    """Ground and walls: solid, and never pushed."""


class StaticBody2D(StaticBody, Body2D):
    __doc__ = StaticBody3D.__doc__


class Area(Body):
    icon = "mdi6.selection"
    kind = BodyKind.AREA

    def overlapping(self, group: str | None = None) -> list[Body]:
        """Returns the bodies that are inside the area now, including floors and other areas."""
        inside = self.tree.physics.overlapping(self) if self.tree.physics else []
        return [body for body in inside if group is None or group in body.groups]


class Area3D(Area, Body3D):
    """A trigger. It blocks nothing, and signals when something enters or leaves it."""


class Area2D(Area, Body2D):
    __doc__ = Area3D.__doc__

    def inspector_field_for(self, field: Field[Any]) -> Field[Any]:
        return tile_areas.with_tag_choices(field, self) if isinstance(field, ColliderField) else field


def _can_rotate(body: RigidBody) -> bool:
    return not body.fixed_rotation


class RigidBody(PhysicsMaterialBody):
    icon = "mdi6.basketball"
    kind = BodyKind.DYNAMIC

    mass = Number(1.0, "How heavy it is.", unit="kg", positive=True, step=0.05, affects=Affects.BODY)
    gravity_scale = Number(1.0, "0 floats, and below 0 rises.", affects=Affects.BODY)
    fixed_rotation = Flag(False, "Keeps it from turning.", affects=Affects.BODY)
    linear_damping = Number(
        0.0, "Drag: its speed falls as e^(−k·t).", unit="/s", minimum=0, group="Motion", affects=Affects.BODY
    )
    angular_damping = Number(
        0.0,
        "Drag on its spin, which stops a ball rolling.",
        unit="/s",
        minimum=0,
        when=_can_rotate,
        group="Motion",
        affects=Affects.BODY,
    )
    linear_velocity: Vector

    def get(self, name: str) -> Any:
        if name in VELOCITY_PROPS and self.tree.physics and (motion := self.tree.physics.velocity_of(self)):
            linear, angular = motion
            if name == "linearVelocity":
                return tuple(linear[: self.dimension].tolist())
            return tuple(angular.tolist()) if self.dimension == 3 else float(angular[2])
        return super().get(name)

    @property
    def velocity(self) -> Vec:
        return self.linear_velocity

    @velocity.setter
    def velocity(self, velocity: Vec) -> None:
        self.linear_velocity = velocity

    @handler("applyImpulse", NumberList((), "The impulse, which is mass times the change in velocity."))
    def apply_impulse(self, impulse: Sequence[float]) -> None:
        """Pushes the body through its centre. The impulse is its mass times the change in its velocity."""
        if len(impulse) != self.dimension:
            raise ValueError(f"an impulse must be a list of {self.dimension} numbers")
        self.linear_velocity = tuple((self.linear_velocity + np.divide(impulse, self.mass)).tolist())


class RigidBody3D(RigidBody, Body3D):
    """Falls, rolls and is pushed about."""

    signals = (*TRIGGER_SIGNALS, "crushed")  # only with a CharacterController3D
    extension_signals = ("crushed",)

    linear_velocity = Vector(
        (0.0, 0.0, 0.0),
        "The speed that it starts with.",
        unit="m/s",
        step=0.05,
        group="Motion",
        affects=Affects.VELOCITY,
    )
    angular_velocity = Vector(
        (0.0, 0.0, 0.0),
        "Its spin about each world axis.",
        unit="rad/s",
        when=_can_rotate,
        group="Motion",
        affects=Affects.VELOCITY,
    )
    buoyancy = Number(
        0.0,
        "At 1, water lifts it by the weight that its collider displaces.",
        minimum=0,
        group="Motion",
        affects=Affects.NOTHING,
    )


class RigidBody2D(RigidBody, Body2D):
    __doc__ = RigidBody3D.__doc__

    linear_velocity = Vector(
        (0.0, 0.0), "The speed that it starts with.", unit="px/s", step=2, group="Motion", affects=Affects.VELOCITY
    )
    angular_velocity = Number(
        0.0, "Its clockwise spin.", unit="rad/s", when=_can_rotate, group="Motion", affects=Affects.VELOCITY
    )


class CharacterBody(Body):
    icon = "mdi6.walk"
    kind = BodyKind.CHARACTER
    signals = (*TRIGGER_SIGNALS, "crushed")
    extension_signals = ("crushed",)

    last_move_result: MoveResult | None = None  # the floor, wall and ceiling that the last move touched

    stick_to_ground = Flag(True, "Keeps it on the ground down slopes and steps.", affects=Affects.NOTHING)
    slope_limit_deg = Number(
        45.0, "Anything steeper is a wall.", unit="°", minimum=0, maximum=89, step=0.25, affects=Affects.NOTHING
    )
    pushes = Number(
        0.0,
        "The mass that it shoves rigid bodies with. At 0 they stop it.",
        unit="kg",
        minimum=0,
        step=0.2,
        affects=Affects.NOTHING,
    )
    collide_with_characters = Flag(True, "Whether other characters block it.", affects=Affects.NOTHING)
    step_height: Number
    velocity: Vector

    @handler("moveAndSlide")
    def move_and_slide(self) -> None:
        """Moves by one step of `velocity`, sliding along whatever is in the way. It applies no gravity."""
        if self.tree.physics:
            self.last_move_result = self.tree.physics.move_character(self)

    def is_on_floor(self) -> bool:
        """Returns whether the last move ended on a floor."""
        return bool(self.last_move_result and self.last_move_result.floor)

    def is_on_wall(self) -> bool:
        """Returns whether the last move touched a wall."""
        return bool(self.last_move_result and self.last_move_result.wall)

    def is_on_ceiling(self) -> bool:
        """Returns whether the last move touched a ceiling."""
        return bool(self.last_move_result and self.last_move_result.ceiling)

    def readonly_props(self) -> dict[str, Any]:
        return {"isOnFloor": self.is_on_floor(), "isOnWall": self.is_on_wall(), "isOnCeiling": self.is_on_ceiling()}


class CharacterBody3D(CharacterBody, Body3D):
    """Walks and slides when moveAndSlide is called. Only platforms push it. The 3D player is a RigidBody3D."""

    step_height = Number(0.35, "The highest ledge that it walks up.", unit="m", minimum=0, affects=Affects.NOTHING)
    velocity = Vector(
        (0.0, 0.0, 0.0), "How fast moveAndSlide moves it.", unit="m/s", step=0.05, affects=Affects.NOTHING
    )

    def wall_normal(self) -> Vec | None:
        """Returns the normal of the wall that the last move hit, or None if it hit none."""
        return (
            tuple(self.last_move_result.wall.normal.tolist())
            if self.last_move_result and self.last_move_result.wall
            else None
        )


class CharacterBody2D(CharacterBody, Body2D):
    """Walks and slides. Only platforms push it. A CharacterController2D under it makes it the player."""

    step_height = Number(
        35.0, "The highest ledge that it walks up.", unit="px", minimum=0, step=0.5, affects=Affects.NOTHING
    )
    velocity = Vector((0.0, 0.0), "How fast it moves.", unit="px/s", step=2, affects=Affects.NOTHING)

    def wall_side(self) -> int:
        """Returns the side on which the last move hit a wall: −1 for left, 1 for right, and 0 for none."""
        return (
            -int(np.sign(self.last_move_result.wall.normal[0]))
            if self.last_move_result and self.last_move_result.wall
            else 0
        )
