"""The commands that need no display, as functions. Those that print JSON return the same data.

`scripts` is a folder of Python scripts to trust and run. Without it, no script runs.
"""

import json
import warnings
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from diorama import resources
from diorama.runtime.game import Game
from diorama.runtime.headless import collider_report, run_report
from diorama.runtime.input.tape import Tape
from diorama.runtime.level.data import read_only
from diorama.runtime.loaders.left_out import LeftOut
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.problems import Problem, SceneError
from diorama.runtime.tree.loading.open_scene import FilePath, open_tree, open_valid_tree
from diorama.runtime.tree.schema import scene_schema

if TYPE_CHECKING:
    import pymunk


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
    scene: FilePath,
    output: FilePath,
    *,
    format: str = "json",
    flatten: bool = False,
    bundle: bool = False,
    scripts: FilePath | None = None,
) -> list[Problem]:
    """Writes the scene to `output` in a [format](exporting.md), and returns the warnings. Raises SceneError."""
    from diorama.runtime.export.built_in import BUILT_IN_EXPORTERS, SCENE_JSON
    from diorama.runtime.export.exporter import ExportOptions
    from diorama.runtime.export.safety import review_export, write_export

    exporters = {exporter.id: exporter for exporter in BUILT_IN_EXPORTERS}
    if format not in exporters:
        raise ValueError(f"There is no format '{format}'. It can be {', '.join(exporters)}.")
    tree = open_tree(scene, scripts)
    plan = exporters[format].plan(tree, ExportOptions(format, Path(output), flatten, bundle))
    review_export(tree, plan, may_replace_scene=exporters[format] is SCENE_JSON)
    write_export(plan)
    return plan.warnings


def import_file(file: FilePath, output: FilePath, *, replace: bool = False) -> list[Problem]:
    """Turns [another editor's file](importing.md) into the scene `output`, and returns the warnings.

    With `replace`, files that have been edited since an earlier import are replaced too. Raises SceneError.
    """
    from diorama.editor.importers.built_in import BUILT_IN_IMPORTERS  # a built game has no editor
    from diorama.editor.importers.importer import require_importer
    from diorama.editor.importers.writing import write_import

    plan = require_importer(Path(file), BUILT_IN_IMPORTERS).plan(Path(file), Path(output))
    write_import(plan, replace=replace)
    return plan.warnings


def load(scene: FilePath, *, scripts: FilePath | None = None) -> dict[str, Any]:
    """Returns the [resolved level](resolved.md) as read-only data. Its file paths start from the scene's folder.

    Raises SceneError.
    """
    from diorama.runtime.export.project_folding import with_project_folded_in
    from diorama.runtime.level.resolve import resolve_level

    return read_only(resolve_level(with_project_folded_in(open_valid_tree(scene, scripts))))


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


def start(scene: FilePath, *, seed: int = 0, scripts: FilePath | None = None) -> Game:
    """Returns a game to [step and steer](your-program.md#stepping-a-game), for use in a `with` statement.

    Raises SceneError for a faulty scene, or GameError when a node fails to start.
    """
    return Game(open_tree(scene, scripts), Tape(seed=seed))


def add_to_pymunk(
    scene: FilePath | dict[str, Any], space: "pymunk.Space", *, scripts: FilePath | None = None
) -> "dict[str, pymunk.Body]":
    """Builds a 2D scene, or a level from `load`, [in your space](your-program.md#pymunk), and sets its gravity.

    Returns the bodies by their paths. Warns with LeftOutWarning, and raises SceneError.
    """
    from diorama.runtime.loaders.level_source import level_from

    level = level_from(scene, scripts, dimension=2)
    from diorama.runtime.loaders.chipmunk.build import build_in_space  # an engine is imported only when it is needed

    left_out = LeftOut(level)
    bodies = build_in_space(level, space, left_out)
    left_out.warn()
    return bodies


def add_to_pybullet(
    scene: FilePath | dict[str, Any], client: int = 0, *, up: Literal["y", "z"] = "z", scripts: FilePath | None = None
) -> dict[str, int]:
    """Builds a 3D scene, or a level from `load`, [in your client](your-program.md#pybullet), and sets its gravity.

    With `up="z"`, the scene's (x, y, z) becomes (x, −z, y). Returns the body ids by their paths. Warns with
    LeftOutWarning, and raises SceneError.
    """
    from diorama.runtime.loaders.level_source import level_from

    level = level_from(scene, scripts, dimension=3)
    from diorama.runtime.loaders.bullet.build import build_in_client  # an engine is imported only when it is needed

    left_out = LeftOut(level)
    bodies = build_in_client(level, client, up, left_out)
    left_out.warn()
    return bodies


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


def explore(
    scene: FilePath,
    *,
    tapes: FilePath | None = None,
    targets: Sequence[str] = (),
    seconds: float | None = None,
    seed: int = 0,
    scripts: FilePath | None = None,
) -> dict[str, Any]:
    """[Plays the level by itself](explore.md), and returns what it reached and the traps that it found.

    `tapes` is a folder for the proofs, and `targets` are the paths of further nodes to reach. A tape in that folder
    that can't be read is reported through Python's `warnings`. Raises SceneError.
    """
    from diorama.editor.explore.command.report import explore_file  # a built game has no editor

    return explore_file(scene, tapes, targets, seconds, seed, scripts, warn=partial(warnings.warn, stacklevel=4))


def schema(*, resolved: bool = False) -> dict[str, Any]:
    """Returns the JSON Schema of scene files, or of [resolved levels](resolved.md)."""
    return json.loads(resources.text("resolved.schema.json")) if resolved else scene_schema()
