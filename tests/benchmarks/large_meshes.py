"""Measures memory over many runs of a level with a large mesh, and the time to start a huge one. `make bench`."""

import os
import tempfile
import time
from contextlib import closing
from pathlib import Path

import diorama
from diorama.editor.edited_scene import EditedScene
from diorama.editor.play.play_session import PlaySession
from diorama.runtime.host.application import start_application
from tests.benchmarks.play import ROUNDS, resident_megabytes
from tests.support.surfaces import write_hilly_level

CELLS = 278  # 154,568 triangles
HUGE_CELLS = 708  # 1,002,528 triangles
WARM_UP_ROUNDS = 3  # the heap takes this many to reach its working size


def report_growth(title, one_round):
    for _ in range(WARM_UP_ROUNDS):
        one_round()
    before = resident_megabytes()
    for _ in range(ROUNDS):
        one_round()
    print(f"{ROUNDS} rounds of {title} with {2 * CELLS**2:,} triangles: {resident_megabytes() - before:+.1f} MB")


def play(edited_scene):
    with closing(PlaySession(edited_scene)) as session:
        session.game.tick()


def reopen(path):
    with closing(EditedScene.open(path)) as edited_scene:
        assert edited_scene.physics.cast_ray((0, 9, 0), (0, -1, 0), 20)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        application = start_application()
        level = write_hilly_level(Path(home), CELLS)
        with closing(EditedScene.open(level)) as opened:
            report_growth("Play and Stop", lambda: play(opened))
        report_growth("opening and closing", lambda: reopen(level))
        report_growth("diorama.run", lambda: diorama.run(level, 1))
        level = write_hilly_level(Path(home), HUGE_CELLS)
        start = time.process_time()
        diorama.run(level, 1)
        print(f"Loading and starting {2 * HUGE_CELLS**2:,} triangles: {time.process_time() - start:.1f} s")
