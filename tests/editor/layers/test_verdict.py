"""What the editor says about two selected bodies."""

import random

import pytest

from diorama.editor.layers.verdict import Outcome, collision_verdict, selected_pair
from tests.support.gameplay import script
from tests.support.scenes import advance, node
from tests.support.spaces import SPACE_2D

BALL = SPACE_2D.ball(0.5)


def body(name, kind="RigidBody", *children, **props):
    return node(name, f"{kind}2D", *children, **{"collider": BALL} | props)


def verdict_on(edited_scene):
    return collision_verdict(edited_scene.physics, edited_scene.tree.find("%A"), edited_scene.tree.find("%B"))


WELD = node("Weld", "Joint2D", type="fixed", target="../../B")
LONER = {"collideWithCharacters": False}
SPAWNER = node("Spawner", "Node2D", script=script("Spawner", prefab="/root/A"))


@pytest.mark.parametrize(
    ("nodes", "outcome", "reasons"),
    [
        ([body("A"), body("B", "StaticBody")], Outcome.COLLIDE, []),
        ([body("A"), body("B", "StaticBody", collider=BALL | {"oneWay": True})], Outcome.COLLIDE, ["B is one-way"]),
        (
            [body("A", collisionMask=["x"]), body("B")],
            Outcome.IGNORE,
            ["B is in 'default', but the mask of A has only 'x'"],
        ),
        ([body("A", collisionMask=[], collisionLayer=[]), body("B")], Outcome.IGNORE, ["is empty", "A is in no layer"]),
        ([body("A", "RigidBody", WELD), body("B", enabled=False)], Outcome.IGNORE, ["B is disabled", "joint Weld"]),
        (
            [body("A", "StaticBody", collider={}), node("B", "TileMap2D")],
            Outcome.IGNORE,
            ["no collider", "nothing solid", "Both are static"],
        ),
        ([body("A"), body("B"), SPAWNER], Outcome.IGNORE, ["A is a template"]),
        ([body("A", "Area"), body("B", "StaticBody")], Outcome.DETECT, ["A is an area"]),
        ([body("A", "Area", collisionMask=[]), body("B")], Outcome.IGNORE, ["is empty"]),
        ([body("A", "CharacterBody", body("B", "StaticBody"))], Outcome.IGNORE, ["B is a part of A"]),
        ([body("A", "CharacterBody", **LONER), body("B", "CharacterBody")], Outcome.COLLIDE, ["A walks through"]),
        ([body(it, "CharacterBody", **LONER) for it in "AB"], Outcome.IGNORE, ["A walks through", "B walks through"]),
    ],
)
def test_the_verdict_gives_every_reason(edit, nodes, outcome, reasons):
    verdict = verdict_on(edit(SPACE_2D.scene(*nodes)))
    assert verdict.outcome is outcome
    assert all(words in reason for words, reason in zip(reasons, verdict.reasons, strict=True))


def test_a_mesh_or_a_group_stands_for_its_body(edit):
    group = node("Group", "Node2D", body("B", "RigidBody", body("Sensor", "Area")))
    tree = edit(SPACE_2D.scene(body("A", "RigidBody", node("Look", "ColorRect2D")), group)).tree
    a, b, look, group = map(tree.find, ("A", "%B", "%Look", "Group"))
    assert selected_pair([look, group]) == (a, b)
    assert [selected_pair(it) for it in ([a, look], [a, tree.root], [a], [a, b, look])] == [None] * 4


@pytest.mark.parametrize("count", [12, pytest.param(200, marks=pytest.mark.long)])
def test_the_verdict_is_what_happens_in_play(edit, play, space, count):
    """A is sent at B, and either gets past it or does not."""
    chance = random.Random(count)

    def props():
        options = {"collisionLayer": [["a"], ["a", "b"], []], "collisionMask": [["a"], ["b", "default"]]}
        return {
            name: chance.choice(it) for name, it in (options | {"enabled": [False]}).items() if chance.random() < 0.25
        }

    for _ in range(count):
        kinds = chance.choice(["RigidBody", "CharacterBody"]), chance.choice(["StaticBody", "CharacterBody", "Area"])
        first = space.body("A", kinds[0], (0, 0), space.ball(0.25), **props())
        data = space.scene(first, space.body("B", kinds[1], (1, 0), space.box(0.5, 9), **props()))
        outcome, game, entered = verdict_on(edit(data)).outcome, play(data), []
        mover = game.tree.find("A")
        mover.connect("triggerEnter", entered.append)
        mover.velocity = space.vector(6, 0)
        for _ in range(20):
            if kinds[0] == "CharacterBody":
                mover.move_and_slide()
            advance(game, 1)
        assert (space.where(mover)[0] < 1, bool(entered)) == (outcome is Outcome.COLLIDE, outcome is not Outcome.IGNORE)
