"""Finds the built-in tools, so that a new one needs nothing but its own file in this folder."""

from diorama.editor import tools
from diorama.editor.discovery import discover
from diorama.editor.tools.tool import Tool


def built_in_tools() -> list[Tool]:
    return sorted(discover(tools, Tool), key=lambda tool: tool.order)
