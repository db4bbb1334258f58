"""Turns a layout into a scene."""

import math
from dataclasses import dataclass

import numpy as np

from diorama.runtime.scene.fields.grids import EncodedGrid
from tests.support.generated_levels.layout import COIN_RADIUS, TILE
from tests.support.generated_levels.player import DASH_SECONDS, Player
from tests.support.scenes import ACTIONS, box, node, scene

_TILES = {"solid": 1, "one way": 2}
_AREAS = {"coin", "key", "checkpoint", "switch", "goal", "spikes", "guard", "ladder"}
_COLORS = {"solid": "#6b7686", "slope": "#6b7686", "coin": "#f5c84f", "goal": "#5fd38a"}
_COLORS |= dict.fromkeys(["spikes", "guard", "walker"], "#e8566c")
_PAUSE_SECONDS = 0.6


@dataclass(frozen=True)
class Projection:
    """Converts between a layout's coordinates and the scene's. A 3D level is turned by `yaw` degrees."""

    player: Player
    yaw: float = 0

    @property
    def metre(self):
        return 1 if self.player.dimension == 3 else 100

    @property
    def _matrix(self):
        if self.player.dimension == 2:
            return np.array([[100, 0, 0], [0, 0, 100] if self.player.is_top_down else [0, -100, 0]])
        cosine, sine = math.cos(math.radians(self.yaw)), math.sin(math.radians(self.yaw))
        return np.array([[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]])

    def to_scene(self, point):
        return (self._matrix @ point).round(4).tolist()

    def from_scene(self, position):
        return np.linalg.pinv(self._matrix) @ position[: self.player.dimension]

    def size(self, size):
        return np.abs(size if self.player.dimension == 3 else self._matrix @ size).round(4).tolist()


def scene_of(level, projection, has_title=False):
    player, parts = level.player, level.parts
    if player.is_top_down:
        parts = [it for it in parts if it.bounds[1, 1] > 1e-6]
    tiled = [it for it in parts if level.has_tiles and it.kind in _TILES]
    nodes = [_tile_map(tiled)] if tiled else []
    for part in parts:
        if not (tiled and part.kind in _TILES):
            nodes += [_part_node(part, projection), *_animations(part, projection)]
    nodes.append(_player_node(player, projection, level.pace))
    nodes.append(node("Flow", "Node", script=_script("GameFlow", titlePanelPath="%Title" if has_title else "")))
    connections = list(level.connections)
    if not player.respawns:
        connections.append(("Player/Health", "died", "Flow", "lose"))
    if has_title:
        title = node("Title", "UiPanel", node("Play", "UiButton", text="Play"), anchor="center")
        nodes.append(node("HUD", "HudLayer", title))
        connections.append(("HUD/Title/Play", "pressed", "Flow", "resume"))
    if player.dimension == 3:
        nodes += [node("Sun", "DirectionalLight3D", position=[-3, 4, 3]), node("Camera", "Camera3D", current=True)]
    actions = ACTIONS | {"interact": {"type": "button", "keys": ["KeyE"]}}
    wires = [_connection(*it) for it in connections]
    return scene(*nodes, dimension=player.dimension, input=actions, connections=wires)


def _script(name, **props):
    return {"name": name, "props": props}


def _connection(emitter, signal, receiver, handler):
    only_player = {"filter": {"group": "player"}} if signal == "triggerEnter" else {}
    return {"signal": signal, "from": emitter, "to": receiver, "handler": handler, "args": [], **only_player}


def _look(size, color):
    if len(size) == 2:
        return node("Look", "ColorRect2D", size=size, color=color)
    return node("Look", "MeshInstance3D", mesh="box", size=size, material={"color": color})


def _player_node(player, projection, start):
    metre = projection.metre
    controller = {
        "maxSpeed": player.speed * metre,
        "sprintMultiplier": player.sprint,
        "jumpVelocity": player.jump_speed * metre,
        "maxJumps": player.jumps,
        "fallGravity": player.fall_gravity,
        "jumpCutMultiplier": player.jump_cut,
        "airControl": player.air_control,
        "coyoteSeconds": player.coyote,
    }
    size = projection.size(np.array([2 * player.radius, player.height, 2 * player.radius]))
    children = [_look(size, "#4f9cf5"), node("Health", "Node", script=_script("Health", max=100, invulnerableFor=1))]
    if player.respawns:
        children.append(node("Catch", "Respawn", below="level", onDeath=True))
    if player.dimension == 3:
        controller["stepHeight"] = player.step_height
        capsule = {"shape": "capsule", "radius": player.radius, "height": player.height - 2 * player.radius}
        kind, body = "RigidBody3D", {"collider": capsule, "fixedRotation": True, "friction": 0}
    else:
        controller |= {
            "mode": "topDown" if player.is_top_down else "platformer",
            "dashSpeed": player.dash_speed * metre,
            "dashSeconds": DASH_SECONDS,
            "climbSpeed": 200 * player.climbs,
            "dropThrough": "downAndJump" if player.drops_through else "never",
            "wallSlideSpeed": 90 * player.wall_jumps,
            "wallJumpPush": player.speed * metre * player.wall_jumps,
            "stompBounce": 380,
        }
        children.append(node("Camera", "Camera2D", current=True))
        kind = "CharacterBody2D"
        body = {"collider": box(*size), "stepHeight": player.step_height * metre, "collideWithCharacters": False}
    children.append(node("Controller", f"CharacterController{player.dimension}D", **controller))
    position = projection.to_scene(np.array([start, player.height / 2 + 0.005, 0]))
    return node("Player", kind, *children, groups=["player"], position=position, **body)


def _part_node(part, projection):
    dimension, size, kind = projection.player.dimension, projection.size(part.size), part.kind
    is_swinging = part.details.get("mover") == "oscillate"
    props = {"position": projection.to_scene(part.centre + part.travel / 2 if is_swinging else part.centre)}
    props["rotation"] = -part.tilt if dimension == 2 else [0, part.yaw + projection.yaw, part.tilt]
    children = [_look(size, _COLORS.get(kind, "#b98ae0"))]
    script = _behavior(part, projection)
    if kind == "lever":
        return node(part.name, f"Node{dimension}D", *children, script=script, **props)
    props["collider"] = box(*size, **({"oneWay": True} if kind == "one way" else {}))
    if kind in ("coin", "key"):
        props["collider"] = {
            "shape": "sphere" if dimension == 3 else "circle",
            "radius": COIN_RADIUS * projection.metre,
        }
    if kind == "trampoline":
        props["restitution"] = part.details["restitution"]
    if damage := part.details.get("damage"):
        hurts = _script("DamageOnContact", amount=damage, targetGroup="player", repeatEvery=0.2)
        children.append(node("Hitbox", f"Area{dimension}D", script=hurts, collider=box(*size)))
        if kind != "walker":
            del props["collider"]
            return node(part.name, f"Node{dimension}D", *children, script=script, **props)
    if kind == "walker":
        children.append(node("Health", "Node", script=_script("Health", max=100, freeOnDeath=True, freeParent=True)))
        props |= {"collideWithCharacters": False, "stepHeight": 4}
        return node(part.name, "CharacterBody2D", *children, groups=["enemy"], script=script, **props)
    node_type = f"{'Area' if kind in _AREAS else 'StaticBody'}{dimension}D"
    return node(part.name, node_type, *children, groups=["ladder"] * (kind == "ladder"), script=script, **props)


def _behavior(part, projection):
    match part.details.get("mover", part.kind):
        case "coin" | "key":
            return _script("Pickup", value=1, kind=part.kind)
        case "checkpoint":
            return _script("Checkpoint")
        case "lever":
            return _script("Interactable", range=projection.player.height * projection.metre)
        case "walker":
            return _script("PlatformPatrol", speed=70)
        case "patrol":
            points = [projection.to_scene(it) for it in (part.centre, part.centre + part.travel)]
            speed = math.dist(*points) / part.details["seconds"]
            return _script("Patrol", points=points, speed=speed, mode="pingpong", pauseAt=_PAUSE_SECONDS)
        case "oscillate":
            period = 2 * (part.details["seconds"] + _PAUSE_SECONDS)
            return _script("Oscillate", amplitude=projection.to_scene(part.travel / 2), period=period)
    return None


def _animations(part, projection):
    """Returns the part's AnimationPlayer in a list, which is empty if it needs none."""

    def track(name, *keys):
        keys = [{"time": time, "value": value, "easing": easing} for time, value, easing in keys]
        return {"target": f"../{part.name}", "property": name, "keys": keys}

    def player(length, *tracks, loop="none"):
        clips = {"Move": {"length": length, "loop": loop, "tracks": list(tracks)}}
        return [node(f"{part.name}Animation", "AnimationPlayer", clips=clips, autoplay="Move" * (loop != "none"))]

    here = projection.to_scene(part.centre)
    if part.kind == "falling":
        delay, below = part.details["delay"], projection.to_scene(part.centre - (0, 3, 0))
        fall = track("position", (delay, here, "easeIn"), (delay + 0.8, below, "hold"), (delay + 1.5, here, "hold"))
        solid = track("enabled", (0, True, "hold"), (delay + 0.8, False, "hold"), (delay + 2, True, "hold"))
        return player(delay + 2, fall, solid)
    if part.travel is None:
        return []
    there = projection.to_scene(part.centre + part.travel)
    if part.kind == "door":
        return player(1, track("position", (0, here, "linear"), (1, there, "linear")))
    if part.details["mover"] != "keyframes":
        return []
    leaves, arrives = _PAUSE_SECONDS / 2, _PAUSE_SECONDS / 2 + part.details["seconds"]
    way = track("position", (leaves, here, "easeInOut"), (arrives, there, "linear"))
    return player(arrives + leaves, way, loop="pingPong")


def _tile_map(parts):
    """The map's rows go down, so the layout's y is negated."""
    spans = np.sort(np.array([it.bounds[:, :2] for it in parts]) * (1, -1) / TILE, axis=1)
    assert np.allclose(spans, spans.round(), atol=1e-4), "A part is off the grid of tiles."
    spans = spans.round().astype(int)
    corner = spans[:, 0].min(axis=0)
    cells = np.zeros((spans[:, 1].max(axis=0) - corner)[::-1], int)
    for part, ((left, top), (right, bottom)) in zip(parts, spans - corner, strict=True):
        cells[top:bottom, left:right] = _TILES[part.kind]
    side = round(TILE * 100)
    props = {"position": (corner * side).tolist(), "tileSize": [side, side], "oneWayTiles": [_TILES["one way"] - 1]}
    return node("Map", "TileMap2D", cells=str(EncodedGrid.from_cells(cells)), **props)
