"""What node types and behaviours both declare: props, signals and handlers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from runtime.scene.fields import Field, Fields, Flag
from runtime.scene.notes import Incanto

Method = TypeVar("Method", bound=Callable[..., Any])


@dataclass(frozen=True)
class Handler:
    method: str
    parameters: tuple[Field[Any], ...]
    incanto: Incanto = Incanto.YES
    optional: int = 0  # how many of the last parameters may be left out

    def fitted(self, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
        """Drops surplus ones, from the first optional one that does not fit. Raises ValueError."""
        needed = len(self.parameters) - self.optional
        if len(arguments) < needed:
            raise ValueError(f"it takes {needed} argument(s)")
        for count, (parameter, argument) in enumerate(zip(self.parameters, arguments, strict=False)):
            if not parameter.accepts(argument):
                if count < needed:
                    raise ValueError(f"it takes {parameter.expected}, not {argument!r}")
                return arguments[:count]
        return arguments[: len(self.parameters)]


def handler(
    json_name: str, *parameters: Field[Any], incanto: Incanto = Incanto.YES, optional: int = 0
) -> Callable[[Method], Method]:
    """Lets connections call a method. Arguments beyond the declared parameters are dropped."""

    def declare(method: Method) -> Method:
        method.declared_as = (json_name, Handler(method.__name__, parameters, incanto, optional))  # type: ignore[attr-defined]
        return method

    return declare


class Declared:
    signals: ClassVar[tuple[str, ...]] = ()
    fields: ClassVar[Fields] = {}
    handlers: ClassVar[dict[str, Handler]] = {}

    def __init_subclass__(cls, incanto: Incanto | None = None) -> None:
        """`incanto` speaks for all of a type's props at once, inherited ones too."""
        fields: dict[str, Field[Any]] = {}
        cls.handlers = {}
        for base in reversed(cls.__mro__):
            for member in vars(base).values():
                if isinstance(member, Field):
                    fields[member.name] = member.with_support(incanto) if incanto else member
                elif declared := getattr(member, "declared_as", None):
                    cls.handlers[declared[0]] = declared[1]
        cls.fields = fields

    def get(self, name: str) -> Any:
        """A prop, by its JSON name."""
        raise NotImplementedError

    def set(self, name: str, value: Any) -> None:
        raise NotImplementedError


class Switch(Declared):
    """What connections can turn on and off."""

    enabled: Flag

    @handler("enable")
    def enable(self) -> None:
        self.enabled = True

    @handler("disable")
    def disable(self) -> None:
        self.enabled = False
