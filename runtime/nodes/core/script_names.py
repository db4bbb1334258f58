"""Lets a script and Diorama use one name for two things, so that a member added later never breaks a script.

A `SharedName` stands in a class for such a name. It looks at which module is asking: a script gets its own member, if
it has defined or assigned one, and any other code always gets Diorama's.
"""

import dis
import inspect
import logging
import sys
from collections.abc import Callable
from functools import cache, cached_property
from types import FrameType
from typing import Any, TypeVar

from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_address import MISSING

SCRIPT_PACKAGE = "_diorama_scripts_"  # the prefix of every script module's name

C = TypeVar("C", bound=type)


def is_engine_module(name: str) -> bool:
    return name.startswith("diorama.")


def script_attribute(owner: object, name: str) -> Any:
    """Returns an attribute as a script sees it. Use it for a name that a script gave, such as one of its `readable`."""
    return getattr(owner, name)


def set_script_attribute(owner: object, name: str, value: Any) -> None:
    setattr(owner, name, value)


class SharedName:
    """Either member is MISSING if that side's classes have none. That side may still assign one to an instance."""

    def __init__(self, name: str, engine_member: Any, script_member: Any = MISSING) -> None:
        self.engine_member = engine_member
        self.script_member = script_member
        self._name = name
        self._script_key = f"{name} (script)"  # where an instance keeps the script's value
        self._has_warned = False
        if isinstance(script_member, cached_property):
            script_member.attrname = self._script_key

    def __get__(self, instance: Any, owner: type) -> Any:
        values = {} if instance is None else vars(instance)
        if _is_script_frame(sys._getframe(1)):
            if self._script_key in values:
                return values[self._script_key]
            if self.script_member is not MISSING:
                return _bind(self.script_member, instance, owner)
        if isinstance(self.engine_member, Field) and isinstance(self.script_member, Field):
            return self.engine_member.default  # the value in the file is meant for the script's prop
        if self._name in values:
            return values[self._name]
        if self.engine_member is MISSING:
            raise AttributeError(f"'{owner.__name__}' object has no attribute '{self._name}'")
        return _bind(self.engine_member, instance, owner)

    def __set__(self, instance: Any, value: Any) -> None:
        if not _is_script_frame(sys._getframe(1)):
            _assign(self.engine_member, instance, self._name, value)
            return
        if self.script_member is MISSING and _is_settable(self.engine_member):
            self._warn_of_hiding(instance)
        _assign(self.script_member, instance, self._script_key, value)

    def __delete__(self, instance: Any) -> None:
        key = self._script_key if _is_script_frame(sys._getframe(1)) else self._name
        if vars(instance).pop(key, MISSING) is MISSING:
            raise AttributeError(self._name)

    def _warn_of_hiding(self, instance: Any) -> None:
        if not self._has_warned:
            self._has_warned = True
            is_prop = isinstance(self.engine_member, Field)
            call = f'set("{self.engine_member.name}", value)' if is_prop else f"set_{self._name}(value)"
            message = "Assigning %s.%s makes an attribute of the script's own. To change the node, call its %s."
            logging.getLogger("diorama").warning(message, type(instance).__name__, self._name, call)


@cache
def names_used_by(kind: type) -> set[str]:
    """Returns the names that a class itself defines, declares, or assigns in its `__init__`."""
    names = {*vars(kind), *inspect.get_annotations(kind)}
    if init := vars(kind).get("__init__"):
        names.update(it.argval for it in dis.get_instructions(init) if it.opname == "STORE_ATTR")
    return {name for name in names if not name.startswith("__")}


def sharing_names_except(*reserved: str) -> Callable[[C], C]:
    """Decorates a class that scripts don't extend, so that they can still assign any of its other public names."""

    def share(kind: C) -> C:
        for name in names_used_by(kind).difference(reserved):
            if not name.startswith("_"):
                setattr(kind, name, SharedName(name, vars(kind).get(name, MISSING)))
        return kind

    return share


def _is_script_frame(frame: FrameType) -> bool:
    """This module counts as a script, which is how `script_attribute` sees what a script sees."""
    module = frame.f_globals.get("__name__", "")
    return module.startswith(SCRIPT_PACKAGE) or module == __name__


def _is_settable(member: Any) -> bool:
    return isinstance(member, Field) or (isinstance(member, property) and member.fset is not None)


def _bind(member: Any, instance: Any, owner: type) -> Any:
    return member.__get__(instance, owner) if hasattr(type(member), "__get__") else member


def _assign(member: Any, instance: Any, key: str, value: Any) -> None:
    if hasattr(type(member), "__set__"):
        member.__set__(instance, value)
    else:
        vars(instance)[key] = value
