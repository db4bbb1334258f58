"""Placing models, images and prefabs in a scene, and relinking their files."""

import json

import numpy as np
import pytest

from editor.access import Refused
from editor.checks import check_world
from editor.dressing import dress
from editor.options import Role
from editor.placing import Placement, file_link_of, relink, uses_of_files
from editor.tools.tool import Pointer
from editor.workspace import Workspace
from runtime.geometry.free_camera import enclosing
from runtime.geometry.rotations import in_3d
from tests.support import models
from tests.support.scenes import mesh, scene, write


@pytest.fixture
def art(tmp_path, space):
    """3 m wide and 3 m tall."""
    if space.dimension == 3:
        return models.save(tmp_path / "art/old arch.glb", models.arch())
    return models.save_image(tmp_path / "art/old arch.png", size=(300, 300))


@pytest.fixture
def workspace(edit, tmp_path, space):
    return edit(write(tmp_path / "a.scene.json", space.scene(space.block("Table", (0, 0.5), (8, 1)))))


def place(workspace, file, at):
    view, placement = workspace.camera.view((800, 600)), Placement(workspace, [file])
    placement.move(Pointer(view, view.project(np.array(in_3d(at), float))))
    return placement


@pytest.mark.parametrize("role", Role)
def test_a_file_is_placed_on_the_surface_as_the_chosen_kind_of_thing(workspace, space, art, role):
    workspace.options.role = role
    place(workspace, art, space.vector(1, 1 if space.dimension == 3 else 2.58)).drop()
    thing = workspace.selection.primary
    box = np.sort([space.read(it) for it in enclosing(workspace.stage.boxes([thing]))], axis=0)
    assert box == pytest.approx(np.array([[-0.5, 1], [2.5, 4]]), abs=0.011)
    assert (thing.name, thing.type_name.startswith(role.value), workspace.document.history.count()) == (
        "OldArch",
        True,
        1,
    )
    assert (thing in workspace.physics.colliders.by_node) == (role is not Role.DECORATION)
    assert thing.values.get("collider", {}).get("shape") != "auto" or role is not Role.AREA


def test_placed_files_share_one_asset_and_are_counted_and_a_cancelled_one_leaves_no_trace(workspace, space, art):
    before = json.dumps(workspace.document.file.data)
    place(workspace, art, space.vector(0, 1)).cancel()
    assert json.dumps(workspace.document.file.data) == before
    Placement(workspace, [art, art]).drop()
    first, second = (it.children[0] for it in workspace.selection.nodes)
    assert first.file.asset is second.file.asset and second.world_matrix[0, 3] == pytest.approx(4 * space.metre)
    assert [it["url"] for it in workspace.tree.settings["assets"].values()] == [f"art/{art.name}"]
    assert uses_of_files(workspace.tree) == {art: 2}


def test_a_lost_file_is_a_problem_until_it_is_relinked_for_all_its_users(workspace, art, edit):
    Placement(workspace, [art, art]).drop()
    workspace.save(workspace.document.path)
    moved = art.rename(art.with_stem("new"))
    workspace.project.assets.reload_changed()
    broken = [it.node for it in check_world(workspace.physics) if it.fault.code.startswith("placeholder")]
    assert len(broken) == 2
    relink(workspace, broken[0], file_link_of(broken[0]), moved)
    assert all(it.has_real_size for it in broken)


def test_relinking_a_path_leaves_paths_and_keys_that_only_look_like_it(edit, tmp_path, space, art):
    kind, prop = ("ModelInstance3D", "model") if space.dimension == 3 else ("Sprite2D", "texture")
    paths = {"Lost": "a1", "Twin": "a1", "Other": "b1"}
    nodes = [{"name": name, "type": kind, "props": {prop: stem + art.suffix}} for name, stem in paths.items()]
    entry = {"type": "model" if space.dimension == 3 else "texture", "url": f"kept{art.suffix}"}
    for name, assets in (("bare", {}), ("keyed", {f"1{art.suffix}": entry})):
        workspace = edit(write(tmp_path / f"{name}.scene.json", space.scene(*nodes) | {"assets": assets}))
        lost, twin, other = (workspace.tree.find(it) for it in paths)
        relink(workspace, lost, file_link_of(lost), art)
        assert (other.get(prop), twin.get(prop)) == (f"b1{art.suffix}", lost.get(prop))
        assert uses_of_files(workspace.tree)[art] == 2
        assert assets.items() <= workspace.document.file.data["assets"].items()


def test_what_cannot_be_placed_says_why_and_changes_nothing(workspace, space, tmp_path):
    other = write(tmp_path / "other.scene.json", scene(dimension=5 - space.dimension))
    outer = write(tmp_path / "outer.scene.json", space.scene({"name": "A", "instance": "a.scene.json"}))
    wrong = tmp_path / ("a.png" if space.dimension == 3 else "a.glb")
    before = json.dumps(workspace.document.file.data)
    for file, says in (
        (other, "this one is not"),
        (outer, "contains itself"),
        (workspace.document.path, "contains itself"),
        (wrong, "can't be placed"),
    ):
        with pytest.raises(Refused, match=says):
            Placement(workspace, [file])
    assert (json.dumps(workspace.document.file.data), workspace.document.history.count()) == (before, 0)


def test_a_placed_prefab_brings_the_actions_that_the_scene_lacks(edit, tmp_path):
    part = write(tmp_path / "part.scene.json", scene(mesh()))
    workspace = edit(write(tmp_path / "a.scene.json", scene(input={})))
    Placement(workspace, [part]).drop()
    assert workspace.tree.find("Part/Mesh") and "jump" in workspace.tree.settings["input"]


def test_replacing_a_visual_keeps_the_collider_and_fits_the_asset_to_it(space, art):
    workspace = Workspace.new(space.dimension)
    ground, player = bodies = [workspace.tree.find(name) for name in ("Ground", "Player")]
    before = [workspace.physics.bounds_of(it) for it in bodies]
    dress(workspace, bodies, art)
    assert np.allclose([workspace.physics.bounds_of(it) for it in bodies], before, atol=0.01)
    floor, figure = (workspace.stage.draw_list.boxes(it.walk()) for it in bodies)
    assert (len(floor), len(figure), ground.children[0].has_real_size) == (1, 1, True)
    assert floor[0] == pytest.approx(before[0], abs=0.02) and figure[0, :, 1] == pytest.approx(
        before[1][:, 1], abs=0.02
    )
    assert player.children[0].name in ("Skin", "Sprite") and check_world(workspace.physics) == []
    workspace.close()


@pytest.mark.parametrize(("copies", "layers", "says"), [(10, 7, "200,000 nodes"), (1, 99, "nest")])
def test_a_prefab_that_would_pass_a_limit_is_refused_before_it_is_built(edit, tmp_path, copies, layers, says):
    write(tmp_path / "0.scene.json", scene())
    for layer in range(layers):
        inner = [{"name": f"N{it}", "instance": f"{layer}.scene.json"} for it in range(copies)]
        top = write(tmp_path / f"{layer + 1}.scene.json", scene(*inner))
    workspace = edit(write(tmp_path / "a.scene.json", scene()))
    with pytest.raises(Refused, match=says):
        Placement(workspace, [top])
    assert "children" not in workspace.document.file.data["root"]
