"""Shaders, the theme, presets and examples."""

from importlib.resources import files

ROOT = files(__name__)


def text(name: str) -> str:
    return (ROOT / name).read_text(encoding="utf-8")
