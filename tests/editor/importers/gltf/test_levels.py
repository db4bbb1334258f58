import copy
import math

import numpy as np
import pytest

import diorama
from diorama.editor.importers.gltf import shapes
from diorama.editor.importers.source import Limit
from diorama.runtime.geometry import rotations
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.gltf_source import GltfSource

BODY = "OMI_physics_body"
BOX = {"type": "box", "box": {"size": [1, 2, 3]}}
SQUARE_SHAPE = {"type": "trimesh", "trimesh": {"mesh": 0}}


class Level(GltfSource):
    """Starts with no nodes. Mesh 0 is a square."""

    def __init__(self):
        super().__init__()
        self.header |= {"nodes": [], "scenes": [{"nodes": []}]}

    def put(self, name, parent=None, **entry):
        index = self.add("nodes", name=name, **entry)
        siblings = self.header["scenes"][0]["nodes"] if parent is None else self.header["nodes"][parent]["children"]
        siblings.append(index)
        self.header["nodes"][index].setdefault("children", [])
        return index

    def listed(self, extension, kind, entry):
        entries = self.header.setdefault("extensions", {}).setdefault(extension, {}).setdefault(kind, [])
        entries.append(entry)
        return len(entries) - 1

    def physics(self, name, parent=None, entry=None, **keys):
        return self.put(name, parent, extensions={BODY: keys}, **entry or {})

    def shape(self, shape, **keys):
        return {"shape": self.listed("OMI_physics_shape", "shapes", shape), **keys}

    def light(self, name, parent=None, entry=None, **light):
        index = self.listed("KHR_lights_punctual", "lights", light)
        return self.put(name, parent, extensions={"KHR_lights_punctual": {"light": index}}, **entry or {})

    def imported(self, folder):
        problems = diorama.import_file(self.save(folder / "level.gltf"), folder / "out/level.scene.json")
        self.notes = "\n".join(it.message for it in problems)
        self.tree = open_valid_tree(folder / "out/level.scene.json")
        return lambda name: self.tree.find(f"%{name}")


def drawn_corners(tree):
    """Returns the world corners of each triangle, and the side that it faces, in one order."""
    triangles = []
    for node in tree.root.walk():
        if visual := node.visual():
            mesh = visual.mesh.transformed(node.world_matrix)
            triangles.append(mesh.vertices[mesh.triangles])
    return in_order(np.concatenate(triangles))


def in_order(corners):
    facing = rotations.normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    rows = np.hstack([corners.mean(axis=1), facing])
    return rows[np.argsort(rows[:, 0])]


@pytest.mark.parametrize("seed", range(5))
def test_meshes_and_colliders_stay_in_place_under_any_scale_shear_and_mirroring(tmp_path, seed):
    level, random, nodes = Level(), np.random.default_rng(seed), [None]
    for number in range(10):
        pose = {
            "translation": random.normal(size=3).tolist(),
            "rotation": rotations.normalized(random.normal(size=4)).tolist() if number % 3 else [0, 0, 0, 1],
            "scale": (random.uniform(0.5, 2, 3) * random.choice([1, 1, -1], 3)).tolist(),
        }
        name = f"N{number}{random.choice(['', '-col'])}"
        nodes.append(level.put(name, nodes[random.integers(len(nodes))], mesh=0, **pose))
    level.imported(tmp_path)
    whole = level.read()
    assert np.allclose(drawn_corners(level.tree), in_order(whole.vertices[whole.triangles]), atol=2e-3)
    assert len({it.visual().mesh for it in level.tree.root.walk() if it.visual()}) == 1
    with diorama.start(tmp_path / "out/level.scene.json") as game:
        for part in (it for it in whole.parts if it.name.endswith("-col")):
            centre, normal = np.split(in_order(whole.vertices[whole.triangles[part.ranges[0][:1]]])[0], 2)
            assert game.tree.physics.cast_ray(centre + normal * 0.01, -normal, 0.02)


@pytest.mark.parametrize(
    ("name", "title", "kind", "shape", "is_drawn"),
    [
        ("Wall-col", "Wall", "StaticBody3D", "trimesh", True),
        ("Wall_COL.001", "Wall_001", "StaticBody3D", "trimesh", True),
        ("Wall-convcol", "Wall", "StaticBody3D", "convex", True),
        ("Wall-colonly", "Wall", "StaticBody3D", "trimesh", False),
        ("Wall-convcolonly", "Wall", "StaticBody3D", "convex", False),
        ("Wall-rigid", "Wall", "RigidBody3D", "convex", True),
    ],
)
def test_godots_suffixes_make_bodies(tmp_path, name, title, kind, shape, is_drawn):
    level = Level()
    level.put(name, mesh=0)
    body = level.imported(tmp_path)(title)
    assert (body.type_name, body.shape().shape.name, body.children[0].visible) == (kind, shape, is_drawn)


def test_a_name_that_only_looks_like_a_suffix_is_kept_and_noimp_is_named(tmp_path):
    level = Level()
    level.put("Protocol", mesh=0)
    level.put("Inner", level.put("Sketch-noimp"), mesh=0)
    level.put("Empty-col")
    find = level.imported(tmp_path)
    assert [it.name for it in level.tree.root.children] == ["Protocol", "Empty-col", "Sun"]
    assert find("Protocol").type_name == "ModelInstance3D"
    assert "Sketch-noimp" in level.notes and "Empty-col" in level.notes and "given a sun" in level.notes


def test_a_body_gathers_the_shapes_under_it_with_its_motion_surface_and_layers(tmp_path):
    level = Level()
    ice = level.listed(BODY, "physicsMaterials", {"dynamicFriction": 0.1, "restitution": 0.3})
    layers = level.listed(BODY, "collisionFilters", {"collisionSystems": ["props"], "notCollideWithSystems": ["props"]})
    motion = {"type": "dynamic", "mass": 5, "linearVelocity": [1, 0, 0], "gravityFactor": 2}
    cart = level.physics("Cart", entry={"scale": [2, 2, 2]}, motion=motion)
    level.physics("Bed", cart, collider=level.shape(BOX, physicsMaterial=ice, collisionFilter=layers))
    for keys in ({"radius": 0.25, "height": 2}, {"radiusTop": 0.25, "radiusBottom": 0.25, "height": 1.5}):
        level.physics(
            "Pole", cart, {"translation": [0, 1, 0]}, collider=level.shape({"type": "capsule", "capsule": keys})
        )
    level.physics("Bell", cart, trigger=level.shape({"type": "sphere"}))
    find = level.imported(tmp_path)
    cart = find("Cart")
    assert (cart.mass, cart.gravity_scale, cart.friction, cart.restitution) == (5, 2, 0.1, 0.3)
    assert (cart.linear_velocity, cart.collision_layer, cart.collision_mask) == ((1, 0, 0), ("props",), ("default",))
    bed, *poles = cart.collider["parts"]
    assert bed["size"] == (2, 4, 6)
    assert [(it["radius"], it["height"], it["offset"]) for it in poles] == [(0.5, 3, (0, 2, 0))] * 2
    assert [(it.type_name, it.collider["radius"]) for it in cart.children] == [("Area3D", 1)]


@pytest.mark.parametrize(("kind", "bodies", "note"), [("static", 4, ""), ("dynamic", 1, "now hulls")])
def test_more_shapes_than_a_collider_holds(tmp_path, kind, bodies, note):
    level = Level()
    body = level.physics("Many", motion={"type": kind})
    for number, shape in enumerate([*[BOX] * 40, SQUARE_SHAPE]):
        level.physics("Shape", body, {"translation": [2 * number, 0, 0]}, collider=level.shape(shape))
    colliders = [it.collider for it in level.imported(tmp_path)("Many").walk()]
    assert (len(colliders), sum(len(it.get("parts", [it])) for it in colliders)) == (bodies, 41)
    assert note in level.notes


def test_lights_and_cameras_keep_their_aim(tmp_path):
    level, down = Level(), [-(0.5**0.5), 0, 0, 0.5**0.5]
    rig = level.put("Rig", translation=[5, 0, 0], rotation=down, scale=[2, 2, 2])
    level.put("Under", level.light("Sun", rig, type="directional", intensity=3 * 683))
    cone = {"innerConeAngle": 0.25, "outerConeAngle": 0.5}
    level.light("Spot", rig, type="spot", intensity=6830, color=[1, 0.2159, 0], range=9, spot=cone)
    level.put("Eye", rig, camera=level.add("cameras", perspective={"yfov": math.pi / 4, "znear": 0.5}))
    find = level.imported(tmp_path)
    sun, spot, eye = find("Light"), find("Spot"), find("Eye")
    assert np.allclose(sun.world_matrix[:3, 3], (0, 12, 0), atol=1e-3) and sun.intensity == 3
    assert np.allclose(find("Under").world_matrix[:3, 3], (5, 0, 0))
    assert (spot.intensity, spot.color, spot.range) == (10, "#ff8000", 9)
    assert spot.cone_angles == pytest.approx((0.25, 0.5), abs=1e-4)
    assert np.allclose(spot.world_matrix[:3, 2], (0, 2, 0)) and (eye.fov, eye.near) == (45, 0.5)
    assert "divided by 683" in level.notes


def test_extras_become_custom_properties(tmp_path):
    level = Level()
    extras = {
        "hp": 3,
        "boss": True,
        "say": "$hi",
        "at": [1, 2],
        "tags": ["a", "b"],
        "ai": {"range": 4},
        "odd": [1, "a"],
    }
    level.put("Orc", extras=extras, mesh=0)
    level.mesh["extras"] = {"hp": 1, "lod": 2}
    level.header["scenes"][0]["extras"] = "night"
    level.imported(tmp_path)
    root, orc = diorama.load(tmp_path / "out/level.scene.json")["nodes"][:2]
    expected = {"hp": 3, "lod": 2, "boss": True, "say": "$hi", "ai.range": 4, "odd": '[1, "a"]'}
    assert dict(orc["customProperties"]) == expected | {"at": [1, 2], "tags": ["a", "b"]}
    assert dict(root["customProperties"]) == {"extras": "night"}


def rich_level():
    level = Level()
    level.put("Door-convcol", mesh=0, extras={"key": [1, 2]}, extensions={"KHR_node_visibility": {"visible": False}})
    lift = level.physics("Lift", motion={"type": "kinematic"})
    level.physics("Odd", lift, collider=level.shape({"type": "torus"}))
    level.physics("Egg", lift, {"scale": [1, 2, 1]}, collider=level.shape({"type": "sphere", "sphere": {"radius": 1}}))
    level.physics("Ball", motion={"type": "dynamic", "centerOfMass": [0, 1, 0]}, collider=level.shape(SQUARE_SHAPE))
    level.physics("Zone", trigger={"nodes": [0]})
    level.light("Spot", type="spot", intensity=2, spot={"outerConeAngle": 0.5})
    level.put("Map", camera=level.add("cameras", orthographic={"znear": 0, "zfar": 9}))
    level.add("scenes", name="Cellar")
    level.clip("translation", [0, 1], [[0, 0, 0], [0, 1, 0]], name="Open")
    level.header |= {
        "extensionsUsed": ["ACME_fog", "KHR_node_visibility"],
        "extensionsRequired": ["KHR_node_visibility"],
    }
    return level


def test_all_that_is_not_carried_is_named(tmp_path):
    level = rich_level()
    door = level.imported(tmp_path)("Door")
    assert not door.visible and door.children[0].loaded and not list(door.children[0].check())
    words = (
        "kinematic",
        "(Odd)",
        "unevenly",
        "hollows",
        "Centres of mass",
        "no shape",
        "(Map)",
        "Cellar",
        "Open",
        "ACME",
    )
    assert [it for it in words if it not in level.notes] == []


def places_in(value, at=()):
    yield at
    for key, entry in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from places_in(entry, (*at, key))


@pytest.mark.parametrize("tries", [25, pytest.param(1000, marks=pytest.mark.long)])
def test_a_damaged_level_gives_a_valid_scene_or_an_error(tmp_path, tries):
    level, random = rich_level(), np.random.default_rng(tries)
    whole = level.header
    places = [at for at in places_in(whole) if at and at[0] in ("nodes", "extensions", "cameras", "scenes", "asset")]
    values = [None, -1, 0, 1, 0.5, 1e9, 1e30, 1e-30, math.nan, "", "\ud800/..", [], {}, True, [0, 0, 0], [1e9] * 3]
    for _ in range(tries):
        holder = level.header = copy.deepcopy(whole)
        *steps, last = places[random.integers(len(places))]
        for step in steps:
            holder = holder[step]
        holder[last] = values[random.integers(len(values))]
        try:
            level.imported(tmp_path)
        except diorama.SceneError as error:
            assert "level.gltf: error" in str(error), (steps, last, holder[last])


def test_limits_refuse_and_write_nothing(tmp_path, monkeypatch):
    deep, parent = Level(), None
    for _ in range(120):
        parent = deep.put("Step", parent)
    with pytest.raises(diorama.SceneError, match="more than 100 deep"):
        deep.imported(tmp_path)
    monkeypatch.setattr(shapes, "MESH_CORNERS", Limit(5, "corners"))
    with pytest.raises(diorama.SceneError, match="more than 5 corners"):
        rich_level().imported(tmp_path)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("suffix", ["-col", "-convcol"])
def test_the_collider_of_a_sheared_mesh_is_not_said_to_differ_from_it(tmp_path, suffix):
    level = Level()
    turn = rotations.from_euler((0, 0, 45))
    level.put(f"Wall{suffix}", level.put("Stretch", scale=[6, 1, 1]), mesh=0, rotation=list(turn), scale=[1, 3, 1])
    level.imported(tmp_path)
    assert not diorama.check(tmp_path / "out/level.scene.json")
