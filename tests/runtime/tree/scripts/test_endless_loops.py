"""A script that does not return is interrupted, and its line is named."""

import os
import subprocess
import sys
import time

import pytest

import diorama
from diorama.runtime.nodes.core import watchdog
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.nodes.core.guides import segments_from
from tests.support.endless_loop import LOOP_ON_REQUEST, assert_loop_is_reported
from tests.support.scenes import node, scene
from tests.support.scripts import scripted_game, write_project

LEVEL = scene(
    node("Thing", "Node3D", script={"name": "Mine"}),
    connections=[{"signal": "rang", "from": "Thing", "to": "Thing", "handler": "answer"}],
)
# Each is the body of `update`, which starts at line 4, with the lines of its loop. `answer` may be given too.
LOOPS = {
    "on one line": ("while True: pass", "pass", [4]),
    "catching Exception": ("while True:\n try: 1 / 0\n except Exception: pass", "pass", [4, 5, 6]),
    "catching everything": ("while True:\n try:\n  while True: pass\n except: pass", "pass", [6]),
    "catching BaseException": ("while True:\n try:\n  while True: pass\n except BaseException: pass", "pass", [6]),
    "recursing": ("def count(n): return n and count(n - 1) + count(n - 1)\ncount(99)", "pass", [4]),
    "sleeping": ("import time\nwhile True: time.sleep(0.01)", "pass", [5]),
    "in a library": ("import heapq, itertools\nheapq.nlargest(2, itertools.count())", "pass", [5]),
    "around a handler": ("while True: self.emit('rang')", "pass", [4]),
    "in a handler": ("while True:\n try: self.emit('rang')\n except Exception: pass", "while True: pass", [9]),
}


pytestmark = pytest.mark.usefixtures("impatient_watchdog")


def script(update, answer="pass", method="update(self, game)"):
    body = update.replace("\n", "\n        ")
    return f"""class Mine(diorama.Behavior):
    def {method}:
        {body}
    @diorama.handler("answer")
    def answer(self):
        {answer}
    signals = ["rang"]
"""


@pytest.mark.parametrize("name", LOOPS)
def test_a_loop_in_a_step_fails_the_step_and_names_its_line(tmp_path, name):
    update, answer, lines = LOOPS[name]
    with scripted_game(tmp_path, LEVEL, script(update, answer)) as game, pytest.raises(GameError) as failure:
        game.tick()
    place, path, cause = str(failure.value).split(": ", 2)
    assert place in [f"behaviors/mine.py, line {it}" for it in lines] and path == "/root/Thing"
    assert "had not returned after 0.1 s" in cause and sys.gettrace() is None


def test_a_loop_in_ready_keeps_the_game_from_starting(tmp_path):
    with pytest.raises(GameError, match=r"mine\.py, line 4: /root/Thing: ScriptTimeout"):
        scripted_game(tmp_path, LEVEL, script("while True: pass", method="ready(self, game)"))


def test_a_loop_at_import_is_a_problem_and_is_waited_for_once(tmp_path, capsys):
    path = write_project(tmp_path, LEVEL, "import _shared")
    (tmp_path / "behaviors/other.py").write_text("import _shared")
    (tmp_path / "behaviors/_shared.py").write_text("print('started')\nwhile True: pass")
    problems = [it.message for it in diorama.check(path, scripts=tmp_path) if it.code == "script-failed"]
    assert [it.split(": ")[:2] for it in problems] == [["behaviors/_shared.py, line 2", "ScriptTimeout"]]
    assert capsys.readouterr().out == "started\n"


def test_what_each_frame_asks_for_is_waited_for_once(tmp_path, capsys, caplog):
    source = script("print('started')\nwhile True: pass", method="guide(self)")
    with scripted_game(tmp_path, LEVEL, source + "    readable = ['level']\n    level = property(guide)") as game:
        thing = game.find("Thing")
        for _ in range(2):
            assert segments_from(thing.behavior.guide, thing) is None
            with pytest.raises(GameError, match=r"line 5: Mine\.level"):
                thing.behavior.readonly_props()
    assert capsys.readouterr().out == "started\n" * 2 and "line 5: Mine.guide" in caplog.text


def test_many_short_calls_are_never_interrupted(tmp_path, monkeypatch):
    monkeypatch.setenv(watchdog.LIMIT_VARIABLE, "0.3")
    with scripted_game(tmp_path, LEVEL, script("import time\ntime.sleep(0.005)")) as game:
        game.tick(100)
        assert game.ticks == 100


def test_one_slow_call_of_dioramas_own_does_not_count(tmp_path, monkeypatch):
    def slow_find(path):
        for _ in range(40):
            time.sleep(0.01)

    with scripted_game(tmp_path, LEVEL, script("game.find('Thing')\nself.is_done = True")) as game:
        monkeypatch.setattr(game.tree, "find", slow_find)
        game.tick()
        assert game.tree.root.children[0].behavior.is_done


@pytest.mark.parametrize("place", ["update", *(pytest.param(it, marks=pytest.mark.long) for it in ("ready", "import"))])
def test_the_play_command_reports_a_loop_and_shows_it_once_there_is_a_window(tmp_path, place):
    path = write_project(tmp_path, scene(node("Stuck", "Node3D", script={"name": "Stuck"})), LOOP_ON_REQUEST)
    command = [sys.executable, "-m", "diorama", "play", path, "--scripts", tmp_path]
    assert_loop_is_reported(command, dict(os.environ), place, in_dialog=place == "update")


def test_nothing_is_interrupted_under_a_debugger(tmp_path):
    slow = "import time\nfor _ in range(100):\n    time.sleep(0.01)\nprint('finished')"
    path = write_project(tmp_path, LEVEL, script("breakpoint()\n" + slow))
    command = [sys.executable, "-m", "diorama", "run", path, "--steps", "1", "--scripts", tmp_path]
    result = subprocess.run(command, input="until 8\ncontinue\n", capture_output=True, text=True)
    assert result.returncode == 0 and "finished" in result.stderr
