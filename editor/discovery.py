"""Finds built-in tools and checks, so that a new one needs nothing but its own file."""

import importlib
import inspect
import pkgutil
from types import ModuleType
from typing import TypeVar

Base = TypeVar("Base")


def discover(package: ModuleType, base: type[Base]) -> list[Base]:
    """Returns an instance of every subclass of `base` under a package that sets an `id` of its own."""
    found = []
    for module_info in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        module = importlib.import_module(module_info.name)
        for _, member in inspect.getmembers(module, inspect.isclass):
            if issubclass(member, base) and member.__module__ == module.__name__ and vars(member).get("id"):
                found.append(member())
    return found
