"""Turns collision layers into Godot's 32 numbered ones.

In Godot, a body is stopped by whatever its own mask has, whether or not the other's mask has it. So each mask is
narrowed to what the body really meets.
"""

import json
import re
from contextlib import suppress

from diorama.runtime.export.godot.values import quoted
from diorama.runtime.export.left_out import LEFT_OUT
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.level.data import Level
from diorama.runtime.level.layers import (
    OneSidedLayer,
    bits_by_kind,
    body_filter,
    layer_names,
    level_filters,
    one_sided_layers,
)
from diorama.runtime.nodes.physics.collision_layers import DEFAULT_LAYER, CollisionFilter, layer_order
from diorama.runtime.scene.json_text import Json

_NUMBERS = range(1, 33)


class GodotLayers:
    def __init__(self, level: Level, project_text: str | None) -> None:
        """A layer keeps the number that the text of an existing project.godot gives its name."""
        self._setting = f"{level['dimension']}d_physics/layer_"
        self._has_project = project_text is not None
        filters = level_filters(level)
        self._is_plain = set(filters) <= {CollisionFilter()}
        self._in_project = _read_names(project_text or "", self._setting)
        members = {name: [it for it in filters if name in it.layers] for name in layer_names(filters)}
        layers = one_sided_layers(filters, {name: it for name, it in members.items() if it}, CollisionFilter.meets)
        names = _names_of(layers)
        self._numbers, self._merged = self._give_numbers(names)
        self._bits = bits_by_kind(layers, [1 << (self._numbers[it] - 1) for it in names])

    def bits_of(self, body: Json) -> tuple[int, int]:
        """Returns a body's `collision_layer` and `collision_mask`."""
        return self._bits.get(body_filter(body), (0, 0))

    def project_section(self) -> str:
        """Returns the section of project.godot that names the layers."""
        named = sorted((number, name) for name, number in self._numbers.items() if name not in self._merged)
        lines = "".join(f"{self._setting}{number}={quoted(name)}\n" for number, name in named)
        return "" if self._is_plain else f"\n[layer_names]\n\n{lines}"

    def report(self, plan: ExportPlan) -> None:
        if self._merged:
            names = ", ".join(f"'{it}'" for it in self._merged)
            number = self._numbers[self._merged[0]]
            message = f"Godot has 32 collision layers, so these share number {number}, and more pairs collide: {names}."
            plan.warn(LEFT_OUT, message)
        unnamed = [f"'{name}' is {it}" for name, it in self._numbers.items() if name not in self._in_project]
        if self._has_project and unnamed and not self._is_plain:
            advice = "Name them so under Layer Names in Project Settings, and every export will keep to those numbers."
            plan.warn(LEFT_OUT, f"The Godot project has no names for these layers: {', '.join(unnamed)}. {advice}")

    def _give_numbers(self, names: list[str]) -> tuple[dict[str, int], list[str]]:
        """Returns each layer's number, and the layers that had to share one."""
        numbers = {name: self._in_project[name] for name in names if name in self._in_project}
        if DEFAULT_LAYER in names and 1 not in numbers.values():
            numbers.setdefault(DEFAULT_LAYER, 1)  # the layer of Godot's own bodies, whatever the project calls it
        unused = [it for it in _NUMBERS if it not in numbers.values()]
        free = sorted(unused, key=lambda it: it in self._in_project.values()) or [_NUMBERS[-1]]
        waiting = [it for it in names if it not in numbers]
        numbers |= {name: free[min(index, len(free) - 1)] for index, name in enumerate(waiting)}
        sharing = [name for name, number in numbers.items() if number == free[-1]]
        return numbers, sharing if len(sharing) > 1 else []


def _names_of(layers: list[OneSidedLayer[CollisionFilter]]) -> list[str]:
    """An added layer is named for those that its members are in, as in `enemies (part 1)`."""
    names = [str(it.name) for it in layers if it.name is not None]
    for layer in layers[len(names) :]:
        whole = ", ".join(sorted({name for it in layer.members for name in it.layers}, key=layer_order))
        candidates = (f"{whole} (part {number})" for number in range(1, len(layers) + 1))
        names.append(next(it for it in candidates if it not in names))
    return names


def _read_names(project_text: str, setting: str) -> dict[str, int]:
    names = {}
    for number, text in re.findall(rf'^{setting}(\d\d?)\s*=\s*(".*")\s*$', project_text, re.MULTILINE):
        with suppress(ValueError):
            if int(number) in _NUMBERS:
                names[json.loads(text, strict=False)] = int(number)
    return names
