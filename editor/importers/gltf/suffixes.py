"""Godot's import hints, which are suffixes on a node's name, as in Wall-col."""

import re

# Blender numbers a copy after the suffix, as in Wall-col.001.
_SUFFIX = re.compile(
    r"[-_$](noimp|(?:conv)?col(?:only)?|rigid|occ(?:only)?|navmesh|vehicle|wheel)(?=[\d_. ]{0,16}$)", re.IGNORECASE
)

BODY_SUFFIXES = ("col", "convcol", "colonly", "convcolonly", "rigid")
UNDRAWN_SUFFIXES = ("colonly", "convcolonly", "occonly", "navmesh")


def split_suffix(name: str) -> tuple[str, str]:
    """Returns a name without its suffix, and the suffix in lower case, or "" if it has none."""
    found = _SUFFIX.search(name, max(len(name) - 32, 0))
    return (name[: found.start()] + name[found.end() :], found[1].lower()) if found else (name, "")
