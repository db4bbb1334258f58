"""A small game with a project file: a menu, two levels, and a HUD with the score."""

import json

from diorama import resources
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME
from tests.support.gameplay import behavior_node
from tests.support.scenes import node, scene, write

ROLL = {"type": "button", "keys": ["KeyQ"]}


def project(**keys):
    return {"format": 1, "type": "project", **keys}


def level(next_scene, *children, dimension=3, **header):
    """Returns a level in which pressing Coin scores 5, wherever the score is kept."""
    flow = behavior_node("Flow", "GameFlow", nextScene=next_scene, saveSlots="game")
    wire = {"from": "Ui/Coin", "signal": "pressed", "toGroup": "score", "handler": "addScore", "args": [5]}
    coin = node("Ui", "HudLayer", node("Coin", "UiButton"))
    return scene(flow, coin, *children, dimension=dimension, connections=[wire], **header)


def write_project(folder, dimension=3, **keys):
    """Returns the project's file. The menu leads to levels/one, that to levels/two, and that back to the menu."""
    write(folder / "ui/hud.scene.json", json.loads(resources.text("presets/autoload_hud.json")))
    menu_settings = {"mode": "hideHud", "reset": True}
    write(folder / "menu.scene.json", level("levels/one.scene.json", dimension=2, autoloads=menu_settings))
    write(folder / "levels/one.scene.json", level("two.scene.json", dimension=dimension))
    write(folder / "levels/two.scene.json", level("../menu.scene.json", dimension=dimension))
    settings = {"name": "Coin Run", "firstScene": "menu.scene.json", "autoloads": {"Hud": "ui/hud.scene.json"}}
    return write(folder / PROJECT_FILE_NAME, project(**settings | {"input": {"roll": ROLL}} | keys))


def call(game, path, handler, *arguments):
    game.find(path).call_handler(handler, arguments)
    game.tick()


def shown_score(game):
    return game.find("Hud/Layer/ScoreText").shown_text


def take_coin(game):
    game.find("Ui/Coin").emit("pressed")
