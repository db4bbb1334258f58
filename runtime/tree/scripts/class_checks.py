"""Checks the classes in users' scripts for mistakes, before the editor or a game uses them."""

import inspect
from collections.abc import Iterator
from typing import Any

from diorama.runtime.behaviors.script_fields import Argument
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.reflection import Reflected, handler
from diorama.runtime.nodes.core.script_names import SCRIPT_PACKAGE
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.tree.scripts.reserved_names import GENERATED_ATTRIBUTES, NAME_LISTS, reserved_names_of

_CALLBACK_PARAMETERS = {
    "ready": ("game",),
    "fixed_update": ("game",),
    "update": ("game",),
    "restored": ("game",),
    "apply": ("name",),
    "guide": (),
    "marks": (),
}
_BARE_HANDLER = handler("").__code__


def is_scripted(kind: type) -> bool:
    return kind.__module__.startswith(SCRIPT_PACKAGE)


def class_errors(kind: type[Reflected]) -> Iterator[str]:
    """Yields the mistakes in a class, each as the rest of a sentence that starts with the class's name."""
    bases = [it for it in kind.__mro__ if issubclass(it, Reflected) and not is_scripted(it)]
    reserved = reserved_names_of(kind)
    for script_class in filter(is_scripted, kind.__mro__):
        for name, member in vars(script_class).items():
            yield from _member_errors(name, member, bases[0], reserved)
    for name in NAME_LISTS:
        names = getattr(kind, name, ())
        if not isinstance(names, tuple | list) or not all(isinstance(it, str) for it in names):
            yield f'needs a list of names as its {name}, such as {name} = ["one"].'
    for name, parameters in _CALLBACK_PARAMETERS.items():
        if name in reserved and not _accepts_arguments(getattr(kind, name), len(parameters)):
            yield f"must define {name} as {name}({', '.join(['self', *parameters])})."
    for name, declared in kind.handlers.items():
        if not isinstance(name, str) or not all(isinstance(it, Field) for it in declared.parameters):
            yield f'must declare {declared.method} with a name and fields, as in @handler("hit", Number(1, "amount")).'
        elif not _accepts_arguments(getattr(kind, declared.method), count := len(declared.parameters)):
            yield f"declares {count} argument(s) for the handler '{name}', which {declared.method} does not take."


def _member_errors(name: str, member: Any, base: type[Reflected], reserved: set[str]) -> Iterator[str]:
    if name == "__init__":
        yield "can't have an __init__. Set it up in ready(self, game)."
    elif getattr(member, "__code__", None) is _BARE_HANDLER:
        yield f'must give its handler a name, as in @handler("{name}").'
    elif name in reserved and not _may_override(name, member, base):
        yield f"can't define '{name}', which {base.__name__} uses itself. Give it another name."
    elif isinstance(member, Argument):
        yield f"can't have an Argument as its prop '{name}'. Those are for handlers."
    elif isinstance(member, Field):
        diagnostics = Diagnostics()
        member.read(as_json(member.default), (name,), diagnostics)
        yield from (f"has a default that won't do: {diagnostic.message}" for diagnostic in diagnostics.entries)
        if not isinstance(member.help, str):
            yield f"needs a sentence of help for '{name}', after its default."


def _may_override(name: str, member: Any, base: type[Reflected]) -> bool:
    """Returns whether a script may define a reserved name: a callback, a name list, a handler or a prop's default."""
    if isinstance(inherited := getattr(base, name, None), Field):
        return type(member) is type(inherited) and inherited.accepts(as_json(member.default))
    overridable = {*_CALLBACK_PARAMETERS, *NAME_LISTS, *GENERATED_ATTRIBUTES}
    overridable.update(it.method for it in base.handlers.values())
    if issubclass(base, Behavior):
        overridable.add("dimension")
    return name in overridable and not isinstance(member, Field)


def _accepts_arguments(method: Any, count: int) -> bool:
    try:
        inspect.signature(method).bind(*[None] * (count + 1))
    except TypeError:
        return False
    return not inspect.iscoroutinefunction(method) and not inspect.isgeneratorfunction(method)
