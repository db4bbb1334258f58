"""The collision layers of a resolved level, and bits for the engines that test a pair differently from Diorama."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from diorama.runtime.level.data import Level
from diorama.runtime.nodes.physics.collision_layers import DEFAULT_LAYER, CollisionFilter, filter_of, layer_order
from diorama.runtime.scene.json_text import Json

Kind = TypeVar("Kind", bound=Hashable)  # stands for all the bodies that meet the same things


def body_filter(body: Json) -> CollisionFilter:
    mask = body["collisionMask"]
    return filter_of(tuple(body["collisionLayer"]), None if mask is None else tuple(mask))


def level_filters(level: Level) -> list[CollisionFilter]:
    """Returns the different filters of a level's bodies and of its prefabs'."""
    nodes = (node for scene in (level, *level["prefabs"]) for node in scene["nodes"])
    return list(dict.fromkeys(body_filter(node["body"]) for node in nodes if "body" in node))


def layer_names(filters: Iterable[CollisionFilter]) -> list[str]:
    """Returns every layer that the filters name, and the default one, which comes first."""
    return sorted({DEFAULT_LAYER}.union(*(it.layers | (it.mask or set()) for it in filters)), key=layer_order)


@dataclass
class OneSidedLayer(Generic[Kind]):
    name: Hashable  # that of the group that it was made from, or None if it was added
    members: list[Kind]
    seen_by: list[Kind]  # those whose masks have it


def one_sided_layers(
    kinds: Sequence[Kind], groups: Mapping[Hashable, list[Kind]], meets: Callable[[Kind, Kind], bool]
) -> list[OneSidedLayer[Kind]]:
    """Returns layers by which either side's mask alone says whether a pair meets, as Godot and pybullet need.

    Each group becomes a layer, which is in the masks of those that meet all its members. Where something meets only
    some of them, those get a further layer.
    """
    met = {kind: {other for other in kinds if meets(kind, other)} for kind in kinds}

    def layer_of(name: Hashable, members: list[Kind]) -> OneSidedLayer[Kind]:
        return OneSidedLayer(name, members, [it for it in kinds if met[it].issuperset(members)])

    layers = [layer_of(name, members) for name, members in groups.items()]
    for kind in kinds:
        missing = met[kind].difference(*(it.members for it in layers if kind in it.seen_by))
        if missing:
            layers.append(layer_of(None, [it for it in kinds if it in missing]))
    return layers


def bits_by_kind(layers: Sequence[OneSidedLayer[Kind]], bits: Sequence[int]) -> dict[Kind, tuple[int, int]]:
    """Returns the layer bits and the mask bits of each kind that has any. Layers that share a bit act as one."""
    found: dict[Kind, tuple[int, int]] = {}
    for layer, bit in zip(layers, bits, strict=True):
        for kind in layer.members:
            own, mask = found.get(kind, (0, 0))
            found[kind] = (own | bit, mask)
        for kind in layer.seen_by:
            own, mask = found.get(kind, (0, 0))
            found[kind] = (own, mask | bit)
    return found
