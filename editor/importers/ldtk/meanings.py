"""Guesses from names what a tile is for, since LDtk leaves that to the game."""

import re
from itertools import pairwise
from typing import NamedTuple

from diorama.runtime.nodes.tiles.tile_set import NO_COLLISION, ONE_WAY, SOLID
from diorama.runtime.scene.json_text import Json


class Meaning(NamedTuple):
    collision: str
    tag: str  # which the tile gets besides its own names
    words: str
    description: str
    script: Json = None  # of an area that covers the tiles with its tag


SCENERY = Meaning(NO_COLLISION, "", "background bg decor decoration deco scenery empty air sky", "not solid")
WALL = Meaning(SOLID, "", "wall solid collision collider block obstacle", "solid")
LADDER = Meaning(NO_COLLISION, "ladder", "ladder vine rope climb climbable", "a ladder")
PLATFORM = Meaning(ONE_WAY, "", "oneway platform jumpthrough semisolid", "a one-way platform")
WATER = Meaning(NO_COLLISION, "water", "water liquid swim", "water to swim in", {"name": "WaterArea"})
_HAZARD = Meaning(
    NO_COLLISION,
    "hazard",
    "hazard spike lava acid fire trap damage hurt kill death deadly",
    "a hazard that kills the player",
    {"name": "DamageOnContact", "props": {"amount": 100, "targetGroup": "player", "repeatEvery": 0.2}},
)
_ZONE = Meaning(NO_COLLISION, "", "trigger zone area region spawn checkpoint exit goal coin walkable", "not solid")
_IN_ORDER = (LADDER, WATER, _HAZARD, WALL, PLATFORM, _ZONE)
_FLOOR_WORDS = {"floor", "ground", "grass", "dirt", "sand", "path", "road"}


def words_of(name: str) -> set[str]:
    """Returns a name's words in lower case, also without a plural's s, and each joined to the next as in "oneway"."""
    words = [it.lower() for it in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name[:200])]
    words += [first + second for first, second in pairwise(words)]
    return {*words, *(it.removesuffix("s") for it in words)}


def meaning_of(*names: str) -> Meaning | None:
    """Goes by the first name that says anything. A word for scenery in any of them keeps it from colliding."""
    words = [words_of(name) for name in names]
    found = next((it for own in words for it in _IN_ORDER if not own.isdisjoint(it.words.split())), None)
    is_scenery = any(not own.isdisjoint(SCENERY.words.split()) for own in words)
    return SCENERY if is_scenery and not (found and found.tag) else found


def is_floor(name: str) -> bool:
    """Returns whether it may be what the player walks across in a game seen from above."""
    return not words_of(name).isdisjoint(_FLOOR_WORDS)


def is_player(name: str, tags: list[str]) -> bool:
    names = {re.sub(r"[\W_]", "", it.lower()) for it in (name, *tags)}
    return any(re.fullmatch(r"(player|hero)1?(start|spawn)?(point|pos|position)?", it) for it in names)
