"""The commands that need no display, as functions. Those that print JSON return the same data."""

from collections.abc import Sequence
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from editor.checks import check_tree
from runtime.export.exporting import export_scene
from runtime.game import Game
from runtime.headless import collider_report, run_report
from runtime.input.tape import Tape
from runtime.physics.world import PhysicsWorld
from runtime.scene.problems import Problem, SceneError
from runtime.scene.scene_file import SceneFile
from runtime.tree.builder import Builder
from runtime.tree.schema import scene_schema
from runtime.tree.validation import load_valid

File = str | PathLike[str]


def check(scene: File, *, target: Literal["incanto"] | None = None) -> list[Problem]:
    """A scene's problems, errors first. A file that can't be read is one error."""
    try:
        tree = Builder(SceneFile.read(Path(scene))).tree
    except SceneError as error:
        return error.problems
    return [finding.problem for finding in check_tree(tree, for_incanto=target == "incanto")]


def export(scene: File, output: File, *, flatten: bool = False, bundle: bool = False) -> list[Problem]:
    """Writes the scene, with its relative paths following it. Gives a bundle's warnings. Raises SceneError."""
    return export_scene(Builder(SceneFile.read(Path(scene))).tree, Path(output), flatten, bundle)


def run(scene: File, steps: int, *, tape: File | None = None, trace: Sequence[str] = ()) -> dict[str, Any]:
    """Plays a number of steps. Raises SceneError, or GameError when a node fails."""
    tree = Builder(SceneFile.read(Path(scene))).tree
    with Game(tree, Tape.read(Path(tape), tree.settings["input"]) if tape else None) as game:
        return run_report(game, steps, trace)


def colliders(scene: File) -> dict[str, Any]:
    """What the physics engine holds before any step. Raises SceneError."""
    with closing(PhysicsWorld(load_valid(Path(scene)), simulate=False)) as world:
        return collider_report(world)


def schema() -> dict[str, Any]:
    """The JSON Schema of scene files."""
    return scene_schema()
