"""The shape filters of a level's bodies. pymunk's rule for a pair is Diorama's, so a layer is simply a bit."""

from collections.abc import Collection, Iterable

import pymunk

from diorama.runtime.level.layers import layer_names
from diorama.runtime.loaders.bodies import LevelBody
from diorama.runtime.loaders.left_out import LeftOut
from diorama.runtime.nodes.physics.collision_layers import CollisionFilter

_BIT_COUNT = 32


def shape_filters(bodies: Collection[LevelBody], left_out: LeftOut) -> dict[LevelBody, pymunk.ShapeFilter]:
    """In a level with no layers, each enabled body keeps pymunk's default filter."""
    filters = {body.collision_filter for body in bodies}
    names = layer_names(filters)
    bits = {name: 1 << min(index, _BIT_COUNT - 1) for index, name in enumerate(names)}
    merged = set(names[_BIT_COUNT - 1 :]) if len(names) > _BIT_COUNT else set()

    def bits_of(layers: Iterable[str]) -> int:
        return sum({bits[it] for it in layers})

    found = {}
    for body in bodies:
        layers, mask = body.collision_filter
        if not body.data["enabled"]:
            found[body] = pymunk.ShapeFilter(categories=0, mask=0)
        elif filters == {CollisionFilter()}:
            found[body] = pymunk.ShapeFilter()
        else:
            mask_bits = pymunk.ShapeFilter.ALL_MASKS() if mask is None else bits_of(mask)
            found[body] = pymunk.ShapeFilter(categories=bits_of(layers), mask=mask_bits)
            if merged & layers:
                left_out.add("pymunk has 32 bits, so these bodies' layers share one, and more pairs collide", body.path)
    return found
