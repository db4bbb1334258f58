"""Scripts for the scenes that hold every built-in."""

import json
import keyword
import re
from pathlib import Path

import diorama

DECLARATIONS = Path(__file__).parents[2] / "expected" / "declarations.json"
SPELLED_OTHERWISE = {("Tree3D", "type"): "type_", ("Blast", "self"): "self_"}


def snake_case(name):
    words = re.sub("[A-Z]", lambda match: "_" + match[0].lower(), name)
    return words + "_" * keyword.iskeyword(words)


def walk(node):
    yield node
    for child in node.children:
        yield from walk(child)


class Members(diorama.Behavior):
    """Reads every prop and readable value of every built-in by its Python name, and writes each prop back."""

    readable = ("read",)
    read = None

    def fixed_update(self, game):
        declared, read = json.loads(DECLARATIONS.read_text()), {}
        dimension = 3 if isinstance(self.node.parent, diorama.Node3D) else 2
        for node in walk(self.node.parent):
            for part, holder, suffix in (("props", node, ""), ("script", node.behavior, f" in {dimension}D")):
                if entry := declared.get(type(holder).__name__ + suffix):
                    read.setdefault(node.path, {})[part] = self.use(holder, entry)
        self.read = read

    def use(self, holder, entry):
        values = {}
        for prop in dict.fromkeys(re.split(r"[.\[]", path)[0] for path in entry["defaults"]):
            attribute = SPELLED_OTHERWISE.get((type(holder).__name__, prop)) or snake_case(prop)
            values[prop] = getattr(holder, attribute)
            setattr(holder, attribute, values[prop])
        for attribute in entry.get("readable", ()):
            getattr(holder, attribute)
        for handler in entry["handlers"]["keys"]:
            assert callable(getattr(holder, snake_case(handler.partition("/")[0]))), handler
        return values


class Survey(diorama.Behavior):
    """Measures the painted ground with a row of rays from above."""

    start = diorama.Number(0.0, "The x of the first ray.")
    spacing = diorama.Number(1.0, "From one ray to the next.")
    depth = diorama.Number(0.0, "The z of the rays, in 3D.")

    readable = ("heights",)
    heights = None

    def ready(self, game):
        self.heights = []
        for index in range(8):
            x = self.start + index * self.spacing
            if isinstance(self.node, diorama.Node3D):
                hit = game.physics.cast_ray((x, 50, self.depth), (0, -1, 0), 100)
            else:
                hit = game.physics.cast_ray((x, -500), (0, 1), 1000)
            self.heights.append(hit and [hit.node.name, float(hit.point[1])])
