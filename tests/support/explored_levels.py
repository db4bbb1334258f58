"""Small levels for tests of Explore, and a way to run its command."""

import json
import os
import subprocess
import sys

from tests.support.scenes import node

HEADLESS = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "WAYLAND_DISPLAY")}


def player(space, at=(0, 1)):
    controller = node("Controller", f"CharacterController{space.dimension}D")
    kind, rig = ("RigidBody", {"fixedRotation": True}) if space.dimension == 3 else ("CharacterBody", {})
    return space.body("Player", kind, at, space.capsule(0.3, 1), controller, groups=["player"], **rig)


def coin(space, name, at):
    return space.body(name, "Area", at, space.ball(0.3), script={"name": "Pickup"})


def level_with_a_pit(space, *others):
    """Returns a walled ledge with a coin on it and one far above it, beside a pit that is too deep to jump out of."""
    blocks = {"Ledge": ((0, -4), (6, 8)), "Pit": ((4.5, -8.5), (3, 1))}
    blocks |= {"West": ((-3.5, 0), (1, 18)), "East": ((6.5, 0), (1, 18))}
    solids = [space.block(name, *it) for name, it in blocks.items()]
    return space.scene(*solids, player(space), coin(space, "Coin", (-2, 0.6)), coin(space, "High", (0, 8)), *others)


def run_explore(*words):
    command = [sys.executable, "-m", "diorama", "explore", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, env=HEADLESS, timeout=400)
    assert "Traceback" not in done.stderr
    return done


def explore_json(*words):
    done = run_explore(*words, "--json")
    return done.returncode, json.loads(done.stdout)
