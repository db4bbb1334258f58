"""Says whether two bodies collide, and gives every reason why they don't."""

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, CharacterBody, GeneratedShapeBody, body_of
from diorama.runtime.nodes.physics.joints import collision_exceptions
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.problems import and_more

_MAX_LISTED_LAYERS = 6


class Outcome(Enum):
    COLLIDE = "collide"
    DETECT = "detect"  # one is an area, so they only send trigger signals
    IGNORE = "ignore"


class Verdict(NamedTuple):
    outcome: Outcome
    headline: str
    reasons: list[str]  # why they don't collide, or else the limits to how they do


def selected_pair(nodes: Sequence[Node]) -> tuple[Body, Body] | None:
    """Returns the two bodies that two nodes stand for. A mesh stands for its body, and a group for its only one."""
    if len(nodes) != 2:
        return None
    first, second = map(_body_for, nodes)
    return (first, second) if first and second and first is not second else None


def collision_verdict(physics: PhysicsWorld, first: Body, second: Body) -> Verdict:
    pair, both = ((first, second), (second, first)), f"{first.name} and {second.name}"
    reasons = [it for body in (first, second) for it in _why_inactive(physics, body)]
    reasons += dict.fromkeys(it for body, other in pair for it in _why_masked_out(body, other))
    if areas := [it for it in (first, second) if it.kind is BodyKind.AREA]:
        if reasons:
            return Verdict(Outcome.IGNORE, f"{both} don't detect each other.", reasons)
        what = "Areas block" if len(areas) == 2 else f"{areas[0].name} is an area, which blocks"
        note = f"{what} nothing. Both send triggerEnter when they overlap."
        return Verdict(Outcome.DETECT, f"{both} detect each other, but don't collide.", [note])
    reasons += [
        f"The joint {it.name} holds them, and its Collide is off." for it in collision_exceptions(first, second)
    ]
    passing = [it for body, other in pair for it in _why_it_walks_through(body, other)]
    movers = [it for it in (first, second) if it.is_movable_body]
    if not movers:
        reasons.append("Both are static, and nothing stops a static body.")
    if len(passing) == len(movers):
        reasons += passing
    if reasons:
        return Verdict(Outcome.IGNORE, f"{both} don't collide.", reasons)
    one_way = [f"{it.name} is one-way, so it is solid only from above." for it, _ in pair if it.collider.get("oneWay")]
    return Verdict(Outcome.COLLIDE, f"{both} collide{', but only one stops' if passing else ''}.", passing + one_way)


def _body_for(node: Node) -> Body | None:
    if body := body_of(node):
        return body
    below = (it for it in node.walk() if isinstance(it, Body))
    first = next(below, None)
    return first if first and all(first in it.self_and_ancestors() for it in below) else None


def _why_inactive(physics: PhysicsWorld, body: Body) -> Iterator[str]:
    if body.is_template:
        yield f"{body.name} is a template. Only its clones take part in Play."
    if not body.enabled:
        yield f"{body.name} is disabled."
    if body in physics.colliders.by_node or (body.is_template and physics.simulate):
        return
    if isinstance(body, GeneratedShapeBody):
        yield f"{body.name} has nothing solid in it."
    elif not body.collider:
        yield f"{body.name} has no collider."
    elif body.has_forbidden_shape:
        yield f"{body.name} has a {body.collider['shape']} collider, which can't move, so physics skips it."
    else:
        yield f"The collider of {body.name} has no shape yet, so physics skips it."


def _why_masked_out(body: Body, other: Body) -> Iterator[str]:
    if not other.collision_layer:
        yield f"{other.name} is in no layer."
    if body.collision_mask == ():
        yield f"The mask of {body.name} is empty, so it meets nothing."
    elif other.collision_layer and not body.collision_filter.accepts(other.collision_filter):
        layers, mask = _listed(other.collision_layer), _listed(body.collision_mask or ())
        yield f"{other.name} is in {layers}, but the mask of {body.name} has only {mask}."


def _why_it_walks_through(body: Body, other: Body) -> Iterator[str]:
    if not isinstance(body, CharacterBody):
        return
    if body in other.self_and_ancestors():
        yield f"{other.name} is a part of {body.name}, and a character is not stopped by its own parts."
    elif other.kind is BodyKind.CHARACTER and not body.collide_with_characters:
        yield f"{body.name} walks through characters, since its Collide With Characters is off."


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"'{it}'" for it in names[:_MAX_LISTED_LAYERS]) + and_more(len(names) - _MAX_LISTED_LAYERS)
