"""The commands that need no display, as functions. Those that print JSON return the same data.

`scripts` is a folder of Python scripts to trust and run. Without it, no script runs.
"""

import warnings
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

from diorama.runtime.export.export_scene import export_scene
from diorama.runtime.game import Game
from diorama.runtime.headless import collider_report, run_report
from diorama.runtime.input.tape import Tape
from diorama.runtime.level.data import read_only
from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.problems import Problem, SceneError
from diorama.runtime.tree.loading.open_scene import FilePath, open_tree, open_valid_tree
from diorama.runtime.tree.schema import scene_schema


def check(
    scene: FilePath, *, target: Literal["incanto"] | None = None, scripts: FilePath | None = None
) -> list[Problem]:
    """Returns a scene's problems, errors first. A file that can't be read gives one error."""
    from diorama.editor.checks import check_tree  # a built game imports this module, and has no editor

    try:
        tree = open_tree(scene, scripts)
    except SceneError as error:
        return error.problems
    return [diagnostic.problem for diagnostic in check_tree(tree, for_incanto=target == "incanto")]


def export(
    scene: FilePath, output: FilePath, *, flatten: bool = False, bundle: bool = False, scripts: FilePath | None = None
) -> list[Problem]:
    """Writes the scene to `output`, adjusting its relative paths. Returns a bundle's warnings. Raises SceneError."""
    return export_scene(open_tree(scene, scripts), Path(output), flatten, bundle)


def load(scene: FilePath, *, scripts: FilePath | None = None) -> dict[str, Any]:
    """Returns the [resolved level](resolved.md) as read-only data. Its file paths start from the scene's folder.

    Raises SceneError.
    """
    return read_only(resolve_level(open_valid_tree(scene, scripts)))


def run(
    scene: FilePath,
    steps: int | None = None,
    *,
    tape: FilePath | None = None,
    trace: Sequence[str] = (),
    scripts: FilePath | None = None,
) -> dict[str, Any]:
    """Plays a number of steps, or else the whole tape, and returns a report of the result.

    Raises SceneError for a faulty scene, or GameError when a node fails.
    """
    if steps is None and tape is None:
        raise TypeError("run() needs a number of steps, or a tape")
    tree = open_tree(scene, scripts)
    with Game(tree, Tape.read(Path(tape), tree.settings["input"]) if tape else None) as game:
        return run_report(game, game.start.steps if steps is None else steps, trace)


def colliders(scene: FilePath, *, scripts: FilePath | None = None) -> dict[str, Any]:
    """Returns what the physics engine holds before any step. Raises SceneError."""
    with closing(PhysicsWorld(open_valid_tree(scene, scripts), simulate=False)) as world:
        return collider_report(world)


def build(
    scene: FilePath,
    output: FilePath,
    *,
    title: str = "",
    icon: FilePath | None = None,
    fullscreen: bool = False,
    scripts: FilePath | None = None,
) -> Path:
    """Builds [a game](building.md) that starts in the scene into the folder `output`, and returns its launcher.

    What the game will lack is reported through Python's `warnings`. Raises SceneError.
    """
    from diorama.editor.build_game.game_build import BuildOptions, GameBuild  # a built game has no editor

    options = BuildOptions(Path(output), title, None if icon is None else Path(icon), fullscreen)
    game = GameBuild(open_tree(scene, scripts), options)
    game.write()
    for warning in game.warnings:
        warnings.warn(str(warning), stacklevel=2)
    return game.launcher


def schema() -> dict[str, Any]:
    """Returns the JSON Schema of scene files."""
    return scene_schema()
