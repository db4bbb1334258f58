"""Writes an import's files, all or none, and never over a user's edits unless told to."""

import os
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from diorama.editor.importers.plan import ImportPlan
from diorama.runtime.export.history import content_hash
from diorama.runtime.scene.files import is_file, make_folder, retried, write_atomically
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.progress import raise_if_cancelled

KEPT_FILE = "kept-file"
REPLACED_FILE = "replaced-file"


def edited_files(plan: ImportPlan) -> list[Path]:
    """Returns the files that the plan would change, and that have been edited or did not come from its source.

    Raises SceneError if one of the planned files is a folder, or a file that the import itself uses.
    """
    changed = [path for path in _changed_files(plan) if os.path.lexists(path)]
    for path in changed:
        if not is_file(path) and not path.is_symlink():
            raise SceneError.in_file(path, "unwritable", "Can't write the file: a folder or device has its name.")
        if is_file(path) and any(is_file(used) and path.samefile(used) for used in plan.used_files):
            raise SceneError.in_file(path, "needed-file", "The import needs this file. Choose another output.")
    return [path for path in changed if not _is_replaceable(plan, path) and path.lstat().st_size]


def write_import(plan: ImportPlan, *, replace: bool = False) -> None:
    """Writes the plan. Raises SceneError, and then has changed nothing.

    Without `replace`, an edited destination is an error, and any other edited file is kept. The plan gains a warning
    for each edited file.
    """
    edited = edited_files(plan)
    if plan.destination in edited and not replace:
        message = "This file was edited, or came from elsewhere. Choose another output, or use --replace to lose it."
        raise SceneError.in_file(plan.destination, "edited-file", message)
    kept = [] if replace else edited
    contents = {path: plan.files[path] for path in _changed_files(plan) if path not in kept}
    for path in contents:
        if is_file(path) and not os.access(path, os.W_OK):
            raise SceneError.in_file(path, "unwritable", "This file is read-only, so nothing was imported.")
    for path, content in plan.files.items():
        _record(plan, path, content, is_written=path in contents)
    _write_all(plan, contents | {plan.history.path: plan.history.serialize()})
    for path in edited:
        if replace:
            plan.warn(REPLACED_FILE, f"Replaced {path.name}, which had been edited or came from elsewhere.")
        else:
            plan.warn(KEPT_FILE, f"Kept {path.name} as it is, since it has been edited after it was imported.")


def _is_replaceable(plan: ImportPlan, path: Path) -> bool:
    """The plan numbers a further file whose name is taken, so only the destination can be another source's file."""
    is_from_elsewhere = path == plan.destination and plan.origins[path].isdisjoint(plan.history.origins_of(path))
    return plan.history.is_unedited(path) and not is_from_elsewhere


def _changed_files(plan: ImportPlan) -> list[Path]:
    return [path for path, content in plan.files.items() if content_hash(path) != content_hash(content)]


def _record(plan: ImportPlan, path: Path, content: bytes, is_written: bool) -> None:
    """Records a file. One that is only shared keeps its other origins, so that none of them replaces it later."""
    is_shared = path != plan.destination and plan.history.was_imported_as(path, content)
    if is_written or is_shared:
        earlier = plan.history.origins_of(path) if is_shared else []
        plan.history.record(path, content, [*earlier, *plan.origins[path]])


def _write_all(plan: ImportPlan, contents: dict[Path, bytes]) -> None:
    """Writes every file into a temporary folder, and only then moves them into place, the destination last."""
    paths = sorted(contents, key=lambda it: it == plan.destination)
    try:
        with ExitStack() as undo:
            for folder in reversed([it for it in (plan.folder, *plan.folder.parents) if not os.path.lexists(it)]):
                make_folder(folder)
                undo.callback(_remove_if_empty, folder)
            with tempfile.TemporaryDirectory(prefix=".diorama-", dir=plan.folder) as staging:
                for number, path in enumerate(paths):
                    raise_if_cancelled()
                    write_atomically(Path(staging, f"{number}.new"), contents[path])
                _move_into_place(Path(staging), paths)
            undo.pop_all()
    except OSError as error:
        raise SceneError.in_file(plan.destination, "unwritable", f"Can't write the file: {error.strerror}.") from None
    except SceneError as error:  # it names a temporary file
        raise SceneError.in_file(plan.destination, "unwritable", error.cause) from None


def _move_into_place(staging: Path, paths: list[Path]) -> None:
    with ExitStack() as undo:
        for number, path in enumerate(paths):
            if is_file(path) or path.is_symlink():
                retried(Path.rename, path, staging / f"{number}.old")
                undo.callback(retried, Path.rename, staging / f"{number}.old", path)
            retried(Path.rename, staging / f"{number}.new", path)
            undo.callback(retried, Path.unlink, path)
        undo.pop_all()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
