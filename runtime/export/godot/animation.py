"""Converts AnimationPlayer nodes. Their clips are written last, once every node has its name."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from diorama.runtime.export.godot.animated_properties import called_method, driven_parts, parts_of
from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.transforms import without_zeros
from diorama.runtime.export.godot.values import Literal, Resource, constructed, packed, string_name, unique_name, vector
from diorama.runtime.export.keyframes import POSE_PROPERTIES, PoseTracks, baked, quaternions_of, track_of
from diorama.runtime.level.data import LevelNode
from diorama.runtime.nodes.keyframes.clips import Key, Track
from diorama.runtime.scene.json_text import Json

# The curve of Godot's `ease` for each easing. The one for easeInOut is within 1% of Diorama's, and the rest are exact.
_TRANSITIONS = {"linear": 1.0, "easeIn": 2.0, "easeOut": 0.5, "easeInOut": -1.68, "hold": 0.0}
_LOOP_MODES = {"none": 0, "loop": 1, "pingPong": 2}
_PROCESS_PHYSICS = 0
_EULER_ORDER_XYZ, _EULER_ORDER_YXZ = 0, 2
_NOT_IN_CLIP_NAMES = re.compile(r"[/:,\[]")


def convert_animation_player(node: LevelNode, context: Context) -> GodotNode:
    player = GodotNode("AnimationPlayer", root_node=Literal('NodePath(".")'), callback_mode_process=_PROCESS_PHYSICS)
    autoplay, names = node["props"]["autoplay"], _clip_names(node)
    player.set("speed_scale", node["props"]["speed"], 1.0)
    player.set("autoplay", string_name("" if node["isTemplate"] else names.get(autoplay, "")), string_name(""))
    if autoplay and autoplay not in names:
        context.warn(node, "AnimationPlayer's 'autoplay' is left out, since it names no clip.")
    return player


class ClipWriter:
    def __init__(self, context: Context, built: Mapping[str, GodotNode], poses: PoseTracks) -> None:
        self._context = context
        self._built = built
        self._poses = poses

    def write(self, node: LevelNode) -> None:
        """Gives a player its clips, and prepares the nodes that they drive."""
        player = next(it for it in parts_of(self._built[node["path"]]) if it.type == "AnimationPlayer")
        warn = partial(self._warn, node)
        animations = {}
        for name, godot_name in _clip_names(node).items():
            clip = node["clips"][name]
            tracks = [it for track in clip["tracks"] for it in self._value_tracks(player, track, clip, warn)]
            tracks += self._method_tracks(player, clip["calls"], warn)
            properties = {"length": float(clip["length"]), "loop_mode": _LOOP_MODES[clip["loop"]]}
            for number, track in enumerate(tracks):
                properties |= {f"tracks/{number}/{key}": value for key, value in track.items()}
            animations[godot_name] = Resource("Animation", properties)
        player.set("libraries", {"": Resource("AnimationLibrary", _data=animations)})

    def _warn(self, node: LevelNode, what_happens: str) -> None:
        paths = self._context.approximations.get(message := f"In AnimationPlayer's 'clips', {what_happens}.", [])
        if paths[-1:] != [node["path"]]:
            self._context.warn(node, message)

    def _value_tracks(
        self, player: GodotNode, resolved: Json, clip: Json, warn: Callable[[str], None]
    ) -> Iterator[Json]:
        name, target = resolved["property"], self._context.nodes[resolved["target"]]
        built, track = self._built[target["path"]], track_of(resolved, clip["length"])
        if resolved["wasOffset"]:
            warn("an offset track starts from its node's present pose, and stays there if the node is moved in Godot")
        if name not in POSE_PROPERTIES:
            parts = driven_parts(target, built, name)
            if not parts:
                warn(f"tracks of {target['type']}'s '{name}' are left out")
            yield from (_value_track(player.path_to(part, it.name), track, it.convert) for part, it in parts)
        elif cause := self._poses.why_left_out(track.target, name):
            warn(cause)
        elif "parallax" in target:
            warn("the motion of a parallax layer is left out")
        else:
            _make_bodies_animatable(built)
            yield from self._pose_tracks(player, built, track, resolved)
            if still := self._companion_track(target, name, clip):
                yield from self._pose_tracks(player, built, still, {})

    def _companion_track(self, target: LevelNode, name: str, clip: Json) -> Track | None:
        """Godot reads a mirrored transform as another rotation and scale, so a clip that sets one must set both."""
        path, other = target["path"], {"rotation": "scale", "scale": "rotation"}.get(name)
        if not other or min(target["props"]["scale"]) > 0 or self._poses.why_left_out(path, other):
            return None
        if any((it["target"], it["property"]) == (path, other) for it in clip["tracks"]):
            return None
        return Track(path, other, (Key(0.0, target["props"][other]),))

    def _pose_tracks(self, player: GodotNode, built: GodotNode, track: Track, resolved: Json) -> Iterator[Json]:
        track = self._poses.placed(track)
        path = player.path_to(built, track.property)
        if track.property == "position":
            yield _value_track(path, track, vector)
        elif track.property == "scale":
            yield _value_track(path, track, lambda it: vector(without_zeros(it)))
        elif self._context.dimension == 2:
            yield _value_track(path, track, math.radians)
        elif "restRotation" in resolved:
            track = baked(track)
            turns = zip(track.keys, quaternions_of(track, resolved).tolist(), strict=True)
            track = Track(track.target, "quaternion", tuple(Key(key.time, turn) for key, turn in turns))
            yield _value_track(player.path_to(built, "quaternion"), track, partial(constructed, "Quaternion"))
        else:
            built.set("rotation_order", _EULER_ORDER_XYZ, _EULER_ORDER_YXZ)
            yield _value_track(path, track, lambda it: vector(list(map(math.radians, it))))

    def _method_tracks(self, player: GodotNode, calls: list[Json], warn: Callable[[str], None]) -> list[Json]:
        keys: dict[GodotNode, list[tuple[float, Json]]] = {}
        for call in calls:
            target = self._context.nodes[call["target"]]
            if not (found := called_method(self._built[target["path"]], call["handler"])):
                warn(f"calls of '{call['handler']}' are left out")
                continue
            part, method = found
            names = _clip_names(target) if "clips" in target and method.startswith("play") else {}
            asked = (*call["args"][:1], target["props"].get("autoplay"), *names)
            arguments = [string_name(names[it]) for it in asked if isinstance(it, str) and it in names][:1]
            keys.setdefault(part, []).append((call["time"], {"args": arguments, "method": string_name(method)}))
        return [
            {"type": "method", "path": player.path_to(part), "keys": _keys(*zip(*found, strict=True))}
            for part, found in keys.items()
        ]


def _value_track(path: Literal, track: Track, convert: Callable[[Any], Any]) -> Json:
    keys = _keys([it.time for it in track.keys], [convert(it.value) for it in track.keys])
    keys["transitions"] = packed("Float32", [_TRANSITIONS[it.easing] for it in track.keys])
    keys["update"] = int(isinstance(track.keys[0].value, bool))  # a flag is discrete
    return {"type": "value", "path": path, "interp": 1, "loop_wrap": False, "keys": keys}


def _keys(times: Any, values: Any) -> Json:
    return {
        "times": packed("Float32", times),
        "transitions": packed("Float32", [1] * len(times)),
        "values": list(values),
    }


def _clip_names(node: LevelNode) -> dict[str, str]:
    """Returns a name that Godot allows for each clip."""
    taken: set[str] = set()
    return {name: unique_name(_NOT_IN_CLIP_NAMES.sub("_", name) or "Clip", taken) for name in node["clips"]}


def _make_bodies_animatable(moved: GodotNode) -> None:
    """Godot's static bodies jump from place to place, and so neither carry nor push."""
    for node in moved.walk():
        if node.type.startswith("StaticBody"):
            node.type = node.type.replace("Static", "Animatable")
            node.set("sync_to_physics", False, True)  # with it, a body does not follow its parent
        elif node.type == "TileMapLayer":
            node.set("use_kinematic_bodies", True, False)
