"""The base class of behaviours: the game logic that a node's `script` names."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, ClassVar, Self
from weakref import WeakKeyDictionary

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.errors import unless_timed_out
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import SCRIPT_PREFIX, Node, behavior_owner
from diorama.runtime.nodes.core.prop_checks import checked_value
from diorama.runtime.nodes.core.reflection import Toggleable
from diorama.runtime.nodes.core.script_names import script_attribute
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.containers import Record
from diorama.runtime.scene.fields.field import Flag, camel_case
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import FrozenDict

_records: WeakKeyDictionary[type, dict[int, Record]] = WeakKeyDictionary()  # weak, since each Play reloads scripts


class Behavior(Toggleable):
    """Game logic attached to a node. The editor creates an instance too, to draw its `guide`, but never runs it."""

    category: ClassVar[str] = "Scripts"  # its heading in the picker
    dimension: ClassVar[int | None] = None
    incanto: ClassVar[Incanto] = Incanto.YES  # whether Incanto has a behaviour of this name
    readable: ClassVar[tuple[str, ...]] = ()  # attributes that reports and plots can read
    saved: ClassVar[tuple[str, ...]] = ()  # attributes that a saved game holds, as JSON
    holds_templates: ClassVar[bool] = False  # True if the class overrides `templates`

    enabled = Flag(True, "When off, it does nothing.")

    def __init__(self, node: Node) -> None:
        self.node = behavior_owner(node)
        self.script_node = node

    @cached_property
    def script_node(self) -> Node:
        """The node whose `script` names the behaviour. That is `node`, or else an ExtraBehavior under it."""
        return self.node  # reached only by a script whose `__init__` does not call this class's

    @classmethod
    def props(cls, dimension: int) -> Record:
        records = _records.setdefault(cls, {})
        if dimension not in records:
            records[dimension] = cls._props_record(dimension)
        return records[dimension]

    @classmethod
    def _props_record(cls, dimension: int) -> Record:
        fields = {name: it.for_2d() if dimension == 2 else it for name, it in cls.fields.items()}
        fields["enabled"] = fields.pop("enabled")
        return Record(inspect.cleandoc(vars(cls).get("__doc__") or ""), fields, open=True)

    @classmethod
    def default_script_json(cls, dimension: int) -> Json:
        """Returns the JSON of a newly attached script, with each `required` prop written out."""
        props = {name: as_json(it.default) for name, it in cls.props(dimension).fields.items() if it.required}
        return {"name": cls.__name__} | ({"props": props} if props else {})

    @classmethod
    def find_on_node(cls, node: Node) -> Self | None:
        """Returns the node's behaviour of this class, or else a child's, since a node can hold only one."""
        return next((it.behavior for it in (node, *node.children) if isinstance(it.behavior, cls)), None)

    def get(self, name: str) -> Any:
        return self.script_node.script_values[name]

    def set(self, name: str, value: Any) -> None:
        """Sets a prop, given its JSON name. Raises ValueError if the value can't work, and then keeps the old one."""
        value = checked_value(self, self.props(self.node.tree.dimension).fields, name, value, self.script_node)
        self.script_node.script_values = FrozenDict(self.script_node.script_values | {name: value})
        self.apply(name)
        self.node.tree.notify_changed(self.script_node, SCRIPT_PREFIX + name)

    def apply(self, name: str) -> None:
        """Called when a prop is set while the game runs."""

    def emit(self, signal: str, *arguments: object) -> None:
        """Sends a signal from the behaviour's node."""
        if self.script_node is not self.node:
            self.script_node.emit(signal, *arguments)
        self.node.emit(signal, *arguments)

    def find(self, path: str) -> Node | None:
        """Returns the node at a path from the behaviour's node, or None.

        Under an ExtraBehavior, `..` is the node that the behaviour acts on, and a plain name also finds its children.
        """
        found = self.node.tree.find(path, self.script_node)
        if not found and self.script_node is not self.node and not path.startswith(".."):
            return self.node.tree.find(path, self.node)
        return found

    def readonly_props(self) -> dict[str, Any]:
        return {camel_case(name): readable_value(self, name) for name in self.readable}

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        """Yields the problems that depend on the surrounding nodes."""
        return iter(())

    def guide(self) -> Array | None:
        """Returns world-space line segments that the editor draws while the node is selected, such as a range."""
        return None

    def templates(self) -> list[Node]:
        """Returns the children that exist only to be cloned, although no prop names them."""
        return []

    def marks(self) -> Array | None:
        """Returns world-space line segments that are drawn for the player."""
        return None

    @property
    def active_action_prompt(self) -> tuple[str, str] | None:
        """The action that the player is invited to press now, and the prompt's text."""
        return None

    def ready(self, game: Any) -> None:
        """Called before the node's first tick, even if the behaviour is disabled."""

    def restored(self, game: Any) -> None:
        """Called after a saved game has set the `saved` attributes."""

    def fixed_update(self, game: Any) -> None:
        """Called before each physics step, while the behaviour is enabled."""

    def update(self, game: Any) -> None:
        """Called after each physics step, and also on ticks when the game is paused."""


def readable_value(behavior: Behavior, attribute: str) -> Any:
    """Returns one of a behaviour's `readable` attributes, which may be a property of a user's script."""
    return unless_timed_out(type(behavior), attribute, partial(script_attribute, behavior, attribute))
