"""Lets a script and Diorama use one name for two things, so that a member added later never breaks a script.

A `SharedName` stands in a class for such a name. It looks at which module is asking: Diorama's own code always gets
Diorama's member, and any other code gets the script's, if the script has defined or assigned one.
"""

import logging
import sys
from collections.abc import Callable, Collection
from types import FrameType
from typing import Any, TypeVar

from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_address import MISSING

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

    def __get__(self, instance: Any, owner: type) -> Any:
        values = {} if instance is None else vars(instance)
        if not _is_engine_frame(sys._getframe(1)):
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
        caller = sys._getframe(1)
        if _is_engine_frame(caller):
            _assign(self.engine_member, instance, self._name, value)
        elif self.script_member is not MISSING or self._script_key in vars(instance):
            _assign(self.script_member, instance, self._script_key, value)
        elif not _is_settable(self.engine_member):
            vars(instance)[self._script_key] = value
        elif _is_method_of(caller, instance):  # a script that is older than the member may keep its own state there
            self._warn_of_hiding(instance)
            vars(instance)[self._script_key] = value
        else:
            self.engine_member.__set__(instance, value)

    def __delete__(self, instance: Any) -> None:
        key = self._name if _is_engine_frame(sys._getframe(1)) else self._script_key
        if vars(instance).pop(key, MISSING) is MISSING:
            raise AttributeError(self._name)

    def _warn_of_hiding(self, instance: Any) -> None:
        if not self._has_warned:
            self._has_warned = True
            is_prop = isinstance(self.engine_member, Field)
            call = f'set("{self.engine_member.name}", value)' if is_prop else f"set_{self._name}(value)"
            message = "%s assigns self.%s, which makes an attribute of its own. To change the node, call self.%s."
            logging.getLogger("diorama").warning(message, type(instance).__name__, self._name, call)


def sharing_names_except(reserved: Collection[str]) -> Callable[[C], C]:
    """Decorates a class that scripts don't subclass, so that they can still assign any of its other public names."""

    def share(kind: C) -> C:
        for name, member in list(vars(kind).items()):
            if not name.startswith("_") and name not in reserved:
                setattr(kind, name, SharedName(name, member))
        return kind

    return share


def _is_engine_frame(frame: FrameType) -> bool:
    module = frame.f_globals.get("__name__", "")
    return is_engine_module(module) and module != __name__


def _is_method_of(frame: FrameType, instance: object) -> bool:
    return frame.f_locals.get("self") is instance


def _is_settable(member: Any) -> bool:
    return isinstance(member, Field) or (isinstance(member, property) and member.fset is not None)


def _bind(member: Any, instance: Any, owner: type) -> Any:
    return member.__get__(instance, owner) if hasattr(type(member), "__get__") else member


def _assign(member: Any, instance: Any, key: str, value: Any) -> None:
    if hasattr(type(member), "__set__"):
        member.__set__(instance, value)
    else:
        vars(instance)[key] = value
