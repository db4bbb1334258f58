"""The ready-made things of the Add menu, as JSON."""

import json
import math
from typing import NamedTuple

from diorama import resources
from diorama.runtime.nodes.controllers.character_2d import CharacterController2D
from diorama.runtime.nodes.core.spatial import Node2D
from diorama.runtime.scene.json_text import Json


class Preset(NamedTuple):
    """A ready-made subtree. Its position is its offset from the ground."""

    label: str
    icon: str
    node: Json
    actions: Json = None  # added if the scene lacks them
    connections: Json = ()  # with paths that start from `node`
    needs: str = ""  # a behaviour that the level must have: ScoreKeeper, GameFlow, or Health on the player
    help: str = ""


def presets_for(dimension: int) -> list[Preset]:
    return _read(f"things_{dimension}d")


def gameplay_presets_for(dimension: int) -> list[Preset]:
    """Returns the presets that come with their rules, such as a coin."""
    return _read(f"gameplay_{dimension}d")


def all_presets(dimension: int) -> list[Preset]:
    return [*presets_for(dimension), *gameplay_presets_for(dimension)]


def preset_named(label: str, dimension: int) -> Preset:
    return next(it for it in all_presets(dimension) if it.label == label)


def player_health(dimension: int) -> Json:
    """Returns the 2D Player's Health node, with its speeds in the units of this dimension."""
    health = next(it for it in preset_named("Player", 2).node["children"] if it["name"] == "Health")
    if dimension == 3:
        for name in ("knockback", "knockUp"):
            health["script"]["props"][name] /= Node2D.scene_units_per_metre
    return health


def _read(name: str) -> list[Preset]:
    return [Preset(**entry) for entry in json.loads(resources.text(f"presets/{name}.json"))]


def platformer_player(width: float, height: float) -> Preset:
    """Returns the 2D Player preset at another size, in pixels. Its nodes have empty uids.

    Its speeds are scaled so that, under the same gravity, it jumps as many times its own height and as far.
    """
    preset = preset_named("Player", 2)
    props = preset.node["props"]
    usual_width, usual_height = props["collider"]["size"]
    scale = (width / usual_width, height / usual_height)
    speed_scale = math.sqrt(scale[1])
    props["collider"]["size"] = [width, height]
    props["stepHeight"] = round(props["stepHeight"] * scale[1], 1)
    for node in (preset.node, *preset.node["children"]):
        for name in ("position", "size"):
            if vector := node.get("props", {}).get(name):
                node["props"][name] = [round(part * factor, 2) for part, factor in zip(vector, scale, strict=True)]
    children = {child["name"]: child for child in preset.node["children"]}
    controller, health = children["Controller"]["props"], children["Health"]["script"]["props"]
    for name in ("maxSpeed", "jumpVelocity", "climbSpeed", "stompBounce"):
        controller[name] = round(controller.get(name, CharacterController2D.fields[name].default) * speed_scale)
    for name in ("knockback", "knockUp"):
        health[name] = round(health[name] * speed_scale)
    return preset
