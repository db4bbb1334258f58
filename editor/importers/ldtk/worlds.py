"""A scene that holds all the levels of a world in their places, so that the player can walk from one to the next."""

import numpy as np

from diorama.editor.importers.ldtk.levels import LevelScene, Shared
from diorama.editor.importers.ldtk.player import CAMERA, CONTROLLER
from diorama.editor.importers.node_json import raw_instance, raw_node
from diorama.editor.importers.source import SceneBudget, SourceError
from diorama.runtime.scene.json_address import MISSING, as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import INNER_OVERRIDES


def add_worlds(scenes: list[LevelScene], shared: Shared) -> dict[LevelScene, str]:
    """Adds a scene for each world and depth that has several levels on a map. Returns the URL of each level's."""
    maps: dict[tuple[str, int], list[LevelScene]] = {}
    for scene in scenes:
        if scene.level.world.is_map:
            maps.setdefault((scene.level.world.name, scene.level.depth), []).append(scene)
    urls: dict[LevelScene, str] = {}
    for (world, depth), members in maps.items():
        name = f"{world} at depth {depth}" if depth else world
        if len(members) > 1 and _fit_in_one_scene(members, name, shared):
            urls |= dict.fromkeys(members, _add_world(name, members, shared))
    return urls


def _fit_in_one_scene(scenes: list[LevelScene], name: str, shared: Shared) -> bool:
    budget = SceneBudget()
    try:
        for scene in scenes:
            budget.add(scene.budget)
    except SourceError:
        shared.plan.leave_out("a scene of the whole world, which would be past the limits", name)
        return False
    return True


def _add_world(name: str, scenes: list[LevelScene], shared: Shared) -> str:
    corners = np.array([it.level.position + corner for it in scenes for corner in ((0, 0), it.level.size)])
    limits = dict(zip(("limitX", "limitY"), np.transpose([corners.min(0), corners.max(0)]).tolist(), strict=True))
    instances, actions = [], MISSING
    for scene in scenes:
        level, inner = scene.level, _parallax_overrides(scene)
        for path, prefab in scene.players.items():
            if actions is MISSING:
                actions = prefab.actions
                inner[f"{path}/{CAMERA}"] = limits
            else:  # each level may have a start, and the world needs one player
                inner[path] = {"visible": False, "enabled": False}
                inner |= {f"{path}/{CAMERA}": {"current": False}, f"{path}/{CONTROLLER}": {"enabled": False}}
        instance = raw_instance(level.name, shared.level_urls[level], position=level.position.tolist())
        instances.append(instance | ({INNER_OVERRIDES: as_json(inner, 4)} if inner else {}))
    file = shared.plan.reserve_scene(name)
    environment = {"background": shared.project.record.color("bgColor", "#000000")}
    shared.plan.add_scene(raw_node(name, "Node2D", instances), file, environment=environment, input=actions)
    return file.name


def _parallax_overrides(scene: LevelScene) -> dict[str, Json]:
    """Parallax goes by the camera's place in the world, and LDtk's by its place in the level."""
    overrides = {}
    for layer in scene.parallax_layers:
        shift = scene.level.position * np.subtract(1, layer["props"]["scrollScale"])
        overrides[layer["name"]] = {"scrollOffset": (layer["props"].get("scrollOffset", 0) - shift).tolist()}
    return overrides
