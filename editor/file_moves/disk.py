"""Carries out a move on the disk: all of it, or none of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from diorama.editor.document.scene_access import EditError
from diorama.editor.file_moves.moves import would_replace
from diorama.editor.file_moves.plan import MovePlan
from diorama.editor.path_watcher import watches_released
from diorama.runtime.scene.files import read_file, retried, write_atomically
from diorama.runtime.scene.problems import SceneError


def write_plan(plan: MovePlan) -> None:
    """Raises EditError, after taking back the steps that had been done."""
    plan.moves.check()
    reverts: list[Callable[[], None]] = []
    try:
        for file, (before, after) in plan.rewrites.items():
            if read_file(file) != before:
                raise SceneError.in_file(file, "changed", "Another program has just changed it. Try again.")
            write_atomically(file, after)
            reverts.append(partial(write_atomically, file, before))
        for source, destination in plan.moves.destinations.items():
            _rename(source, destination)
            reverts.append(partial(_rename, destination, source))
    except SceneError as error:
        failures = []
        for revert in reversed(reverts):
            try:
                revert()
            except SceneError as failure:
                failures.append(_described(failure))
        outcome = "\n".join(["These could not be put back:", *failures]) if failures else "Nothing was changed."
        raise EditError(f"{_described(error)}\n{outcome}") from None


def _rename(source: Path, destination: Path) -> None:
    try:
        if would_replace(source, destination):
            raise SceneError.in_file(destination, "exists", "There is already a file with this name.")
        with watches_released([source]):
            retried(Path.rename, source, destination)
    except OSError as error:
        raise SceneError.in_file(source, "unwritable", f"Can't move it: {error.strerror}.") from None


def _described(error: SceneError) -> str:
    return f"{error.problems[0].file}: {error.cause}"
