"""Building and changing colliders in a running game."""

import numpy as np
import pytest

from tests.support.bodies import floating, velocity_of
from tests.support.scenes import Space, advance, mesh, node, scene


@pytest.mark.parametrize(
    "collider",
    [None, {"shape": "capsule"}, {"shape": "trimesh", "vertices": [0, 0, 0, 1, 0, 0, 0, 1, 0], "indices": [0, 1, 2]}],
)
def test_a_faulty_collider_is_refused_by_name_and_the_old_one_stays(play, space, collider):
    game = play(space.scene(floating(space)))
    with pytest.raises(ValueError, match=r"^/root/Ball: .* set 'enabled' to false"):
        game.tree.find("Ball").collider = collider
    assert np.ptp(game.physics.bounds_of(game.tree.find("Ball"))[:, 0]) == pytest.approx(space.metre, rel=0.01)


def test_a_static_bodys_surface_and_size_are_live(play, space):
    puck = space.body("Puck", "RigidBody", (0, 0.1), space.box(2, 0.2), linearVelocity=space.vector(8, 0))
    game = play(space.scene(space.floor(), puck))
    advance(game, 20)
    game.tree.find("Floor").friction = 0
    advance(game, 2)
    sliding = velocity_of(space, game.tree.find("Puck"))[0]
    advance(game, 30)
    assert velocity_of(space, game.tree.find("Puck"))[0] == pytest.approx(sliding, abs=0.01) and sliding > 6
    game.tree.find("Floor").collider = space.box(200, 0.4)
    advance(game, 40)
    assert space.where(game.tree.find("Puck"))[1] == pytest.approx(-0.2, abs=0.01)


def test_an_auto_collider_follows_its_mesh_in_a_running_game(play):
    deck = node("Deck", "StaticBody3D", mesh(size=[9, 1, 9]), collider={"shape": "auto"})
    game = play(scene(deck, Space(3).body("Ball", "RigidBody", (0, 1), Space(3).ball(0.5))))
    advance(game, 200)
    game.tree.find("Deck/Mesh").position = (0, -2, 0)
    advance(game, 90)
    assert game.tree.find("Ball").position[1] == pytest.approx(-1, abs=0.01)


def test_a_compound_or_polygon_keeps_its_hollow_and_balances_on_its_own_centre(play, space):
    """An L whose long arm overhangs a post tips that way, and a ball comes to rest in a cup."""
    cup = [space.box(3, 0.2), *(space.box(0.2, 2, offset=space.vector(x, 1)) for x in (-1.4, 1.4))]
    hollow = {"shape": "compound", "parts": cup}
    if space.dimension == 2:
        hollow = {"shape": "polygon", "vertices": [-150, 10, 150, 10, 150, -200, 130, -10, -130, -10, -150, -200]}
    lopsided = {"shape": "compound", "parts": [space.box(1, 0.2), space.box(1, 1, offset=space.vector(1, 0.4))]}
    things = [
        space.body("Cup", "RigidBody", (0, 0.1), hollow),
        space.body("Ball", "RigidBody", (0, 3), space.ball(0.3)),
    ]
    tipping = [space.block("Post", (9, 2), (1, 4)), space.body("Ell", "RigidBody", (9, 4.1), lopsided)]
    game = play(space.scene(space.floor(), *things, *tipping))
    advance(game, 150)
    assert space.where(game.tree.find("Ball"))[1] == pytest.approx(0.5, abs=0.01)
    assert space.where(game.tree.find("Ell"))[1] < 2
