"""Collision layers in the engines, characters, sweeps, triggers and queries."""

import random

import pytest

from tests.support.bodies import shot
from tests.support.scenes import advance, node

# The first body's layers and mask, the second's, and whether they meet.
PAIRS = [
    ({}, {"collisionLayer": ["walls"]}, True),
    ({"collisionMask": ["walls"]}, {"collisionLayer": ["props", "walls"]}, True),
    ({"collisionMask": ["props"]}, {"collisionLayer": ["walls"]}, False),
    ({}, {"collisionMask": ["props"]}, False),
    ({"collisionMask": []}, {}, False),
    ({"collisionLayer": []}, {}, False),
]
pairs = pytest.mark.parametrize(("ours", "theirs", "meets"), PAIRS)


def crate(space, name="Crate", at=(0, 0.25), **props):
    return space.body(name, "RigidBody", at, space.box(0.5, 0.5), **props)


def height(game, space, name):
    return space.where(game.tree.find(name))[1]


@pairs
def test_a_crate_rests_only_on_a_floor_that_it_meets(play, space, ours, theirs, meets):
    game = play(space.scene(crate(space, **ours), space.floor(**theirs)))
    advance(game, 20)
    assert (height(game, space, "Crate") > 0.2) == meets


@pairs
def test_a_fast_shot_is_stopped_only_by_a_wall_that_it_meets(play, space, ours, theirs, meets):
    game = play(
        space.scene(shot(space, space.ball(0.1), 60, **ours), space.block("Wall", (2.5, 0), (0.1, 4), **theirs))
    )
    advance(game, 6)
    x = space.where(game.tree.find("Shot"))[0]
    assert x < 2.5 if meets else x == pytest.approx(6, abs=0.01)


@pairs
@pytest.mark.parametrize("in_a_crowd", [False, True])
def test_a_character_is_blocked_only_by_what_it_meets(play, space, ours, theirs, meets, in_a_crowd):
    walker = space.body("Walker", "CharacterBody", (0, 0), space.ball(0.5), collideWithCharacters=False, **ours)
    game = play(space.scene(walker, space.block("Wall", (1, 0), (0.2, 4), **theirs)))
    walker = game.tree.find("Walker")
    for _ in range(10):
        walker.velocity = space.vector(12, 0)
        game.physics.queue_move(walker) if in_a_crowd else walker.move_and_slide()
        game.tick()
    assert (space.where(walker)[0] < 1) == meets


@pairs
def test_an_area_senses_and_the_editor_marks_only_what_meets(play, edit, space, ours, theirs, meets):
    game = play(space.scene(space.body("Zone", "Area", (0, 0), space.ball(1), **ours), crate(space, **theirs)))
    zone, entered = game.tree.find("Zone"), []
    zone.connect("triggerEnter", entered.append)
    advance(game, 1)
    assert entered == zone.overlapping() == [game.tree.find("Crate")] * meets
    edited = edit(space.scene(crate(space, at=(0, 0), **ours), space.floor(**theirs)))
    assert len(edited.physics.penetrations(edited.tree.find("Crate"))) == meets


@pytest.mark.parametrize("radius", [0, 0.2])
def test_a_cast_takes_a_mask_or_a_body(play, space, radius):
    game = play(
        space.scene(
            crate(space, "Ghost", (0, 0), collisionMask=["walls"], gravityScale=0),
            crate(space, "Plain", (2, 0), gravityScale=0),
            space.block("Glass", (4, 0), (0.2, 4), collisionLayer=["glass"], collisionMask=[]),
            space.block("Wall", (6, 0), (0.2, 4), collisionLayer=["walls"]),
        )
    )
    advance(game, 1)

    def first(start=1, **options):
        along = (space.vector(start, 0), space.vector(1, 0), radius * space.metre, 9 * space.metre)
        hit = game.physics.cast_sphere(*along, **options)
        return hit and hit.node.name

    assert [first(), first(mask=["glass", "walls"]), first(mask="walls"), first(mask=[])] == [
        "Plain", "Glass", "Wall", None,
    ]  # fmt: skip
    assert (first(-1), first(0, for_body=game.tree.find("Ghost"))) == ("Ghost", "Wall")


def test_a_mask_that_is_set_during_play_takes_hold_on_a_sleeping_body(play, space):
    ledge = space.block("Ledge", (0, -0.05), (2, 0.1), collisionLayer=["ledges"])
    game = play(space.scene(crate(space), ledge, space.block("Ground", (0, -1.5), (9, 1))))
    advance(game, 150)
    assert game.physics.is_asleep(game.tree.find("Crate"))
    game.tree.find("Ledge").collision_mask = ["player"]
    advance(game, 60)
    assert height(game, space, "Crate") == pytest.approx(-0.75, abs=0.02)
    game.tree.find("Ledge").collision_mask = None
    game.tree.find("Crate").position = space.vector(0, 0.3)
    advance(game, 30)
    assert height(game, space, "Crate") == pytest.approx(0.25, abs=0.02)


def test_a_joint_that_lets_go_does_not_bring_back_what_layers_rule_out(play, space):
    rope = node("Rope", f"Joint{space.dimension}D", type="rope", target="../../Floor", length=50 * space.metre)
    body = space.body("Crate", "RigidBody", (0, 1), space.box(0.5, 0.5), rope, collisionMask=[])
    game = play(space.scene(body, space.floor()))
    advance(game, 2)
    game.tree.find("Crate/Rope").queue_free()
    advance(game, 40)
    assert height(game, space, "Crate") < -1


@pytest.mark.parametrize("seed", [0, *(pytest.param(it, marks=pytest.mark.long) for it in range(1, 10))])
def test_any_number_of_layers_follows_the_rule_as_they_change(play, space, seed):
    """Sixty pairs with their own layers need more bits than either engine has."""
    chance, names, count = random.Random(seed), [f"layer {it}" for it in range(70)], 60

    def layers():
        return {"collisionLayer": chance.sample(names, 2), "collisionMask": chance.sample(names, 35)}

    def rule(first, second):
        return all({*a.collision_mask} & {*b.collision_layer} for a, b in ((first, second), (second, first)))

    bodies = []
    for index in range(count):
        bodies.append(crate(space, f"Top{index}", (2 * index, 0.25), **layers()))
        held = {"kind": "StaticBody"} if index % 2 else {"kind": "RigidBody", "gravityScale": 0, "mass": 1e3}
        bodies.append(space.body(f"Base{index}", at=(2 * index, -0.5), collider=space.box(1, 1), **held, **layers()))
    game = play(space.scene(*bodies))
    stacks = [(game.tree.find(f"Top{index}"), game.tree.find(f"Base{index}")) for index in range(count)]
    for _ in range(2):
        advance(game, 12)
        expected = [rule(*stack) for stack in stacks]
        assert [space.where(top)[1] > 0.2 for top, _ in stacks] == expected
        assert 10 < sum(expected) < count - 10
        for index, (top, _) in enumerate(stacks):
            top.position, top.velocity = space.vector(2 * index, 0.25), space.vector(0, 0)
            for name, value in layers().items():
                top.set(name, value)


@pytest.mark.parametrize("speed", [4, 60])
def test_a_face_that_is_flush_with_something_not_met_is_still_solid(play, space, speed):
    """Seams between flush pieces are smoothed away, but for this body there is no seam."""
    glass = space.block("Glass", (1.5, 0), (1, 1), collisionLayer=["glass"])
    thrown = shot(space, space.box(0.3, 0.3), speed, collisionMask=["default"])
    game = play(space.scene(thrown, glass, space.block("Wall", (2.5, 0), (1, 1))))
    advance(game, 45)
    assert space.where(game.tree.find("Shot"))[0] == pytest.approx(1.85, abs=0.1)


@pytest.mark.parametrize("meets", [True, False])
def test_a_fast_shot_sets_off_only_a_thin_area_that_it_meets(play, space, meets):
    gate = space.body("Gate", "Area", (2.5, 0), space.box(0.1, 4), collisionMask=["default" if meets else "player"])
    game, entered = play(space.scene(shot(space, space.ball(0.1), 60), gate)), []
    game.tree.find("Gate").connect("triggerEnter", entered.append)
    advance(game, 6)
    assert len(entered) == meets
