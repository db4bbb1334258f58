"""What an exporter is, and what the user chooses for one export."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.export.left_out import LEFT_OUT
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.export.project_folding import warn_of_unfolded, with_project_folded_in
from diorama.runtime.level.data import Level, without_prefabs
from diorama.runtime.scene.files import follow_link
from diorama.runtime.scene.problems import SceneError, raise_on_errors
from diorama.runtime.scene.scene_file import SUFFIX
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.validation import validate

# The problems which mean that the resolved level lacks something, although the scene can be exported.
_INCOMPLETE_CODES = (
    "missing-asset",
    "missing-font",
    "missing-material",
    "missing-texture",
    "material-fault",
    "placeholder-image",
    "placeholder-model",
    "placeholder-sound",
)


class ExportOptions(NamedTuple):
    format: str
    path: Path
    flatten: bool = False
    bundle: bool = False


@dataclass(frozen=True)
class Exporter:
    id: str  # its name for `--format`
    title: str  # where the level is going
    summary: str
    icon: str
    suffixes: tuple[str, ...]  # the usual one first
    fill_plan: Callable[[SceneTree, ExportPlan, ExportOptions], None]
    can_flatten: bool = False  # whether that option changes anything
    can_bundle: bool = False
    subfolder: str = ""  # of the suggested place, for an export of many files

    @property
    def last_suffixes(self) -> list[str]:
        """The last part of each suffix, such as `.json` for `.scene.json`."""
        return [Path(f"name{suffix}").suffix for suffix in self.suffixes]

    def plan(self, tree: SceneTree, options: ExportOptions) -> ExportPlan:
        """Returns what the export would write, and writes nothing. Raises SceneError, or GameError from a script."""
        _require_usable_path(options.path)
        if SUFFIX in self.suffixes:  # a scene names its files from its real folder
            options = options._replace(path=follow_link(options.path))
        plan = ExportPlan(tree.scope.file.path, options.path)
        self.fill_plan(tree, plan, options)
        return plan

    def fits(self, path: Path) -> bool:
        """Returns whether a file's name ends as this format's should. Any `.json` will do for `.scene.json`."""
        return path.suffix.lower() in self.last_suffixes


def _require_usable_path(path: Path) -> None:
    """Raises SceneError for a path that no file can have, such as one through a loop of links."""
    try:
        Path(os.path.realpath(path)).stat()
    except FileNotFoundError:
        return
    except OSError as error:
        raise SceneError.in_file(path, "unwritable", f"Can't write the file: {error.strerror}.") from None
    except ValueError:  # the path holds a NUL character
        raise SceneError.in_file(path, "unwritable", "This is not a file's name.") from None


def level_to_export(tree: SceneTree, plan: ExportPlan, options: ExportOptions, folder: Path | None = None) -> Level:
    """Returns a scene's resolved level, and warns of what it lacks. Raises SceneError if the scene has errors."""
    from diorama.runtime.level.resolve import resolve_level

    if tree.scope.project_file:
        raise_on_errors(it.problem for it in validate(tree))
    warn_of_unfolded(tree, plan)
    tree = with_project_folded_in(tree)
    for node in tree.nodes.values():
        node.finish_loading()
    tree.panorama.wait_until_loaded()
    problems = [it.problem for it in validate(tree)]
    raise_on_errors(problems)
    incomplete = {it.message: it for it in reversed(problems) if it.code in _INCOMPLETE_CODES}
    plan.warnings += reversed(incomplete.values())
    scripts = tree.builder.project.script_folder
    if scripts.files and not scripts.is_trusted:
        message = f"The scripts in {scripts.path} are not trusted, so the defaults of their props are left out."
        plan.warn("untrusted-scripts", message)
    level = resolve_level(tree, folder)
    for linked in level["linkedLevels"]:
        plan.warn(LEFT_OUT, f"The linked level {Path(linked).name} is left out. Export it on its own.")
    return without_prefabs(level) if options.flatten else level
