"""A plug-in's view of one node."""

from __future__ import annotations

import weakref
from typing import Any

from diorama.editor.document.scene_access import EditError
from diorama.editor.plugins.api.sealed import Sealed
from diorama.editor.plugins.api.vectors import to_vec
from diorama.editor.plugins.props import read_prop
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.geometry.free_camera import enclosing_box
from diorama.runtime.geometry.rotations import Vec
from diorama.runtime.nodes.core.custom_values import CustomValues
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.scene.json_address import MISSING


class SceneNode(Sealed):
    """A node of the scene, to read. An `Edit` changes it.

    It follows its node through renaming, undo and redo, and two that stand for one node are equal. Using one that no
    longer `exists` raises `EditError`.
    """

    __slots__ = ("_key", "_last_name", "_scene", "_scenes")

    def __init__(self, scenes: OpenScenes, node: Node) -> None:
        self._scenes = scenes
        self._scene = weakref.ref(scenes.current)
        self._key = node.key
        self._last_name = node.name

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SceneNode) and self._scene is other._scene and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"<SceneNode {self.path if self.exists else self._last_name}>"

    @property
    def exists(self) -> bool:
        """Whether it is in the scene of the current tab."""
        return self._scene() is self._scenes.current and self._key in self._scenes.current.tree.nodes

    @property
    def name(self) -> str:
        """Its name, which is unique among its siblings."""
        return node_of(self).name

    @property
    def path(self) -> str:
        """Its absolute path, such as /root/Player."""
        return node_of(self).path

    @property
    def type(self) -> str:
        """The name of its type, such as RigidBody3D."""
        return node_of(self).type_name

    @property
    def groups(self) -> tuple[str, ...]:
        """The groups that it is in."""
        return tuple(node_of(self).groups)

    @property
    def script(self) -> str:
        """The name of its behaviour, such as Pickup, or an empty string."""
        return node_of(self).script

    @property
    def parent(self) -> SceneNode | None:
        """Its parent. The root has none."""
        parent = node_of(self).parent
        return SceneNode(self._scenes, parent) if parent else None

    @property
    def children(self) -> list[SceneNode]:
        """Its children, in order. Those of a prefab instance include the prefab's."""
        return [SceneNode(self._scenes, it) for it in node_of(self).children]

    @property
    def is_in_prefab(self) -> bool:
        """Whether it is inside a prefab instance. Its props can then be overridden, but it can't be removed."""
        return bool(node_of(self).key.inner)

    @property
    def props(self) -> dict[str, Any]:
        """A copy of all its props by their JSON names, with their defaults filled in."""
        node = node_of(self)
        return {name: read_prop(node, name) for name in node.fields}

    @property
    def custom_properties(self) -> dict[str, Any]:
        """A copy of the values of its [custom properties](custom-properties.md). A node among them is a SceneNode."""

        def wrapped(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(wrapped, value))
            return SceneNode(self._scenes, value) if isinstance(value, Node) else value

        return {name: wrapped(value) for name, value in CustomValues(node_of(self)).items()}

    def get(self, prop: str, default: Any = None) -> Any:
        """Returns a copy of one prop as JSON data, or `default` if the node has no such prop.

        A dot leads inside a prop, as in `material.color`, and `script.speed` is a prop of its behaviour.
        """
        value = read_prop(node_of(self), prop)
        return default if value is MISSING else value

    @property
    def world_position(self) -> Vec:
        """Where it is in the world. A node without a position is where its parent is."""
        node = node_of(self)
        return (
            node.world_position if isinstance(node, Spatial) else to_vec(node.world_matrix[:3, 3], node.tree.dimension)
        )

    @property
    def bounds(self) -> tuple[Vec, Vec]:
        """The lowest and the highest corner of a box in the world around its meshes, colliders and descendants."""
        node = node_of(self)
        low, high = enclosing_box(self._scenes.current.stage.world_bounds([node]))
        return to_vec(low, node.tree.dimension), to_vec(high, node.tree.dimension)


def node_of(handle: SceneNode) -> Node:
    """Returns the node that a plug-in's SceneNode stands for."""
    if not isinstance(handle, SceneNode):
        raise TypeError(f"Expected a SceneNode, such as scene.find() returns, and got {handle!r}.")
    if not handle.exists:
        raise EditError(f"'{handle._last_name}' is no longer in the current scene.")
    return handle._scenes.current.tree.nodes[handle._key]
