"""Reflection for node types and behaviours: how they declare their props, signals and handlers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from diorama.runtime.nodes.core.script_names import is_engine_module
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.field import Field, Fields, Flag

Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class Handler:
    method: str
    parameters: tuple[Field[Any], ...]
    incanto: Incanto = Incanto.YES
    optional: int = 0  # how many of the last parameters may be left out
    is_from_script: bool = False

    def checked_arguments(self, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        """Returns the arguments to call the handler with.

        Surplus arguments are dropped, and so is everything from the first optional one of the wrong type. Raises
        ValueError if a required argument is missing or of the wrong type.
        """
        needed = len(self.parameters) - self.optional
        if len(arguments) < needed:
            raise ValueError(f"it takes {needed} argument(s)")
        for count, (parameter, argument) in enumerate(zip(self.parameters, arguments, strict=False)):
            if not parameter.accepts_argument(argument):
                if count < needed:
                    raise ValueError(f"it takes {parameter.expected}, not {argument!r}")
                return arguments[:count]
        return arguments[: len(self.parameters)]


def handler(
    json_name: str, *parameters: Field[Any], incanto: Incanto = Incanto.YES, optional: int = 0
) -> Callable[[Method], Method]:
    """Lets connections call a method. Arguments beyond the declared parameters are dropped."""

    def declare(method: Method) -> Method:
        declared = Handler(method.__name__, parameters, incanto, optional, not is_engine_module(method.__module__))
        method.declared_as = (json_name, declared)  # type: ignore[attr-defined]
        return method

    return declare


class Reflected:
    signals: ClassVar[tuple[str, ...]] = ()
    extension_signals: ClassVar[tuple[str, ...]] = ()  # those of `signals` that Incanto lacks
    fields: ClassVar[Fields] = {}
    handlers: ClassVar[dict[str, Handler]] = {}

    def __init_subclass__(cls, incanto: Incanto | None = None) -> None:
        """Collects the class's fields and handlers.

        `incanto` applies to all its props, inherited ones too, except that an extension stays one.
        """
        fields: dict[str, Field[Any]] = {}
        cls.handlers = {}
        for base in reversed(cls.__mro__):
            for member in vars(base).values():
                if isinstance(member, Field):
                    is_extension = member.incanto is Incanto.NO
                    fields[member.name] = member.with_incanto(incanto) if incanto and not is_extension else member
                elif declared := getattr(member, "declared_as", None):
                    json_name, declaration = declared
                    cls.handlers[json_name] = declaration
        cls.fields = fields

    def get(self, name: str) -> Any:
        """Returns the value of a prop, given its JSON name."""
        raise NotImplementedError

    def set(self, name: str, value: Any) -> None:
        raise NotImplementedError

    def check_value(self, name: str, value: Any) -> None:
        """Raises ValueError for a value that fits its field, but can't work on this node."""


class Toggleable(Reflected):
    """A node or behaviour that connections can enable and disable."""

    enabled: Flag

    @handler("enable")
    def enable(self) -> None:
        """Turns `enabled` on."""
        self.enabled = True

    @handler("disable")
    def disable(self) -> None:
        """Turns `enabled` off."""
        self.enabled = False
