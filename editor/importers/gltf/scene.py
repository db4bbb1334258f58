"""Plans the scene of a glTF level."""

import json
from pathlib import Path

import numpy as np

from diorama import resources
from diorama.editor.importers.gltf.extensions import LEVEL_EXTENSIONS, check_level
from diorama.editor.importers.gltf.extras import custom_properties
from diorama.editor.importers.gltf.hierarchy import Hierarchy
from diorama.editor.importers.gltf.meshes import Meshes
from diorama.editor.importers.node_json import make_names_unique, raw_node
from diorama.editor.importers.plan import DECIDED, ImportPlan
from diorama.editor.importers.source import SceneBudget, SourceError, too_large
from diorama.runtime.assets.gltf.file import LIGHTS, GltfFile
from diorama.runtime.assets.model import AssetContent, AssetError
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES
from diorama.runtime.scene.files import read_file
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.loading.project import MAX_DEPTH


def plan_level(source: Path, plan: ImportPlan) -> None:
    try:
        with np.errstate(all="ignore"):  # what overflows is refused as too large
            _plan(AssetContent(read_file(source), source), plan)
    except AssetError as error:
        raise SourceError(str(error)) from None


def _plan(content: AssetContent, plan: ImportPlan) -> None:
    file = GltfFile(content, LEVEL_EXTENSIONS)
    check_level(file)
    if not file.scene_nodes:
        raise SourceError("Its scene has no nodes.")
    meshes = Meshes(file, content, plan)
    hierarchy = Hierarchy(file, meshes, plan)
    tops = hierarchy.convert(file.roots)
    is_group = len(tops) == 1 and tops[0]["type"] == "Node3D" and tops[0].get("props", {}).keys() <= {CUSTOM_PROPERTIES}
    root = tops[0] if is_group else raw_node(plan.source.stem, "Node3D", tops)
    scenes, shown = file.header.get("scenes", ()), file.header.get("scene", 0)
    if scenes and (properties := custom_properties(scenes[shown].get("extras"))):
        props = root.setdefault("props", {})
        props[CUSTOM_PROPERTIES] = properties | props.get(CUSTOM_PROPERTIES, {})

    new_scene = json.loads(resources.text("presets/new_3d.scene.json"))
    if not hierarchy.lights.count:
        sun = next(it for it in new_scene["root"]["children"] if it["type"] == "DirectionalLight3D")
        root.setdefault("children", []).append(raw_node(sun["name"], sun["type"], **sun["props"]))
        make_names_unique(root["children"])
        plan.warn(DECIDED, "The level has no lights, so it is given a sun.")
    _check_size(root, SceneBudget("The level"))
    _note_losses(file, plan)
    settings = {key: new_scene[key] for key in ("dimension", "environment", "input")}
    plan.add_scene(root, **settings, assets=meshes.assets)


def _check_size(raw: Json, budget: SceneBudget, depth: int = 1) -> None:
    budget.add_nodes()
    if depth > MAX_DEPTH:
        raise too_large(f"Its nodes nest more than {MAX_DEPTH} deep, which is the limit.")
    for child in raw.get("children", ()):
        _check_size(child, budget, depth + 1)


def _note_losses(file: GltfFile, plan: ImportPlan) -> None:
    header = file.header
    for index, scene in enumerate(header.get("scenes", ())):
        plan.leave_out("The file's other scenes", scene.get("name", ""), index != header.get("scene", 0))
    for clip in header.get("animations", ()):
        plan.leave_out("Animations. To play one, place the file as a model", clip.get("name", ""))
    for node in file.scene_nodes:
        is_posed = "skin" in file.nodes[node] or file.morph_target_count(node)
        plan.leave_out("Skins and morph targets, whose meshes stay at rest", file.node_names[node], is_posed)
    lights = header.get("extensions", {}).get(LIGHTS, {}).get("lights", ())
    for entry in (*header.get("materials", ()), *header.get("cameras", ()), *lights):
        plan.leave_out("The extras of materials, lights and cameras", str(entry.get("name", "")), entry.get("extras"))
    for name in file.unread_extensions:
        plan.leave_out("Extensions that Diorama does not read", name)
