"""Explore's figures on generated levels, and checks of the answers and the scorer that those figures rest on."""

import faulthandler
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import diorama
from diorama.editor.explore.findings import Exploration, Proof, TargetKind, TargetResult, Trap
from diorama.runtime.game import Game
from diorama.runtime.input.tape import Tape
from tests.support.generated_levels.layout import Layout
from tests.support.generated_levels.level import generate
from tests.support.generated_levels.player import REACHABLE, STEP_SECONDS, UNREACHABLE, random_player
from tests.support.generated_levels.scene_writer import Projection, scene_of
from tests.support.generated_levels.scoring import Score, score, score_levels
from tests.support.scenes import advance, build, write

_PLAYER_SEEDS = [0, *(pytest.param(it, marks=pytest.mark.long) for it in range(1, 12))]


def lands_beyond(player, gap, up, late_steps=0):
    """Whether the real controller gets across. It jumps `late_steps` after its last chance on the ground."""
    level, projection = Layout(Random(0), player), Projection(player)
    level.floor(edge := level.pace + 1.5)
    level.advance(gap, up)
    level.floor(30, depth=max(up, 0))
    game = Game(build(scene_of(level, projection)), Tape())
    body = game.tree.find("Player")

    def feet():
        return projection.from_scene(body.rigid_pose) - (0, player.height / 2, 0)

    def fly_until(is_time):
        for _ in range(240):
            before = feet()
            advance(game, 1)
            if is_time(feet()[1], feet()[1] - before[1]):
                return

    advance(game, 3, move=(1, 0), sprint=True)
    overhang = player.radius * (1 if player.dimension == 2 else 0.7)
    take_off = edge + overhang - player.speed * player.sprint * STEP_SECONDS if gap else edge - 2 * player.radius
    while feet()[0] < take_off:
        advance(game, 1)
    advance(game, late_steps)
    advance(game, 2, jump=True)
    if player.jumps == 2:
        fly_until(lambda height, climb: climb <= 0 and (not gap or height <= up / 2 + 0.1))
        advance(game, 1, jump=False)
        advance(game, 2, jump=True)
    fly_until(lambda _, climb: climb <= 0)
    advance(game, 1, dash=True)
    advance(game, 60)
    return feet()[0] > edge + gap and feet()[1] > up - 0.05


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("seed", _PLAYER_SEEDS)
def test_the_real_controller_jumps_between_the_bounds(dimension, seed):
    player = replace(random_player(Random(seed), dimension), wall_jumps=False, respawns=False)
    late_steps = max(round(player.coyote / STEP_SECONDS) - 1, 0)
    assert lands_beyond(player, 0, REACHABLE * player.rise)
    assert not lands_beyond(player, 0, UNREACHABLE * player.rise_limit)
    assert lands_beyond(player, REACHABLE * player.gap(), 0)
    assert not lands_beyond(player, UNREACHABLE * player.gap_limit(), 0, late_steps)


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("seeds", [range(3), pytest.param(range(3, 100), marks=pytest.mark.long)])
def test_generated_levels_have_no_errors(dimension, seeds, tmp_path):
    for seed in seeds:
        problems = diorama.check(write(tmp_path / "level.scene.json", generate(dimension, seed).scene))
        assert not [it for it in problems if it.severity == "error"], seed


@pytest.mark.parametrize("dimension", [2, 3])
def test_a_seed_gives_one_level_and_size_multiplies_it(dimension):
    small, large = generate(dimension, 1), generate(dimension, 1, size=10)
    assert small.scene == generate(dimension, 1).scene != generate(dimension, 2).scene
    assert large.player == small.player
    assert 6 < len(large.pieces) / len(small.pieces) <= 11


def test_the_scorer_counts_wrong_findings(tmp_path):
    level = next(it for seed in range(50) if (it := generate(2, seed)).traps and not it.targets[-1].is_reachable)
    idle, origin = Proof(Tape(steps=2), np.zeros((2, 3))), np.zeros(3)
    claim = TargetResult(level.targets[-1].path, TargetKind.PICKUP, origin, idle)
    findings = Exploration(targets=(claim,), traps=(Trap(origin, "/root/Floor", origin[None], idle),))
    counts = score(level, write(tmp_path / "level.scene.json", level.scene), findings).counts
    assert counts["not reached"] == counts["reachable"] > 0
    assert counts["trap not found"] == len(level.traps)
    assert counts["unfinished"] == counts["reached the unreachable"] == counts["false trap"] == 1
    assert counts["tape does not replay"] == 2


@pytest.mark.long
@pytest.mark.parametrize(("dimension", "seed"), [(2, 9), (2, 14), (2, 95), (3, 0), (3, 14), (3, 50)])
def test_levels_with_awkward_corners_have_no_miss(dimension, seed, tmp_path):
    assert [it.misses for it in score_levels(dimension, [seed], tmp_path)] == [[]]


@pytest.mark.long
@pytest.mark.parametrize("dimension", [2, 3])
def test_explore_finds_the_known_answers_of_100_levels(dimension, tmp_path):
    faulthandler.cancel_dump_traceback_later()  # it outlasts the limit for one test, and each search has its own
    total = sum(score_levels(dimension, range(100), tmp_path), Score())
    counts, report = total.counts, "\n".join([*total.misses, str(total)])
    assert counts["not reached"] <= 0.02 * counts["reachable"], report
    assert counts["trap not found"] <= 0.05 * counts["traps"], report
    assert counts["false trap"] == counts["tape does not replay"] == counts["reached the unreachable"] == 0, report
