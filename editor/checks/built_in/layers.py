"""The check for a collision layer whose name is probably misspelt."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from diorama.editor.checks.check import Check, CheckWarning
from diorama.editor.document.property_layers import write_value
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.collision_layers import DEFAULT_LAYER, with_renamed
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.tree.scene_layers import LayerIndex, LayerUse, SceneLayers, layer_uses, layers_in
from diorama.runtime.tree.scene_tree import SceneTree, tree_of

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction

_MIN_LIKENESS = 0.75
_MAX_COMPARED_LETTERS = 100
_SERIAL = re.compile(r"\d+|(?<=[a-z])[A-Z]$|(?<=[ _-])[A-Za-z]$")  # as in team2, teamB and team_b


class MisspeltLayer(Check):
    """A layer that only masks name is no problem by itself, since a script or another file may put bodies in it."""

    id = "misspelt-layer"
    includes_templates = True
    order = 60
    fix_label = "Correct the Name"

    def __init__(self) -> None:
        self._corrections: WeakKeyDictionary[SceneLayers, dict[str, str | None]] = WeakKeyDictionary()

    def nodes(self, tree: SceneTree) -> list[Node]:
        return sorted(LayerIndex.of(tree).nodes_with_named_layers, key=lambda it: it.path)

    def warnings(self, node: Node, physics: PhysicsWorld) -> Iterator[CheckWarning]:
        for use, name, meant in self._misspellings(node):
            cause = "no body is in" if use.is_mask else "no mask names"
            yield CheckWarning(f"'{use.address[-1]}' has '{name}', which {cause}. Did you mean '{meant}'?")

    def can_fix(self, node: Node) -> bool:
        return not node.key.inner or all(use.address[0] == "props" for use, _, _ in self._misspellings(node))

    def fix(self, transaction: Transaction, node: Node, physics: PhysicsWorld) -> None:
        corrected: dict[LayerUse, list[str]] = {}
        for use, name, meant in list(self._misspellings(node)):
            corrected[use] = with_renamed(corrected.get(use, use.names), name, meant)
        for use, names in corrected.items():
            write_value(transaction, node, use.address, names)

    def _misspellings(self, node: Node) -> Iterator[tuple[LayerUse, str, str]]:
        layers = layers_in(tree_of(node))
        corrections = self._corrections.setdefault(layers, {})
        for use in layer_uses(node):
            for name in use.names:
                if name not in corrections:
                    corrections[name] = _correction(layers, name)
                if meant := corrections[name]:
                    yield use, name, meant


def _correction(layers: SceneLayers, name: str) -> str | None:
    """Returns a similar and better established name, for one that is missing from the masks or from the bodies."""

    def standing(it: str) -> tuple[bool, int, int, str]:
        bodies, masks = layers.body_counts[it], layers.mask_counts[it]
        return it == DEFAULT_LAYER or it in layers.of_project or bool(bodies and masks), bodies + masks, bodies, it

    own = standing(name)
    if own[0]:
        return None
    return max((it for it in layers.names if standing(it) > own and _look_alike(name, it)), key=standing, default=None)


def _look_alike(first: str, second: str) -> bool:
    if first.casefold() == second.casefold():
        return True
    if first[0].casefold() != second[0].casefold() or _SERIAL.findall(first) != _SERIAL.findall(second):
        return False
    first, second = (re.sub("ies$", "ys", it[:_MAX_COMPARED_LETTERS].casefold()) for it in (first, second))
    plain = SequenceMatcher(None, first, second).ratio()
    return abs(len(first) - len(second)) <= 2 and (plain >= _MIN_LIKENESS or sorted(first) == sorted(second))
