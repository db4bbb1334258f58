"""The built-in exporters. Those for Godot and glTF are large, so they are imported when first used."""

from diorama.runtime.export.exporter import Exporter, ExportOptions, level_to_export
from diorama.runtime.export.left_out import warn_of_nodes
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.export.project_folding import warn_of_unfolded, with_project_folded_in
from diorama.runtime.export.resolved import plan_resolved
from diorama.runtime.export.scene_json import plan_scene_json
from diorama.runtime.level.tile_limits import require_few_tiles_for_gltf
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.scene_file import SUFFIX
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.scene_tree import SceneTree
from diorama.runtime.tree.validation import validate

_INCANTO_CODES = ("diorama-extension", "unknown-to-incanto")


def _plan_godot(tree: SceneTree, plan: ExportPlan, options: ExportOptions) -> None:
    from diorama.runtime.export.godot.exporter import plan_godot

    _require_suffix(GODOT, plan)
    plan_godot(level_to_export(tree, plan, options), plan)


def _plan_gltf(tree: SceneTree, plan: ExportPlan, options: ExportOptions) -> None:
    from diorama.runtime.export.gltf.exporter import plan_gltf

    _require_suffix(GLTF, plan)
    require_few_tiles_for_gltf(tree)
    plan_gltf(level_to_export(tree, plan, options), plan)


def _plan_scene_json(tree: SceneTree, plan: ExportPlan, options: ExportOptions, fold: bool = False) -> None:
    plan_scene_json(tree, plan, options.flatten, options.bundle, fold)
    if meant := next((it for it in (GODOT, GLTF) if it.fits(plan.destination)), None):
        plan.warn(
            "wrong-suffix", f"{plan.destination.name} holds scene JSON. For {meant.title}, use --format {meant.id}."
        )


def _plan_incanto(tree: SceneTree, plan: ExportPlan, options: ExportOptions) -> None:
    """Plans scene JSON, and names what Incanto lacks. Flattening applies the overrides inside instances."""
    _plan_scene_json(tree, plan, options, fold=True)
    warn_of_unfolded(tree, plan)
    paths: dict[str, list[str]] = {}
    for found in validate(with_project_folded_in(tree), for_incanto=True):
        is_applied = options.flatten and found.diagnostic.address == (INNER_OVERRIDES,)
        if found.diagnostic.code in _INCANTO_CODES and not is_applied:
            paths.setdefault(found.diagnostic.message, []).append(found.problem.path)
    for message in sorted(paths, key=lambda it: it.startswith("Incanto may not")):
        warn_of_nodes(plan, message, paths[message])


def _require_suffix(exporter: Exporter, plan: ExportPlan) -> None:
    if not exporter.fits(plan.destination):
        message = f"For {exporter.title}, the file's name must end in {' or '.join(exporter.suffixes)}."
        raise SceneError.in_file(plan.destination, "wrong-suffix", message)


GODOT = Exporter(
    "godot",
    "Godot 4",
    "Scenes that open in Godot, with colliders, art and a player that walks. They go into the Godot project that the "
    "file is in, or else into a new project.",
    "robot-outline",
    (".tscn",),
    _plan_godot,
    can_flatten=True,
    subfolder="godot",
)
GLTF = Exporter(
    "gltf",
    "glTF",
    "A model of the whole level for Blender, three.js and most engines, with its colliders, lights and cameras.",
    "cube-outline",
    (".glb", ".gltf"),
    _plan_gltf,
)
RESOLVED = Exporter(
    "resolved",
    "Your own program",
    "Plain JSON with world poses, convex shapes, tile arrays and every default filled in, for any language.",
    "code-braces",
    (".level.json",),
    plan_resolved,
    can_flatten=True,
    can_bundle=True,
)
INCANTO = Exporter(
    "incanto",
    "Incanto",
    "Scene JSON, checked against what the Incanto engine accepts.",
    "web",
    (SUFFIX,),
    _plan_incanto,
    can_flatten=True,
    can_bundle=True,
)
SCENE_JSON = Exporter(
    "json",
    "Diorama",
    "A copy of the scene, to open elsewhere in Diorama.",
    "content-copy",
    (SUFFIX,),
    _plan_scene_json,
    can_flatten=True,
    can_bundle=True,
)
BUILT_IN_EXPORTERS = (GODOT, GLTF, RESOLVED, INCANTO, SCENE_JSON)
