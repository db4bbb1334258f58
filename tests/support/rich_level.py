"""A level in a project, with one of each larger feature, for the random tests to start from."""

import json

from diorama import resources
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME
from tests.support import clips
from tests.support.gameplay import behavior_node
from tests.support.model_kits import grid_map, write_kit
from tests.support.projects import ROLL, project
from tests.support.scenes import Space, node, write
from tests.support.shaped_tiles import TILE_SET, cells_of
from tests.support.solids import cut, solid
from tests.support.tiles import tiles

LEVEL_NAME = "level.scene.json"
TILE_SET_NAME = "ground.tileset.json"


def rich_files(dimension):
    """Returns the JSON of the level, its project, an autoload and a tile set, by their files' names."""
    space = Space(dimension)
    level = json.loads(resources.text(f"presets/new_{dimension}d.scene.json"))
    lift = clips.track("..", "position", (0, space.vector(0, 0)), (0.1, space.vector(0, 2), "easeInOut"), offset=True)
    player = clips.player(lift, clips.calls("../../Score", (0.05, "addScore", 1)), length=0.2, loop="pingPong")
    door = space.body("Door", "StaticBody", (4, 1), space.box(1, 2), player) | {"groups": ["doors"]}
    if dimension == 3:
        wall = solid("Wall", "box", (4, 3, 0.4), cut(), at=(0, 1.5, -4))
        built = [wall, grid_map("Grid", cells=[[x, 0, 3, x % 3, x] for x in range(4)])]
    else:
        built = [tiles(cells_of("/#^-", "####"), tileSet=TILE_SET_NAME, position=[-300, -100])]
    clock = node("Clock", "Timer", waitTime=0.05, autostart=True)
    level["root"]["children"] += [door, *built, clock, behavior_node("Score", "ScoreKeeper")]
    remove = {"from": "Score", "signal": "scoreChanged", "toGroup": "doors", "handler": "queueFree"}
    level["connections"] = [
        {"from": "Clock", "signal": "timeout", "toBehavior": "ScoreKeeper", "handler": "addScore", "args": [2]},
        remove | {"condition": {"test": "atLeast", "value": 3}, "delay": 0.02, "once": True},
    ]
    settings = {"firstScene": LEVEL_NAME, "autoloads": {"Hud": "hud.scene.json"}, "input": {"roll": ROLL}}
    files = {
        LEVEL_NAME: level,
        PROJECT_FILE_NAME: project(**settings, layers=["ghosts"], tileSets=[TILE_SET_NAME]),
        "hud.scene.json": json.loads(resources.text("presets/autoload_hud.json")),
        TILE_SET_NAME: TILE_SET,
    }
    return json.loads(json.dumps(files))


def write_rich_level(folder, files):
    """Writes what `rich_files` returned, and the grid map's models. Returns the level's path."""
    if not (folder / "kit").exists():
        write_kit(folder)
    for name, data in files.items():
        write(folder / name, data)
    return folder / LEVEL_NAME
