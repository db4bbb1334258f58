"""What a behaviour is: logic that a node's `script` names."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

from runtime.geometry.rotations import Array
from runtime.nodes.declared import Switch
from runtime.nodes.node import SCRIPT_PREFIX, Node
from runtime.scene.addresses import as_json
from runtime.scene.containers import Record
from runtime.scene.fields import Flag, camel_case
from runtime.scene.jsontext import Json
from runtime.scene.notes import Fault, Incanto

if TYPE_CHECKING:
    from runtime.game import Game


class Behavior(Switch):
    """The editor makes one too, for `check` and `guide`. A `required` prop is spelled out in a new script."""

    category: ClassVar[str] = "Scripts"  # its heading in the picker
    dimension: ClassVar[int | None] = None
    incanto: ClassVar[Incanto] = Incanto.YES  # whether Incanto has a behaviour of this name
    readable: ClassVar[tuple[str, ...]] = ()  # attributes that reports and plots can read
    saved: ClassVar[tuple[str, ...]] = ()  # attributes that a saved game holds, as JSON
    holds_templates: ClassVar[bool] = False  # it overrides `templates`

    enabled = Flag(True, "When off, it does nothing.")

    def __init__(self, node: Node) -> None:
        self.node = node

    @classmethod
    @cache
    def props(cls, dimension: int) -> Record:
        fields = {name: it.flattened() if dimension == 2 else it for name, it in cls.fields.items()}
        fields["enabled"] = fields.pop("enabled")
        return Record(inspect.cleandoc(vars(cls).get("__doc__") or ""), fields, open=True)

    @classmethod
    def starter(cls, dimension: int) -> Json:
        props = {name: as_json(it.default) for name, it in cls.props(dimension).fields.items() if it.required}
        return {"name": cls.__name__} | ({"props": props} if props else {})

    @classmethod
    def of(cls, node: Node) -> Self | None:
        """The node's own, or else that of a child, since a node has room for only one."""
        return next((it.behavior for it in (node, *node.children) if isinstance(it.behavior, cls)), None)

    def get(self, name: str) -> Any:
        return self.node.script_values[name]

    def set(self, name: str, value: Any) -> None:
        self.node.script_values = self.node.script_values | {name: value}  # the defaults are shared
        self.apply(name)
        self.node.tree.announce_change(self.node, SCRIPT_PREFIX + name)

    def apply(self, name: str) -> None:
        """A prop has been set while the game runs."""

    def emit(self, signal: str, *arguments: object) -> None:
        self.node.emit(signal, *arguments)

    def find(self, path: str) -> Node | None:
        return self.node.tree.find(path, self.node)

    def readbacks(self) -> dict[str, Any]:
        return {camel_case(name): getattr(self, name) for name in self.readable}

    def check(self) -> Iterator[Fault]:
        """Faults that depend on the nodes around it."""
        return iter(())

    def guide(self) -> Array | None:
        """Segments in the world that show an author what it reaches, while its node is selected."""
        return None

    def templates(self) -> list[Node]:
        """Children that are only there to be cloned, though no prop names them."""
        return []

    def marks(self) -> Array | None:
        """Segments in the world that the player is shown."""
        return None

    @property
    def prompt_shown(self) -> tuple[str, str] | None:
        """The name of an action, and the text that invites the player to press it now."""
        return None

    def ready(self, game: Game) -> None:
        """Before its node's first tick, enabled or not."""

    def restored(self, game: Game) -> None:
        """Its `saved` attributes have been given the values of a saved game."""

    def fixed_update(self, game: Game) -> None:
        """Before each physics step, while it is enabled."""

    def update(self, game: Game) -> None:
        """After it, and also on ticks when the game's time stands still."""
