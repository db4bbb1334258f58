"""The model that chooses which jumps to try, against the real controllers."""

import numpy as np
import pytest

from diorama.editor.explore.jumps.model import Ending, try_jumps
from diorama.editor.explore.jumps.plans import plain_plans
from diorama.editor.explore.play.explorer import Explorer
from diorama.editor.explore.play.first_look import first_look
from diorama.runtime.game import Game
from tests.support.characters import seeds
from tests.support.exploring import Level
from tests.support.scenes import build


@seeds(1, 10)
def test_the_model_flies_as_high_and_as_long_as_the_real_player(space, seed):
    rng = np.random.default_rng(seed)
    controller = {
        "jumpVelocity": rng.uniform(4, 7) * space.metre,
        "fallGravity": rng.uniform(1, 3),
        "airControl": rng.uniform(0.3, 1),
        "maxJumps": int(rng.integers(1, 3)),
    }
    data = Level(space, **controller).block(-1, 12, 0).data
    knowledge = first_look(lambda: Game(build(data)), (), 0)
    with Explorer(lambda: Game(build(data)), knowledge, 0, print) as explorer:
        explorer.go_back_to(knowledge.milestones[0])
        run, abilities = explorer.run, explorer.run.abilities
        start, first_step = run.feet * (1, 1, 0), run.steps
        distance = (
            0.7 * abilities.top_speed * abilities.flight_seconds(0, abilities.jump_speed, abilities.max_jumps - 1)
        )
        plan = plain_plans(abilities, start[None], start[None] + np.array([distance, 0, 0]))
        plan["jumps"], plan["air_jump_speed"] = abilities.max_jumps, 0
        flight = try_jumps(plan, abilities, explorer.level.terrain)
        explorer.pilot.jumper.fly(plan, -1, lambda: run.is_grounded and run.steps > first_step + 5)

        assert flight.endings[0] == Ending.ARRIVED
        assert run.steps - first_step == pytest.approx(flight.steps[0], abs=6)
        assert run.feet[0] == pytest.approx(flight.feet[0, 0], abs=abilities.radius)
        apex = abilities.layout.to_ground(run.trail)[:, 2].max()
        assert apex == pytest.approx(abilities.apex(abilities.jump_speed, abilities.max_jumps - 1), rel=0.03)
