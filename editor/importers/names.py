"""Makes legal names for nodes from the text that users typed into another editor."""

import re
import unicodedata

_MAX_NODE_NAME = 100


def node_name(text: str, fallback: str = "Node") -> str:
    """Returns a name that a node path can reach, here and in Godot."""
    # \w lacks combining marks, which Hindi and Thai need, and so do accents in text from macOS.
    marks = "".join(it for it in text[:_MAX_NODE_NAME] if unicodedata.category(it).startswith("M"))
    return re.sub(rf"[^\w{marks} -]+", "_", text[:_MAX_NODE_NAME]).strip() or fallback
