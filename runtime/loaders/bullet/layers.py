"""Group and mask bits for a level's bodies, which hold whether the client wants one mask to agree or both."""

from collections.abc import Hashable, Iterable

from diorama.runtime.level.layers import bits_by_kind, layer_names, one_sided_layers
from diorama.runtime.loaders.bodies import LevelBody
from diorama.runtime.loaders.left_out import LeftOut
from diorama.runtime.nodes.physics.collision_layers import CollisionFilter

_Kind = tuple[CollisionFilter, bool]  # and whether it is dynamic

# pybullet's own groups. Every mask keeps the first, which rays and the caller's moving bodies are in.
_MOVING_GROUP, _STATIC_GROUP = 1, 2
_FIRST_BIT, _LAST_BIT = 2, 30


def layer_bits(bodies: Iterable[LevelBody], left_out: LeftOut) -> dict[LevelBody, tuple[int, int]]:
    """Returns the group and mask of each solid body, or nothing if the level has no layers."""
    kind_of = {body: (body.collision_filter, body.is_dynamic) for body in bodies if body.is_solid}
    kinds = list(dict.fromkeys(kind_of.values()))
    if all(own == CollisionFilter() for own, _ in kinds):
        return {}
    groups: dict[Hashable, list[_Kind]] = {
        (name, moves): members
        for name in layer_names(own for own, _ in kinds)
        for moves in (False, True)
        if (members := [it for it in kinds if name in it[0].layers and it[1] == moves])
    }
    layers = one_sided_layers(kinds, groups, _collide)
    bits = bits_by_kind(layers, [1 << min(_FIRST_BIT + index, _LAST_BIT) for index in range(len(layers))])
    are_merged = _FIRST_BIT + len(layers) - 1 > _LAST_BIT
    found = {}
    for body, kind in kind_of.items():
        group, mask = bits.get(kind, (0, 0))
        meets_callers_ground = body.is_dynamic and body.collision_filter.meets(CollisionFilter())
        found[body] = (group, mask | _MOVING_GROUP | (_STATIC_GROUP if meets_callers_ground else 0))
        if are_merged and group >> _LAST_BIT:
            left_out.add("pybullet has too few bits for these bodies' layers, so more pairs collide", body.path)
    return found


def _collide(first: _Kind, second: _Kind) -> bool:
    return (first[1] or second[1]) and first[0].meets(second[0])
