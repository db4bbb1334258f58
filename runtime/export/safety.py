"""Keeps an export from destroying anything, whichever exporter planned it.

Call `review_export`, ask the user about its `foreign` files where there is someone to ask, and then `write_export`.
"""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.export.history import ExportHistory, content_hash
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.problems import Problem, SceneError
from diorama.runtime.scene.progress import raise_if_cancelled
from diorama.runtime.tree.files.linked import LinkedLevels
from diorama.runtime.tree.scene_tree import SceneTree

REPLACED_EXPORT = "replaced-export"  # the code of the warning for a file that an earlier export wrote
REPLACED_FILE = "replaced-file"  # and for any other

_FileId = tuple[int, int]


class ExportReview(NamedTuple):
    replaced: list[Path]  # the files that exist, and would get other content
    foreign: list[Path]  # those of them that no export wrote, or that have been changed since


def refuse_if_unsafe(tree: SceneTree, plan: ExportPlan, may_replace_scene: bool = False) -> list[Path]:
    """Returns the files that a filled plan would change.

    Raises SceneError if one is read-only, is needed by the scene, or is the scene itself. With `may_replace_scene`,
    the scene may be the destination.
    """
    existing = {path: file_id for path in plan.files if (file_id := _file_id(path))}
    scene_id = _file_id(tree.scope.file.path)
    if may_replace_scene and scene_id and existing.get(plan.destination) == scene_id:
        del existing[plan.destination]
    replaced = [path for path in existing if _is_changed(plan, path)]
    # Even with the same content, a file that the scene needs is never what the user meant as the destination.
    at_risk = {path: existing[path] for path in (*replaced, plan.destination) if path in existing}
    if refusals := _folders_in_the_way(plan) or _needed_files_among(at_risk, tree) or _read_only_among(replaced):
        raise SceneError(refusals)
    return replaced


def review_export(tree: SceneTree, plan: ExportPlan, may_replace_scene: bool = False) -> ExportReview:
    """Checks a filled plan, and adds a warning for each file that it replaces or takes from outside the project.

    It writes nothing, and raises SceneError as `refuse_if_unsafe` does.
    """
    replaced = refuse_if_unsafe(tree, plan, may_replace_scene)
    history = ExportHistory()
    foreign = {path: None for path in replaced if not history.has_written(_real(path))}
    plan.warnings += outside_file_warnings(
        plan.sources, (tree.scope.project_file or tree.scope.file).folder, plan.destination
    )
    for path in replaced:
        if path in foreign:
            _warn(plan, REPLACED_FILE, f"Replaced {path}, which held something that no export wrote.")
        else:
            _warn(plan, REPLACED_EXPORT, f"Replaced {path}, from an earlier export.")
    return ExportReview(replaced, list(foreign))


def outside_file_warnings(sources: Iterable[Path], project: Path, file: Path) -> list[Problem]:
    """Returns a warning about `file` for each source that lies outside the project's folder, even through a link."""
    project = _real(project)
    return [
        Problem(str(file), "warning", "", "outside-file", f"Took {source} from outside the scene's folder.")
        for source in dict.fromkeys(map(_real, sources))
        if not source.is_relative_to(project)
    ]


def write_export(plan: ExportPlan) -> None:
    """Writes a reviewed plan, and records which files it wrote. Raises SceneError.

    A file that already has the planned content is not recorded, since it may be the user's own. Nor is the scene.
    """
    scene = _real(plan.scene)
    changed = [path for path in plan.files if _is_changed(plan, path) and _real(path) != scene]
    try:
        plan.write()
    finally:  # an export that stops part of the way has still written some
        ExportHistory().record(_real(path) for path in changed if _holds_planned_content(plan, path))


def _needed_files_among(files: dict[Path, _FileId], tree: SceneTree) -> list[Problem]:
    if not files:
        return []
    roles = {_file_id(path): f"{role} that the scene needs" for path, role in LinkedLevels(tree).needed_files()}
    roles[_file_id(tree.scope.file.path)] = "the scene itself"
    return [
        _refusal(path, "needed-file", f"This is {roles[file_id]}, so nothing was exported. Choose another output.")
        for path, file_id in files.items()
        if file_id in roles
    ]


def _folders_in_the_way(plan: ExportPlan) -> list[Problem]:
    folders = (path for path in plan.files if os.path.isdir(_real(path)))  # noqa: PTH112, as Path.is_dir can raise
    return [_refusal(path, "unwritable", "Can't write the file: this is a folder.") for path in folders]


def _read_only_among(files: list[Path]) -> list[Problem]:
    locked = (path for path in files if not os.access(_real(path), os.W_OK))
    return [_refusal(path, "unwritable", "This file is read-only, so nothing was exported.") for path in locked]


def _is_changed(plan: ExportPlan, path: Path) -> bool:
    raise_if_cancelled()
    return not _holds_planned_content(plan, path)


def _holds_planned_content(plan: ExportPlan, path: Path) -> bool:
    found = content_hash(_real(path))
    return found is not None and found == content_hash(plan.files[path])


def _file_id(path: Path) -> _FileId | None:
    """Returns what identifies a file under any name: through a link, or in other letter case. None if it is no file."""
    if not is_file(real := _real(path)):
        return None
    status = real.stat()
    return status.st_dev, status.st_ino


def _real(path: Path) -> Path:
    """Returns where writing to a path leads, even through a folder that does not exist yet and back out by `..`."""
    return Path(os.path.realpath(path))


def _refusal(path: Path, code: str, message: str) -> Problem:
    return Problem(str(path), "error", "", code, message)


def _warn(plan: ExportPlan, code: str, message: str) -> None:
    plan.warnings.append(Problem(str(plan.destination), "warning", "", code, message))
