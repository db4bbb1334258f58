"""What the scene tree's `p:` filter finds."""

from diorama.editor.inspector.custom_search import has_matching_property
from tests.support.custom_properties import holder, typed
from tests.support.scenes import build, scene


def test_nodes_are_found_by_the_name_and_value_of_a_property():
    first = holder("A", Gold=typed("number", 10), loot=typed("text", ["Red Gem", "Key"]), on=typed("flag", True))
    second = holder("B", gold=typed("number", 100), post=typed("vector", (1, 2)), on=typed("flag", False))
    nodes = build(scene(first, second, holder("C"), dimension=2)).root.children
    wanted = {"": "AB", "gol": "AB", "gold=": "AB", "gold=10": "A", "gold>10": "B", "gold<=10.0": "A", "gold>x": ""}
    wanted |= {"loot=gem": "A", "=key": "A", "on=false": "B", "post=1,2": "B", "loot>1": "", "hp": ""}
    assert {query: "".join(it.name for it in nodes if has_matching_property(it, query)) for query in wanted} == wanted
