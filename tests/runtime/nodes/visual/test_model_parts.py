import numpy as np
import pytest

import diorama
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.gltf import export, validator_errors
from tests.support.godot import GodotProject, export_to_godot
from tests.support.model_parts import save_cart
from tests.support.scenes import corpus_folder, node, scene, write
from tests.support.skinned_models import skinned_glb

HIDDEN = {"visible": False}
RED = {"materialFile": "red.material.json"}
GRID = {"materialFile": "builtin:grid-orange"}


@pytest.fixture
def folder(tmp_path):
    save_cart(tmp_path / "cart.glb")
    write(tmp_path / "red.material.json", {"format": 1, "type": "material", "color": "#ff0000", "opacity": 0.5})
    squares = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 5 0\no Low\nf 1 2 3\no High\nf 1 2 4\n"
    (tmp_path / "flags.obj").write_text(squares)
    return tmp_path


def cart(name="Cart", **props):
    return node(name, "ModelInstance3D", **{"model": "cart.glb"} | props)


def models_in(folder, *nodes):
    return open_valid_tree(write(folder / "a.scene.json", scene(*nodes))).root.children


def test_a_hidden_part_is_not_drawn_and_takes_those_under_it_along(folder):
    first, second, none = models_in(
        folder, cart(parts={"Lamp": HIDDEN}), cart("B", parts={"Lamp": HIDDEN}), cart("C", parts={"Body": HIDDEN})
    )
    assert first.visual().mesh.bounds.tolist() == [[9, -1, -1], [11, 1, 5]]
    assert first.visual().mesh is second.visual().mesh
    assert none.visual() is None


def test_hiding_a_part_keeps_the_size_of_the_rest(folder):
    whole, bare = models_in(folder, cart(targetHeight=9), cart("B", targetHeight=9, parts={"Lamp": HIDDEN}))
    assert whole.visual().size == bare.visual().size == (2, 2, 2)


def test_a_hidden_part_leaves_the_collider_as_the_game_runs(folder):
    level = write(folder / "a.scene.json", scene(node("Body", "StaticBody3D", cart(), collider={"shape": "auto"})))
    with diorama.start(level) as game:

        def top():
            game.tick()
            return 10 - game.tree.physics.cast_ray(np.array([10.0, 10, 0]), np.array([0.0, -1, 0]), 20).distance

        assert top() == pytest.approx(3.5, abs=0.02)
        game.tree.find("/root/Body/Cart").parts = {"Lamp": HIDDEN}
        assert top() == pytest.approx(1, abs=0.02)


def test_a_material_goes_on_a_part_and_on_those_under_it_that_have_none(folder):
    (model,) = models_in(folder, cart(parts={"Body": RED, "Lamp": GRID}))
    mesh = model.visual().mesh
    assert sorted((it.triangles, it.is_transparent, bool(it.albedo_texture)) for it in mesh.submeshes) == [
        (12, False, True),
        (24, True, False),
    ]
    assert np.unique(mesh.vertex_attributes[mesh.vertices[:, 1] < 2, :4], axis=0).tolist() == [[1, 0, 0, 0.5]]
    assert model.file.value.vertex_attributes[:, 3].min() == 1


def test_one_part_alone_lies_about_its_own_origin_and_faces_outward(folder):
    mesh = models_in(folder, cart(onlyPart="Crate"))[0].visual().mesh
    assert np.allclose(mesh.bounds, [[-0.5] * 3, [0.5] * 3])
    assert np.linalg.det(mesh.vertices[mesh.triangles]).sum() / 6 == pytest.approx(1)


def test_an_animated_model_keeps_its_parts_as_it_moves(folder):
    bones = {"Hips": (None, (0, 1, 0)), "Hand": ("Hips", (1, 1, 0))}
    clips = {"Wave": (1, {("Hand", "rotation"): [(0, 0, 0), (0, 0, 90)]})}
    (folder / "arm.glb").write_bytes(skinned_glb(bones, [("Hand", (2, 1, 0), (2, 1, 1), "white")], clips))
    (plain,) = models_in(folder, cart(model="arm.glb"))
    red = {it.name: RED for it in plain.loaded.parts}
    pair = [cart(name, model="arm.glb", animation="Wave", parts=it) for name, it in (("A", {}), ("B", red))]
    with diorama.start(write(folder / "b.scene.json", scene(*pair))) as game:
        for _ in range(20):
            game.tick()
        own, painted = (it.visual().mesh for it in game.tree.root.children)
        assert np.array_equal(own.vertices[own.triangles], painted.vertices[painted.triangles])
        assert not np.allclose(own.bounds, plain.loaded.bounds) and painted.submeshes[0].is_transparent


def test_unknown_parts_and_missing_materials_are_warned_of(folder):
    parts = {"Lamb": HIDDEN, "Body": {"materialFile": "gone.material.json"}}
    both = models_in(folder, cart(parts=parts), cart("B", onlyPart="Create"))
    messages = [it.message for model in both for it in model.check()]
    assert ["'Lamp'" in messages[0], "gone.material.json" in messages[1], "'Crate'" in messages[2]] == [True] * 3


def test_a_bundle_takes_a_parts_material_along(folder):
    level = write(folder / "a.scene.json", scene(cart(parts={"Lamp": RED})))
    diorama.export(level, folder / "out/a.scene.json", bundle=True)
    (folder / "red.material.json").unlink()
    (model,) = open_valid_tree(folder / "out/a.scene.json").root.children
    assert any(it.is_transparent for it in model.visual().mesh.submeshes)


def edited_models():
    return scene(
        cart("Bare", parts={"Lamp": HIDDEN, "Crate": RED, "Body": GRID}),
        cart("Alone", onlyPart="Crate", position=[0, 20, 0], parts={"Crate": RED}),
        cart("Again", onlyPart="Body", position=[0, 30, 0]),
        cart("Flags", model="flags.obj", parts={"High": HIDDEN}),
    )


def test_the_resolved_level_names_every_part_that_is_affected(folder):
    level = diorama.load(write(folder / "a.scene.json", scene(cart(parts={"Body": HIDDEN | RED}))))
    model = level["nodes"][1]["model"]
    assert list(model["hiddenParts"]) == sorted(model["partMaterials"]) == ["Body", "Crate", "Lamp"]
    assert list(level["materials"][model["partMaterials"]["Lamp"]]["color"]) == [1, 0, 0, 0.5]


def test_a_gltf_export_holds_the_edited_parts(folder):
    glb = export(folder, edited_models())
    assert np.allclose(glb.bounds("Bare"), [[9, -1, -1], [11, 1, 5]])
    assert np.allclose(glb.bounds("Alone"), [[-0.5, 19.5, -0.5], [0.5, 20.5, 0.5]])
    assert np.allclose(glb.bounds("Flags")[1], [1, 1, 0])
    for name in ("Crate", "Alone"):
        assert glb.material(name)["pbrMetallicRoughness"]["baseColorFactor"] == [1, 0, 0, 0.5]
    assert "baseColorTexture" in glb.material("Body")["pbrMetallicRoughness"]
    assert validator_errors(glb.path) == []


DRAWN_IN_GODOT = """
func probe(level, given):
	var found = {}
	for top in level.get_children():
		for it in top.find_children("*", "MeshInstance3D", true, false):
			var material = it.get_active_material(0)
			var centre = (it.global_transform * it.get_aabb()).get_center()
			var look = "grid" if material.uv1_triplanar else "red" if material.albedo_color.g == 0 else "own"
			found.get_or_add(top.name, []).append([snappedf(centre.y, 0.1), snappedf(centre.z, 0.1), look])
	return found
"""


@pytest.mark.long
def test_godot_draws_the_edited_parts(folder):
    weapons = ["1H_Sword_Offhand", "Badge_Shield", "Rectangle_Shield", "Spike_Shield", "2H_Sword"]
    parts = dict.fromkeys(weapons, HIDDEN) | {"Knight_Cape": RED}
    data = edited_models()
    knight = cart("Knight", model=str(corpus_folder() / "models/Knight.glb"), animation="Idle", parts=parts)
    data["root"]["children"].append(knight)
    godot = GodotProject(folder / "godot")
    exported = godot.folder / "a.tscn"
    export_to_godot(write(folder / "a.scene.json", data), exported)
    godot.import_files()
    found = godot.probe(exported, DRAWN_IN_GODOT)
    assert sorted(it[2] for it in found.pop("Knight")) == ["own"] * 9 + ["red"]
    assert {name: sorted(it) for name, it in found.items()} == {
        "Bare": [[0, 0, "grid"], [0, 4, "red"]],
        "Alone": [[20, 0, "red"]],
        "Again": [[30, 0, "own"]],
        "Flags": [[0.5, 0, "own"]],
    }
