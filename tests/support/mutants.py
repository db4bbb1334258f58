"""Small scenes of every node type and behaviour, damaged at random."""

import json

import numpy as np

import resources
from runtime.behaviors.library import BUILT_IN_BEHAVIORS
from runtime.nodes import BUILT_IN_TYPES
from runtime.scene.addresses import MISSING, with_value
from runtime.scene.containers import ListOf, MapOf, Record, Variant
from runtime.scene.fields import Choice, Flag, Integer, Number, Text, Vector
from runtime.scene.grids import Grid, PackedGrid, Rows
from runtime.scene.links import Link
from tests.support.scenes import node

ODD_VALUES = [MISSING, None, True, 0, -1, 1e9, 10**400, "", "..", "%", "/", "\0", [], [[]], [0, 0, 0], {}, {"a": None}]
_NUMBERS = [0, 0, 1, 1, 2, -1, 0.5, 1e-12, 1e-4, 37, 1e4, 1e9, -1e9]
_TEXTS = [
    "",
    ".",
    "..",
    "/root",
    "/root/Player",
    "../Ground",
    "%N0",
    "%N1",
    "%Camera",
    "move",
    "jump",
    "player",
    "$a",
    "<b>",
]


def addresses(value, at=()):
    for key, entry in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield (*at, key)
        yield from addresses(entry, (*at, key))


def extreme(luck, field):
    """A value of the right kind, which gets past the reader and so reaches the engines."""
    match field:
        case Flag():
            return luck.random() < 0.7
        case Vector():
            return [luck.choice(_NUMBERS) for _ in field.default or (0, 0)]
        case Number():
            return (int if isinstance(field, Integer) else float)(luck.choice(_NUMBERS))
        case Choice():
            return luck.choice(field.choices)
        case Link() | Text():
            return luck.choice(_TEXTS)
        case Variant():
            name = luck.choice(list(field.cases))
            return {field.tag: name} | extreme(luck, field.cases[name])
        case Record():
            return some_of(luck, field.fields, 2)
        case ListOf():
            return [extreme(luck, field.item) for _ in range(luck.randrange(4))]
        case MapOf():
            return {luck.choice(["idle", "run", ""]): extreme(luck, field.item)}
        case Rows():
            return [luck.choices(_NUMBERS, k=5) for _ in range(luck.randrange(3))]
        case PackedGrid():
            return str(Grid.of(np.array([luck.choices([0, 1, -1, 2**30], k=luck.randint(1, 3))])))
    return luck.choices(_NUMBERS, k=luck.choice([6, 9, 12]))


def some_of(luck, fields, count):
    chosen = {
        *luck.sample(list(fields), min(count, len(fields))),
        *(name for name, it in fields.items() if it.required),
    }
    return {name: extreme(luck, field) for name, field in fields.items() if name in chosen}


def mutant(luck):
    """A new scene with a few more nodes in it, wired at random. One in three also has a value of the wrong kind."""
    dimension = luck.choice([2, 3, 3])
    data = json.loads(resources.text(f"presets/new_{dimension}d.scene.json"))
    parents, made = [data["root"], data["root"]["children"][0]], []
    for index in range(luck.randint(1, 3)):
        kind = luck.choice([it for it in BUILT_IN_TYPES if it.dimension in (None, dimension)])
        raw, parts = (
            node(f"N{index}", kind.__name__, **kind.starter_props | some_of(luck, kind.fields, luck.randint(0, 4))),
            [kind],
        )
        if luck.random() < 0.6:
            script = luck.choice(BUILT_IN_BEHAVIORS)
            fields = {name: it.flattened() if dimension == 2 else it for name, it in script.fields.items()}
            raw["script"] = {"name": script.__name__, "props": some_of(luck, fields, luck.randint(0, 4))}
            parts.append(script)
        luck.choice(parents).setdefault("children", []).append(raw)
        parents.append(raw)
        made += [(f"%N{index}", it) for it in parts]
    data["root"]["children"].append(node("Clock", "Timer", waitTime=0.05, autostart=True))
    path, part = luck.choice(made)
    name, answer = luck.choice(list(part.handlers.items()))
    arguments = [extreme(luck, it) for it in answer.parameters]
    data["connections"] = [{"signal": "timeout", "from": "Clock", "to": path, "handler": name, "args": arguments}]
    return (
        with_value(data, luck.choice(list(addresses(data))), luck.choice(ODD_VALUES)) if luck.random() < 1 / 3 else data
    )
