"""The built-in importers. Each is large, so it is imported when first used."""

import re
from pathlib import Path

from diorama.editor.importers.importer import Importer
from diorama.editor.importers.plan import ImportPlan


def _plan_tiled(source: Path, plan: ImportPlan) -> None:
    from diorama.editor.importers.tiled.scene import plan_map

    plan_map(source, plan)


def _is_tiled(sample: bytes) -> bool:
    in_json = rb'"type"\s*:\s*"map"|"orientation"\s*:\s*"(orthogonal|isometric|staggered|hexagonal)"'
    return re.search(rb"<map\s|" + in_json, sample) is not None


def _plan_ldtk(source: Path, plan: ImportPlan) -> None:
    from diorama.editor.importers.ldtk.convert import plan_ldtk

    plan_ldtk(source, plan)


def _is_ldtk(sample: bytes) -> bool:
    return re.search(rb'"app"\s*:\s*"LDtk"|"(jsonVersion|__neighbours)"\s*:', sample) is not None


def _plan_gltf(source: Path, plan: ImportPlan) -> None:
    from diorama.editor.importers.gltf.scene import plan_level

    plan_level(source, plan)


TILED = Importer("tiled", "Tiled map", (".tmx", ".tmj"), _plan_tiled, _is_tiled)
LDTK = Importer("ldtk", "LDtk project", (".ldtk",), _plan_ldtk, _is_ldtk)
GLTF = Importer("gltf", "glTF level", (".glb", ".gltf"), _plan_gltf, reads_assets=True)
BUILT_IN_IMPORTERS = (TILED, LDTK, GLTF)
