"""Generates small random scenes of every node type and behaviour, with extreme or damaged values."""

import json
import traceback

import numpy as np

from diorama import resources
from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.scene.fields.containers import ListOf, MapOf, Record, Variant
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.grids import EncodedGrid, NumberRows, PackedGrid
from diorama.runtime.scene.fields.numbers import Integer, Number, Vector
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.fields.text import Choice, Text
from diorama.runtime.scene.json_address import MISSING, value_at, with_value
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
    if not isinstance(value, dict | list):
        return
    entries = value.items() if isinstance(value, dict) else enumerate(value)
    for key, entry in entries:
        yield (*at, key)
        yield from addresses(entry, (*at, key))


def is_deliberate(error):
    """Returns whether a GameError comes from a `raise` of Diorama's own, since it wraps a crash in the same way."""
    cause = error.__cause__ or error.__context__ or error
    frame = traceback.extract_tb(cause.__traceback__)[-1]
    return "site-packages" not in frame.filename and frame.line.startswith("raise ")


def extreme_value(rng, field):
    """Returns an extreme value of the right type, which gets past the reader and so reaches the engines."""
    match field:
        case Flag():
            return rng.random() < 0.7
        case Vector():
            return [rng.choice(_NUMBERS) for _ in field.default or (0, 0)]
        case Number():
            return (int if isinstance(field, Integer) else float)(rng.choice(_NUMBERS))
        case Choice():
            return rng.choice(field.choices)
        case ReferenceField() | Text():
            return rng.choice(_TEXTS)
        case Variant():
            name = rng.choice(list(field.cases))
            return {field.tag: name} | extreme_value(rng, field.cases[name])
        case Record():
            return random_props(rng, field.fields, 2)
        case ListOf():
            return [extreme_value(rng, field.item) for _ in range(rng.randrange(4))]
        case MapOf():
            return {rng.choice(["idle", "run", ""]): extreme_value(rng, field.item)}
        case NumberRows():
            return [rng.choices(_NUMBERS, k=5) for _ in range(rng.randrange(3))]
        case PackedGrid():
            return str(EncodedGrid.from_cells(np.array([rng.choices([0, 1, -1, 2**30], k=rng.randint(1, 3))])))
    return rng.choices(_NUMBERS, k=rng.choice([6, 9, 12]))


def random_props(rng, fields, count):
    chosen = {
        *rng.sample(list(fields), min(count, len(fields))),
        *(name for name, it in fields.items() if it.required),
    }
    return {name: extreme_value(rng, field) for name, field in fields.items() if name in chosen}


def damaged(rng, data):
    """Returns JSON in which one value is replaced: mostly by an extreme one of its type, so that it is still read."""
    address = rng.choice(list(addresses(data)))
    old = value_at(data, address)
    if rng.random() < 0.25:
        return with_value(data, address, rng.choice(ODD_VALUES))
    match old:
        case bool():
            new = not old
        case int() | float():
            new = rng.choice(_NUMBERS)
        case list():
            new = rng.choice([old[::-1], old * 2, old[:1], old[1:]])
        case _:  # what the same key holds elsewhere
            others = [value_at(data, it) for it in addresses(data) if it[-1] == address[-1] and it != address]
            new = rng.choice([*others, *rng.sample(_TEXTS, 2), MISSING])
    return with_value(data, address, new)


def fuzzed_scene(rng):
    """Returns a new scene with a few random nodes and a connection. One in three also has a value of the wrong type."""
    dimension = rng.choice([2, 3, 3])
    data = json.loads(resources.text(f"presets/new_{dimension}d.scene.json"))
    parents = [data["root"], data["root"]["children"][0]]
    targets = []
    for index in range(rng.randint(1, 3)):
        kind = rng.choice([it for it in BUILT_IN_TYPES if it.dimension in (None, dimension)])
        raw = node(
            f"N{index}", kind.__name__, **kind.initial_editor_props | random_props(rng, kind.fields, rng.randint(0, 4))
        )
        parts = [kind]
        if rng.random() < 0.6:
            script = rng.choice(BUILT_IN_BEHAVIORS)
            fields = {name: it.for_2d() if dimension == 2 else it for name, it in script.fields.items()}
            raw["script"] = {"name": script.__name__, "props": random_props(rng, fields, rng.randint(0, 4))}
            parts.append(script)
        rng.choice(parents).setdefault("children", []).append(raw)
        parents.append(raw)
        targets += [(f"%N{index}", it) for it in parts]
    data["root"]["children"].append(node("Clock", "Timer", waitTime=0.05, autostart=True))
    path, part = rng.choice(targets)
    name, handler = rng.choice(list(part.handlers.items()))
    arguments = [extreme_value(rng, it) for it in handler.parameters]
    data["connections"] = [{"signal": "timeout", "from": "Clock", "to": path, "handler": name, "args": arguments}]
    if rng.random() < 1 / 3:
        return with_value(data, rng.choice(list(addresses(data))), rng.choice(ODD_VALUES))
    return data
