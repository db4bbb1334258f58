"""Resolving and generating node paths."""

import pytest

from diorama.runtime.scene.problems import did_you_mean
from diorama.runtime.tree.node_paths import path_to
from tests.support.scenes import build, node, scene

FAMILY = scene(node("A", "Node", node("B", "Node"), node("Twin", "Node")), node("C", "Node", node("Twin", "Node")))


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        *[(form, "/root/A/B") for form in ("B", "./B", "/root/A/B", "/Level/A/B", "%B", "%A/B", "../A/B")],
        *[(form, "/root") for form in ("..", "/root", "/Level")],
        (".", "/root/A"),
        *[(broken, None) for broken in ("", "b", "../..", "/root/Level", "/A", "%Twin", "%Nobody")],
    ],
)
def test_every_path_form(path, expected):
    tree = build(FAMILY)
    found = tree.find(path, tree.find("A"))
    assert (found and found.path) == expected


@pytest.mark.parametrize("like", ["x", "/root/x", "/Level/x", "%x"])
def test_a_generated_path_resolves_to_its_node(like):
    tree = build(FAMILY)
    for start in tree.root.walk():
        for target in tree.root.walk():
            assert tree.find(path_to(target, start, tree.root, like), start) is target


def test_a_similar_name_is_suggested_among_thousands():
    assert did_you_mean("Crate731x", (f"Crate{number}" for number in range(5000))) == " Did you mean 'Crate731'?"
