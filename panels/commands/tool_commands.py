"""Keeps a command for each registered tool, which puts the tool in a menu and gives it its shortcut."""

from functools import partial

from diorama.editor.registry import Registry
from diorama.editor.session import Session
from diorama.editor.tools.tool import Tool
from diorama.panels.commands.command import Command, tool_command_id
from diorama.panels.theme import plain_menu_text


def register_tool_commands(session: Session, commands: Registry[Command]) -> None:
    def add(tool: Tool) -> None:
        commands.add(_command_for(tool, session))

    for tool in session.toolbox.registry:
        add(tool)
    session.toolbox.registry.observe(add, lambda tool: commands.remove(tool_command_id(tool)))


def _command_for(tool: Tool, session: Session) -> Command:
    return Command(
        tool_command_id(tool),
        plain_menu_text(tool.name),
        partial(session.toolbox.select, tool),
        menu=tool.menu,
        order=tool.order,
        icon=tool.icon,
        keys=tool.shortcut,
        enabled=lambda: session.play_mode.run is None and tool.is_available(session.scenes.current),
        checked=lambda: session.toolbox.current is tool,
    )
