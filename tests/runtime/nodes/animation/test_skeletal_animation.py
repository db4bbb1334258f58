"""glTF clips, skins and bones."""

import numpy as np
import pytest

import diorama
from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support import skinned_models
from tests.support.scenes import Space, advance, corpus_folder, mesh, node, scene, write

BONES = {"Hips": (None, (0, 0, 0)), "Spine": ("Hips", (0, 1, 0)), "Head": ("Spine", (0, 2, 0))}
BOXES = [("Hips", (0, 0.5, 0), (0.2, 1, 0.2), "red"), ("Spine", (0, 1.5, 0), (0.2, 1, 0.2), "blue")]
BOW = (1, {("Spine", "rotation"): [(0, 0, 0), (90, 0, 0)]})
CLIPS = {"bow": BOW, "raised": (1, {("Hips", "translation"): [(0, 3, 0)] * 2})}
BENT = np.array([0, 1 + 0.5**0.5, 0.5**0.5])


@pytest.fixture
def start(tmp_path):
    games = []

    def play(*nodes, interpolation="LINEAR", **header):
        (tmp_path / "man.glb").write_bytes(skinned_models.skinned_glb(BONES, BOXES, CLIPS, interpolation))
        games.append(Game(open_tree(write(tmp_path / "a.json", scene(*nodes, **header)))))
        return games[-1]

    yield play
    for game in games:
        game.close()


def man(*children, **props):
    return node("Man", "ModelInstance3D", *children, model="man.glb", **props)


def crown(game):
    """The middle of the top of the upper box, as it is drawn."""
    return game.tree.find("Man").visual().mesh.vertices[24:][8:12].mean(axis=0)


@pytest.mark.parametrize(("interpolation", "place"), [("LINEAR", BENT), ("STEP", (0, 2, 0))])
def test_a_skin_follows_its_clip_round_and_round(start, interpolation, place):
    game = start(man(animation="bow"), interpolation=interpolation)
    for steps in (30, 60):
        advance(game, steps)
        assert crown(game) == pytest.approx(place, abs=1e-4)


def test_a_clip_that_does_not_loop_holds_its_end_and_says_so_once(start):
    game, heard = start(man(animation="bow", loop=False)), []
    game.tree.find("Man").connect("animationFinished", lambda: heard.append(1))
    advance(game, 150)
    assert crown(game) == pytest.approx((0, 1, 1), abs=1e-4) and heard == [1]


def test_one_clip_fades_into_the_next(start):
    game = start(man(fadeSeconds=0.5))
    game.tree.find("Man").call_handler("play", ("raised",))
    assert [advance(game, steps) or crown(game)[1] for steps in (0, 15, 30)] == pytest.approx([2, 3.5, 5])


def test_the_upper_clip_moves_only_what_is_above_the_waist(start):
    game = start(man(animation="raised", animationUpper="bow"))
    advance(game, 30)
    assert crown(game) == pytest.approx(np.add(BENT, (0, 3, 0)), abs=1e-4)


def test_a_clip_from_another_file_is_matched_by_the_names_of_its_bones(start, tmp_path):
    bones = {"mixamorig:Hips": (None, (0, 0, 0)), "mixamorig:Spine": ("mixamorig:Hips", (0, 100, 0))}
    tracks = {
        ("mixamorig:Spine", "rotation"): BOW[1]["Spine", "rotation"],
        ("mixamorig:Spine", "translation"): [(0, 0, 0)] * 2,
    }
    (tmp_path / "bow.glb").write_bytes(skinned_models.skinned_glb(bones, [], {"take": (1, tracks)}))
    game = start(man(animation="$bow"), assets={"bow": {"type": "animation", "url": "bow.glb"}})
    advance(game, 30)
    assert crown(game) == pytest.approx(BENT, abs=1e-4)


def test_an_attachment_rides_its_bone_in_the_game_and_in_the_editor(start, edit, tmp_path):
    hat = node("Hat", "BoneAttachment3D", mesh(), target="../Man", bone="head")
    game = start(man(animation="bow", position=[5, 0, 0], targetHeight=4), hat)
    advance(game, 30)
    assert game.tree.find("Hat/Mesh").world_matrix[:3, 3] == pytest.approx(2 * BENT + (5, 0, 0), abs=1e-4)
    edited_scene = edit(tmp_path / "a.json")
    assert edited_scene.tree.find("Hat").world_matrix[:3, 3] == pytest.approx((5, 4, 0), abs=1e-4)


def test_a_bone_looks_at_its_target_no_further_than_it_may(start):
    look = node("Look", "BoneLookAt3D", bone="Head", lookAt="/root/Bird", maxAngleDeg=40)
    game = start(man(look, node("Hat", "BoneAttachment3D", bone="Head")), node("Bird", "Node3D", position=[9, 2, 0]))
    advance(game, 120)
    assert game.tree.find("Man/Hat").rotation == (0, 0, 0)
    assert game.tree.find("Man/Hat").world_matrix[:3, 2] == pytest.approx((0.643, 0, 0.766), abs=0.002)


def test_a_clip_or_a_bone_that_is_not_there_is_named(start, tmp_path):
    start(man(node("Hat", "BoneAttachment3D", bone="Haed"), animation="bows"))
    clip, bone = (it.message for it in diorama.check(tmp_path / "a.json"))
    assert "no clip" in clip and "'bow'" in clip and "no bone" in bone and "'Head'" in bone


def test_a_damaged_rig_is_a_placeholder_and_never_a_crash(tmp_path):
    whole, luck = skinned_models.skinned_glb(BONES, BOXES, CLIPS), np.random.default_rng(1)
    digits = [index for index, byte in enumerate(whole[: whole.index(b"BIN")]) if chr(byte) in "0123456789"]
    file, refused = write(tmp_path / "a.json", scene(man(animation="bow"))), 0
    for index in luck.choice(digits, 60):
        (tmp_path / "man.glb").write_bytes(whole[:index] + b"%d" % luck.integers(10) + whole[index + 1 :])
        with Game(open_tree(file)) as game:
            advance(game, 3)
            assert np.isfinite(game.tree.find("Man").visual().mesh.vertices).all()
            refused += game.tree.find("Man").loaded is None
    assert refused


@pytest.mark.parametrize(("animations", "running"), [({}, "walk"), ({"run": "static"}, "static")])
def test_the_kenney_character_idles_walks_and_jumps_as_the_player(start, animations, running):
    skin = node("Skin", "ModelInstance3D", model=str(corpus_folder() / "kenney/models/character.glb"))
    controller = node("Controller", "CharacterController3D", animations=animations)
    space = Space(3)
    game = start(
        space.floor(),
        space.body("Player", "RigidBody", (0, 0.8), space.capsule(0.3, 1), skin, controller, fixedRotation=True),
    )
    skin, shown = game.tree.find("Player/Skin"), []
    for steps, actions in ((30, {}), (30, {"move": (1, 0)}), (10, {"jump": True}), (90, {"move": (0, 0)})):
        advance(game, steps, **actions)
        before = skin.visual().mesh.vertices
        advance(game, 4)
        shown.append((skin.animation, not np.allclose(before, skin.visual().mesh.vertices)))
    assert shown == [(name, name != "static") for name in ("idle", running, "jump", "idle")]
