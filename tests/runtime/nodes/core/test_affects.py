"""Each field says what it affects: enough that nothing goes stale, and not so much that a write disturbs physics."""

from contextlib import closing

import numpy as np
import pytest

from diorama.runtime.game.stage import Stage
from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.fields.containers import ListOf, Record
from diorama.runtime.scene.fields.grids import EncodedGrid, PackedGrid
from diorama.runtime.scene.fields.numbers import Interval, Number, Vector
from diorama.runtime.scene.fields.references import FileReference
from tests.support import models
from tests.support.fields import changed_value
from tests.support.scenes import advance, build, node, scene

SMALL = {"resolution": 5, "count": 3, "area": [2, 2]}


def another_value(field, value, model_file):
    """Returns a different value for a prop, or None for a kind of prop that is neither drawn nor solid."""
    if (changed := changed_value(field, value)) is not None:
        return changed
    if isinstance(field, Vector) and not isinstance(field, Interval):
        return [field.clamp(part + 2) for part in value]
    if isinstance(field, Record):
        return {name: another_value(it, value[name], model_file) for name, it in field.fields.items()}
    if isinstance(field, PackedGrid):
        return EncodedGrid.from_cells(np.arange(1, 10).reshape(3, 3))
    if isinstance(field, ListOf) and isinstance(field.item, Number):
        return [1 if field.name == "openTiles" else 3]
    if isinstance(field, FileReference) and field.asset_type == "model":
        return str(model_file)
    return None


def drawn_and_solid(stage):
    colliders = stage.physics.colliders
    wireframes = [colliders.wireframe_segments(it.node).round(4).tolist() for it in colliders]
    layer_sets = list(colliders.layer_sets)  # a row's index in this depends on what the world has held before
    paints = (paint for rows in colliders.wireframes.rows().values() for paint in rows["paint"].tolist())
    colors = sorted((paint[:5], layer_sets[int(paint[5])]) for paint in paints)
    paint = sorted((key[1:], rows["paint"].tobytes()) for key, rows in stage.draw_list.meshes.rows().items())
    bounds = sorted(stage.draw_list.world_bounds().round(4).tolist())
    masses = [round(stage.physics.mass_of(it.node), 4) for it in colliders]
    order = stage.draw_list.draw_order.tolist() if stage.tree.dimension == 2 else None
    return wireframes, colors, paint, bounds, masses, order


@pytest.mark.parametrize("kind", [it for it in BUILT_IN_TYPES if issubclass(it, Spatial)], ids=lambda it: it.__name__)
def test_after_setting_any_prop_the_stage_equals_a_new_one(kind, tmp_path):
    models.save(tmp_path / "arch.glb", models.arch())
    props = kind.initial_editor_props | {name: value for name, value in SMALL.items() if name in kind.fields}
    raw = node("It", kind.__name__, **props)
    if not issubclass(kind, Body):
        raw = node("Holder", f"StaticBody{kind.dimension}D", raw, collider={"shape": "auto"})
    tree = build(scene(raw, node("Last", "Node"), dimension=kind.dimension))
    target = tree.find("%It")
    with closing(PhysicsWorld(tree, simulate=False)) as physics:
        stage = Stage(physics, editing=False)
        for name, field in kind.fields.items():
            old = target.get(name)
            if (value := another_value(field, old, tmp_path / "arch.glb")) is None:
                continue
            drawn_and_solid(stage)
            target.set(name, value)
            with closing(PhysicsWorld(tree, simulate=False)) as new_physics:
                assert drawn_and_solid(stage) == drawn_and_solid(Stage(new_physics, editing=False)), name
            if (name, value) in (("visible", False), ("solid", False), ("enabled", False)):
                target.set(name, old)  # or the later props would have nothing to show


def swing(play, space, joint_type, disturb):
    joint = node("Joint", f"Joint{space.dimension}D", type=joint_type, target="/root/Pivot")
    if joint_type == "revolute":
        joint["props"] |= {"anchor": space.vector(-2, 0)} | ({"axis": [0, 0, 1]} if space.dimension == 3 else {})
    bob = space.body("Bob", "RigidBody", (2, 5), space.ball(0.2), joint, script={"name": "Health"})
    game = play(space.scene(space.block("Pivot", (0, 5), (0.1, 0.1)), bob))
    for _ in range(180):
        disturb(game.tree.find("Bob"))
        advance(game, 1)
    return space.where(game.tree.find("Bob"))


@pytest.mark.parametrize("joint_type", ["revolute", "rope"])
@pytest.mark.parametrize(
    "disturb",
    [
        lambda bob: bob.behavior.set("max", 50),
        lambda bob: bob.set("renderOrder", 1),
        lambda bob: bob.set("scale", (2, 2)),
        lambda bob: bob.set("friction", bob.friction + 0.001),
        lambda bob: bob.set("mass", 1),
        lambda bob: bob.parent.children[0].set("restitution", abs(bob.position[0]) % 1),
        lambda bob: bob.children[0].set("motorStrength", 5),
    ],
    ids=["behaviour", "order", "scale", "friction", "same mass", "pivot", "motor"],
)
def test_setting_a_prop_that_does_not_bear_on_a_pendulum_leaves_its_swing_alone(play, space, joint_type, disturb):
    undisturbed = swing(play, space, joint_type, lambda bob: None)
    assert swing(play, space, joint_type, disturb) == pytest.approx(undisturbed, abs=1e-3)
