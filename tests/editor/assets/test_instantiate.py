"""Placing models, images and prefabs in a scene, and relinking their files."""

import json
import wave

import numpy as np
import pytest

from diorama.editor.assets.instantiate import AssetDrop, count_file_uses, file_link_of, relink_asset
from diorama.editor.assets.replace_visual import replace_visuals
from diorama.editor.checks import check_world
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.add_node import add_preset
from diorama.editor.operations.presets import preset_named
from diorama.editor.settings.preferences import PlacementType
from diorama.editor.tools.tool import ViewportPointer
from diorama.runtime.geometry.free_camera import enclosing_box, free_camera
from diorama.runtime.geometry.rotations import in_3d
from tests.support import models
from tests.support.scenes import mesh, scene, write


@pytest.fixture
def art(tmp_path, space):
    """3 m wide and 3 m tall."""
    if space.dimension == 3:
        return models.save(tmp_path / "art/old arch.glb", models.arch())
    return models.save_image(tmp_path / "art/old arch.png", size=(300, 300))


@pytest.fixture
def edited_scene(edit, tmp_path, space):
    return edit(write(tmp_path / "a.scene.json", space.scene(space.block("Table", (0, 0.5), (8, 1)))))


def place(edited_scene, file, at):
    view, placement = free_camera(edited_scene.tree.dimension).view((800, 600)), AssetDrop(edited_scene, [file])
    placement.move(ViewportPointer(view, view.project(np.array(in_3d(at), float))))
    return placement


@pytest.mark.parametrize("role", PlacementType)
def test_a_file_is_placed_on_the_surface_as_the_chosen_kind_of_thing(edited_scene, space, art, role):
    edited_scene.options.role = role
    place(edited_scene, art, space.vector(1, 1 if space.dimension == 3 else 2.58)).drop()
    thing = edited_scene.selection.primary
    box = np.sort([space.read(it) for it in enclosing_box(edited_scene.stage.world_bounds([thing]))], axis=0)
    assert box == pytest.approx(np.array([[-0.5, 1], [2.5, 4]]), abs=0.011)
    assert (thing.name, thing.type_name.startswith(role.value), edited_scene.document.history.count()) == (
        "OldArch",
        True,
        1,
    )
    assert (thing in edited_scene.physics.colliders.by_node) == (role is not PlacementType.DECORATION)
    assert thing.values.get("collider", {}).get("shape") != "auto" or role is not PlacementType.AREA


def test_placed_files_share_one_asset_and_are_counted_and_a_cancelled_one_leaves_no_trace(edited_scene, space, art):
    before = json.dumps(edited_scene.document.file.data)
    place(edited_scene, art, space.vector(0, 1)).cancel()
    assert json.dumps(edited_scene.document.file.data) == before
    AssetDrop(edited_scene, [art, art]).drop()
    first, second = (it.children[0] for it in edited_scene.selection.nodes)
    assert first.file.asset is second.file.asset and second.world_matrix[0, 3] == pytest.approx(4 * space.metre)
    assert [it["url"] for it in edited_scene.tree.settings["assets"].values()] == [f"art/{art.name}"]
    assert count_file_uses(edited_scene.tree) == {art: 2}


def test_a_lost_file_is_a_problem_until_it_is_relinked_for_all_its_users(edited_scene, art, edit):
    AssetDrop(edited_scene, [art, art]).drop()
    edited_scene.save(edited_scene.document.path)
    moved = art.rename(art.with_stem("new"))
    edited_scene.project.assets.reload_changed()
    broken = [it.node for it in check_world(edited_scene.physics) if it.diagnostic.code.startswith("placeholder")]
    assert len(broken) == 2
    relink_asset(edited_scene, broken[0], file_link_of(broken[0]), moved)
    assert all(it.has_real_size for it in broken)


def test_relinking_a_path_leaves_paths_and_keys_that_only_look_like_it(edit, tmp_path, space, art):
    kind, prop = ("ModelInstance3D", "model") if space.dimension == 3 else ("Sprite2D", "texture")
    paths = {"Lost": "a1", "Twin": "a1", "Other": "b1"}
    nodes = [{"name": name, "type": kind, "props": {prop: stem + art.suffix}} for name, stem in paths.items()]
    entry = {"type": "model" if space.dimension == 3 else "texture", "url": f"kept{art.suffix}"}
    for name, assets in (("bare", {}), ("keyed", {f"1{art.suffix}": entry})):
        edited_scene = edit(write(tmp_path / f"{name}.scene.json", space.scene(*nodes) | {"assets": assets}))
        lost, twin, other = (edited_scene.tree.find(it) for it in paths)
        relink_asset(edited_scene, lost, file_link_of(lost), art)
        assert (other.get(prop), twin.get(prop)) == (f"b1{art.suffix}", lost.get(prop))
        assert count_file_uses(edited_scene.tree)[art] == 2
        assert assets.items() <= edited_scene.document.file.data["assets"].items()


def test_what_cannot_be_placed_says_why_and_changes_nothing(edited_scene, space, tmp_path):
    other = write(tmp_path / "other.scene.json", scene(dimension=5 - space.dimension))
    outer = write(tmp_path / "outer.scene.json", space.scene({"name": "A", "instance": "a.scene.json"}))
    wrong = tmp_path / ("a.png" if space.dimension == 3 else "a.glb")
    before = json.dumps(edited_scene.document.file.data)
    for file, says in (
        (other, "this one is not"),
        (outer, "contains itself"),
        (edited_scene.document.path, "contains itself"),
        (wrong, "can't be placed"),
    ):
        with pytest.raises(EditError, match=says):
            AssetDrop(edited_scene, [file])
    assert (json.dumps(edited_scene.document.file.data), edited_scene.document.history.count()) == (before, 0)


def test_a_placed_prefab_brings_the_actions_that_the_scene_lacks(edit, tmp_path):
    part = write(tmp_path / "part.scene.json", scene(mesh()))
    edited_scene = edit(write(tmp_path / "a.scene.json", scene(input={})))
    AssetDrop(edited_scene, [part]).drop()
    assert edited_scene.tree.find("Part/Mesh") and "jump" in edited_scene.tree.settings["input"]


def test_replacing_a_visual_keeps_the_collider_and_fits_the_asset_to_it(space, art):
    edited_scene = EditedScene.new(space.dimension)
    ground, player = bodies = [edited_scene.tree.find(name) for name in ("Ground", "Player")]
    before = [edited_scene.physics.bounds_of(it) for it in bodies]
    replace_visuals(edited_scene, bodies, art)
    assert np.allclose([edited_scene.physics.bounds_of(it) for it in bodies], before, atol=0.01)
    floor, figure = (edited_scene.stage.draw_list.world_bounds(it.walk()) for it in bodies)
    assert (len(floor), len(figure), ground.children[0].has_real_size) == (1, 1, True)
    assert floor[0] == pytest.approx(before[0], abs=0.02) and figure[0, :, 1] == pytest.approx(
        before[1][:, 1], abs=0.02
    )
    assert player.children[0].name in ("Skin", "Sprite") and check_world(edited_scene.physics) == []
    edited_scene.close()


def ready_made_with_art(edited_scene, label, art):
    add_preset(edited_scene, preset_named(label, edited_scene.tree.dimension))
    body = edited_scene.selection.primary
    replace_visuals(edited_scene, [body], art)
    return body, next(it for it in body.walk() if it.visual())


def test_a_falling_platform_shakes_its_new_visual(edited_scene, art):
    _, visual = ready_made_with_art(edited_scene, "Falling Platform", art)
    assert visual in [target for _, target in edited_scene.tree.references.links()]
    assert check_world(edited_scene.physics) == []


def test_a_coin_moves_its_new_visual_which_keeps_its_proportions(edited_scene, art):
    coin, visual = ready_made_with_art(edited_scene, "Coin", art)
    assert "Oscillate" in (visual.script, visual.parent.script) and len(set(visual.scale)) == 1
    drawn = edited_scene.stage.draw_list.world_bounds([visual])[0]
    assert drawn[:, 1] == pytest.approx(edited_scene.physics.bounds_of(coin)[:, 1], abs=0.02)


def test_a_dropped_sound_becomes_an_audio_player(edited_scene, tmp_path, art):
    file = tmp_path / "foot step.wav"
    with wave.open(str(file), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    place(edited_scene, file, (0, 0)).drop()
    AssetDrop(edited_scene, [file], edited_scene.tree.find("Table")).drop()
    AssetDrop(edited_scene, [art, file]).drop()
    for path in ("FootStep", "Table/FootStep"):
        edited_scene.tree.find(path).finish_loading()
        assert edited_scene.tree.find(path).sound.seconds == pytest.approx(0.5)
    assert count_file_uses(edited_scene.tree)[file] == 3


@pytest.mark.parametrize(("copies", "layers", "says"), [(10, 7, "200,000 nodes"), (1, 99, "nest")])
def test_a_prefab_that_would_pass_a_limit_is_refused_before_it_is_built(edit, tmp_path, copies, layers, says):
    write(tmp_path / "0.scene.json", scene())
    for layer in range(layers):
        inner = [{"name": f"N{it}", "instance": f"{layer}.scene.json"} for it in range(copies)]
        top = write(tmp_path / f"{layer + 1}.scene.json", scene(*inner))
    edited_scene = edit(write(tmp_path / "a.scene.json", scene()))
    with pytest.raises(EditError, match=says):
        AssetDrop(edited_scene, [top])
    assert "children" not in edited_scene.document.file.data["root"]
