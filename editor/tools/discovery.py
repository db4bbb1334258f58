"""Finds the built-in tools, so that a new one needs nothing but its own file in this folder."""

import importlib
import inspect
import pkgutil

from diorama.editor import tools
from diorama.editor.tools.tool import Tool


def built_in_tools() -> list[Tool]:
    """Returns an instance of every Tool class under this folder that sets an `id` of its own."""
    found = []
    for module_info in pkgutil.walk_packages(tools.__path__, f"{tools.__name__}."):
        module = importlib.import_module(module_info.name)
        for _, member in inspect.getmembers(module, inspect.isclass):
            if issubclass(member, Tool) and member.__module__ == module.__name__ and vars(member).get("id"):
                found.append(member())
    return sorted(found, key=lambda tool: tool.order)
