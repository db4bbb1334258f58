"""Bodies that shatter into pieces."""

import math

from diorama.runtime.game import Game
from diorama.runtime.input.tape import Tape
from tests.support.gameplay import behavior, behavior_node, script
from tests.support.scenes import advance, build, mesh, node


def test_a_crate_shatters_into_its_own_colour_the_same_way_for_a_seed_and_is_swept_up(space):
    def burst(seed):
        look = (
            mesh(material={"color": "#a0703a"})
            if space.dimension == 3
            else node("Rect", "ColorRect2D", size=[100, 100], color="#a0703a")
        )
        crate = space.body(
            "Crate",
            "RigidBody",
            (3, 1),
            space.ball(0.5),
            look,
            behavior_node("Bits", "Shatter", pieces=6),
            script=script("Health"),
        )
        with Game(build(space.scene(space.floor(), crate)), Tape(seed)) as game:
            behavior(game, "Crate").kill()
            pieces = game.tree.root.children[-1].children
            assert len(pieces) == 6 and all("#a0703a" in str(it.children[0].values) for it in pieces)
            assert all(math.dist(space.where(it), (3, 1)) < 0.6 and not game.physics.penetrations(it) for it in pieces)
            advance(game, 30)
            places = [it.position for it in pieces]
            advance(game, 125)
            assert [it.name for it in game.tree.root.children] == ["Floor"]
            return places

    assert burst(1) == burst(1) != burst(2)
