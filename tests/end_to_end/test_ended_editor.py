"""However a real editor ends in the middle of editing, all but the last moment is recovered."""

import shutil
import signal

import pytest

from tests.support.real_editor import real_editor, x_server
from tests.support.recovery import copies_in
from tests.support.scenes import node, scene, write

pytestmark = pytest.mark.skipif(not shutil.which("Xvfb"), reason="It needs Xvfb")

# It moves a node further 20 times a second, and prints each position and when it was reached.
KEEP_EDITING = """
import itertools
counts, drag = itertools.count(1), None
def move():
    global drag
    drag = drag or edited_scene.edit([edited_scene.tree.find("N0")], ("props", "position"), "Move")
    drag.update([count := next(counts), 0, 0])
    if not {is_one_drag}:
        drag.commit()
        drag = None
    print(count, time.monotonic())
timer = QTimer(interval=50, timeout=move)
timer.start()
"""
LONG = pytest.mark.long


@pytest.mark.parametrize(
    ("ending", "is_one_drag", "size"),
    [
        ("SIGTERM", True, 10),
        *(pytest.param(it, False, 10, marks=LONG) for it in ("SIGTERM", "SIGHUP", "SIGINT", "SIGKILL", "X server")),
        *(pytest.param("SIGKILL", it, 10_000, marks=LONG) for it in (False, True)),
    ],
)
def test_at_most_the_last_second_is_lost(tmp_path, ending, is_one_drag, size):
    nodes = [node(f"N{it}", "Node3D", position=[0, 0, it]) for it in range(size)]
    path = write(tmp_path / "a.scene.json", scene(*nodes))
    code = KEEP_EDITING.format(is_one_drag=is_one_drag)
    with x_server() as (server, display), real_editor(path, display, tmp_path, code) as editor:
        lines = [editor.stdout.readline() for _ in range(30)]
        if ending == "X server":
            server.terminate()
        else:
            editor.send_signal(getattr(signal, ending))
        lines += editor.stdout.readlines()
    times = {int(count): float(time) for count, time in map(str.split, lines)}
    (copy,) = copies_in(tmp_path / "data")
    children = copy.scene().data["root"]["children"]
    lost = [time for count, time in times.items() if count > children[0]["props"]["position"][0]]
    assert copy.origin == path and len(children) == size
    assert all(max(times.values()) - it < 1 for it in lost)
