"""What every node has: a place in the tree, declared props, signals and handlers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from runtime.geometry.rotations import Array
from runtime.scene.fields import Field, Fields, Flag, Link
from runtime.scene.notes import Fault, Incanto, Refers

if TYPE_CHECKING:
    from runtime.game import Game
    from runtime.nodes.visuals import Visual
    from runtime.tree.scene_tree import SceneTree
    from runtime.tree.scope import Source

Method = TypeVar("Method", bound=Callable[..., Any])


class NodeKey(NamedTuple):
    """Names the same node across edits, undo and Play. `inner` leads into a prefab instance."""

    handle: int
    inner: tuple[int, ...] = ()


@dataclass(frozen=True)
class Handler:
    method: str
    parameters: tuple[Field[Any], ...]
    incanto: Incanto = Incanto.YES


def handler(json_name: str, *parameters: Field[Any], incanto: Incanto = Incanto.YES) -> Callable[[Method], Method]:
    """Lets connections call a method. Arguments beyond the declared parameters are dropped."""

    def declare(method: Method) -> Method:
        method.declared_as = (json_name, Handler(method.__name__, parameters, incanto))  # type: ignore[attr-defined]
        return method

    return declare


class Node:
    """Groups other nodes. It has no transform, and passes its parent's through."""

    icon = "mdi6.circle-outline"
    marked = False  # it has a position and no picture, so the editor draws its icon there
    is_guessed = False  # Incanto's props for it are not known, so one of another shape is kept and is no error
    dimension: ClassVar[int | None] = None
    signals: ClassVar[tuple[str, ...]] = ()
    starter_props: ClassVar[dict[str, Any]] = {}  # what the editor gives a new one
    fields: ClassVar[Fields] = {}
    default_paths: ClassVar[list[Link]] = []  # props that lead to a node even when they are not written
    handlers: ClassVar[dict[str, Handler]] = {"queueFree": Handler("queue_free", ())}

    def __init_subclass__(cls, incanto: Incanto | None = None) -> None:
        """`incanto` speaks for all of a type's props at once, inherited ones too."""
        fields: dict[str, Field[Any]] = {}
        cls.handlers = dict(Node.handlers)
        for base in reversed(cls.__mro__):
            for member in vars(base).values():
                if isinstance(member, Field):
                    fields[member.name] = member.with_support(incanto) if incanto else member
                elif declared := getattr(member, "declared_as", None):
                    cls.handlers[declared[0]] = declared[1]
        cls.fields = fields
        cls.default_paths = [
            it for it in fields.values() if isinstance(it, Link) and it.kind is Refers.NODE and it.default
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

    def guide(self) -> Array | None:
        """Segments in the world that show an author what it covers."""
        return None

    @property
    def has_real_size(self) -> bool:
        """Whether a collider can be fitted to what it draws. A placeholder's size is made up."""
        return True

    @property
    def is_loading(self) -> bool:
        return False

    def readbacks(self) -> dict[str, Any]:
        """What can be read from it and not written, by JSON name."""
        return {}

    def check(self) -> Iterator[Fault]:
        """Faults that depend on the nodes around this one."""
        return iter(())

    def emit(self, signal: str, *arguments: object) -> None:
        if self.tree.signal_log:
            self.tree.signal_log(self, signal, arguments)
        for listener in tuple(self.listeners.get(signal, ())):
            listener(*arguments)

    def connect(self, signal: str, listener: Callable[..., None]) -> None:
        self.listeners.setdefault(signal, []).append(listener)
        self.tree.heard[self] = None

    def queue_free(self) -> None:
        """Removes the node at the end of the tick."""
        self.tree.doomed.append(self)

    def ready(self, game: Game) -> None:
        """Before the first tick, with the physics world in place."""

    def fixed_update(self, game: Game) -> None:
        """Before each physics step."""

    def update(self, game: Game) -> None:
        """After it, and also on ticks when the game's time stands still."""


class Toggled(Node):
    """A node that connections can switch on and off."""

    enabled: Flag

    @handler("enable")
    def enable(self) -> None:
        self.enabled = True

    @handler("disable")
    def disable(self) -> None:
        self.enabled = False
