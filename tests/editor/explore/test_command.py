"""`diorama explore` and `diorama.explore`, with real searches."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import diorama
from diorama import resources
from diorama.editor.explore.command.report import report_of
from diorama.editor.explore.search.scene_source import SceneSource
from diorama.editor.explore.search.search import SearchOptions, search
from tests.support.explored_levels import HEADLESS, coin, explore_json, level_with_a_pit, player, run_explore
from tests.support.projects import project
from tests.support.scenes import node, write
from tests.support.spaces import SPACE_2D, SPACE_3D
from tests.support.systems import needs_linux

SKY_STEPS = resources.ROOT / "examples/sky_steps/sky_steps.scene.json"


def easy_level(space, *others):
    return space.scene(space.block("Floor", (0, -0.5), (12, 1)), player(space), coin(space, "Coin", (2, 0.6)), *others)


def collected(scene, tape):
    return [it["from"] for it in diorama.run(scene, tape=tape)["signals"] if it["signal"] == "collected"]


def test_it_proves_a_coin_misses_one_too_high_and_finds_a_pit(tmp_path):
    space, tapes = SPACE_2D, tmp_path / "new/tapes"
    scene = write(tmp_path / "pit.scene.json", level_with_a_pit(space))
    status, found = explore_json(scene, "--tapes", tapes)
    (near, high), (trap,) = found["targets"], found["traps"]
    assert (status, found["complete"], found["won"]) == (1, True, None)
    assert (near["path"], near["reached"], near["tape"]) == ("/root/Coin", True, "Coin.tape.json")
    assert (high["reached"], high["tape"], len(high["nearest"])) == (False, None, 2)
    assert high["shortfall"].endswith("px too high")
    assert (trap["tape"], trap["floor"]) == ("trap-1.tape.json", "/root/Pit")
    assert collected(scene, tapes / near["tape"]) == ["/root/Coin"]
    end = diorama.run(scene, tape=tapes / trap["tape"])["nodes"]["/root/Player"]["position"]
    assert end == pytest.approx(trap["position"], abs=1)


@pytest.mark.long
def test_the_answer_and_the_tapes_are_the_same_on_one_core_and_on_two(tmp_path, space):
    source = SceneSource(tmp_path / "pit.scene.json", level_with_a_pit(space))
    one, two = (search(source, SearchOptions(seed=3, cores=cores)) for cores in (1, 2))
    assert one.is_complete and one.proofs and one.unreached
    assert report_of(one, space.dimension, None) == report_of(two, space.dimension, None)
    assert [it.tape for it in one.proofs] == [it.tape for it in two.proofs]


@pytest.mark.long
def test_a_second_search_keeps_the_answer_and_drops_the_proof_of_a_coin_that_was_moved(tmp_path):
    scene, tapes = write(tmp_path / "pit.scene.json", level_with_a_pit(SPACE_2D)), tmp_path / "tapes"
    diorama.explore(scene, tapes=tapes)
    (tapes / "torn.tape.json").write_text("{")
    with pytest.warns(UserWarning, match="torn.tape.json: warning: This tape is skipped"):
        again = diorama.explore(scene, tapes=tapes)
    assert [it["tape"] for it in (*again["targets"], *again["traps"])] == ["Coin.tape.json", None, "trap-1.tape.json"]

    data = level_with_a_pit(SPACE_2D)
    next(it for it in data["root"]["children"] if it["name"] == "Coin")["props"]["position"] = [-200, -800]
    done = run_explore(write(scene, data), "--tapes", tapes)
    assert "NOT REACHED  /root/Coin: " in done.stdout and "torn.tape.json" in done.stderr
    assert not (tapes / "Coin.tape.json").exists()


@pytest.mark.long
def test_a_project_folder_is_explored_with_a_further_target(tmp_path, space):
    mark = node("Mark", f"Node{space.dimension}D", position=space.vector(-3, 0.5))
    write(tmp_path / "levels/one.scene.json", easy_level(space, mark))
    write(tmp_path / "diorama.project.json", project(firstScene="levels/one.scene.json"))
    status, found = explore_json(tmp_path, "--target", "/root/Mark")
    targets = [(it["kind"], it["reached"], it["tape"], len(it["position"])) for it in found["targets"]]
    assert (status, targets) == (0, [(kind, True, None, space.dimension) for kind in ("pickup", "marked")])


@pytest.mark.long
def test_a_script_with_no_main_guard_runs_once(tmp_path):
    write(tmp_path / "one.scene.json", easy_level(SPACE_3D))
    code = "import diorama\nprint([it['reached'] for it in diorama.explore('one.scene.json')['targets']])"
    (tmp_path / "mine.py").write_text(code)
    done = subprocess.run([sys.executable, "mine.py"], cwd=tmp_path, capture_output=True, text=True, env=HEADLESS)
    assert (done.stdout, done.stderr) == ("[True]\n", "")


@pytest.mark.long
@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["--target", "/root/Gone"], 1, "Can't make '/root/Gone' a target"),
        (["--target", "/root/Player"], 1, "part of the player"),
        (["--tapes", __file__], 1, "Can't make the folder"),
        (["--seconds", "0"], 1, "Time ran out"),
        (["--seconds", "nan"], 2, "not a number of 0 or more"),
        (["--seed", "-1"], 2, "not a whole number"),
    ],
)
def test_what_can_give_no_answer_says_why_and_fails(tmp_path, words, status, said):
    done = run_explore(write(tmp_path / "one.scene.json", easy_level(SPACE_2D)), *words)
    assert done.returncode == status and said in done.stderr + done.stdout


@pytest.mark.long
def test_a_scene_with_no_player_is_refused(tmp_path):
    with pytest.raises(diorama.SceneError, match="has no player"):
        diorama.explore(write(tmp_path / "one.scene.json", SPACE_2D.scene(SPACE_2D.floor())))


@pytest.mark.long
@needs_linux
def test_a_terminal_shows_progress_and_ctrl_c_leaves_no_process():
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "diorama", "explore", SKY_STEPS]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=HEADLESS, process_group=0) as process:
        os.close(theirs)
        shown = b""
        while b"of 7 targets reached" not in shown:  # by then, a worker has read the level
            shown += os.read(ours, 1000)
        workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text("utf-8").split()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == (b"", 130)
    os.close(ours)
    assert workers and not any(Path("/proc", it).exists() for it in workers)
