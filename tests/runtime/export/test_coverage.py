"""Each exporter writes every prop of every node type, and every setting, or else names it as left out."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from diorama.runtime.export.built_in import GLTF, GODOT, RESOLVED
from diorama.runtime.export.exporter import ExportOptions
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.containers import ListOf, MapOf, Record
from diorama.runtime.scene.fields.custom_properties import CustomProperties
from diorama.runtime.scene.fields.grids import EncodedGrid, PackedGrid
from diorama.runtime.scene.fields.numbers import Interval, Number, Vector
from diorama.runtime.scene.fields.references import FileReference, ReferenceField
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.scene.json_address import as_json, with_value
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.scene.scene_settings import SETTINGS
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.loading.project import Project
from tests.support import models
from tests.support.fields import changed_value
from tests.support.fonts import save_font
from tests.support.scenes import ACTIONS, box, node, scene
from tests.support.varied_tiles import write_tile_set

RELEASED = Path(__file__).parents[2] / "release" / "0f52320" / "home" / "project"
OUTPUTS = {GODOT: "level.tscn", GLTF: "level.gltf", RESOLVED: "level.json"}
FILES = {"model": ("figure.glb", "arch.glb"), "texture": ("sheet.png", "other.png"), "audio": ("beep.wav", "beep2.wav")}
FILES["tileSet"] = ("", "plain.tileset.json")
FILES["font"] = ("", "plain.ttf")
FILES["material"] = ("", "builtin:grid-red")
COMMON = {"resolution": 3, "area": [1, 1], "frameWidth": 8, "text": "one\nand two", "src": "beep.wav"}
COMMON |= {"solid": True, "mesh": "sphere"}
SKINS = {
    3: node("Skin", "ModelInstance3D", model="figure.glb"),
    2: node("Skin", "AnimatedSprite2D", texture="sheet.png", animations={"wave": {}}),
}
# A prop is tried with the first of these that gives it an effect.
CONTEXTS = [
    {},
    {"type": "spring"},
    {"type": "revolute", "motorSpeed": 10},
    {"type": "prismatic", "below": "height"},
    {"castShadow": True, "spatial": True, "dashSpeed": 100, "count": 2, "material": {"emissive": "red"}},
    {"src": "", "image": "", "limitX": [-50, 50]},
    {"tileSet": "plain.tileset.json", "tileSize": [4, 4]},
    *({"shape": it} for it in ("wedge", "cylinder", "walls")),
]


def other_value(field, value):
    """Returns JSON for a different value. A new kind of field must be added here."""
    if field.name == "transparentColor":
        return "#ff0000"  # a colour that the sheet has
    if field.name == "onlyPart":
        return "Body"
    if field.name == "maxParticles":
        return 2
    if (changed := changed_value(field, value)) is not None:
        return changed
    if isinstance(field, FileReference):
        return FILES[field.asset_type][1]
    if isinstance(field, ReferenceField):
        return "pause" if field.kind is ReferenceKind.ACTION else "/root/Other"
    if isinstance(field, Text):
        return "idle" if field.name == "autoplay" else "wave"  # the names of the figure's and the sprite's clips
    if isinstance(field, Interval):
        return [-3, 4]
    if isinstance(field, Vector):
        return [field.clamp(part + 2 + index) for index, part in enumerate(value)]
    if isinstance(field, Record):
        return {name: other_value(it, it.default) for name, it in field.fields.items()}
    if isinstance(field, PackedGrid):
        return str(EncodedGrid.from_cells(np.arange(1, 10).reshape(3, 3)))
    if isinstance(field, ListOf):
        return [0 if isinstance(field.item, Number) else other_value(field.item, field.item.default)]
    if isinstance(field, MapOf):
        return {"idle": other_value(field.item, field.item.default)}
    return 2


def leaves(fields, at=()):
    for name, field in fields.items():
        if isinstance(field, Record) and not field.kept:
            yield from leaves(field.fields, (*at, name))
        else:
            yield (*at, name), field


def without_data(name, content):
    """Returns a file without what the target only keeps: Godot's metadata, or glTF's extras."""
    if name.endswith(".gltf"):
        return json.loads(content, object_hook=lambda it: {key: it[key] for key in it if key != "extras"})
    if name.endswith(".tscn"):
        return re.sub(r"(?ms)^metadata/.*?(?=^\[|^[\w/]+ = |\Z)", "", content.decode()).split()
    return content


class Exports:
    def __init__(self, folder):
        self.folder = folder
        self.project = Project()
        self.assets = []  # the last trees, which keep their assets loaded

    def tree(self, data):
        tree = TreeBuilder(SceneFile(data, self.folder / "a.scene.json"), self.project).tree
        self.assets = [*self.assets[-3:], tree]
        return tree

    def of(self, tree):
        """Returns each exporter's files, those without kept data, and its warnings."""
        results = {}
        for exporter, name in OUTPUTS.items():
            plan = exporter.plan(tree, ExportOptions(exporter.id, self.folder / "out" / name))
            acted_on = {path: without_data(path.name, it) for path, it in plan.files.items()}
            results[exporter.id] = (plan.files, acted_on, {it.message for it in plan.warnings})
        return results


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("coverage")
    for name in ("figure.glb", "sheet.png", "beep.wav"):
        (folder / name).write_bytes((RELEASED / name).read_bytes())
    (folder / "beep2.wav").write_bytes((RELEASED / "beep.wav").read_bytes())
    save_font(folder / "plain.ttf")
    models.save(folder / "arch.glb", models.arch())
    models.save_image(folder / "other.png", size=(64, 64))
    write_tile_set(folder / "plain.tileset.json", tiles={"0": {"color": "red"}})
    return Exports(folder)


def unreported(before, after, address, field, type_name=""):
    """Yields the exporters that neither wrote a change nor named it."""
    names = [".".join(address[: count + 1]) for count in range(len(address))]
    for format, (files, acted_on, warnings) in after.items():
        is_named = any(f"'{name}'" in message for name in names for message in warnings)
        is_named |= bool(warnings - before[format][2])  # in other words, such as "A joint's anchors are apart"
        is_plain_node = any(message.startswith(f"{type_name} becomes a plain node") for message in warnings)
        is_kept = files != before[format][0]
        is_data = field.kept or isinstance(field, CustomProperties)  # which nothing acts on in Diorama either
        if not (acted_on != before[format][1] or is_named or (is_kept and (is_plain_node or is_data))):
            yield f"{format}: {'.'.join(address)}"


def scene_around(kind, props, dimension):
    def body(name, kind, *children, **props):
        return node(name, f"{kind}{dimension}D", *children, collider=box(*[2] * dimension), **props)

    def drawn(name):
        return node(name, "MeshInstance3D" if dimension == 3 else "ColorRect2D", position=[1] * dimension)

    it = node("It", kind.__name__, *([drawn("Child")] if "position" in kind.fields else []), **props)
    others = [body("Other", "StaticBody", position=[9, 3, 1][:dimension]), body("Anchor", "StaticBody"), drawn("Last")]
    if kind.__name__.startswith(("Joint", "Vehicle", "CharacterController")):
        holder = "CharacterBody" if kind.__name__ == "CharacterController2D" else "RigidBody"
        it = body("Holder", holder, it, SKINS[dimension])
    elif kind.__name__ == "Camera2D":
        it = node("Room", "Node2D", it, position=[5, 7])
    elif kind.__name__ == "Cut3D":
        it = node("Wall", "Solid3D", it, size=[9, 9, 9])
    elif kind.__name__ == "Solid3D":
        it = node("Holder", "StaticBody3D", it, collider={"shape": "auto"})
    elif kind.__name__.startswith("Ui"):
        it = node("Hud", "HudLayer", it)
    elif kind.__name__ == "HudLayer":
        it = node("It", "HudLayer", node("Child", "UiText"), **props)
    if dimension == 3 and "position" in kind.fields:
        others.append(node("Land", "Terrain3D", resolution=2, position=[0, 3, 0]))
    return scene(node("First", f"Camera{dimension}D"), it, *others, dimension=dimension, input=ACTIONS)


def starting_props(kind, context):
    props = {name: FILES[it.asset_type][0] for name, it in kind.fields.items() if isinstance(it, FileReference)}
    props |= kind.initial_editor_props | ({"target": "/root/Anchor"} if kind.__name__.startswith("Joint") else {})
    props |= {"animations": {"idle": {"to": 1}}} if kind.__name__ == "AnimatedSprite2D" else {}
    for name in ("castShadow", "receiveShadow"):  # turning one back to its default would leave nothing out
        props.pop(name, None)
    props |= {"models": ["figure.glb"], kind.rows_prop: [[0, 0, 1]]} if "models" in kind.fields else {}
    for name, value in (COMMON | context).items():
        if (field := kind.fields.get(name)) and field.accepts(value) and value in getattr(field, "choices", [value]):
            props[name] = value
    return props


@pytest.mark.parametrize("kind", BUILT_IN_TYPES, ids=lambda it: it.__name__)
def test_each_prop_is_written_or_named_as_left_out(kind, exports):
    dimension = kind.dimension or 3
    starts = [starting_props(kind, context) for context in CONTEXTS]
    trees = [exports.tree(scene_around(kind, props, dimension)) for props in starts]
    baselines, missing = {}, []
    for address, field in leaves(kind.fields):
        if (kind.__name__, *address) == ("BoneAttachment3D", "snapToGround"):
            continue  # Diorama ignores it too
        holders = [tree.find("%It") for tree in trees]
        if len(address) > 1:
            holders = [holder.get(address[0]) for holder in holders]
        index = next((index for index, it in enumerate(holders) if not field.when or field.when(it)), 0)
        if index not in baselines:
            baselines[index] = exports.of(trees[index])
        value = as_json(other_value(field, holders[index].get(address[-1])))
        changed = exports.tree(scene_around(kind, with_value(starts[index], address, value), dimension))
        missing += unreported(baselines[index], exports.of(changed), address, field, kind.__name__)
    assert not missing, missing


@pytest.mark.parametrize("dimension", [2, 3])
def test_each_setting_is_written_or_named_as_left_out(dimension, exports):
    sun = node("Sun", "DirectionalLight3D", castShadow=True, position=[1, 2, 3])
    things = [node("Clock", "Timer"), *([sun] if dimension == 3 else [])]
    start = scene(*things, dimension=dimension, input={})
    changes = {
        ("input",): ACTIONS,
        ("strings",): {"en": {"hello": "Hello"}},
        ("connections",): [{"signal": "timeout", "from": "Clock", "to": "Clock", "handler": "queueFree"}],
    }
    missing = []
    for address, field in leaves(SETTINGS[dimension].fields):
        if address[0] in ("$schema", "format", "type", "dimension", "root", "assets") or address[-1] == "type":
            continue  # these say how to read the file
        context = {"sky": {"elevationDeg": 30}, "fog": {"far": 50}, "bloom": {"strength": 1}}
        context["ambient"] = {"intensity": 1}
        group = "sky" if address[-1] == "iblIntensity" else address[-2] if len(address) == 3 else ""
        data = start | ({"environment": {group: context[group]}} if group in context else {})
        if address[-1] == "panoramaRotationDeg" and dimension == 3:
            data = start | {"environment": {"panorama": "other.png"}}
        value = changes.get(address) or as_json(other_value(field, field.default))
        before, after = (exports.of(exports.tree(it)) for it in (data, with_value(data, address, value)))
        missing += unreported(before, after, address, field)
    assert not missing, missing


def test_behaviours_groups_and_unknown_types_are_kept_and_named(exports):
    enemy = node("Enemy", "River3D", groups=["foes"], script={"name": "Health", "props": {"max": 1234}}, flow=4321)
    for format, (files, _, warnings) in exports.of(exports.tree(scene(enemy))).items():
        text = b"".join(it for it in files.values() if isinstance(it, bytes)).decode(errors="replace")
        assert all(word in text for word in ("foes", "Health", "1234", "River3D", "4321")), format
        assert format == "resolved" or all(word in " ".join(warnings) for word in ("Health", "River3D")), format


def test_a_mesh_area_and_a_hinge_of_many_turns_are_named_where_they_differ(exports):
    zone = node("Zone", "Area3D", node("Shape", "ModelInstance3D", model="arch.glb"), collider={"shape": "auto"})
    hinge = node("Hinge", "Joint3D", type="revolute", target="/root/Post", limits=[0, 720])
    bodies = [
        node("Post", "StaticBody3D", collider=box(1, 1, 1)),
        node("Reel", "RigidBody3D", hinge, collider=box(2, 2, 2)),
    ]
    warnings = {format: " ".join(it[2]) for format, it in exports.of(exports.tree(scene(zone, *bodies))).items()}
    assert "not what is inside" in warnings["godot"] and "not what is inside" in warnings["gltf"]
    assert "half a turn" in warnings["godot"]
