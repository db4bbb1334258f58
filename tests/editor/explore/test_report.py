"""The files, the text and the verdict that `diorama explore` makes of some findings."""

import numpy as np
import pytest

from diorama.editor.explore.command.report import has_passed, report_of
from diorama.editor.explore.command.tape_folder import TapeFolder
from diorama.editor.explore.command.terminal import report_lines
from diorama.editor.explore.findings import Exploration, Proof, TargetKind, TargetResult, Trap
from diorama.runtime.input.events import ActionEvent
from diorama.runtime.input.tape import Tape
from tests.support.scenes import ACTIONS, scene, write

POINT = np.array([1.0, -0.01, 0])


def proof(steps=5):
    return Proof(Tape(steps=steps, events={0: [ActionEvent("jump", True)]}), np.zeros((steps, 3)))


def reached(path, steps=5):
    return TargetResult(path, TargetKind.PICKUP, POINT, proof(steps))


MISSED = TargetResult("/root/High", TargetKind.PICKUP, POINT, nearest=POINT, shortfall="0.8 m too high")
TRAP = Trap(POINT, "/root/Pit", POINT[None], proof())


class Folder:
    def __init__(self, tmp_path):
        self.path, self.warnings = tmp_path / "tapes", []

    def open(self, name="one", actions=ACTIONS):
        level = write(self.path.parent / f"{name}.scene.json", scene())
        return TapeFolder(self.path, level, actions, self.warnings.append)

    def report(self, *targets, is_complete=True, traps=(), **options):
        found = report_of(Exploration(is_complete, targets=targets, traps=traps), 3, self.open(**options))
        return [it["tape"] for it in (*found["targets"], *found["traps"])]

    @property
    def files(self):
        return {it.name for it in self.path.iterdir()}


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)


def test_any_node_names_give_distinct_files_inside_the_folder(folder):
    names = ["Coin", "A/coin", "B/Coin", "..\\..\\up", "CON", "trap-1", "?", "é" * 300]
    files = folder.report(*(reached(f"/root/{it}") for it in names), traps=[TRAP])
    stems = ["Coin", "coin-2", "Coin-3", "up", "CON_", "trap-1-2", "target", "é" * 60, "trap-1"]
    assert files == [f"{it}.tape.json" for it in stems]
    assert folder.files == set(files)
    assert folder.open().tapes == [proof().tape] * len(files)


def test_other_files_are_never_replaced_and_the_users_tapes_are_tried(folder):
    write(folder.path / "coin.tape.json", {"exploredScene": "../one.scene.json", "note": "mine"})
    proof(9).tape.write(folder.path / "Gem.tape.json")
    (folder.path / "Key.tape.json").mkdir()
    before = {it: it.read_bytes() for it in folder.path.iterdir() if it.is_file()}
    assert folder.open().tapes == [proof(9).tape]
    assert sorted(it.partition(": ")[0] for it in folder.warnings) == [
        str(folder.path / it) for it in ("Key.tape.json", "coin.tape.json")
    ]
    for _ in range(2):
        files = folder.report(reached("/root/Coin"), reached("/root/Gem"), reached("/root/Key"))
        assert files == ["Coin-2.tape.json", "Gem-2.tape.json", "Key-2.tape.json"]
    assert before == {it: it.read_bytes() for it in before}


@pytest.mark.parametrize("actions", [ACTIONS, {}], ids=["readable", "its action is gone"])
def test_a_stale_tape_is_removed(folder, actions):
    folder.report(reached("/root/High"), reached("/root/Deleted"), traps=[TRAP])
    assert (folder.report(MISSED, actions=actions), folder.files) == ([None], set())


def test_a_search_that_runs_out_of_time_sets_the_old_tapes_aside_for_the_next(folder):
    folder.report(reached("/root/Coin", 5), reached("/root/High", 7))
    folder.report(reached("/root/Coin", 5), MISSED, is_complete=False)
    assert folder.files == {"Coin.tape.json", "unchecked-1.tape.json"}
    assert [it.steps for it in folder.open().tapes] == [5, 7]
    folder.report(reached("/root/Coin"), MISSED)
    assert folder.files == {"Coin.tape.json"}


def test_scenes_can_share_a_folder_and_a_renamed_scene_takes_over_its_tapes(folder):
    folder.report(reached("/root/Coin"))
    assert folder.open("two").tapes == []
    assert folder.report(reached("/root/Coin"), name="two") == ["Coin-2.tape.json"]
    (folder.path.parent / "one.scene.json").unlink()
    assert folder.report(reached("/root/Coin"), name="first") == ["Coin.tape.json"]
    assert folder.files == {"Coin.tape.json", "Coin-2.tape.json"}


@pytest.mark.parametrize(
    ("found", "passes"),
    [
        (Exploration(True), True),
        (Exploration(False), False),
        (Exploration(False, targets=(reached("/root/Coin"),)), True),
        (Exploration(True, targets=(reached("/root/Coin"), MISSED)), False),
        (Exploration(True, traps=(TRAP,)), False),
    ],
)
def test_the_verdict(found, passes):
    assert has_passed(report_of(found, 3, None)) == passes


def test_the_text_names_each_finding_and_says_that_time_ran_out(folder):
    found = Exploration(False, targets=(MISSED, reached("/root/Coin")), traps=(TRAP,), win=proof())
    assert list(report_lines(report_of(found, 2, folder.open()))) == [
        "reached      /root/Coin (Coin.tape.json)",
        "won          The level can be finished. (won.tape.json)",
        "NOT REACHED  /root/High: 0.8 m too high. The nearest approach was (1, 0).",
        "TRAP         The player gets stuck at (1, 0), on /root/Pit. (trap-1.tape.json)",
        "1 of 2 target(s) reached, 1 trap(s), 0 surprise(s)",
        "Time ran out before the search was complete. Give it longer with --seconds.",
    ]
