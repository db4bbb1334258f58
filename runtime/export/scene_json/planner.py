"""Plans the export of a scene as scene JSON."""

from diorama.runtime.export.left_out import LEFT_OUT
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.export.project_folding import with_project_folded_in
from diorama.runtime.export.scene_json.bundle import Bundle
from diorama.runtime.export.scene_json.unpack_prefabs import flattened
from diorama.runtime.scene.json_address import format_address
from diorama.runtime.scene.json_text import serialize
from diorama.runtime.scene.problems import raise_on_errors
from diorama.runtime.scene.project_file import find_project_file
from diorama.runtime.tree.files.finder import file_uses
from diorama.runtime.tree.files.rewriting import moved_scene
from diorama.runtime.tree.files.undeclared import undeclared_file_warnings
from diorama.runtime.tree.files.uses import FileUse
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.validation import validate


def plan_scene_json(tree: SceneTree, plan: ExportPlan, flatten: bool, bundle: bool, fold: bool = False) -> None:
    """Fills the plan, and writes nothing. Raises SceneError, such as for a scene that has errors.

    With `bundle`, the plan also holds every linked level, prefab, asset and script, in the destination's folder.
    With `fold`, each level holds what its project gives it, and so needs no project file.
    """
    raise_on_errors(it.problem for it in validate(tree))
    if bundle:
        Bundle(tree, plan, flatten, fold).fill_plan()
        return
    if fold:
        tree = with_project_folded_in(tree)
    elif (project := tree.scope.project_file) and find_project_file(plan.destination.parent) != project.path:
        plan.warn(LEFT_OUT, f"{project.path.name} is left out, with its actions and autoloads. A bundle includes it.")
    if flatten:
        tree = flattened(tree)
    scene, uses = tree.scope.file, []
    if plan.destination.parent.resolve() != scene.folder.resolve():
        uses = file_uses(tree)
        plan.warnings += undeclared_file_warnings(tree, uses, "its path is not adjusted")
        for use in uses:
            if use.relative_to is scene and use.written_in is not scene:
                plan.warn("missing-scene", _stale_link_message(use))
    moved = moved_scene(scene, [use for use in uses if use.written_in is scene], plan.destination)
    plan.add(plan.destination, serialize(moved.data, scene.style))


def _stale_link_message(use: FileUse) -> str:
    return (
        f"'{format_address(use.address)}' in {use.written_in.path.name} is '{use.url}', which starts from the folder "
        "of this scene, so the export does not find it. Flatten or bundle the scene."
    )
