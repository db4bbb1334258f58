"""Templates and pausing in a running game."""

import pytest

from tests.support.scenes import advance, box, node, scene


@pytest.mark.parametrize(
    "script",
    [
        {"name": "Spawner", "props": {"prefab": "Foe"}},
        {"name": "WaveSpawner", "props": {"waves": [{"prefab": "Foe", "count": 3}]}},
        {"name": "PrefabShelf"},
    ],
)
def test_a_template_has_a_body_while_editing_and_none_in_play(play, edit, script):
    data = scene(node("Nest", "Node3D", node("Foe", "RigidBody3D", collider=box(1, 1, 1)), script=script))
    assert len(edit(data).physics.colliders.by_node) == 1
    assert len(play(data).physics.colliders.by_node) == 0


def test_while_paused_ticks_read_input_and_physics_does_not_step(play):
    game = play(scene(node("Ball", "RigidBody3D", collider=box(1, 1, 1))))
    game.is_time_running = False
    advance(game, 10, pause=True)
    assert (game.ticks, game.input.is_pressed("pause"), game.tree.find("Ball").position) == (10, True, (0, 0, 0))
