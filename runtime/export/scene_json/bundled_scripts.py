"""Adds a level's scripts to a bundle. Copying them runs no code, so they need not be trusted."""

from pathlib import Path

from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.tree.scripts.script_folder import SCRIPT_FOLDER_NAME, ScriptFolder


def plan_scripts(scripts: ScriptFolder, level_folder: Path, plan: ExportPlan) -> None:
    """Copies the scripts to their folder beside a bundled level, or else warns that they are left out."""
    target = level_folder / SCRIPT_FOLDER_NAME
    if not scripts.path or scripts.path.resolve() == target.resolve():
        return
    copies = {target / file.relative_to(scripts.path): file for file in scripts.all_files}
    if copies and (reason := _reason_to_leave_out(scripts, copies, target, plan)):
        names = ", ".join(path.relative_to(target).as_posix() for path in copies)
        message = f"The scripts in {scripts.path} are not in the bundle, since {reason}: {names}."
        if all(warning.message != message for warning in plan.warnings):
            plan.warn("scripts-left-out", message)
        return
    for destination, source in copies.items():
        plan.copy(source, destination)


def _reason_to_leave_out(scripts: ScriptFolder, copies: dict[Path, Path], target: Path, plan: ExportPlan) -> str:
    if target.parent == plan.scene.parent.resolve():
        return "they would join the scene's own"
    if any(plan.files.get(destination, source) != source for destination, source in copies.items()):
        return f"other scripts of those names go to {target}"
    # A folder with scripts of its own may be trusted, and the editor would then run these as well.
    if not scripts.is_trusted and not copies.keys() >= set(ScriptFolder(target).all_files):
        return f"they are not trusted, and {target} holds other scripts"
    return ""
