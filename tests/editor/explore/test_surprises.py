"""Ground that is drawn but not solid, and invisible walls. Levels are in metres with y up."""

from pathlib import Path

import numpy as np
import pytest

from diorama import resources
from diorama.cli import main
from diorama.editor.explore.search.jobs import Jobs
from diorama.editor.explore.search.scene_source import SceneSource
from diorama.runtime.game import Game
from diorama.runtime.headless import run_report
from diorama.runtime.scene.fields.grids import EncodedGrid
from diorama.runtime.scene.scene_file import SceneFile
from tests.support.explored_levels import coin, explore_json, player, run_explore
from tests.support.scenes import build, corpus, corpus_folder, node, write
from tests.support.spaces import SPACE_2D, SPACE_3D

long = pytest.mark.long


def drawing(space, name, at, size, **props):
    width, height = (it * space.metre for it in size)
    if space.dimension == 3:
        return node(name, "MeshInstance3D", position=space.vector(*at), mesh="box", size=[width, height, 4], **props)
    return node(name, "ColorRect2D", position=space.vector(*at), size=[width, height], **props)


def drawn_block(space, name, at, size, **props):
    return space.body(name, "StaticBody", at, space.box(*size), drawing(space, "Skin", (0, 0), size), **props)


def level(space, *others, **header):
    """Has a floor from x = −3 to 3."""
    return space.scene(drawn_block(space, "Floor", (0, -0.5), (6, 1)), player(space), *others, **header)


def mismatches(data, path=Path("test.scene.json")):
    jobs = Jobs(SceneSource(path, data), 0)
    return jobs.mismatches(jobs.look([], lambda _: None).knowledge, lambda _: None).surprises


def kinds_by_path(surprises):
    return {it.path.removeprefix("/root/"): it.kind.value for it in surprises}


def test_a_false_floor_and_an_invisible_wall_are_found_with_tapes_that_lead_there(space):
    data = level(space, drawing(space, "Bridge", (4.5, -0.25), (3, 0.5)), space.block("Wall", (-2.5, 2), (1, 4)))
    bridge, wall = found = mismatches(data)
    assert kinds_by_path(found) == {"Bridge": "not-solid", "Wall": "invisible-wall"}
    assert space.read(bridge.position) == pytest.approx((3.6, 0), abs=0.5)
    assert space.read(wall.position)[0] == pytest.approx(-2, abs=0.05)
    for surprise in found:
        with Game(build(data), surprise.proof.tape) as game:
            run_report(game, surprise.proof.tape.steps, ())
            assert space.where(game.tree.find("Player"))[0] == pytest.approx(space.read(surprise.position)[0], abs=1.8)


def test_decoration_and_what_is_out_of_reach_are_no_surprise(space):
    marked = node("Props", f"Node{space.dimension}D", drawing(space, "Shelf", (4, 0), (2, 0.3)), groups=["decoration"])
    others = [
        space.block("Limit", (-2.5, 2), (1, 4), groups=["decoration"]),
        drawing(space, "SmallCloud", (6.2, -0.6), (2, 0.3)),
        drawing(space, "High", (0, 9), (3, 0.3)),
        drawing(space, "Far", (40, 0), (3, 0.3)),
        drawing(space, "Rug", (0, 0.02), (3, 0.04)),
        drawing(space, "Post", (2, 0.4), (0.15, 0.8)),
        space.block("FarWall", (60, 2), (1, 4)),
    ]
    assert kinds_by_path(mismatches(level(space, marked, *others))) == {}


@long
def test_a_body_that_is_off_or_on_another_layer_is_not_solid(space):
    off = drawn_block(space, "Off", (4.5, -0.25), (3, 0.5), enabled=False)
    other = drawn_block(space, "Other", (-4.5, -0.25), (3, 0.5), collisionMask=[])
    assert kinds_by_path(mismatches(level(space, off, other))) == {"Off/Skin": "not-solid", "Other/Skin": "not-solid"}


@long
def test_a_collider_that_does_not_fit_its_drawing_is_found(space):
    short = space.body("Short", "StaticBody", (4, -0.5), space.box(2, 1), drawing(space, "Skin", (1.5, 0), (5, 1)))
    wide = space.body("Wide", "StaticBody", (-3, 2), space.box(3, 4), drawing(space, "Skin", (0, 0), (0.4, 4)))
    assert kinds_by_path(mismatches(level(space, short, wide))) == {"Short/Skin": "not-solid", "Wide": "invisible-wall"}


@long
def test_a_level_with_no_art_has_no_invisible_walls(space):
    data = space.scene(space.block("Floor", (0, -0.5), (6, 1)), space.block("Wall", (-2.5, 2), (1, 4)), player(space))
    assert mismatches(data) == []


def test_a_wall_in_front_of_a_backdrop_is_still_invisible():
    hill = drawing(SPACE_2D, "Mound", (-2, -1), (6, 6), cornerRadius=300)
    wall = SPACE_2D.block("Wall", (-2.5, 2), (1, 4))
    assert kinds_by_path(mismatches(level(SPACE_2D, hill, wall))) == {"Wall": "invisible-wall"}


@long
def test_the_top_of_a_round_hill_is_not_a_floor():
    hill = drawing(SPACE_2D, "Mound", (6, -3), (6, 6), cornerRadius=300)
    assert mismatches(level(SPACE_2D, hill)) == []


@long
@pytest.mark.parametrize(("enabled", "expected"), [(True, {}), (False, {"Tiles": "not-solid"})])
def test_a_tile_map_of_ground_must_be_solid(enabled, expected):
    cells = str(EncodedGrid.from_cells(np.full((1, 8), 2)))
    tiles = node("Tiles", "TileMap2D", position=[300, 0], cells=cells, enabled=enabled)
    assert kinds_by_path(mismatches(level(SPACE_2D, tiles))) == expected


@long
def test_the_underside_of_a_drawn_ramp_is_not_an_invisible_wall():
    ramp = drawn_block(SPACE_3D, "Ramp", (1.5, 1.286), (4, 0.3), rotation=[0, 0, 140])
    assert mismatches(level(SPACE_3D, ramp)) == []


@long
def test_seen_from_above_a_wall_on_a_plain_floor_must_be_drawn():
    space = SPACE_2D
    walls = drawn_block(space, "Seen", (3, 0), (1, 4)), space.block("Unseen", (-3, 0), (1, 4))
    walker = player(space)
    walker["children"][0]["props"] = {"mode": "topDown"}
    data = space.scene(drawing(space, "Lawn", (0, 0), (12, 12)), *walls, walker)
    assert kinds_by_path(mismatches(data)) == {"Unseen": "invisible-wall"}


@long
def test_the_command_reports_what_lies_behind_a_door_and_still_passes(tmp_path):
    space = SPACE_2D
    door, key = drawn_block(space, "Door", (2, 4), (0.5, 8)), space.body("Key", "Area", (-2, 0.5), space.ball(0.3))
    opens = {"from": "Key", "signal": "triggerEnter", "to": "Door", "handler": "queueFree"}
    beyond = coin(space, "Coin", (2.7, 0.5)), drawing(space, "Bridge", (4.5, -0.25), (3, 0.5))
    data = level(space, door, key, *beyond, connections=[opens])
    assert mismatches(data) == []
    write(path := tmp_path / "level.scene.json", data)
    status, report = explore_json(path, "--tapes", tmp_path / "tapes")
    (bridge,) = (it for it in report["surprises"] if it["kind"] == "not-solid")
    assert (status, bridge["path"], bridge["tape"]) == (0, "/root/Bridge", "not-solid-Bridge.tape.json")
    assert bridge["message"] in run_explore(path).stdout


@long
@pytest.mark.parametrize("name", ["cottage", "island", "lantern_hollow", "meadow_run", "sky_steps"])
def test_the_examples_have_none(name):
    path = resources.ROOT / "examples" / name / f"{name}.scene.json"
    assert kinds_by_path(mismatches(SceneFile.read(path).data, path)) == {}


@long
@pytest.mark.parametrize("name", ["arena/game", "freeview/game", "sideview/game", "village/village"])
def test_other_peoples_levels_have_none(name):
    path = corpus(name)
    assert kinds_by_path(mismatches(SceneFile.read(path).data, path)) == {}


@long
def test_an_ldtk_world_whose_collision_layer_is_hidden_has_none(tmp_path):
    source = corpus_folder() / "ldtk/Typical_2D_platformer_example.ldtk"
    assert main(["import", str(source), "-o", str(tmp_path / "level.scene.json")]) == 0
    path = tmp_path / "World.scene.json"
    assert kinds_by_path(mismatches(SceneFile.read(path).data, path)) == {}
