"""Makes legal names for nodes and files from the text that users typed into another editor."""

import re
import unicodedata

_MAX_NODE_NAME = 100
_MAX_STEM_BYTES = 120
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", re.IGNORECASE)


def node_name(text: str, fallback: str = "Node") -> str:
    """Returns a name that a node path can reach, here and in Godot."""
    # \w lacks combining marks, which Hindi and Thai need, and so do accents in text from macOS.
    marks = "".join(it for it in text[:_MAX_NODE_NAME] if unicodedata.category(it).startswith("M"))
    return re.sub(rf"[^\w{marks} -]+", "_", text[:_MAX_NODE_NAME]).strip() or fallback


def file_stem(text: str, fallback: str = "imported") -> str:
    """Returns a file's name without a suffix. It is legal on every system, and never leads to another folder."""
    stem = re.sub(r"[^\w-]+", "_", text[:_MAX_STEM_BYTES]).strip("_-")
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore") or fallback
    return f"{stem}_" if _WINDOWS_DEVICE.fullmatch(stem) else stem
