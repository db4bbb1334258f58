"""Explore wins the example games without their tapes."""

import pytest

import diorama
from diorama import resources

pytestmark = pytest.mark.long

GAMES = ["sky_steps/sky_steps", "meadow_run/meadow_run", "cottage/cottage", "sunset_keep/sunset_keep"]
GAMES += ["lantern_hollow/lantern_hollow", "lantern_hollow/high_ridge"]


@pytest.mark.parametrize("name", GAMES)
def test_it_reaches_every_target_and_wins_by_a_tape_that_replays(name, tmp_path):
    scene = resources.ROOT / f"examples/{name}.scene.json"
    found = diorama.explore(scene, tapes=tmp_path)
    assert found["complete"] and found["traps"] == []
    assert [it["path"] for it in found["targets"] if not it["reached"]] == []

    signals = diorama.run(scene, tape=tmp_path / found["won"]["tape"])["signals"]
    heard = {it["signal"] for it in signals} | {it["args"][0] for it in signals if it["signal"] == "stateChanged"}
    assert "won" in heard or "leavesSceneAt" in (tmp_path / found["won"]["tape"]).read_text("utf-8")
