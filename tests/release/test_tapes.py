"""Tapes that a release recorded still have the outcome that they had. Poses and steps are free to change."""

import pytest

from tests.release import outcomes
from tests.release.surface import differences


@pytest.mark.parametrize("run", ["win", "continue"])
def test_a_tape_sends_the_same_signals_and_ends_in_the_same_state(release, space, run):
    name = f"level_{space.dimension}d"
    tape = release.project / f"{name}.{run}.tape.json"
    expected, today = release.expected("tapes")[tape.name], outcomes.played(release.scene(name), tape)
    assert ["/root/Rules", "won", []] in today["emitted"]
    assert today["emitted"] == expected["emitted"]
    assert list(differences(expected, today)) == []
