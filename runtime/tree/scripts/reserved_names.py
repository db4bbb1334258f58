"""The names that belong to Diorama in a script's class. Every other name is the script's to use.

`resources/reserved_names.json` lists each built-in class with the props and handlers that it had when scripts could
first use it. Nothing is ever added to a class there, since an older script may already use the name.
"""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from diorama import resources
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.reflection import Reflected
from diorama.runtime.nodes.core.script_names import SharedName, is_engine_module, names_used_by
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_address import MISSING

NAME_LISTS = ("signals", "readable", "saved")
GENERATED_ATTRIBUTES = ("fields", "handlers")

_OF_BOTH = {"ready", "fixed_update", "update", "apply", "guide", "signals", "dimension", "emit", *GENERATED_ATTRIBUTES}
_OF_BEHAVIORS = {*_OF_BOTH, "restored", "marks", "readable", "saved", "node", "find", "incanto"}
_OF_NODES = {*_OF_BOTH, "name", "path", "parent", "children", "groups", "behavior", "connect"}


@cache
def reserved_members() -> dict[str, list[str]]:
    return json.loads(resources.text("reserved_names.json"))


def is_reserved_class_name(name: str) -> bool:
    """Returns whether a script's class may not have this name. It takes the place of any later built-in."""
    return name in reserved_members()


def reserved_names_of(kind: type[Reflected]) -> set[str]:
    of_bases = (name for base in _engine_classes(kind) for name in reserved_members().get(base.__name__, ()))
    return {*of_bases, *(_OF_BEHAVIORS if issubclass(kind, Behavior) else _OF_NODES)}


def separate_names(kind: type[Reflected]) -> None:
    """Keeps a script's class and its built-in base from disturbing each other through a name that both use."""
    engine_classes = _engine_classes(kind)
    script_classes = [it for it in kind.__mro__[:-1] if it not in engine_classes]
    reserved = reserved_names_of(kind)
    for name in {name for it in script_classes for name in vars(it)}:
        if isinstance(field := _member(script_classes, name), Field):
            if name in reserved:
                field.inherit(_member(engine_classes, name))
            else:
                field.is_script_prop = True
    for name in {name for it in engine_classes for name in names_used_by(it)} - reserved:
        setattr(kind, name, SharedName(name, _member(engine_classes, name), _member(script_classes, name)))


def _engine_classes(kind: type) -> list[type]:
    return [it for it in kind.__mro__ if is_engine_module(it.__module__)]


def _member(classes: Iterable[type], name: str) -> Any:
    """Returns the first of these classes' own members of this name, or MISSING."""
    for kind in classes:
        member = vars(kind).get(name, MISSING)
        if isinstance(member, SharedName):
            member = member.script_member
        if member is not MISSING:
            return member
    return MISSING
