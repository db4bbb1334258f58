"""What every node has: a place in the tree, declared props, signals and handlers."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from runtime.geometry.rotations import Array
from runtime.nodes.declared import Declared, Switch, handler
from runtime.scene.fields import Field
from runtime.scene.links import Link
from runtime.scene.notes import Fault, Incanto, Refers

if TYPE_CHECKING:
    from runtime.behaviors.behavior import Behavior
    from runtime.game import Game
    from runtime.nodes.visuals import Visual
    from runtime.tree.scene_tree import SceneTree
    from runtime.tree.scope import Source

TOUCH_SIGNALS = ("triggerEnter", "triggerExit")
SCRIPT_PREFIX = "script."  # before the name of a behaviour's prop, where a node's could stand too


class NodeKey(NamedTuple):
    """Names the same node across edits, undo and Play. `inner` leads into a prefab instance."""

    handle: int
    inner: tuple[int, ...] = ()


class Node(Declared):
    """Groups other nodes. It has no transform, and passes its parent's through."""

    icon = "mdi6.circle-outline"
    category = ""  # its submenu in the Add menu
    marked = False  # it has a position and no picture, so the editor draws its icon there
    is_guessed = False  # Incanto's props for it are not known, so one of another shape is kept and is no error
    dimension: ClassVar[int | None] = None
    starter_props: ClassVar[dict[str, Any]] = {}  # what the editor gives a new one
    default_paths: ClassVar[list[Link]] = []  # props that lead to a node even when they are not written

    def __init_subclass__(cls, incanto: Incanto | None = None) -> None:
        super().__init_subclass__(incanto)
        cls.default_paths = [
            it for it in cls.fields.values() if isinstance(it, Link) and it.kind is Refers.NODE and it.default
        ]

    def __init__(self, tree: SceneTree, parent: Node | None, key: NodeKey) -> None:
        self.tree = tree
        self.parent = parent
        self.key = key
        self.slot: int = tree.poses.allocate(parent.slot) if parent else tree.poses.allocate()
        self.children: list[Node] = []
        self.name = ""
        self.type_name = type(self).__name__
        self.groups: tuple[str, ...] = ()
        self.script = ""
        self.script_values: dict[str, Any] = {}
        self.behavior: Behavior | None = None  # None too for a script that is not known
        self.values: dict[str, Any] = {}  # the props that were given, ready to use
        self.sources: list[Source] = []  # where it is written, then the root of each prefab that it instances
        self.patches: list[Source] = []  # what instances above it override in it, the outermost first
        self.is_template = False  # it is only there to be cloned, or is part of such a node
        self.listeners: dict[str, list[Callable[..., None]]] = {}

    def __repr__(self) -> str:
        return f"<{self.type_name} {self.path}>"

    @property
    def path(self) -> str:
        return f"{self.parent.path}/{self.name}" if self.parent else "/root"

    @property
    def world_matrix(self) -> Array:
        return self.tree.poses.matrices[self.slot].copy()

    @property
    def is_instance(self) -> bool:
        return len(self.sources) > 1

    @property
    def has_prefab(self) -> bool:
        """Whether it is an instance, or part of one."""
        return self.is_instance or bool(self.key.inner)

    @property
    def layers(self) -> list[Source]:
        """All that gives it props. The first to have a prop decides it."""
        return self.patches + self.sources if self.patches else self.sources

    def layer_of(self, prop: str) -> Source:
        return next((layer for layer in self.layers if prop in layer.props), self.sources[-1])

    def set_type_name(self, type_name: str) -> None:
        self.type_name = type_name

    def walk(self) -> Iterator[Node]:
        """This node and its descendants, parents first."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def lineage(self) -> Iterator[Node]:
        """This node, then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def get(self, name: str) -> Any:
        return self.values[name] if name in self.values else self.fields[name].default

    def set(self, name: str, value: Any) -> None:
        self.values[name] = value
        self.apply(name)
        self.tree.announce_change(self, name)

    def apply(self, name: str) -> None:
        """A prop has a new value, which observers have yet to hear of."""

    @property
    def hides_subtree(self) -> bool:
        return False

    def field_as_shown(self, field: Field[Any]) -> Field[Any]:
        """For a prop whose unit depends on another."""
        return field

    def outdated_by(self, name: str, value: Any) -> tuple[str, ...]:
        """Props that the user's change of this one should reset, since their numbers would mean something else."""
        return ()

    def visual(self) -> Visual | None:
        return None

    def visuals(self) -> Sequence[Visual]:
        """All that it draws, in the order that 2D paints it. Override this in place of `visual` to draw several
        meshes, or copies of one. Give the same objects again for what has not changed, and that costs nothing.
        """
        return [visual] if (visual := self.visual()) else ()

    def redraw(self) -> None:
        """Has it asked what it draws before the next picture. A change of a prop does that by itself."""
        for observer in self.tree.observers:
            observer.redrawn(self)

    def guide(self) -> Array | None:
        """Segments in the world that show an author what it covers."""
        return None

    @property
    def has_real_size(self) -> bool:
        """Whether a collider can be fitted to what it draws. A placeholder's size is made up."""
        return True

    @property
    def bulk(self) -> int:
        """How many points, tiles, plants or copies its props ask for. It makes none of them."""
        return 0

    @property
    def is_loading(self) -> bool:
        return False

    @property
    def is_anchored(self) -> bool:
        """Whether where it is, or what it draws, depends on the nodes that `anchors` gives."""
        return False

    def anchors(self) -> Sequence[Node]:
        return ()

    def settle(self) -> None:
        """It, one of its anchors, or something above them has changed. In a game it is called only as it arrives."""

    def finish_loading(self) -> None:
        """Waits for the files that it uses."""

    def readbacks(self) -> dict[str, Any]:
        """What can be read from it and not written, by JSON name."""
        return {}

    def check(self) -> Iterator[Fault]:
        """Faults that depend on the nodes around this one."""
        return iter(())

    def emit(self, signal: str, *arguments: object) -> None:
        for log in self.tree.signal_logs:
            log(self, signal, arguments)
        for listener in tuple(self.listeners.get(signal, ())):
            listener(*arguments)

    def connect(self, signal: str, listener: Callable[..., None]) -> None:
        self.listeners.setdefault(signal, []).append(listener)
        if signal in TOUCH_SIGNALS:
            self.tree.heard[self] = None

    def answerer(self, name: str) -> Node | Behavior | None:
        """Which has the handler of this name. Its behaviour comes first, so `disable` stops that and not its body."""
        return next((it for it in (self.behavior, self) if it and name in it.handlers), None)

    def call(self, name: str, arguments: tuple[Any, ...]) -> None:
        """Raises ValueError if it has no such handler, or they do not fit it."""
        if not (answerer := self.answerer(name)):
            raise ValueError("it has no such handler")
        declared = answerer.handlers[name]
        getattr(answerer, declared.method)(*declared.fitted(arguments))

    @handler("queueFree")
    def queue_free(self) -> None:
        """Removes the node at the end of the tick."""
        self.tree.doomed.append(self)

    def ready(self, game: Game) -> None:
        """Before the first tick, with the physics world in place."""

    def fixed_update(self, game: Game) -> None:
        """Before each physics step."""

    def update(self, game: Game) -> None:
        """After it, and also on ticks when the game's time stands still."""


class Toggled(Node, Switch):
    """A node that connections can switch on and off."""


def depth_of(node: Node | None) -> int:
    """The root's is 1."""
    return sum(1 for _ in node.lineage()) if node else 0


def plain(value: Any) -> Any:
    """What a game holds, as JSON can: a node is its path, and what is not finite is null."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): plain(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value.path if isinstance(value, Node) else value if isinstance(value, str | int | None) else repr(value)
