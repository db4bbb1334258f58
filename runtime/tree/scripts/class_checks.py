"""Checks the classes in users' scripts for mistakes, before the editor or a game uses them."""

import inspect
from collections.abc import Iterator
from typing import Any

from diorama.runtime.behaviors.behavior import Behavior
from diorama.runtime.behaviors.script_fields import Argument
from diorama.runtime.nodes.core.errors import SCRIPT_PACKAGE
from diorama.runtime.nodes.core.reflection import Reflected, handler
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.basic import Field
from diorama.runtime.scene.json_address import as_json

_CALLBACKS = ("ready", "fixed_update", "update", "restored")
_NAME_LISTS = ("signals", "readable", "saved")
_BEHAVIOR_ATTRIBUTES = {"node"}
_NODE_ATTRIBUTES = {
    *("tree", "parent", "key", "pose_slot", "children", "name", "type_name", "groups", "script", "script_values"),
    *("behavior", "values", "sources", "override_sources", "is_template", "listeners"),
}
_GENERATED_ATTRIBUTES = ("fields", "handlers", "default_path_fields")
_BARE_HANDLER = handler("").__code__


def is_scripted(kind: type) -> bool:
    return kind.__module__.startswith(SCRIPT_PACKAGE)


def class_errors(kind: type[Reflected]) -> Iterator[str]:
    """Yields the mistakes in a class, each as the rest of a sentence that starts with the class's name."""
    bases = [it for it in kind.__mro__ if issubclass(it, Reflected) and not is_scripted(it)]
    for script_class in filter(is_scripted, kind.__mro__):
        for name, member in vars(script_class).items():
            yield from _member_errors(name, member, bases[0])
    for name in _NAME_LISTS:
        names = getattr(kind, name, ())
        if not isinstance(names, tuple | list) or not all(isinstance(it, str) for it in names):
            yield f'needs a list of names as its {name}, such as {name} = ["one"].'
    for name in _CALLBACKS:
        if hasattr(bases[0], name) and not _accepts_arguments(getattr(kind, name), 1):
            yield f"must define {name} as {name}(self, game)."
    for name, declared in kind.handlers.items():
        if not isinstance(name, str) or not all(isinstance(it, Field) for it in declared.parameters):
            yield f'must declare {declared.method} with a name and fields, as in @handler("hit", Number(1, "amount")).'
        elif not _accepts_arguments(getattr(kind, declared.method), count := len(declared.parameters)):
            yield f"declares {count} argument(s) for the handler '{name}', which {declared.method} does not take."


def _member_errors(name: str, member: Any, base: type[Reflected]) -> Iterator[str]:
    if name == "__init__":
        yield "can't have an __init__. Set it up in ready(self, game)."
    elif getattr(member, "__code__", None) is _BARE_HANDLER:
        yield f'must give its handler a name, as in @handler("{name}").'
    elif not name.startswith("__") and _is_reserved(name, member, base):
        yield f"can't define '{name}', which {base.__name__} uses itself. Give it another name."
    elif isinstance(member, Argument):
        yield f"can't have an Argument as its prop '{name}'. Those are for handlers."
    elif isinstance(member, Field):
        notes = Diagnostics()
        member.read(as_json(member.default), (name,), notes)
        yield from (f"has a default that won't do: {fault.message}" for fault in notes.entries)
        if not isinstance(member.help, str):
            yield f"needs a sentence of help for '{name}', after its default."


def _is_reserved(name: str, member: Any, base: type[Reflected]) -> bool:
    """Returns whether the base reserves a name. Callbacks, name lists, handlers and prop defaults are overridable."""
    if isinstance(inherited := getattr(base, name, None), Field):
        return type(member) is not type(inherited) or not inherited.accepts(as_json(member.default))
    is_behavior = issubclass(base, Behavior)
    overridable = {*_CALLBACKS, *_NAME_LISTS, *_GENERATED_ATTRIBUTES, *(it.method for it in base.handlers.values())}
    if name in overridable | ({"dimension"} if is_behavior else set()):
        return isinstance(member, Field) and hasattr(base, name)
    return hasattr(base, name) or name in (_BEHAVIOR_ATTRIBUTES if is_behavior else _NODE_ATTRIBUTES)


def _accepts_arguments(method: Any, count: int) -> bool:
    try:
        inspect.signature(method).bind(*[None] * (count + 1))
    except TypeError:
        return False
    return not inspect.iscoroutinefunction(method) and not inspect.isgeneratorfunction(method)
