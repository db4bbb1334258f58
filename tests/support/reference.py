"""Writes docs/reference.md from the declarations: `python -m tests.support.reference`."""

import inspect
import json
from pathlib import Path

from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.containers import ListOf, MapOf, Record, Variant
from diorama.runtime.scene.fields.field import camel_case
from diorama.runtime.scene.fields.numbers import MAX_NUMBER, Numeric
from diorama.runtime.scene.fields.references import LinkedLevel, ReferenceField
from diorama.runtime.scene.fields.text import Choice
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.tree.connections.signal_catalog import info_for_class

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"

_INTRODUCTION = """# Nodes and behaviours

`make reference` writes this page from the declarations in the code. Names are those of the scene file.

† marks Diorama's extensions, which Incanto lacks. ‡ marks what Incanto may not have.
Every node has the prop `customProperties`, and the handler `queueFree()`.
Every behaviour has the prop `enabled`, and the handlers `enable()` and `disable()`.
"""
_MARKS = {Incanto.YES: "", Incanto.NO: " †", Incanto.UNKNOWN: " ‡"}
_NODE_HEADINGS = {3: "3D nodes", 2: "2D nodes", None: "Nodes for both dimensions"}


def page(types=BUILT_IN_TYPES, behaviors=BUILT_IN_BEHAVIORS):
    chapters = {heading: [it for it in types if it.dimension == key] for key, heading in _NODE_HEADINGS.items()}
    for kind in {it.__name__: it for it in behaviors}.values():
        chapters.setdefault(f"Behaviours: {kind.category}", []).append(kind)
    chapters = {heading: kinds for heading, kinds in chapters.items() if kinds}
    blocks = [_table(["group", "holds"], [[name, ", ".join(map(_link, kinds))] for name, kinds in chapters.items()])]
    documented = {}
    for heading, kinds in chapters.items():
        blocks.append(f"## {heading}")
        for kind in kinds:
            blocks += _behavior(kind) if issubclass(kind, Behavior) else _node_type(kind, types, documented)
    return "\n\n".join([_INTRODUCTION.strip(), *filter(None, blocks)]) + "\n"


def _node_type(kind, types, documented):
    """Returns a node type's section, without what it inherits.

    `documented` maps each set of nested rows to the first type that had it.
    """
    base = next((it for it in kind.__mro__[1:] if it in types), None)
    rows = []
    for name, field in kind.fields.items():
        first, *nested = _rows(name, field, field)
        if base and name in base.fields and [first, *nested] == list(_rows(name, base.fields[name], base.fields[name])):
            continue
        if nested and (earlier := documented.setdefault(repr(nested), kind)) is not kind:
            first[-1] += f" Its keys are as in {_link(earlier)}."
            nested = []
        rows += [first, *nested]
    also = f"It also has all that {_link(base)} has." if base and base is not Node else ""
    return [f"### {kind.__name__}", f"{_doc(kind)} {also}".strip(), _props(rows), _signals_and_handlers(kind, base)]


def _behavior(kind):
    main, flat = (kind.props(kind.dimension or dimension).fields for dimension in (3, 2))
    rows = [row for name in main if name != "enabled" for row in _rows(name, main[name], flat[name])]
    only = f"Only in {kind.dimension}D." if kind.dimension else ""
    about = f"{_doc(kind)} {only}".strip()
    return [f"### {kind.__name__}", about + _MARKS[kind.incanto], _props(rows), _signals_and_handlers(kind, Behavior)]


def _rows(path, field, flat):
    """Yields the prop's own row, then those of its keys. `flat` is the same prop in a 2D scene."""
    default, in_2d = _default(field), _default(flat)
    about = " ".join(filter(None, [_text(field.help), "Kept, and not acted on." if field.kept else ""]))
    if in_2d != default:
        default += f"; in 2D {in_2d}"
    yield [f"`{path}`{_MARKS[field.incanto]}", _accepted_values(field), default, about]
    yield from _key_rows(path, field, flat)


def _key_rows(path, field, flat):
    if isinstance(field, ListOf | MapOf):
        yield from _key_rows(path + ("[]" if isinstance(field, ListOf) else ".*"), field.item, flat.item)
    elif isinstance(field, Record):
        for name, inner in field.fields.items():
            yield from _rows(f"{path}.{name}", inner, flat.fields[name])
    elif isinstance(field, Variant) and not path.endswith("[]"):  # in a list, it repeats the cases around it
        for name, case in field.cases.items():
            yield from _rows(f"{path} ({name})", case, flat.cases[name])


def _accepted_values(field):
    if isinstance(field, Choice):
        return ", ".join(f"`{it}`" if it else "empty" for it in field.choices)
    if isinstance(field, Variant):
        return f"an object whose `{field.tag}` is {', '.join(f'`{it}`' for it in field.cases)}"
    if isinstance(field, LinkedLevel):
        return "scene file"
    if isinstance(field, ReferenceField):
        return f"names {'an' if field.kind.value[0] == 'a' else 'a'} {field.kind.value}"
    if isinstance(field, ListOf):
        return f"a list, each {_accepted_values(field.item)}"
    return _text(field.expected) + (_range(field) if isinstance(field, Numeric) else "")


def _range(field):
    limits = []
    if field.positive:
        limits.append("above 0")
    elif field.minimum > -MAX_NUMBER:
        limits.append(f"from {field.minimum:g}")
    if field.maximum < MAX_NUMBER:
        limits.append(f"up to {field.maximum:g}")
    return f", {' '.join(limits)}" if limits else ""


def _default(field):
    if field.required:
        return f"required ({field.unit})" if field.unit else "required"
    if isinstance(field, Record | Variant):
        return ""
    return f"`{json.dumps(as_json(field.default, 6), ensure_ascii=False)}` {field.unit}".strip()


def _signals_and_handlers(kind, base):
    inherited = base.handlers if base else kind.handlers
    lists = {
        "Signals": [_signal(kind, it) for it in kind.signals if not base or it not in base.signals],
        "Handlers": [_handler(name, it) for name, it in kind.handlers.items() if name not in inherited],
        "Readable": [f"`{camel_case(it)}`" for it in getattr(kind, "readable", ())],
    }
    return "\n".join(f"- {title}: {', '.join(names)}" for title, names in lists.items() if names)


def _signal(kind, name):
    info = info_for_class(kind, name)
    values = f"({', '.join(info.values)})" if info and info.values else ""
    return f"`{name}{values}`{_MARKS[Incanto.NO if name in kind.extension_signals else Incanto.YES]}"


def _handler(name, declared):
    needed = len(declared.parameters) - declared.optional
    parts = [it.help.rstrip(".") + ("?" if index >= needed else "") for index, it in enumerate(declared.parameters)]
    return f"`{name}({', '.join(it[:1].lower() + it[1:] for it in parts)})`{_MARKS[declared.incanto]}"


def _props(rows):
    return _table(["prop", "takes", "default", "about"], rows) if rows else ""


def _table(head, rows):
    lines = [f"| {' | '.join(cell.replace('|', '&#124;') for cell in row)} |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])


def _link(kind):
    return f"[{kind.__name__}](#{kind.__name__.lower()})"


def _doc(kind):
    return _text(inspect.getdoc(kind))


def _text(words):
    return " ".join(words.split()).replace("<", "&lt;")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
