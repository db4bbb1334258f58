"""The inspector's edit of a Relative checkbox, which converts the values so that nothing moves."""

from collections.abc import Sequence

import numpy as np

from diorama.editor.document.property_layers import cleared_value, inherited_value, write_value
from diorama.editor.document.scene_access import resolve_value
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.camera_limits import LIMIT_PROPS
from diorama.editor.transform.waypoints import route_of, set_route_relative
from diorama.editor.transform.world_pose import round_for_file
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.cameras import Camera2D
from diorama.runtime.scene.json_address import MISSING, Address
from diorama.runtime.scene.json_text import Json

_ROUTE_ADDRESS: Address = ("script", "props", "relative")
_LIMITS_ADDRESS: Address = ("props", "relativeLimits")


def is_relative_flag(nodes: Sequence[Node], address: Address) -> bool:
    if address == _ROUTE_ADDRESS:
        return all(map(route_of, nodes))
    return address == _LIMITS_ADDRESS and all(isinstance(it, Camera2D) for it in nodes)


class RelativeEdit:
    def __init__(self, edited_scene: EditedScene, nodes: Sequence[Node], address: Address, label: str) -> None:
        self._transaction = edited_scene.document.begin(label)
        self._tree = edited_scene.tree
        self._nodes = nodes
        self._address = address

    def update(self, value: Json) -> None:
        with self._transaction.batch():
            self._transaction.rollback()
            for node in self._nodes:
                wanted = resolve_value(self._tree, node, self._address, value)
                relative = (inherited_value(node, self._address) if wanted is MISSING else wanted) is True
                if self._address == _LIMITS_ADDRESS and isinstance(node, Camera2D):
                    self._convert_limits(node, relative)
                elif (route := route_of(node)) and route.relative != relative:
                    set_route_relative(self._transaction, route, relative)

    def commit(self) -> None:
        self._transaction.commit()

    def cancel(self) -> None:
        self._transaction.cancel()

    def _convert_limits(self, camera: Camera2D, relative: bool) -> None:
        in_world = camera.world_limits
        write_value(self._transaction, camera, _LIMITS_ADDRESS, relative or cleared_value(camera, "relativeLimits"))
        for prop, limits, origin in zip(LIMIT_PROPS, in_world, camera.limit_origin, strict=True):
            if limits:
                write_value(self._transaction, camera, ("props", prop), round_for_file(np.subtract(limits, origin), 2))
