"""Keeps an export from destroying anything, whichever exporter planned it.

Call `review_export`, ask the user about its `foreign` files where there is someone to ask, and then `write_export`.
"""

import os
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


def review_export(tree: SceneTree, plan: ExportPlan, may_replace_scene: bool = False) -> ExportReview:
    """Checks a filled plan, and adds a warning for each file that it replaces or takes from outside the project.

    It writes nothing. Raises SceneError if the plan would write over a file that the scene needs, or over the scene
    itself, unless `may_replace_scene` is set and the scene is the destination.
    """
    existing = {path: file_id for path in plan.files if (file_id := _file_id(path))}
    scene_id = _file_id(tree.scope.file.path)
    if may_replace_scene and scene_id and existing.get(plan.destination) == scene_id:
        del existing[plan.destination]
    replaced = [path for path in existing if _is_changed(plan, path)]
    # Even with the same content, a file that the scene needs is never what the user meant as the destination.
    at_risk = {path: existing[path] for path in (*replaced, plan.destination) if path in existing}
    if refusals := [*_folders_in_the_way(plan), *_needed_files_among(at_risk, tree)]:
        raise SceneError(refusals)
    history = ExportHistory()
    foreign = {path: None for path in replaced if not history.has_written(_real(path))}
    project = tree.scope.file.folder.resolve()
    for source in dict.fromkeys(map(_real, plan.sources)):
        if not source.is_relative_to(project):
            _warn(plan, "outside-file", f"Took {source} from outside the scene's folder.")
    for path in replaced:
        if path in foreign:
            _warn(plan, REPLACED_FILE, f"Replaced {path}, which held something that no export wrote.")
        else:
            _warn(plan, REPLACED_EXPORT, f"Replaced {path}, from an earlier export.")
    return ExportReview(replaced, list(foreign))


def write_export(plan: ExportPlan) -> None:
    """Writes a reviewed plan, and records which files it wrote. Raises SceneError.

    A file that already has the planned content is not recorded, since it may be the user's own. Nor is the scene.
    """
    scene = _real(plan.scene)
    changed = [_real(path) for path in plan.files if _is_changed(plan, path) and _real(path) != scene]
    plan.write()
    ExportHistory().record(changed)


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


def _is_changed(plan: ExportPlan, path: Path) -> bool:
    raise_if_cancelled()
    old_hash = content_hash(_real(path))
    return old_hash is None or old_hash != content_hash(plan.files[path])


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
