"""Times Diorama and Godot 4 in turns on the same levels, and prints a table of both: `make compare`.

DIORAMA_GODOT names the program that runs Godot, which gets Diorama's own export of each level.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.large_scenes import compile_sources, grid_scene, launch_once
from tests.support.art_levels import write_model_level
from tests.support.scenes import node, write

GODOT_PROJECT = Path(__file__).with_name("godot_clock")
ROWS = {
    "open_ms": ("Launch, to the editor's first frame", "ms"),
    "play_ms": ("Play, to the game's first frame", "ms"),
    "frame_ms": ("A game frame", "ms"),
    "editor_mb": ("The editor's peak memory", "MB"),
}


def write_grid(folder, count):
    return write(folder / "level.scene.json", grid_scene(count))


def write_models(folder, count):
    path = write_model_level(folder, count)
    data = json.loads(path.read_bytes())
    data["root"]["children"].append(node("Sun", "DirectionalLight3D", position=[1, 2, 1]))
    return write(path, data)


LEVELS = {
    "1000": ("1,000 boxes", partial(write_grid, count=1000)),
    "5000": ("5,000 boxes", partial(write_grid, count=5000)),
    "models": ("100 models", partial(write_models, count=100)),
}


class Godot:
    """A Godot project that holds the export of one level, and whose scripts print their times."""

    def __init__(self, level, folder):
        self._project = shutil.copytree(GODOT_PROJECT, folder / "project")
        self._environment = os.environ | {f"XDG_{it}_HOME": str(folder / it) for it in ("CONFIG", "DATA", "CACHE")}
        export = [sys.executable, "-m", "diorama", "export", level, "--format", "godot"]
        subprocess.run([*export, "-o", self._project / "level.tscn"], check=True)
        subprocess.run(self._command("--headless", "--import"), check=True, env=self._environment, capture_output=True)

    def measure(self):
        """Godot's Play button starts a new process, so that is what is timed."""
        editor, editor_mb = self._run("--editor", "res://level.tscn")
        game, _ = self._run("--debug-collisions")
        return editor | game | {"editor_mb": editor_mb}

    def _command(self, *arguments):
        return [os.environ["DIORAMA_GODOT"], "--path", self._project, "--audio-driver", "Dummy", *arguments]

    def _run(self, *arguments):
        """Returns the figures that the run has printed, and its peak memory in MB."""
        environment = self._environment | {"LAUNCHED_AT": str(time.time())}
        command = self._command(*arguments)
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            output = process.stdout.read().decode(errors="replace")
            *_, usage = os.wait4(process.pid, 0)
        _, found, rest = output.partition("figures ")
        if not found or "SCRIPT ERROR" in output:
            sys.exit(f"Godot did not run the level:\n{output[-2000:]}")
        return json.loads(rest.splitlines()[0]), usage.ru_maxrss / 1024


def compare(write_level, runs):
    """Returns the figures of each turn, as pairs of Diorama's and Godot's. A first turn only fills their caches."""
    with tempfile.TemporaryDirectory() as home:
        level = write_level(Path(home, "diorama"))
        godot = Godot(level, Path(home, "godot"))
        return [(launch_once(level), godot.measure()) for _ in range(1 + runs)][1:]


def table_rows(title, turns):
    for name, (what, unit) in ROWS.items():
        ours, theirs = (statistics.median(it[name] for it in side) for side in zip(*turns, strict=True))
        ratios = [diorama[name] / godot[name] for diorama, godot in turns]
        ratio = f"{ours / theirs:.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        yield f"| {what} | {title} | {ours:,.0f} {unit} | {theirs:,.0f} {unit} | {ratio} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=LEVELS, action="append", help="a level to measure. Default: all")
    parser.add_argument("--runs", type=int, default=3, help="how many turns each takes. Default: 3")
    options = parser.parse_args()
    if "DIORAMA_GODOT" not in os.environ:
        parser.error("set DIORAMA_GODOT to a program that runs Godot 4.6")
    compile_sources()
    print("| What | Level | Diorama | Godot | Ratio |\n|---|---|---|---|---|", flush=True)
    for title, write_level in map(LEVELS.get, options.only or LEVELS):
        print(*table_rows(title, compare(write_level, options.runs)), sep="\n", flush=True)


if __name__ == "__main__":
    main()
