"""The Select tool, which only selects and has no handles of its own."""

from diorama.editor.tools.tool import Tool


class SelectTool(Tool):
    id = "select"
    name = "Select"
    icon = "cursor-default"
    shortcut = "Q"
    hint = (
        "Click or drag a box to select, and Shift adds. Click again to select a part. Right-click lists what is there."
    )
    order = 100
    follows_parallax = True
