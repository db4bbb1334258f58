"""Friction and bounce, as near to Diorama's rules as they can be when a pair's values are multiplied.

A dynamic body holds its own values. A fixed body holds factors: 1 for the default friction, and always 1 for bounce.
So whatever lands on default ground, the caller's bodies too, slides and bounces by its own values.

No factor makes a dull body bounce on a bouncy pad without flinging a bouncy one. So a pad also has a copy of its shape,
as a fixed link, for each surface among the level's dynamic bodies. Those bodies meet that link in place of the pad.
"""

from collections.abc import Iterable

from diorama.runtime.loaders.bodies import LevelBody
from diorama.runtime.nodes.physics.bodies import DEFAULT_FRICTION
from diorama.runtime.physics.backend import combine_friction
from diorama.runtime.physics.bullet.client import BoundClient

_MIN_RESTITUTION = 0.01  # too little to see, and unlike 0, a factor can raise it
_MAX_LINKS = 64
_BOUNCY_CONTACT_THRESHOLD = 1e-4  # a speculative contact slows a body before it lands, which would weaken its bounce


def dynamics_of(body: LevelBody) -> dict[str, float]:
    """Returns the arguments for `changeDynamics`."""
    if body.is_dynamic:
        dynamics = {"lateralFriction": body.friction, "restitution": _stored_restitution(body)}
    else:
        dynamics = {"lateralFriction": body.friction / DEFAULT_FRICTION, "restitution": 1.0}
    return dynamics | {"contactProcessingThreshold": _BOUNCY_CONTACT_THRESHOLD} if body.restitution else dynamics


def group_by_surface(bodies: Iterable[LevelBody]) -> list[list[LevelBody]]:
    """Groups the solid dynamic bodies, with the least bouncy first."""
    groups: dict[tuple[float, float], list[LevelBody]] = {}
    for body in bodies:
        if body.is_dynamic and body.is_solid:
            groups.setdefault((body.restitution, body.friction), []).append(body)
    return [groups[surface] for surface in sorted(groups)]


def groups_to_bounce(body: LevelBody, groups: list[list[LevelBody]]) -> list[list[LevelBody]]:
    """Returns the groups that must bounce more on this body than they do by themselves. Each needs a link."""
    if body.is_dynamic or not body.is_solid:
        return []
    return [group for group in groups[:_MAX_LINKS] if group[0].restitution < body.restitution]


def set_up_bounce_link(
    client: BoundClient, pad: LevelBody, links: tuple[int, int], group: list[LevelBody], ids: dict[LevelBody, int]
) -> None:
    """`links` are the pad's own collider, and the copy of it that this group is to meet."""
    own, copy = links
    friction = group[0].friction
    client.changeDynamics(
        ids[pad],
        copy,
        lateralFriction=combine_friction(pad.friction, friction) / friction if friction else 0,
        restitution=pad.restitution / _stored_restitution(group[0]),
        contactProcessingThreshold=_BOUNCY_CONTACT_THRESHOLD,
    )
    client.setCollisionFilterGroupMask(ids[pad], copy, 0, 0)
    for body in group:
        if not pad.collision_filter.meets(body.collision_filter):
            continue
        client.setCollisionFilterPair(ids[pad], ids[body], own, -1, False)
        client.setCollisionFilterPair(ids[pad], ids[body], copy, -1, True)


def _stored_restitution(body: LevelBody) -> float:
    return max(body.restitution, _MIN_RESTITUTION)
