"""The replay buffer, which holds a running game's past steps."""

import random

import numpy as np
import pytest

from diorama.editor.play.play_session import PlaySession
from diorama.editor.play.replay import buffer
from diorama.runtime.input.events import SetPropEvent
from tests.support.scenes import advance


@pytest.fixture
def run(edit, space):
    balls = [space.body(f"B{n}", "RigidBody", (2 * n, 1 + n), space.ball(0.5)) for n in range(3)]
    play = PlaySession(edit(space.scene(space.floor(), *balls)))
    yield play
    play.close()


def state(physics):
    return {
        it.node.name: [*physics.bounds_of(it.node).ravel(), it.node.friction, it.node.enabled]
        for it in physics.colliders
    }


def test_any_past_step_has_the_colliders_that_it_had(run, space):
    luck, game, states = random.Random(3), run.game, [state(run.physics)]
    for step in range(200):
        bodies = game.tree.root.children[1:]
        match luck.randrange(14) if bodies else 0:
            case 0:
                game.spawn(
                    space.body(f"S{step}", "RigidBody", (luck.uniform(-9, 9), 3), space.ball(0.3)), game.tree.root
                )
            case 1:
                luck.choice(bodies).queue_free()
            case 2:
                game.edit(SetPropEvent(luck.choice(bodies).path, "collider", space.ball(luck.uniform(0.2, 0.6))))
            case 3:
                game.edit(SetPropEvent(luck.choice(bodies).path, "friction", luck.random()))
        if step == 130:
            game.restart()
        game.tick()
        states.append(state(run.physics))
    game.edit(SetPropEvent("/root/Floor", "friction", 0.9))
    for step in [*luck.sample(range(200), 60), 0, 130, 131]:
        run.show_step(step)
        shown = state(run.replay_preview.physics)
        assert shown.keys() == states[step].keys()
        assert np.allclose([shown[it] for it in shown], [states[step][it] for it in shown], atol=0.002 * space.metre)


def test_a_past_step_has_its_contacts_and_leaves_the_game_alone(run, space):
    advance(run.game, 120)
    before = state(run.physics)
    for step, touching in ((5, set()), (30, {0}), (100, {0, 2, 4})):
        run.show_step(step)
        assert {round(space.read(point)[0]) for point, _ in run.replay_preview.contacts} == touching
    assert state(run.physics) == before and not run.can_edit(run.tree.find("B0"), ("props", "mass"))


def test_the_replay_buffer_holds_a_minute_within_its_byte_limit(run, monkeypatch):
    advance(run.game, 3900)
    assert 3600 <= run.replay_buffer.last_step - run.replay_buffer.first_step <= 3720
    monkeypatch.setattr(buffer, "MAX_BYTES", run.replay_buffer.size // 4)
    advance(run.game, 60)
    run.show_step(0)
    assert run.replay_buffer.size <= buffer.MAX_BYTES and 3000 < run.step_shown == run.replay_buffer.first_step
