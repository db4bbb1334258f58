"""What describes a behaviour: its props, signals and handlers, and the kinds of prop that only behaviours have."""

from typing import Any

from runtime.scene.addresses import as_json
from runtime.scene.containers import Record
from runtime.scene.fields import Field, Link, Vector
from runtime.scene.jsontext import Json


class Place(Vector):
    """A point in the space that its node's `position` is in. The editor gives it a handle."""


class Route(Link):
    """The path of a node whose children are waypoints."""


class BehaviorKind:
    """A `required` prop is one whose default in Incanto is not known, so a new script spells it out."""

    def __init__(
        self,
        name: str,
        group: str,
        props: Record,
        signals: tuple[str, ...],
        handlers: dict[str, tuple[Field[Any], ...]],
    ) -> None:
        self.name = name
        self.group = group
        self.props = props
        self.signals = signals
        self.handlers = handlers

    @property
    def starter(self) -> Json:
        props = {name: as_json(field.default) for name, field in self.props.fields.items() if field.required}
        return {"name": self.name} | ({"props": props} if props else {})
