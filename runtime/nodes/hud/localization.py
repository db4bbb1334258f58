"""Localization of HUD text: looks up `@t:` keys in a scene's `strings`, and formats values as text."""

from collections.abc import Iterator

from diorama.runtime.nodes.core.node import Node, to_json_value
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.numbers import is_number
from diorama.runtime.scene.fields.text import MultilineText
from diorama.runtime.scene.problems import did_you_mean

ENGLISH = "en"
MAX_HUD_TEXT_LENGTH = 2000

_PREFIX = "@t:"


class TranslatableText(MultilineText):
    """A field for text that the player reads. Its value may be `@t:key`."""


def translated(text: str, node: Node, language: str) -> str:
    """Returns the text to show. A `@t:` key falls back to English, and then to the key itself."""
    if text.startswith(_PREFIX):
        key = text.removeprefix(_PREFIX)
        tables = (table for locale in (language, ENGLISH) for name, table in _string_tables(node) if name == locale)
        text = next((table[key] for table in tables if key in table), key)
    return text[:MAX_HUD_TEXT_LENGTH]


def languages(node: Node) -> list[str]:
    return list(dict.fromkeys([ENGLISH, *(name for name, _ in _string_tables(node))]))


def format_value(value: object, decimals: int = 0) -> str:
    """Returns a signal's argument as text for the player."""
    if isinstance(value, Node):
        return value.name
    value = to_json_value(value)
    if is_number(value):
        return f"{value:z.{decimals}f}"
    return "" if value is None else str(value)


def missing_strings(node: Node) -> Iterator[Diagnostic]:
    for name, field in node.fields.items():
        if isinstance(field, TranslatableText) and node.get(name).startswith(_PREFIX):
            key = node.get(name).removeprefix(_PREFIX)
            known = [it for locale, table in _string_tables(node) if locale == ENGLISH for it in table]
            if key not in known:
                message = f"'{name}' names the string '{key}', which 'strings.en' lacks.{did_you_mean(key, known)}"
                yield Diagnostic("warning", "missing-string", message, ("props", name))


def _string_tables(node: Node) -> Iterator[tuple[str, dict[str, str]]]:
    """Yields each language with its string table. A prefab's come before those of the enclosing scenes."""
    for scope in node.sources[-1].scope.chain():
        yield from scope.settings["strings"].items()
