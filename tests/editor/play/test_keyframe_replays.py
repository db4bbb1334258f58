"""Clips repeat in a tape's replay, show as they were in a past step, and go on from a rewind."""

from contextlib import closing

import numpy as np
import pytest

from diorama.editor.play.play_session import PlaySession
from diorama.runtime.headless import node_report
from tests.support import clips
from tests.support.gameplay import player, signal_connection
from tests.support.scenes import advance, mesh, node

STEPS = 80


@pytest.fixture
def run(edit, space):
    """Yields a session in which the player is walking to a switch. Its clip lifts a crate, and frees a fuse."""
    lamp, color = (mesh("Lamp"), "material.color") if space.dimension == 3 else (node("Lamp", "ColorRect2D"), "color")
    rise = (0, space.vector(0, 0), "easeInOut"), (0.6, space.vector(0, 0.5))
    animation = clips.player(
        clips.track("../Lift", "position", *rise, offset=True),
        clips.track("../Lamp", color, (0, "#000000"), (0.6, "#ff0000")),
        clips.calls("../Fuse", (0.3, "queueFree")),
        length=0.6,
        autoplay="",
    )
    level = space.scene(
        space.floor(),
        player(space),
        space.body("Switch", "Area", (1.5, 1), space.ball(0.3)),
        space.block("Lift", (-4, 0.25), (2, 0.5)),
        space.body("Crate", "RigidBody", (-4, 1), space.box(1, 1)),
        node("Fuse", "Node"),
        lamp,
        animation,
        connections=[signal_connection("Switch", "triggerEnter", "Anim", "play", filter={"group": "player"})],
    )
    with closing(PlaySession(edit(level))) as session:
        advance(session.game, 0, move=(1, 0))
        yield session


def history(game, measure):
    """Plays up to STEPS, and returns what `measure` gives for the tree after each step, by the step."""
    measured = {}
    while game.ticks < STEPS:
        game.tick()
        measured[game.ticks] = measure(game.tree)
    return measured


def test_a_tape_repeats_a_clip_that_the_player_started(run, space):
    played = history(run.game, node_report)
    assert space.read(run.tree.find("Crate").rigid_pose)[1] == pytest.approx(1.5, abs=0.03)
    assert not run.tree.find("Fuse")
    with closing(run.restart_for_replay()) as again:
        assert history(again.game, node_report) == played


def test_a_past_step_shows_what_the_clip_had_done_by_then(run, space):
    def shown(tree):
        lamp = tree.find("Lamp")
        color = lamp.material["color"] if space.dimension == 3 else lamp.color
        return [space.read(tree.find(it).rigid_pose)[1] for it in ("Lift", "Crate")], color, bool(tree.find("Fuse"))

    played = history(run.game, shown)
    assert len({color for _, color, _ in played.values()}) > 30
    for step in range(STEPS - 1, 0, -6):
        run.show_step(step)
        heights, *rest = shown(run.replay_preview.tree)
        assert np.allclose(heights, played[step][0], atol=0.002) and tuple(rest) == played[step][1:], step


def test_a_rewind_into_a_clip_goes_on_from_there_and_makes_its_calls_again(run):
    played = history(run.game, node_report)
    step = max(step for step, nodes in played.items() if "/root/Fuse" in nodes) - 5
    run.show_step(step)
    with closing(run.restart_for_replay()) as rewound:
        rewound.game.tick(step)
        assert node_report(rewound.tree) == played[step] and rewound.tree.find("Anim").is_playing
        rewound.game.tick(STEPS - step)
        assert not rewound.tree.find("Fuse")
        assert node_report(rewound.tree)["/root/Lift"] == played[STEPS]["/root/Lift"]
