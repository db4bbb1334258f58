"""Collision layers in what casts rays for a body: sight, blasts, the camera, wheels and the player's feet."""

import pytest

from tests.support.gameplay import behavior, behavior_node, kinematic_ball, marker, script
from tests.support.scenes import advance, box, node, scene
from tests.support.scripts import scripted_game
from tests.support.spaces import SPACE_3D

GLASS = {"collisionLayer": ["glass"]}
# The props of the body that looks, its behaviour's `blockedBy`, and whether glass is then in the way.
CASES = [
    ({}, None, True),
    ({"collisionMask": ["default"]}, None, False),
    ({}, ["default"], False),
    ({"collisionMask": []}, ["glass"], True),
]
cases = pytest.mark.parametrize(("own", "blocked_by", "is_blocked"), CASES)


@cases
def test_sight_and_blasts_are_blocked_by_what_their_body_meets_or_by_their_own_list(
    play, space, own, blocked_by, is_blocked
):
    eyes = behavior_node("Eyes", "Sight", coneDeg=360, blockedBy=blocked_by)
    bomb = behavior_node("Bomb", "Blast", throughWalls=False, blockedBy=blocked_by)
    sensor = space.body("Sensor", "Area", (0, 0), space.ball(1), eyes, bomb, collisionMask=[])
    target = marker(space, "Target", (3, 0), groups=["player"], script=script("Health"))
    guard = kinematic_ball(space, "Guard", (0, 0), sensor, **own)
    game = play(space.scene(guard, space.block("Pane", (1.5, 0), (0.1, 9), **GLASS), target))
    advance(game, 1)
    assert behavior(game, "%Eyes").sees(game.tree.find("Target")) != is_blocked
    assert behavior(game, "%Bomb").blast() == (not is_blocked)


def test_a_blast_hurts_and_throws_only_the_layers_that_it_reaches(play, space):
    victims = [
        space.body(name, "RigidBody", (x, 0), space.ball(0.2), script=script("Health"), collisionLayer=[name])
        for name, x in (("friends", -1), ("foes", 1))
    ]
    bomb = marker(space, "Bomb", (0, 0), script=script("Blast", reaches=["foes"], push=5 * space.metre))
    game = play(space.scene(bomb, *victims))
    advance(game, 1)
    assert behavior(game, "Bomb").blast() == 1
    assert [game.tree.find(name).velocity[0] != 0 for name in ("friends", "foes")] == [False, True]


@cases
def test_the_camera_is_kept_out_of_what_its_body_meets_or_of_its_own_list(play, own, blocked_by, is_blocked):
    controller = node("Controller", "CharacterController3D", pitchStart=0, cameraBlockedBy=blocked_by)
    player = SPACE_3D.body(
        "Player", "RigidBody", (0, 1), SPACE_3D.capsule(0.3, 1), controller, fixedRotation=True, **own
    )
    pane = node("Pane", "StaticBody3D", position=[0, 0, 2], collider=box(9, 9, 0.1), **GLASS)
    game = play(scene(SPACE_3D.floor(), player, pane, node("Camera", "Camera3D", current=True)))
    advance(game, 5)
    assert (game.tree.find("Camera").world_matrix[2, 3] < 2) == is_blocked


@pytest.mark.parametrize("meets", [True, False])
def test_wheels_and_the_players_feet_stand_only_on_what_their_body_meets(play, meets):
    own = {} if meets else {"collisionMask": ["default"]}
    wheels = [{"position": [x, -0.2, z], "radius": 0.35} for x in (-0.8, 0.8) for z in (-1.4, 1.4)]
    car = SPACE_3D.body(
        "Car", "RigidBody", (5, 0.7), box(1.8, 0.6, 4), node("Drive", "Vehicle3D", wheels=wheels), **own
    )
    controller = node("Controller", "CharacterController3D")
    player = SPACE_3D.body("Player", "RigidBody", (0, 0.81), SPACE_3D.capsule(0.3, 1), controller, **own)
    game = play(scene(SPACE_3D.floor(**GLASS), car, player))
    advance(game, 2)
    assert game.tree.find("%Drive").wheel(0).contact == meets
    advance(game, 28)
    assert (game.tree.find("Player").position[1] > 0.5) == meets


def test_a_scripts_own_members_of_these_names_are_left_alone(tmp_path):
    source = """
        class Counter(diorama.RigidBody3D):
            collision_layer = diorama.Integer(1, "Its own.")

            def ready(self, game):
                self.collision_mask = 0b110
                self.meets = "everyone"

            def fixed_update(self, game):
                self.position = (self.collision_layer + self.collision_mask, *self.position[1:])

        class Ghost(diorama.RigidBody3D):
            def ready(self, game):
                self.set("collisionMask", [])

        class Haunt(diorama.Behavior):
            def ready(self, game):
                self.node.collision_layer = []
        """
    ball = {"collider": SPACE_3D.ball(0.5)}
    bodies = [
        node("Counter", "Counter", position=[0, 0.5, 0], collisionLayer=3, **ball),
        node("Ghost", "Ghost", position=[-2, 0.5, 0], **ball),
        node("Haunted", "RigidBody3D", position=[-4, 0.5, 0], script=script("Haunt"), **ball),
    ]
    game = scripted_game(tmp_path, scene(SPACE_3D.floor(), *bodies), source)
    advance(game, 30)
    assert game.tree.find("Counter").position == pytest.approx((9, 0.5, 0), abs=0.02)
    assert game.tree.find("Ghost").position[1] < 0 and game.tree.find("Haunted").position[1] < 0
    game.close()
