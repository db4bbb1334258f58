"""The Node base class: its position in the tree, its props, and its signals and handlers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.custom_values import NodeCustomProperties
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.prop_checks import checked_value
from diorama.runtime.nodes.core.reflection import Reflected, Toggleable, handler
from diorama.runtime.nodes.core.script_names import script_attribute
from diorama.runtime.nodes.protocols import NodeTree
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Field

if TYPE_CHECKING:
    from diorama.runtime.nodes.core.behavior import Behavior
    from diorama.runtime.nodes.core.source import NodeSource
    from diorama.runtime.nodes.visual.meshes import Visual

SCRIPT_PREFIX = "script."  # marks a behaviour's prop wherever a node's prop could also be named
TEMPLATE_CHANGE = "template"  # reported in place of a prop's name when `is_template` changes

_PLAIN_TYPES = (str, bool, int)
_MAX_QUICK_ELEMENTS = 1000


class NodeKey(NamedTuple):
    """Identifies a node across edits, undo and Play. `inner` is the path to a node inside a prefab instance."""

    handle: int
    inner: tuple[int, ...] = ()


class Node(Reflected):
    """Groups other nodes. It has no transform, and passes its parent's through."""

    icon = "mdi6.circle-outline"
    category = ""  # its submenu in the Add menu
    shows_viewport_icon = False  # it has a position but draws nothing, so the editor draws its icon there
    has_guessed_props = False  # Incanto's props for this type are unknown, so a value of another type is no error
    lends_behavior = False  # its behaviour belongs to its parent, as an ExtraBehavior's does
    dimension: ClassVar[int | None] = None
    initial_editor_props: ClassVar[dict[str, Any]] = {}  # the props that the editor gives a new node

    custom_properties = NodeCustomProperties("Values that you name yourself, for your scripts and exports to read.")

    def __init__(self, tree: NodeTree, parent: Node | None, key: NodeKey) -> None:
        self.tree = tree
        self.parent = parent
        self.key = key
        self.pose_slot: int = tree.poses.allocate(parent.pose_slot) if parent else tree.poses.allocate()
        self.children: list[Node] = []
        self.name = ""
        self.type_name = type(self).__name__
        self.groups: tuple[str, ...] = ()
        self.script = ""
        self.script_values: dict[str, Any] = {}
        self.behavior: Behavior | None = None  # also None if the script is unknown
        self.values: dict[str, Any] = {}  # the props that were set, as converted values
        self.sources: list[NodeSource] = []  # its own JSON, then the root of each prefab that it instances
        self.override_sources: list[NodeSource] = []  # overrides from enclosing prefab instances, the outermost first
        self.is_template = False  # it exists only to be cloned, or is part of such a node

    def __repr__(self) -> str:
        return f"<{self.type_name} {self.path}>"

    @property
    def path(self) -> str:
        """Its absolute path, such as /root/Player."""
        return f"{self.parent.path}/{self.name}" if self.parent else "/root"

    @property
    def world_matrix(self) -> Array:
        return self.tree.poses.matrices[self.pose_slot].copy()

    @property
    def is_instance(self) -> bool:
        return len(self.sources) > 1

    @property
    def belongs_to_prefab_instance(self) -> bool:
        """Whether the node is a prefab instance, or is inside one."""
        return self.is_instance or bool(self.key.inner)

    @property
    def prop_layers(self) -> list[NodeSource]:
        """Every source of the node's props, in order of priority. The first that has a prop decides its value."""
        return self.override_sources + self.sources if self.override_sources else self.sources

    def prop_layer_of(self, prop: str) -> NodeSource:
        return next((layer for layer in self.prop_layers if prop in layer.props), self.sources[-1])

    def set_type_name(self, type_name: str) -> None:
        self.type_name = type_name

    def walk(self) -> Iterator[Node]:
        """Yields this node and its descendants, parents first."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.children:
                pending += node.children[::-1]

    def self_and_ancestors(self) -> Iterator[Node]:
        """Yields this node, then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def get(self, name: str) -> Any:
        return self.values[name] if name in self.values else self.fields[name].default

    def default_of(self, name: str) -> Any:
        """Returns the value of a prop while it is not set, which for a few depends on other props."""
        return self.fields[name].default

    def set(self, name: str, value: Any) -> None:
        """Sets a prop, given its JSON name. Raises ValueError if the value can't work, and then keeps the old one."""
        self.values[name] = checked_value(self, self.fields, name, value, self)
        self.sync_prop(name)
        self.tree.notify_changed(self, name)
        if self.tree.physics:
            self.apply(name)

    def reset(self, name: str) -> None:
        """Returns a prop to its default."""
        self.values.pop(name, None)
        self.sync_prop(name)
        self.tree.notify_changed(self, name)

    def effects_of(self, prop: str) -> Affects:
        """Returns what a change that the tree has reported for this node affects."""
        if field := self.fields.get(prop):
            return field.affects
        return Affects.VISUAL if prop == TEMPLATE_CHANGE else Affects.NOTHING

    def sync_prop(self, name: str) -> None:
        """Updates what the node derives from a prop, once that is loaded or set, and before observers are notified."""

    @property
    def hides_subtree(self) -> bool:
        return False

    def inspector_field_for(self, field: Field[Any]) -> Field[Any]:
        """Returns the field as the inspector should show it, for a prop whose unit or choices depend on others."""
        return field

    def props_reset_by(self, name: str, value: Any) -> tuple[str, ...]:
        """Returns the props to reset when the user sets this one, since their values would change meaning."""
        return ()

    def visual(self) -> Visual | None:
        return None

    def visuals(self) -> Sequence[Visual]:
        """Returns everything that the node draws, in 2D painting order.

        Override this in place of `visual` to draw several meshes, or instances of one. Returning the same objects again
        for what has not changed costs nothing.
        """
        return [visual] if (visual := self.visual()) else ()

    def invalidate_visuals(self) -> None:
        """Has the node's visuals read again before the next frame. Setting a prop does this already."""
        self.tree.notify_visual_changed(self)

    def guide(self) -> Array | None:
        """Returns line segments in world space that show the node's extent in the editor."""
        return None

    @property
    def has_real_size(self) -> bool:
        """Whether a collider can be fitted to the node's visual. A placeholder's size is arbitrary."""
        return True

    @property
    def generated_element_count(self) -> int:
        """How many points, tiles, plants or instances the props ask for. Reading this generates none of them."""
        return 0

    @property
    def is_movable_body(self) -> bool:
        return False

    @property
    def is_loading(self) -> bool:
        return False

    @property
    def is_anchored(self) -> bool:
        """Whether the node's position or visuals depend on the nodes that `anchor_dependencies` returns."""
        return False

    def anchor_dependencies(self) -> Sequence[Node]:
        return ()

    def update_anchor(self) -> None:
        """Called when the node, a node that it is anchored to, or an ancestor of either has changed.

        In a game it is called only when the node is added.
        """

    def finish_loading(self) -> None:
        """Waits until the node's asset files have loaded."""

    def readonly_props(self) -> dict[str, Any]:
        """Returns the values that can be read from the node but not written, by JSON name."""
        return {}

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        """Yields the warnings and errors that depend on the nodes around this one."""
        return iter(())

    def emit(self, signal: str, *arguments: object) -> None:
        """Sends a signal to its connections and listeners, at once."""
        self.tree.connections.emit(self, signal, arguments)

    def connect(self, signal: str, listener: Callable[..., object]) -> None:
        """Calls `listener` on each signal. A method of a node or behaviour is disconnected when its node is freed."""
        self.tree.connections.connect(self, signal, listener)

    def disconnect(self, signal: str, listener: Callable[..., object]) -> None:
        """Stops calling a listener that was given to `connect`."""
        self.tree.connections.disconnect(self, signal, listener)

    def handler_owner(self, name: str) -> Node | Behavior | None:
        """Returns the behaviour or node that has this handler.

        The behaviour comes first, so that `disable` stops the behaviour and not its body. Extra behaviours come last.
        """
        own = next((it for it in (self.behavior, self) if it and name in it.handlers), None)
        return own or next((it for it in behaviors_of(self) if name in it.handlers), None)

    def call_handler(self, name: str, arguments: tuple[Any, ...]) -> None:
        """Calls a handler by its JSON name. Raises ValueError if there is none, or the arguments do not fit."""
        owner = self.handler_owner(name)
        if not owner:
            raise ValueError("it has no such handler")
        declared = owner.handlers[name]
        method = (script_attribute if declared.is_from_script else getattr)(owner, declared.method)
        method(*declared.checked_arguments(arguments))

    @handler("queueFree")
    def queue_free(self) -> None:
        """Removes the node at the end of the tick."""
        self.tree.delete_queue.append(self)

    # Scripts annotate `game` as `diorama.Game` and built-ins as `GameContext`, so the callbacks here allow either.

    def ready(self, game: Any) -> None:
        """Called before the node's first tick, once the physics world exists."""

    def apply(self, name: str) -> None:
        """Called when a prop is set while the game runs."""

    def fixed_update(self, game: Any) -> None:
        """Called before each physics step."""

    def update(self, game: Any) -> None:
        """Called after each physics step, and also on ticks when the game is paused."""


class ToggleableNode(Node, Toggleable):
    """A node that connections can switch on and off."""


def behavior_owner(node: Node) -> Node:
    """Returns the node that this node's behaviour belongs to: an ExtraBehavior's parent, or else the node itself."""
    return node.parent if node.lends_behavior and node.parent else node


def script_nodes_of(node: Node) -> list[Node]:
    """Returns the nodes that name a node's behaviours: itself if it has a script, and its ExtraBehavior children."""
    return [it for it in (node, *node.children) if it.script and (it is node or it.lends_behavior)]


def behaviors_of(node: Node) -> list[Behavior]:
    """Returns a node's own behaviour, and then its extra ones."""
    return [it.behavior for it in script_nodes_of(node) if it.behavior]


def is_slow_to_generate(node: Node) -> bool:
    """Returns whether making the node's mesh or collider may take longer than a frame or two."""
    return node.generated_element_count > _MAX_QUICK_ELEMENTS


def depth_of(node: Node | None) -> int:
    """Returns a node's depth in the tree. The root's depth is 1."""
    return sum(1 for _ in node.self_and_ancestors()) if node else 0


def to_json_value(value: Any) -> Any:
    """Converts a game value to JSON data. A node becomes its path, and NaN or infinity becomes null."""
    if type(value) in _PLAIN_TYPES or (type(value) is float and math.isfinite(value)):  # most values, so first
        return value
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): to_json_value(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return list(map(to_json_value, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Node):
        return value.path
    return value if isinstance(value, str | int | None) else repr(value)


def is_being_freed(node: Node) -> bool:
    """Returns whether the node will be removed at the end of this tick."""
    return any(it in node.tree.delete_queue for it in node.self_and_ancestors())
