"""Bodies that shatter into pieces."""

import math

import numpy as np
import pytest
from PIL import Image

from diorama.runtime.game import Game
from diorama.runtime.input.tape import Tape
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.loading.builder import TreeBuilder
from tests.support.gameplay import behavior, behavior_node, extra_behavior, player, script
from tests.support.scenes import advance, build, corpus_folder, mesh, node, scene, write


def test_a_crate_shatters_into_its_own_colour_the_same_way_for_a_seed_and_is_swept_up(space):
    def burst(seed):
        look = (
            mesh(material={"color": "#a0703a"})
            if space.dimension == 3
            else node("Rect", "ColorRect2D", size=[100, 100], color="#a0703a")
        )
        crate = space.body(
            "Crate",
            "RigidBody",
            (3, 1),
            space.ball(0.5),
            look,
            behavior_node("Bits", "Shatter", pieces=6),
            script=script("Health"),
        )
        with Game(build(space.scene(space.floor(), crate)), Tape(seed)) as game:
            behavior(game, "Crate").kill()
            pieces = game.tree.root.children[-1].children
            assert len(pieces) == 6 and all("#a0703a" in str(it.children[0].values) for it in pieces)
            assert all(math.dist(space.where(it), (3, 1)) < 0.6 and not game.physics.penetrations(it) for it in pieces)
            advance(game, 30)
            places = [it.position for it in pieces]
            advance(game, 125)
            assert [it.name for it in game.tree.root.children] == ["Floor"]
            return places

    assert burst(1) == burst(1) != burst(2)


def drawn(space, name="Look", **props):
    return mesh(name, **props) if space.dimension == 3 else node(name, "ColorRect2D", size=[100, 100], **props)


def opened(path, data):
    return TreeBuilder(SceneFile(data, write(path, data))).tree


@pytest.mark.parametrize(
    ("hit_from", "broken_by"), [("below", {"jump"}), ("above", {"fall"}), ("anywhere", {"jump", "fall", "walk"})]
)
def test_a_brick_breaks_when_the_player_hits_the_side_that_it_names(space, hit_from, broken_by):
    def breaks(at, actions):
        shatter = script("Shatter", hitFrom=hit_from, pieces=1)
        brick = space.body("Brick", "StaticBody", at, space.box(1, 1), drawn(space), script=shatter)
        floor = [] if at[1] < 0 else [space.floor()]
        with Game(build(space.scene(*floor, brick, player(space)))) as game:
            advance(game, 5)
            advance(game, 25, **actions)
            return not game.tree.find("Brick")

    moves = {"jump": ((0, 2.5), {"jump": True}), "fall": ((0, -0.8), {}), "walk": ((1.2, 0.5), {"move": (1, 0)})}
    assert {name for name, move in moves.items() if breaks(*move)} == broken_by


@pytest.mark.parametrize("kind", ["RigidBody", "StaticBody"])
def test_each_piece_is_a_clone_of_a_prefab_and_flies(space, tmp_path, kind):
    chip = space.body("Chip", kind, (0, 0), space.ball(0.1), drawn(space, "Shard"))
    write(tmp_path / "chip.scene.json", space.scene() | {"root": chip})
    children = [{"name": "Chip", "instance": "chip.scene.json"}, drawn(space)]
    children.append(extra_behavior("Shatter", piece="../Chip", pieces=4))
    crate = space.body("Crate", "StaticBody", (3, 1), space.box(1, 1), *children)
    with Game(opened(tmp_path / "a.scene.json", space.scene(crate))) as game:
        game.tree.find("Crate").call_handler("break", ())
        shards = [it for it in game.tree.root.children[-1].walk() if it.name == "Shard"]
        assert len(shards) == 4 and all(math.dist(space.where(it), (3, 1)) < 0.6 for it in shards)
        advance(game, 30)
        assert all(math.dist(space.where(it), (3, 1)) > 0.6 and not it.is_template for it in shards)


def test_a_flipped_sprite_in_a_prefab_is_sliced_so_that_each_colour_stays_where_it_was(tmp_path):
    (tmp_path / "art").mkdir()
    image = Image.new("RGB", (60, 20), "red")
    image.paste("blue", (40, 0, 60, 20))
    image.save(tmp_path / "art/sheet.png")
    sprite = node("Art", "Sprite2D", texture="sheet.png", region=[20, 0, 40, 20], flipX=True, scale=[2, 2])
    brick = node("Brick", "Node2D", sprite, extra_behavior("Shatter", keepLook=True, pieces=2))
    write(tmp_path / "art/brick.scene.json", scene(dimension=2) | {"root": brick})
    level = scene({"name": "Brick", "instance": "art/brick.scene.json"}, dimension=2)
    with Game(opened(tmp_path / "a.scene.json", level)) as game:
        game.tree.find("Brick").call_handler("break", ())
        pieces = sorted(game.tree.root.children[-1].children, key=lambda it: it.position)
        assert [it.children[0].region for it in pieces] == [(40, 0, 20, 20), (20, 0, 20, 20)]
        assert all(it.children[0].image.size == (20, 20) for it in pieces)


def test_a_models_pieces_are_small_copies_that_fill_their_colliders(tmp_path):
    model = node("Model", "ModelInstance3D", model=str(corpus_folder() / "kenney/models/brick.glb"))
    brick = node("Brick", "Node3D", model, extra_behavior("Shatter", keepLook=True), scale=[2, 2, 2])
    with Game(opened(tmp_path / "a.scene.json", scene(brick))) as game:
        whole = game.tree.find("Brick/Model").loaded
        game.tree.find("Brick").call_handler("break", ())
        for piece in game.tree.root.children[-1].children:
            look = piece.children[0]
            half = np.array(piece.collider["size"]) / 2
            assert look.loaded is whole
            assert whole.bounds * look.scale + look.position == pytest.approx(np.array([-half, half]), abs=1e-4)
