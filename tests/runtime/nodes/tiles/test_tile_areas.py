"""Areas that cover the tiles with a tag."""

import numpy as np
import pymunk
import pytest

import diorama
from diorama.editor.inspector.rows import rows_of
from diorama.editor.operations.tile_areas import add_tag_area
from diorama.runtime.level.resolve import resolve_level
from tests.support.godot import GodotProject, export_to_godot
from tests.support.loaders import level_of
from tests.support.scenes import advance, box, build, change, node, scene, write
from tests.support.shaped_tiles import VALUES, cells_of, shaped_map
from tests.support.tiles import tile_player


def area(tag, script=None, **props):
    return node("Zone", "Area2D", collider={"shape": "tiles", "tag": tag}, script=script, **props)


def health(**props):
    return node("Health", "Node", script={"name": "Health", "props": {"max": 100, **props}})


HURTS = {"name": "DamageOnContact", "props": {"amount": 10}}
WATER = {"name": "WaterArea"}


def health_left(game):
    return game.tree.find("Player/Health").behavior.current


@pytest.mark.parametrize("rows", [("      ^", "#" * 12), ("", "######X#####")], ids=["open", "solid"])
def test_painted_spikes_hurt_whoever_walks_into_them(play, rows):
    level = shaped_map(cells_of(*rows), area("spikes", HURTS), origin=[0, -1])
    game = play(scene(level, tile_player(health()), dimension=2))
    advance(game, 20, move=(1, 0))
    assert health_left(game) == 100
    advance(game, 50, move=(1, 0))
    assert health_left(game) == 90 and game.tree.find("Player").position[0] > 260


@pytest.mark.parametrize("side", [-1, 1])
def test_spikes_shove_away_from_themselves_and_not_from_the_map_s_origin(play, side):
    level = shaped_map(cells_of(" " * 20 + "X", "#" * 40), area("spikes", HURTS), origin=[0, -1])
    player = tile_player(health(), at=(656 + side * 60, -20))
    player["props"]["stepHeight"] = 0
    game = play(scene(level, player, dimension=2))
    advance(game, 30, move=(-side, 0))
    assert game.tree.find("Player/Health").behavior.hit_direction[:2] == pytest.approx((side, 0), abs=1e-3)


def test_it_follows_painting_and_signals_only_for_what_enters(play):
    game = play(
        scene(shaped_map(cells_of("", "#" * 9 + "X"), area("spikes"), origin=[0, -1]), tile_player(), dimension=2)
    )
    zone, events = game.tree.find("Tiles/Zone"), []
    for signal in ("triggerEnter", "triggerExit"):
        zone.connect(signal, lambda other, signal=signal: events.append((signal, other.name)))
    for tile in (-1, VALUES["^"] - 1, -1):
        game.tree.find("Tiles").set_tile(1, -1, tile)
        advance(game, 5)
    assert events == [("triggerEnter", "Player"), ("triggerExit", "Player")]


def test_a_fast_body_does_not_skip_it(play):
    shot = node("Shot", "RigidBody2D", position=[16, -300], linearVelocity=[0, 9000], collider=box(4, 4))
    game = play(scene(shaped_map(cells_of("~~"), area("water")), shot, dimension=2))
    met = []
    game.tree.find("Tiles/Zone").connect("triggerEnter", met.append)
    advance(game, 6)
    assert met == [game.tree.find("Shot")]


POOL = cells_of(*["#~~~~~~~~#"] * 6, "#" * 10)


@pytest.mark.parametrize("collider", [box(60, 20), {"shape": "circle", "radius": 14}])
def test_painted_water_floats_a_body_half_under(play, collider):
    crate = node("Crate", "RigidBody2D", position=[160, -60], rotation=25, mass=7, collider=collider)
    game = play(scene(shaped_map(POOL, area("water", WATER)), crate, dimension=2))
    advance(game, 360)
    crate = game.tree.find("Crate")
    assert crate.position[1] == pytest.approx(0, abs=0.5)
    assert "radius" in collider or np.sin(np.radians(crate.rotation)) == pytest.approx(0, abs=0.03)


def test_any_area_can_be_water(play):
    pond = node("Pond", "Area2D", position=[0, 100], collider=box(400, 200), script=WATER | {"props": {"buoyancy": 4}})
    game = play(scene(pond, node("Crate", "RigidBody2D", position=[0, 150], collider=box(80, 40)), dimension=2))
    advance(game, 400)
    assert game.tree.find("Crate").position[1] == pytest.approx(-10, abs=1)


def test_the_player_sinks_slowly_in_water_and_swims_out(play):
    game = play(scene(shaped_map(POOL, area("water", WATER)), tile_player(at=(160, 30)), dimension=2))
    player, states = game.tree.find("Player"), []
    game.tree.find("Player/Controller").connect("movementStateChanged", states.append)
    advance(game, 25)
    assert player.velocity[1] == pytest.approx(90, abs=1) and states[-1] == "swim"
    highest = np.inf
    for _ in range(6):
        advance(game, 12, jump=True)
        advance(game, 2, jump=False)
        highest = min(highest, player.position[1])
    assert highest < -20


@pytest.mark.parametrize("pose", [{}, {"position": [70, -9], "rotation": 40}])
def test_it_lies_on_the_tiles_of_a_turned_and_mirrored_map_wherever_its_node_is(edit, pose):
    level = shaped_map(cells_of("# ~~"), area("water"), position=[100, 0], rotation=90, scale=[-2, 1])
    edited_scene = edit(scene(level, dimension=2))
    edited_scene.tree.find("Tiles").finish_loading()
    for prop, value in pose.items():
        change(edited_scene, "Tiles/Zone", prop, value)
    zone = edited_scene.tree.find("Tiles/Zone")
    assert edited_scene.physics.bounds_of(zone)[:, :2] == pytest.approx(np.array([[68, -256], [100, -128]]))
    body = resolve_level(edited_scene.tree)["nodes"][-1]["body"]
    (rect,) = body["shapes"]
    cos, sin = np.cos(body["rotation"]), np.sin(body["rotation"])
    assert body["position"] + np.array([[cos, -sin], [sin, cos]]) @ rect["position"] == pytest.approx(
        (84, -192), abs=1e-3
    )
    assert rect["size"] == [128, 32] and body["rotation"] + rect["rotation"] == pytest.approx(np.pi / 2, abs=1e-5)


def test_adding_one_is_one_undo_step_and_the_inspector_offers_the_tags(edit):
    edited_scene = edit(scene(shaped_map(cells_of("^~")), dimension=2))
    tile_map = edited_scene.tree.find("Tiles")
    tile_map.finish_loading()
    added = add_tag_area(edited_scene, tile_map, "spikes", "DamageOnContact")
    assert (added.path, added.script) == ("/root/Tiles/Spikes", "DamageOnContact")
    (row,) = (it for it in rows_of(edited_scene.tree, added) if it.label == "Tag")
    assert row.definition.choices == ("spikes", "water")
    change(edited_scene, added.path, "collider", {"shape": "tiles", "tag": "water"})
    assert edited_scene.physics.bounds_of(added)[:, 0].tolist() == [32, 64]
    edited_scene.document.undo()
    edited_scene.document.undo()
    assert not tile_map.children


@pytest.mark.parametrize(
    ("root", "words"),
    [
        (shaped_map(cells_of("^"), area("spike")), "Did you mean 'spikes'?"),
        (area("spikes"), "child of a TileMap2D"),
        (shaped_map(cells_of("^"), area("spikes") | {"type": "RigidBody2D"}), "for an Area2D"),
    ],
)
def test_one_that_can_cover_nothing_says_why(root, words):
    zone = next(it for it in build(scene(root, dimension=2)).root.walk() if it.name == "Zone")
    assert [words in it.message for it in zone.check()] == [True]


def test_a_script_asks_what_is_at_a_point(play):
    tile_map = play(scene(shaped_map(cells_of("#^"), position=[100, 0], scale=[2, 2]), dimension=2)).tree.find("Tiles")
    assert tile_map.cell_at((170, 10)) == (1, 0) and tile_map.tile_at((170, 10)).tags == ("spikes",)
    assert [tile_map.has_tag_at((x, 10), "spikes") for x in (90, 110, 170)] == [False, False, True]


def exported_scene():
    """Returns a mirrored and scaled map, in whose spikes are the first and the last of `POINTS`."""
    level = shaped_map(cells_of(" ^ X", "####"), area("spikes", HURTS), position=[300, 0], scale=[-2, 1])
    return scene(level, dimension=2)


POINTS = [(204, 28), (230, 4), (140, 16), (204, 40), (76, 16)]


def test_the_pymunk_loader_makes_it_a_sensor_on_the_tiles():
    space = pymunk.Space()
    with pytest.warns(diorama.LeftOutWarning, match="DamageOnContact"):
        shapes = diorama.add_to_pymunk(level_of(exported_scene()), space)["/root/Tiles/Zone"].shapes
    is_inside = [any(it.point_query(point).distance < 0 for it in shapes) for point in POINTS]
    assert is_inside == [True, False, False, False, True] and all(it.sensor for it in shapes)


@pytest.mark.parametrize(("exporter", "output"), [("godot", "a.tscn"), ("gltf", "a.glb")])
def test_an_export_names_its_behaviour_as_left_out(tmp_path, exporter, output):
    source = write(tmp_path / "a.scene.json", exported_scene())
    warnings = diorama.export(source, tmp_path / "out" / output, format=exporter)
    assert any("DamageOnContact" in it.message for it in warnings)


_AREAS_AT = """
func probe(level, points):
	await physics_frame
	await physics_frame
	var query = PhysicsPointQueryParameters2D.new()
	query.collide_with_areas = true
	query.collide_with_bodies = false
	var found = []
	for point in points:
		query.position = Vector2(point[0], point[1])
		found.append(root.world_2d.direct_space_state.intersect_point(query).map(func(it): return it.collider.name))
	return found
"""


@pytest.mark.long
def test_in_godot_it_is_an_area_on_the_tiles(tmp_path):
    project = GodotProject(tmp_path / "godot")
    export_to_godot(write(tmp_path / "a.scene.json", exported_scene()), project.folder / "a.tscn")
    project.import_files()
    assert project.probe(project.folder / "a.tscn", _AREAS_AT, POINTS) == [["Zone"], [], [], [], ["Zone"]]
