"""Plans the files of a glTF export."""

import os
from pathlib import Path
from urllib.parse import quote

from diorama.runtime.assets.dependencies import dependency_paths
from diorama.runtime.export.gltf.approximations import Approximations
from diorama.runtime.export.gltf.coverage import is_drawn, report_left_out
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.hierarchy import HierarchyWriter
from diorama.runtime.export.gltf.models.instances import clip_files
from diorama.runtime.export.gltf.tile_quads import tile_set_losses
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.level.data import Level, is_embedded
from diorama.runtime.scene.files import is_file


def plan_gltf(level: Level, plan: ExportPlan) -> None:
    """Plans one .glb, or a .gltf and the .bin beside it. Raises SceneError if a model or image can't be read."""
    document, approximations, folder = GltfDocument(), Approximations(), plan.scene.parent
    HierarchyWriter(document, level, folder, approximations).write()
    sources = _embedded_files(level, folder)
    if plan.destination.suffix.lower() == ".gltf":
        buffer_file = plan.destination.with_suffix(".bin")
        text, buffer = document.as_gltf(quote(os.fsencode(buffer_file.name)))
        plan.add(plan.destination, text, sources)
        if buffer:
            plan.add(buffer_file, buffer)
    else:
        plan.add(plan.destination, document.as_glb(), sources)
    for node in level["nodes"]:
        for loss in tile_set_losses(level["tileSets"][node["tiles"]["tileSet"]]) if "tiles" in node else ():
            approximations.note(node, loss)
    report_left_out(level, plan)
    approximations.report(plan)


def _embedded_files(level: Level, folder: Path) -> list[Path]:
    drawn = list(filter(is_drawn, level["nodes"]))
    names = {node[key]["file"] for node in drawn for key in ("model", "sprite") if key in node}
    names |= {group["file"] for node in drawn for group in node.get("modelCopies", ())}
    tile_sets = [level["tileSets"][index] for index in {node["tiles"]["tileSet"] for node in drawn if "tiles" in node}]
    names |= {tile["file"] for tile_set in tile_sets for tile in tile_set["tiles"] if tile}
    materials = [level["materials"][surface["material"]] for node in drawn for surface in node.get("surfaces", ())]
    part_materials = (node["model"].get("partMaterials", {}) for node in drawn if "model" in node)
    materials += [level["materials"][index] for it in part_materials for index in it.values()]
    names |= {file for material in materials for file in material.get("maps", {}).values()}
    names |= {file for files in clip_files(level).values() for file in files.values()}
    files = [(folder / name).resolve() for name in sorted(names) if not is_embedded(name)]
    return [it for file in files for it in (file, *dependency_paths(file)) if is_file(it)]
