"""The `Command` record, from which menus, tool bars, shortcuts and the command palette are built."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

from diorama.editor.tools.tool import Tool

Condition = Callable[[], object]


@dataclass(frozen=True)
class Command:
    id: str
    text: str  # an & marks the mnemonic
    run: Callable[[], object]  # an EditError that it raises is shown as a warning
    _: KW_ONLY
    menu: str = "Tools"  # a path such as "Arrange/Align"; menus that do not exist yet are created
    order: int = 1000  # its place in that menu; a separator stands between different hundreds
    icon: str = ""  # the name of a Material Design icon
    color: str = "text"  # the icon's colour, as named in the theme
    keys: str = ""  # its shortcuts, separated by "; "
    repeats: bool = False  # whether holding a shortcut runs it again and again
    enabled: Condition = lambda: True
    checked: Condition | None = None
    current_text: Callable[[], str] | None = None  # replaces `text`, for a text that follows the editor's state


def section_of(order: int) -> int:
    return order // 100


def tool_command_id(tool: Tool) -> str:
    """Returns the id of the command that selects a tool."""
    return f"tool.{tool.id}"
