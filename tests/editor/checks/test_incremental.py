"""After an edit, only the nodes near it are checked again, and the results are those of a full check."""

import contextlib
import itertools
import os
import random

import numpy as np
import pytest

from diorama.editor.checks import built_in_checks, check_world
from diorama.editor.checks.check import Check
from diorama.editor.checks.checker import SceneChecker
from diorama.editor.checks.incremental import IncrementalChecker
from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.rows import rows_of
from diorama.editor.operations import duplicate, hierarchy
from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.scene.json_address import MISSING
from tests.editor.document.test_random_edits import random_value
from tests.support import models
from tests.support.documents import trigger_connection
from tests.support.scenes import ACTIONS, change, mesh, node, scene, write
from tests.support.spaces import SPACE_3D

SEEDS = int(os.environ.get("DIORAMA_SEEDS", 4))
AUTO = {"shape": "auto"}
NAMES = ["Post", "Bob", "Ball", "Purse", "Shelf", "Shot", "Lamp", "Other"]
CHECKS_IN_2D = {"scaled-body", "starts-inside", "no-collider", "collider-differs", "anchors-apart", "outside-limits"}
FORMAT_CODES = {"duplicate-name", "duplicate-uid", "missing-node", "missing-action", "unknown-handler", "no-wallet"}


def script(name, **props):
    return {"name": name, "props": props}


def part(space, rng):
    """Returns a prefab with a connection, whose nodes' names and places vary."""
    lamp = space.body(rng.choice(["Lamp", "Other"]), "RigidBody", (rng.randint(0, 2), 0), space.ball(0.5))
    plate = space.body("Plate", "Area", (0, 0), space.ball(0.5))
    route = node("Route", "Node", script=script("MoveTo", to=space.vector(0, 4)))
    return space.scene(lamp | {"uid": "lamp"}, plate, route, connections=[trigger_connection("Plate", "Lamp")])


def troubled_level(space):
    d = space.dimension

    def joint(name, kind, target, **props):
        return node(name, f"Joint{d}D", type=kind, target=target, **props)

    def ball(name, at, *children, **props):
        return space.body(name, "RigidBody", at, space.ball(0.5), *children, **props)

    drawn = mesh(size=[3, 1, 1]) if d == 3 else node("Mesh", "ColorRect2D")
    art = node("Art", "ModelInstance3D", model="$art") if d == 3 else node("Art", "Sprite2D", texture="$art")
    nodes = [
        space.floor(),
        space.block("Post", (0, 2), (1, 1)) | {"uid": "twin"},
        ball("Bob", (0.5, 2), joint("Hinge", "revolute", "%Post", limits=[20, 90])) | {"uid": "twin"},
        ball("Lift", (3, 2), joint("Slide", "prismatic", "../../Post", axis=space.vector(0, 1), motorSpeed=0.01)),
        node("Group", f"Node{d}D", ball("Ball", (1, 0.2)), ball("Ball", (1.5, 0.4)), scale=[2] * d),
        space.body("Wall", "StaticBody", (2, 1), space.box(1, 3), drawn),
        space.body("Walker", "CharacterBody", (2, 0.2), space.ball(0.5)),
        node("Ghost", f"StaticBody{d}D"),
        node("Purse", "Node"),
        space.block("Fence", (9, 9), (1, 1), collisionMask=["defualt"]),
        space.body("Coin", "Area", (0, 4), space.ball(0.5), script=script("Pickup", wallet="%Purse")),
        node("Shelf", "Node", ball("Shot", (0, 0)), script=script("PrefabShelf")),
        node("Gun", f"Node{d}D", script=script("Turret", shelf="/root/Shelf", prefab="Shot", arc="high")),
        node("Nest", f"Node{d}D", ball("Egg", (0, 0)), script=script("Spawner", prefab="Egg")),
        node("Saddle", "Node", script=script("Mount", rider="%Lamb")),
        node("Tram", f"Node{d}D", node("Stop", f"Node{d}D"), script=script("PathFollow", path=".")),
        node("Lever", f"Node{d}D", script=script("Interactable")),
        ball("Crate", (4, 4), art, node("Cracks", "Node", script=script("Shatter"))),
        {"name": "Part", "instance": "part.scene.json", "innerOverrides": {"Lamp": {"mass": 2}, "Gone": {"mass": 3}}},
    ]
    if d == 3:
        cloud = np.random.default_rng(0).normal(size=(300, 3))
        rock = {"shape": "convex", "vertices": (cloud / np.linalg.norm(cloud, axis=1)[:, None]).ravel().tolist()}
        tent = {"shape": "trimesh", "vertices": [0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0], "indices": [0, 1, 3, 0, 3, 2]}
        keys = [{"time": 0, "value": [0, 0, 0]}, {"time": 1, "value": [0, 1, 0]}]
        rise = {"length": 1, "tracks": [{"target": "..", "property": "position", "keys": keys}]}
        engine = node("Engine", "Vehicle3D", wheels=[{"position": [0, 0, 0]}])
        nodes += [
            ball("Wheel", (5, 2), joint("Axle", "revolute", "%Car", axis=[1, 0, 0]), rotation=[0, 0, 90]),
            ball("Car", (6, 2), engine),
            ball("Player", (7, 2), node("Legs", "CharacterController3D")),
            space.body("Pair", "StaticBody", (0, 5), AUTO, mesh("A", mesh="cylinder", scale=[1, 1, 2]), mesh("B")),
            space.body("Arch", "RigidBody", (-3, -0.2), AUTO, node("Model", "ModelInstance3D", model="art.glb")),
            space.body("Rock", "StaticBody", (-9, 5), rock),
            space.body("Tent", "RigidBody", (-6, 5), tent),
            node("Hill", "Terrain3D", size=[16, 16], maxHeight=0.5),
            ball("Hiker", (3, 9), snapToGround=0.25),
            ball("Buoy", (9, 2), script=script("Buoyancy"), buoyancy=1),
            node("Eye", "Camera3D", script=script("ChaseCamera", target="%Car")),
            node("Gem", "Node3D", script=script("Pickup")),
            node("Boss", "Node", script=script("Phases")),
            node("Sign", "UiText"),
            node("Clips", "AnimationPlayer", clips={"Rise": rise}),
        ]
    assets = {"art": {"type": "model", "url": "art.glb"} if d == 3 else {"type": "image", "url": "art.png"}}
    wires = [trigger_connection("Coin", "%Bob"), trigger_connection("Coin", "Purse")]
    return space.scene(*nodes, assets=assets, connections=wires)


def random_edit(rng, space, edited_scene):
    document, tree, folder = edited_scene.document, edited_scene.tree, edited_scene.document.path.parent
    target, other = rng.choices(list(tree.root.walk()), k=2)
    own = rng.choice([it for it in tree.root.walk() if not it.key.inner])

    def set_prop(on, address, value):
        gesture = edited_scene.edit([on], address, "Change")
        gesture.update(value)
        rng.choice([gesture.commit] * 4 + [gesture.cancel])()

    def set_key(handle, address, value):
        with document.begin("Change") as transaction:
            transaction.set(handle, address, value)

    def change_any_prop():
        row = rng.choice([row for row in rows_of(tree, target) if row.supports_multi_edit])
        if edited_scene.can_edit(target, row.address):
            set_prop(target, row.address, random_value(rng, row, target))

    def move():
        place = space.vector(rng.uniform(0, 3), rng.uniform(0, 2))
        set_prop(rng.choice(tree.of_type(Spatial)), ("props", "position"), place)

    def change_a_joint():
        for joint in rng.sample(tree.of_type(Joint), k=min(1, len(tree.of_type(Joint)))):
            prop, value = rng.choice([("collide", not joint.collide), ("target", f"%{other.name}")])
            set_prop(joint, ("props", prop), value)

    def move_without_following_paths():
        if own.parent and not other.key.inner and own not in other.self_and_ancestors():
            with document.begin("Move") as transaction:
                transaction.move(own.key.handle, other.key.handle, 0)

    def reload_the_prefab():
        write(folder / "part.scene.json", part(space, rng))
        edited_scene.reload_prefabs()

    def replace_the_art():
        if rng.random() < 0.3:
            (folder / "art.glb").write_text("not a model")
            (folder / "art.png").write_text("not an image")
        else:
            save_art(folder)
        tree.assets.reload_changed()

    edits = [
        *[change_any_prop, move] * 4,
        change_a_joint,
        lambda: set_key(own.key.handle, ("name",), rng.choice(NAMES)),
        lambda: set_key(own.key.handle, ("uid",), rng.choice(["twin", "other", MISSING])),
        lambda: set_key(own.key.handle, ("script",), rng.choice([script("Wallet"), script("Shatter"), MISSING])),
        lambda: set_key(own.key.handle, ("props", "colour"), rng.choice(["red", MISSING])),
        lambda: set_key(SCENE_HANDLE, ("physics", "gravity"), space.vector(0, rng.choice([-10, 0, 10]))),
        lambda: set_key(SCENE_HANDLE, ("input", "interact"), rng.choice([ACTIONS["jump"], MISSING])),
        lambda: set_key(SCENE_HANDLE, ("connections",), [trigger_connection("Coin", rng.choice(NAMES))]),
        lambda: hierarchy.rename(edited_scene, target, rng.choice(NAMES)),
        lambda: hierarchy.reparent(edited_scene, [target], other, None),
        lambda: hierarchy.delete(edited_scene, [target]),
        lambda: duplicate.duplicate(edited_scene, [target]),
        move_without_following_paths,
        reload_the_prefab,
        replace_the_art,
        lambda: tree.assets.deliver_loaded(wait=True),
        *[document.undo] * 5,
        document.redo,
    ]
    with contextlib.suppress(EditError):
        rng.choice(edits)()


def save_art(folder):
    models.save(folder / "art.glb", models.arch())
    models.save_image(folder / "art.png")


class CountsBodies(Check):
    """Looks at the whole scene, and does not say so."""

    id = "counts-bodies"
    node_type = Joint

    def warning(self, joint, physics):
        return f"The bodies are {sum(body.position[0] for body in joint.tree.of_type(Body)):.2f} to the right in all."


def finish(checker):
    for _ in checker.update():
        pass
    return checker.diagnostics


@pytest.mark.parametrize("seed", range(SEEDS))
def test_interrupted_updates_after_random_edits_equal_a_full_check(qapp, space, seed, tmp_path):
    rng = random.Random(seed)
    save_art(tmp_path)
    write(tmp_path / "part.scene.json", part(space, rng))
    assets = AssetLibrary()
    assets.enable_background_loading()
    edited_scene = EditedScene.open(write(tmp_path / "a.scene.json", troubled_level(space)), assets)
    with contextlib.closing(assets), contextlib.closing(edited_scene):
        checks = built_in_checks()
        checker = IncrementalChecker(edited_scene.physics, checks)
        finish(checker)
        assets.deliver_loaded(wait=True)
        codes = {it.diagnostic.code for it in finish(checker)}
        checks_in_3d = {check.id for check in checks} - {"collider-in-parallax"}
        assert codes >= FORMAT_CODES | (checks_in_3d if space.dimension == 3 else CHECKS_IN_2D)
        for step in range(120):
            random_edit(rng, space, edited_scene)
            if rng.random() < 0.05:
                checks.remove(CountsBodies.id) if CountsBodies.id in checks else checks.add(CountsBodies())
            if rng.random() < 0.4:
                list(itertools.islice(checker.update(), int(2 ** rng.uniform(0, 9))))
            else:
                assert finish(checker) == check_world(edited_scene.physics, checks=checks), f"after edit {step}"


def rename_without_following_paths(edited_scene, path, name):
    with edited_scene.document.begin("Rename") as transaction:
        transaction.set(edited_scene.tree.find(path).key.handle, ("name",), name)


@pytest.mark.parametrize(
    ("make_edit", "code"),
    [
        (lambda it: change(it, "Hill", "position", [0, 20, 0]), "starts-inside"),
        (lambda it: hierarchy.delete(it, [it.tree.find("Prop/Mesh")]), "no-collider"),
        (lambda it: rename_without_following_paths(it, "Hill", "Post"), "starts-inside"),
    ],
    ids=["a terrain lifts a body into a roof", "a body loses its mesh", "a joint's target becomes ambiguous"],
)
def test_an_indirect_effect_of_an_edit_is_found(edit, make_edit, code):
    pin = node("Pin", "Joint3D", target="%Post")
    level = scene(
        node("Hill", "Terrain3D", resolution=4, maxHeight=0.1),
        SPACE_3D.body("Hiker", "RigidBody", (0, 0), SPACE_3D.ball(0.5), snapToGround=1),
        SPACE_3D.block("Roof", (0, 21), (4, 4)),
        SPACE_3D.body("Prop", "StaticBody", (9, 0), AUTO, mesh()),
        SPACE_3D.block("Post", (20, 0), (1, 1)),
        SPACE_3D.body("Bob", "RigidBody", (20, 0), SPACE_3D.ball(0.5), pin),
    )
    edited_scene = edit(level)
    checker = IncrementalChecker(edited_scene.physics, built_in_checks())
    assert finish(checker) == []
    make_edit(edited_scene)
    assert code in [it.diagnostic.code for it in finish(checker)]
    assert checker.diagnostics == check_world(edited_scene.physics)


@pytest.fixture
def rechecked(edit, space, monkeypatch):
    """Gives a checked row of 200 bodies, and a function that returns the names of the nodes that an update checks."""
    rope = node("Rope", f"Joint{space.dimension}D", type="rope", target="%B150")
    row = [space.body(f"B{n}", "RigidBody", (3 * n, 0), space.ball(0.5), *[rope] * (n == 9)) for n in range(200)]
    edited_scene = edit(space.scene(*row))
    seen = set()

    def spy(method):
        return lambda self, *arguments: seen.add(arguments[-1].name) or method(self, *arguments)

    for name in ("check_node", "check_references", "run_check"):
        monkeypatch.setattr(SceneChecker, name, spy(getattr(SceneChecker, name)))
    checker = IncrementalChecker(edited_scene.physics, built_in_checks())

    def update():
        seen.clear()
        finish(checker)
        return seen - {"Level"}

    assert len(update()) == 201
    return edited_scene, update


def test_one_edit_rechecks_only_the_node_what_it_overlaps_and_what_refers_to_it(rechecked, space):
    edited_scene, update = rechecked
    assert update() == set()
    change(edited_scene, "B50", "mass", 3)
    assert update() == {"B50"}
    change(edited_scene, "B50", "position", space.vector(3 * 70, 0.5))
    assert update() == {"B50", "B70"}
    change(edited_scene, "B50", "position", space.vector(3 * 50, 0))
    assert update() == {"B50", "B70"}
    change(edited_scene, "B150", "mass", 3)
    assert update() == {"B150", "Rope"}
    hierarchy.rename(edited_scene, edited_scene.tree.find("B20"), "Ball")
    assert update() == {"Ball"}
    hierarchy.delete(edited_scene, [edited_scene.tree.find("B150")])
    assert update() == {"B9", "Rope"}


def test_the_element_limit_follows_edits(edit, monkeypatch):
    monkeypatch.setattr("diorama.editor.checks.checker.MAX_ELEMENTS", 100)
    edited_scene = edit(scene(*(node(f"T{n}", "Terrain3D", resolution=4) for n in range(2))))
    checker = IncrementalChecker(edited_scene.physics, built_in_checks())
    assert finish(checker) == []
    change(edited_scene, "T1", "resolution", 10)
    assert [it.diagnostic.code for it in finish(checker)] == ["too-large"]
    edited_scene.document.undo()
    assert finish(checker) == []
