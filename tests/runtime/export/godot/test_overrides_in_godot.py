"""Overrides the props of each node type in instances, with usual and extreme values, and loads them in Godot."""

import shutil
from pathlib import Path

import pytest

from diorama.runtime.export.godot.exporter import plan_godot
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.level.data import without_prefabs
from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number, Vector
from diorama.runtime.scene.fields.references import FileReference, ReferenceField
from diorama.runtime.scene.fields.text import Choice, Color, Text
from diorama.runtime.tree.loading.open_scene import open_tree
from diorama.runtime.tree.validation import validate
from tests.support.godot import GodotProject
from tests.support.godot_scenes import instance
from tests.support.scenes import box, node, scene, write

RELEASED = Path(__file__).parents[3] / "release/0f52320/home/project"
FILES = {"model": "figure.glb", "texture": "sheet.png", "audio": "beep.wav"}
SMALL = {"resolution": 3, "area": [1, 1], "frameWidth": 8}

STORED_PROPERTIES = """
var stored = {}

func prepare(level):
	for node in level.find_children("*", "", true, false):
		stored[str(level.get_path_to(node))] = describe(node)

func describe(value):
	if value is Array:
		return value.map(describe)
	if value is Dictionary:
		return [describe(value.keys()), describe(value.values())]
	if not value is Object:
		return str(value)
	if value is Resource and value.resource_path.get_extension() in ["gd", "png", "wav"]:
		return value.resource_path.get_file()
	var properties = {"class": value.get_class()}
	for property in value.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE and not property.name in ["metadata/connections", "seed"]:
			properties[property.name] = str(describe(value.get(property.name)))
	if value is TileMapLayer:  # its data still lists the cells that an override erased
		var cells = value.get_used_cells().map(func(it): return str(it, value.get_cell_atlas_coords(it)))
		cells.sort()
		properties.tile_map_data = str(cells)
	return properties if value is Node else str(properties).md5_text()

func probe(_level, _given):
	for step in 5:
		await process_frame
	return stored
"""


def values_of(field):
    if isinstance(field, Flag):
        return [True, False]
    if isinstance(field, Choice):
        return list(field.choices)
    if isinstance(field, Color):
        return ["transparent"]
    if isinstance(field, ReferenceField):
        return [""]
    if isinstance(field, Text):
        return ['"\\\n]=é', ""]
    if isinstance(field, Number):
        return [field.clamp(it) for it in (-1, 0, 3)]
    if isinstance(field, Vector):
        return [[field.clamp(it)] * len(field.default) for it in (-1, 0, 3)]
    return []


def prefab_and_overrides(kind, dimension):
    """Returns a prefab's root, and the keys of an instance for each value of each prop."""
    file_types = {name: it.asset_type for name, it in kind.fields.items() if isinstance(it, FileReference)}
    props = {name: FILES[it] for name, it in file_types.items() if it in FILES}
    props |= kind.initial_editor_props | {name: it for name, it in SMALL.items() if name in kind.fields}
    changes = [{name: value} for name, field in kind.fields.items() if not field.kept for value in values_of(field)]
    collider = box(1, 1, 1) if dimension == 3 else {"shape": "rect", "size": [9, 9]}
    if kind.__name__.startswith(("Joint", "Vehicle", "CharacterController", "Respawn")):
        holder = "CharacterBody2D" if kind.__name__ == "CharacterController2D" else f"RigidBody{dimension}D"
        it = node("It", kind.__name__, **props | ({"target": "../../Post"} if "target" in kind.fields else {}))
        post = node("Post", f"StaticBody{dimension}D", collider=collider)
        root = node("Root", f"Node{dimension}D", node("Body", holder, it, collider=collider), post)
        return root, [{"innerOverrides": {"Body/It": it}} for it in changes]
    if kind.__name__.startswith("Ui"):
        return node("Hud", "HudLayer", node("It", kind.__name__, **props)), [
            {"innerOverrides": {"It": it}} for it in changes
        ]
    return node("It", kind.__name__, **props), [{"overrides": it} for it in changes]


def valid_level(folder, dimension):
    instances = []
    for kind in (it for it in BUILT_IN_TYPES if it.dimension in (None, 0, dimension)):
        root, overrides = prefab_and_overrides(kind, dimension)
        write(folder / f"{kind.__name__}.scene.json", scene(dimension=dimension) | {"root": root})
        instances += [
            instance(f"{kind.__name__}{index}", f"{kind.__name__}.scene.json", node("Added", "Node"), **it)
            for index, it in enumerate(overrides)
        ]
    spread = [
        node(it["name"], f"Node{dimension}D", it, position=[20 * index, 0, 0][:dimension])
        for index, it in enumerate(instances)
    ]
    file = write(folder / "level.scene.json", scene(*spread, dimension=dimension))
    refused = {it.problem.path.split("/")[2] for it in validate(open_tree(file)) if it.problem.severity == "error"}
    return write(file, scene(*(it for it in spread if it["name"] not in refused), dimension=dimension))


@pytest.mark.long
@pytest.mark.parametrize("dimension", [2, 3])
def test_instances_load_as_the_same_nodes_as_a_flattened_level(tmp_path, dimension):
    project = GodotProject(tmp_path / "godot")
    for name in FILES.values():
        shutil.copy(RELEASED / name, tmp_path)
    file = valid_level(tmp_path, dimension)
    level = resolve_level(open_tree(file))
    for name, data in (("instanced", level), ("flat", without_prefabs(level))):
        plan = ExportPlan(file, project.folder / f"{name}.tscn")
        plan_godot(data, plan)
        plan.write()
    project.import_files()
    instanced, flat = (project.probe(project.folder / it, STORED_PROPERTIES) for it in ("instanced.tscn", "flat.tscn"))
    assert (project.folder / "instanced.tscn").read_text(encoding="utf-8").count("instance=") > 400
    assert instanced.keys() == flat.keys()
    assert [(path, it.items() ^ flat[path].items()) for path, it in instanced.items() if it != flat[path]] == []
