"""The exported 2D player climbs, drops, stomps and wall-jumps in Godot as it does in Diorama."""

import pytest

from tests.support import aseprite
from tests.support.godot import GodotProject, export_to_godot
from tests.support.platformer import block, enemy, ladder, level, player, tile_map
from tests.support.scenes import advance, node, write

pytestmark = pytest.mark.long

UP, DOWN, LEFT, RIGHT, STILL = (0, -1), (0, 1), (-1, 0), (1, 0), (0, 0)
SIGNALS = {
    "jumped": "jumped",
    "landed": "landed",
    "climbStarted": "climb_started",
    "climbEnded": "climb_ended",
    "droppedThrough": "dropped_through",
    "stomped": "stomped",
    "wallSlideStarted": "wall_slide_started",
    "wallJumped": "wall_jumped",
}
PLAY = """
func probe(level, given):
	var body = level.get_node("Player")
	var result = {"places": [], "signals": [], "playing": []}
	for name in given.signals:
		body.connect(name, func(_enemy = null): result.signals.append(name))
	await physics_frame
	for part in given.parts:
		var held = {"move_left": part[1][0] < 0, "move_right": part[1][0] > 0, "jump": part[2]}
		held.merge({"move_up": part[1][1] < 0, "move_down": part[1][1] > 0})
		for action in held:
			if held[action] != Input.is_action_pressed(action):
				Input.action_press(action) if held[action] else Input.action_release(action)
		for step in part[0]:
			await physics_frame
		result.places.append([body.position.x, body.position.y])
		if body.has_node("Skin"):
			result.playing.append(body.get_node("Skin").animation)
	result.has_enemy = level.has_node("Enemy")
	return result
"""
UP_AND_DOWN = [(30, UP), (10, STILL), (70, UP), (10, RIGHT), (16, LEFT), (10, STILL), (30, DOWN), (70, DOWN)]
CASES = {
    "area ladder": (lambda folder: [ladder(), block("Ledge", 20, -200, 120, 40), player(15)], UP_AND_DOWN),
    "tile ladder": (lambda folder: [tile_map(folder, "T###", "H   ", "T-  ", "H   ", "H   "), player(15)], UP_AND_DOWN),
    "jump off": (lambda folder: [ladder(top=-120), player()], [(20, UP), (80, STILL, True)]),
    "drop": (
        lambda folder: [
            tile_map(folder, "--", "  ", "  ", "  "),
            block("Plank", -50, -80, 100, 8, oneWay=True),
            player(feet=-160),
        ],
        [(30, DOWN, True), (2, STILL), (30, DOWN, True), (2, STILL), (33, DOWN, True)],
    ),
    "stomp": (lambda folder: [enemy(0), player(0, -100)], [(34, STILL), (60, STILL)]),
    "wall": (
        lambda folder: [block("Wall", 19, -900, 20, 900), player(0, -500, wallSlideSpeed=90, wallJumpPush=300)],
        [(30, RIGHT), (33, STILL, True)],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_same_input_takes_both_players_to_the_same_places(case, play, tmp_path):
    nodes, parts = CASES[case]
    parts = [(3, STILL, False), *((*part, False)[:3] for part in parts)]
    data = level(*nodes(tmp_path))
    game, places, signals = play(data), [], []
    for name, in_godot in SIGNALS.items():
        game.find("Player/Controller").connect(name, lambda *_, name=in_godot: signals.append(name))
    for steps, move, jump in parts:
        advance(game, steps, move=move, jump=jump)
        places.append(game.find("Player").position)

    project = GodotProject(tmp_path / "godot")
    exported = project.folder / "level.tscn"
    export_to_godot(write(tmp_path / "level.scene.json", data), exported)
    if list(project.folder.rglob("*.png")):
        project.import_files()
    result = project.probe(exported, PLAY, {"parts": parts, "signals": list(SIGNALS.values())})
    assert result["signals"] == signals != []
    assert result["places"] == [pytest.approx(it, abs=12) for it in places]
    assert not result["has_enemy"]


def test_the_exported_player_plays_an_aseprite_files_tags(tmp_path):
    tags = ["Idle", "Jump", "Fall", "Run"]
    (tmp_path / "hero.aseprite").write_bytes(aseprite.hero(*((tag, n, n, 0, 0) for n, tag in enumerate(tags))))
    hero = player()
    hero["children"].append(node("Skin", "AnimatedSprite2D", texture="hero.aseprite", autoplay="Idle"))
    project = GodotProject(tmp_path / "godot")
    export_to_godot(write(tmp_path / "level.scene.json", level(hero)), project.folder / "level.tscn")
    project.import_files()
    parts = [(20, STILL, False), (10, STILL, True), (35, STILL, True), (40, RIGHT, False)]
    assert project.probe(project.folder / "level.tscn", PLAY, {"parts": parts, "signals": []})["playing"] == tags
