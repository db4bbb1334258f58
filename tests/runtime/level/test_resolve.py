"""The resolved level says what the engine holds and draws, in the form that its schema declares."""

import copy
import json
from contextlib import closing
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import diorama
from diorama import resources
from diorama.runtime.export.placement import placements
from diorama.runtime.geometry.rotations import transform_points
from diorama.runtime.level.data import matrix_of, world_matrix_of
from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.nodes.tiles.cells import FLIP_X, SWAP_AXES
from diorama.runtime.physics.world import PhysicsWorld
from tests.support import models
from tests.support.scenes import box, build, mesh, node, scene, write
from tests.support.scripts import write_project
from tests.support.tiles import tiles

RELEASED = Path(__file__).parents[2] / "release" / "0f52320" / "home" / "project"
L_SHAPE = [0, 0, 100, 0, 100, 20, 20, 20, 20, 80, 0, 80]


def by_name(level):
    return {it["name"]: it for it in level["nodes"]}


def closed(schema):
    """Returns a schema that also refuses undeclared keys, so that none can be added without being declared."""
    if isinstance(schema, list):
        return list(map(closed, schema))
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if "required" in schema else {}
    return {key: closed(entry) for key, entry in schema.items()} | extra


def shortened(value):
    """Cuts the long lists of numbers, which the validator takes seconds over."""
    if isinstance(value, dict):
        return {key: shortened(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return list(map(shortened, value if not value or isinstance(value[0], dict) else value[:4]))
    return value


@pytest.mark.parametrize("name", ["every_type_2d", "every_type_3d", "level_2d", "level_3d", "painted_2d", "painted_3d"])
def test_a_level_fits_its_schema(name):
    level = diorama.load(RELEASED / f"{name}.scene.json", scripts=RELEASED)
    jsonschema.validate(shortened(level), closed(diorama.schema(resolved=True)))


def test_load_gives_what_is_exported_and_refuses_changes(tmp_path):
    models.save_image(tmp_path / "hero.png")
    path = write(tmp_path / "a.scene.json", scene(node("Hero", "Sprite2D", texture="hero.png"), dimension=2))
    assert diorama.export(path, tmp_path / "a.level.json", format="resolved") == []
    level = diorama.load(path)
    assert level == json.loads((tmp_path / "a.level.json").read_bytes()) == json.loads(json.dumps(level))
    for change in (level.clear, level["nodes"].pop, level["nodes"][1]["world"]["position"].reverse):
        with pytest.raises(TypeError):
            change()
    copy.deepcopy(level)["nodes"][1]["world"]["position"].reverse()


@pytest.mark.parametrize("bundle", [False, True])
def test_the_files_of_an_exported_level_are_found_from_its_folder(tmp_path, bundle):
    models.save_sign(tmp_path / "art/sign.gltf")
    path = write(tmp_path / "game/a.scene.json", scene(node("Sign", "ModelInstance3D", model="../art/sign.gltf")))
    output = tmp_path / "out/deep/a.json"
    warnings = diorama.export(path, output, format="resolved", bundle=bundle)
    level = json.loads(output.read_bytes())
    files = [(output.parent / file).resolve() for file in level["files"]]
    assert by_name(level)["Sign"]["model"]["file"] in level["files"]
    assert {"sign.gltf", "sign.png"} <= {file.name for file in files if file.is_file()}
    assert all(file.is_relative_to(output.parent) == bundle for file in files)
    assert {it.code for it in warnings} == ({"outside-file"} if bundle else set())


def test_defaults_are_filled_in_and_those_of_scripts_need_trust(tmp_path):
    source = "class Fan(diorama.Behavior):\n    power = diorama.Number(3, '')\n    reach = diorama.Number(5, '')\n"
    script = {"name": "Fan", "props": {"reach": 7, "note": "x"}}
    crate = node("Crate", "RigidBody3D", script=script, collider=box(1, 1, 1), mass=2, static=True, odd=1)
    path = write_project(tmp_path, scene(crate), source)
    crate = by_name(diorama.load(path, scripts=tmp_path))["Crate"]
    assert crate["script"]["props"] == {"power": 3, "reach": 7, "enabled": True, "note": "x"}
    assert (crate["props"]["friction"], crate["props"]["collider"]["offset"]) == (0.5, [0, 0, 0])
    assert (crate["changedProps"], crate["kept"]) == (["collider", "mass"], {"static": True, "odd": 1})
    assert by_name(diorama.load(path))["Crate"]["script"] == script | {"isKnown": False}
    (warning,) = diorama.export(path, tmp_path / "out.json", format="resolved")
    assert warning.code == "untrusted-scripts"


def test_an_asset_that_did_not_load_is_named_and_a_faulty_scene_is_refused(tmp_path):
    path = write(tmp_path / "a.scene.json", scene(node("Hero", "ModelInstance3D", model="gone.glb")))
    (warning,) = diorama.export(path, tmp_path / "out.json", format="resolved")
    assert warning.path == "/root/Hero" and "gone.glb" in warning.message
    write(path, scene(node("Wall", "StaticBody3D", collider=box(1, -1, 1))))
    with pytest.raises(diorama.SceneError, match="/root/Wall"):
        diorama.load(path)


def test_a_linked_level_is_listed_and_named_as_left_out(tmp_path):
    write(tmp_path / "b.scene.json", scene())
    flow = node("Flow", "Node", script={"name": "GameFlow", "props": {"nextScene": "b.scene.json"}})
    (warning,) = diorama.export(write(tmp_path / "a.scene.json", scene(flow)), tmp_path / "out/a", format="resolved")
    level = json.loads((tmp_path / "out/a").read_bytes())
    assert (level["linkedLevels"], level["files"]) == (["../b.scene.json"], []) and "b.scene.json" in warning.message


def test_a_prefab_is_expanded_and_also_stands_on_its_own(tmp_path):
    wire = {"signal": "timeout", "from": "Clock", "to": "Mesh", "handler": "queueFree"}
    write(tmp_path / "part.scene.json", scene(mesh(position=[0, 1, 0]), node("Clock", "Timer"), connections=[wire]))
    first, second = ({"name": name, "instance": "part.scene.json"} for name in "AB")
    second |= {"overrides": {"position": [5, 0, 0]}, "innerOverrides": {"Mesh": {"mesh": "sphere"}}}
    level = diorama.load(write(tmp_path / "a.scene.json", scene(first, second)))
    nodes = {it["path"]: it for it in level["nodes"]}
    (prefab,) = level["prefabs"]
    assert nodes["/root/A"]["prefab"] == nodes["/root/B"]["prefab"] == 0 and prefab["file"] == "part.scene.json"
    assert nodes["/root/B/Mesh"]["isInherited"] and nodes["/root/B/Mesh"]["world"]["position"] == [5, 1, 0]
    assert (nodes["/root/B/Mesh"]["props"]["mesh"], by_name(prefab)["Mesh"]["props"]["mesh"]) == ("sphere", "box")
    assert [it["from"] for it in level["connections"]] == ["/root/A/Clock", "/root/B/Clock"]
    assert len(level["meshes"]) == 2 and len(level["materials"]) == 1


def test_a_concave_polygon_comes_in_convex_pieces_that_cover_it():
    collider = {"shape": "polygon", "vertices": L_SHAPE, "oneWay": True}
    level = resolve_level(build(scene(node("L", "StaticBody2D", collider=collider), dimension=2)))
    (shape,) = by_name(level)["L"]["body"]["shapes"]
    assert np.ravel(np.add(shape["vertices"], shape["position"])) == pytest.approx(L_SHAPE, abs=1e-5)
    area = 0
    for piece in map(np.array, shape["pieces"]):
        edges = np.roll(piece, -1, axis=0) - piece
        (x, y), (next_x, next_y) = edges.T, np.roll(edges, -1, axis=0).T
        assert (x * next_y - y * next_x >= -1e-3).all()
        area += (piece[:, 0] * y - piece[:, 1] * x).sum() / 2
    assert area == pytest.approx(100 * 20 + 20 * 60) and shape["oneWay"]


def test_tiles_and_sprites_say_which_pixels_go_where(tmp_path):
    Image.new("RGBA", (54, 36)).save(tmp_path / "sheet.png")
    sheet = {"texture": "sheet.png", "tileSize": [16, 16], "margin": 1, "spacing": 2}
    tile_map = tiles(
        [[1, 0, 5 | FLIP_X | SWAP_AXES], [2, 2, 3]], origin=[-1, 0], oneWayTiles=[4], openTiles=[2], **sheet
    )
    frames = {"frameWidth": 18, "frameHeight": 18, "frame": 4, "animations": {"back": {"from": 2, "to": 0}}}
    hero = node("Hero", "AnimatedSprite2D", texture="sheet.png", anchor=[0.5, 1], **frames)
    level = diorama.load(write(tmp_path / "a.scene.json", scene(tile_map, hero, dimension=2)))
    nodes = by_name(level)
    found, sprite = nodes["Tiles"]["tiles"], nodes["Hero"]["sprite"]
    assert (found["cells"], found["flips"]) == ([[0, -1, 4], [1, 1, 2]], [[0, 0, 5], [0, 0, 0]])
    entries = level["tileSets"][found["tileSet"]]["tiles"]
    assert (entries[4]["file"], entries[4]["region"]) == ("sheet.png", [19, 19, 16, 16])
    assert [it["collision"] for it in entries[1:5]] == ["solid", "none", "solid", "oneWay"]
    rects = sorted((it["position"], it["size"], it["oneWay"]) for it in nodes["Tiles"]["body"]["shapes"])
    assert rects == [([-8, 8], [16, 16], False), ([0, 24], [32, 16], False), ([24, 2], [16, 4], True)]
    assert (sprite["region"], sprite["bounds"]) == ([18, 18, 18, 18], [-9, -18, 18, 18])
    assert sprite["animations"]["back"]["frames"] == [2, 1, 0]


def surface_points(shape, level):
    """Returns points on a 3D shape's surface in its own space, each with the direction to come at it from."""
    kind = shape["type"]
    if kind == "heightfield":
        rows = np.array(shape["heights"])
        return [([shape["size"][0] / 4, rows[1, 3], -shape["size"][1] / 4], [0, 1, 0])]
    if kind in ("convex", "trimesh"):
        data = level["meshes"][shape["mesh"]]
        a, b, c = np.array(data["vertices"])[data["triangles"][0]]
        return [((a + b + c) / 3, np.cross(b - a, c - a))]
    if kind == "box":
        return [(axis * shape["size"] / 2, axis) for axis in np.eye(3)]
    top = shape.get("height", 0) / 2 + (0 if kind == "cylinder" else shape["radius"])
    return [([0, top, 0], [0, 1, 0]), ([shape["radius"], 0, 0], [1, 0, 0])]


angles, offsets = (st.lists(st.integers(-limit, limit), min_size=3, max_size=3) for limit in (180, 3))
scales = st.lists(st.sampled_from([-2, 0.5, 1, 3]), min_size=3, max_size=3)
PARTS = [{"shape": "capsule", "radius": 0.3, "height": 2, "offset": [5, 0, 0], "rotation": [0, 0, 40]}, box(1, 2, 3)]
COLLIDERS = [
    box(1, 2, 3),
    {"shape": "sphere", "radius": 0.7},
    {"shape": "cylinder", "radius": 0.5, "height": 3},
    {"shape": "convex", "vertices": [0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 1]},
    {"shape": "trimesh", "vertices": [0, 0, 0, 2, 0, 0, 0, 3, 0], "indices": [0, 1, 2]},
    {"shape": "compound", "parts": PARTS},
    {"shape": "heightfield"},
]


@given(st.sampled_from(COLLIDERS), angles, angles, offsets, scales)
def test_a_ray_at_a_resolved_shape_stops_where_it_does_in_the_engine(collider, outer_turn, turn, offset, scale):
    land = node("Land", "Terrain3D", size=[8, 12], resolution=5, maxHeight=1, scale=scale)
    body = node("Body", "StaticBody3D", land, collider=collider | {"offset": offset}, rotation=turn, position=offset)
    tree = build(scene(node("Group", "Node3D", body, rotation=outer_turn, scale=scale)))
    level = resolve_level(tree)
    body = by_name(level)["Body"]["body"]
    with closing(PhysicsWorld(tree, simulate=False)) as physics:
        for shape in body["shapes"]:
            matrix = matrix_of(body) @ matrix_of(shape)
            for point, outward in surface_points(shape, level):
                target, direction = transform_points(matrix, np.array(point)), matrix[:3, :3] @ outward
                hit = physics.cast_ray(target + direction / np.linalg.norm(direction) / 4, -direction, 1)
                assert hit.point == pytest.approx(target, abs=0.005)


@given(angles, angles, offsets, scales, scales)
def test_placements_keep_bodies_unscaled_and_everything_where_it_is_drawn(outer_turn, turn, offset, outer, scale):
    body = node("Body", "StaticBody3D", mesh(position=offset, rotation=turn), collider=box(1, 1, 1), position=offset)
    body["props"] |= {"rotation": turn, "scale": scale}
    group = node(
        "Group", "MeshInstance3D", node("Plain", "Node", body), mesh("Other"), rotation=outer_turn, scale=outer
    )
    nodes = resolve_level(build(scene(group)))["nodes"]
    placed, exported = placements(nodes), {None: np.eye(4)}
    for it in nodes:
        matrix, own_drawing = placed[it["path"]]
        exported[it["path"]] = exported[it["parent"]] @ (matrix_of(it["local"]) if matrix is None else matrix)
        drawn = exported[it["path"]] @ (np.eye(4) if own_drawing is None else own_drawing)
        assert drawn == pytest.approx(world_matrix_of(it), abs=1e-3)
        if "body" in it:
            assert exported[it["path"]] == pytest.approx(matrix_of(it["body"]), abs=1e-4)


@pytest.mark.parametrize("name", ["contraption", "meadow_run/meadow_run"])
def test_a_scene_exports_the_same_bytes_twice(name, tmp_path):
    for output in ("a.json", "b.json"):
        diorama.export(resources.ROOT / f"examples/{name}.scene.json", tmp_path / output, format="resolved")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
