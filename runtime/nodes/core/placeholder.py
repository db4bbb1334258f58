"""Placeholders for node types that Diorama does not implement. Their JSON is kept, and their children work."""

from collections.abc import Container

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Node2D, Node3D

# Incanto's other types, so that they are not taken for typing mistakes, and their icons.
INCANTO_ICONS = {"River3D": "mdi6.waves", "NetworkSpawner": "mdi6.lan", "UILayer": "mdi6.view-dashboard-outline"}


class PlaceholderNode(Node):
    """Diorama keeps this type of node in the file, and does not act on it."""

    def set_type_name(self, type_name: str) -> None:
        self.type_name = type_name
        self.icon = INCANTO_ICONS.get(type_name, "mdi6.help-circle-outline")


class PlaceholderNode3D(PlaceholderNode, Node3D):
    __doc__ = PlaceholderNode.__doc__
    shows_viewport_icon = True


class PlaceholderNode2D(PlaceholderNode, Node2D):
    __doc__ = PlaceholderNode.__doc__
    shows_viewport_icon = True


def placeholder_type_for(type_name: str, props: Container[str], dimension: int) -> type[PlaceholderNode]:
    if type_name.endswith(f"{dimension}D") or "position" in props:
        return PlaceholderNode3D if dimension == 3 else PlaceholderNode2D
    return PlaceholderNode
