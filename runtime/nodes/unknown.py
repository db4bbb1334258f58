"""Placeholders for node types that Diorama does not implement. Their JSON is kept, and their children work."""

from collections.abc import Container

from runtime.nodes.node import Node
from runtime.nodes.spatial import Node2D, Node3D

# Incanto's other types, so that they are not taken for typing mistakes, and their icons.
INCANTO_ICONS = {"River3D": "mdi6.waves", "NetworkSpawner": "mdi6.lan", "UILayer": "mdi6.view-dashboard-outline"}


class Unknown(Node):
    """Diorama keeps this type of node in the file, and does not act on it."""

    def set_type_name(self, type_name: str) -> None:
        self.type_name = type_name
        self.icon = INCANTO_ICONS.get(type_name, "mdi6.help-circle-outline")


class Unknown3D(Unknown, Node3D):
    __doc__ = Unknown.__doc__
    marked = True


class Unknown2D(Unknown, Node2D):
    __doc__ = Unknown.__doc__
    marked = True


def stand_in_for(type_name: str, props: Container[str], dimension: int) -> type[Unknown]:
    if type_name.endswith(f"{dimension}D") or "position" in props:
        return Unknown3D if dimension == 3 else Unknown2D
    return Unknown
