"""What a track's property and a key's handler are called in Godot, and on which of a node's parts they are."""

import operator
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from diorama.runtime.export.godot.lighting import ENERGY_PER_INTENSITY
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.values import Resource, color, vector
from diorama.runtime.level.data import LevelNode

_ALPHA = 1  # BaseMaterial3D's transparency


class GodotProperty(NamedTuple):
    types: tuple[str, ...]  # it is on each of a node's parts whose class ends in one of these
    name: str
    convert: Callable[[Any], Any] = lambda value: value


_LIGHTS = ("Light3D",)
_SPRITES = ("Sprite2D",)
_MESHES = ("MeshInstance3D",)
_SHAPES = ("CollisionShape2D", "CollisionShape3D", "CollisionPolygon2D")
_PLAYERS = ("AudioStreamPlayer", "AudioStreamPlayer2D", "AudioStreamPlayer3D")

PROPERTIES: dict[str, tuple[GodotProperty, ...]] = {
    "enabled": (GodotProperty(_SHAPES, "disabled", lambda it: not it),),
    "color": (
        GodotProperty(_LIGHTS, "light_color", color),
        GodotProperty(("Polygon2D",), "color", color),
        GodotProperty(("Label",), "theme_override_colors/font_color", color),
    ),
    "intensity": (GodotProperty(_LIGHTS, "light_energy", lambda it: it * ENERGY_PER_INTENSITY),),
    "angleDeg": (GodotProperty(("SpotLight3D",), "spot_angle"),),
    "tint": (GodotProperty(_SPRITES, "self_modulate", color),),
    "flipX": (GodotProperty(_SPRITES, "flip_h"),),
    "flipY": (GodotProperty(_SPRITES, "flip_v"),),
    "fov": (GodotProperty(("Camera3D",), "fov"),),
    "zoom": (GodotProperty(("Camera2D",), "zoom", lambda it: vector((it, it))),),
    "pitch": (GodotProperty(_PLAYERS, "pitch_scale"),),
    "volume": (GodotProperty(_PLAYERS, "volume_linear"),),
    "emitting": (GodotProperty(("CPUParticles2D", "CPUParticles3D"), "emitting"),),
    "material.color": tuple(
        GodotProperty(_MESHES, f"material_override:albedo_color:{part}", operator.itemgetter(index))
        for index, part in enumerate("rgb")
    ),
    "material.opacity": (GodotProperty(_MESHES, "material_override:albedo_color:a"),),
    "material.roughness": (GodotProperty(_MESHES, "material_override:roughness"),),
    "material.metalness": (GodotProperty(_MESHES, "material_override:metallic"),),
}

_METHODS: dict[tuple[str, ...], dict[str, str]] = {
    _PLAYERS: {"play": "play", "stop": "stop"},
    ("Timer",): {"start": "start", "stop": "stop"},
    ("AnimationPlayer",): {"play": "play", "playBackwards": "play_backwards", "pause": "pause", "stop": "stop"},
}


def parts_of(built: GodotNode) -> Iterator[GodotNode]:
    """Yields the Godot nodes that were made from one node of the level, without those of its children."""
    yield built
    for child in built.children:
        if not child.is_from_level:
            yield from parts_of(child)


def driven_parts(node: LevelNode, built: GodotNode, name: str) -> list[tuple[GodotNode, GodotProperty]]:
    """Returns where a property other than the transform goes. It is empty if Godot has no counterpart."""
    if name == "visible":
        return [(built, GodotProperty((), "visible"))] if built.can_be_hidden else []
    if (name == "enabled" and "body" not in node) or (name.startswith("material.") and node["props"]["materialFile"]):
        return []
    found = [(part, it) for part in parts_of(built) for it in PROPERTIES.get(name, ()) if part.type.endswith(it.types)]
    for part, _ in found if name.startswith("material.") else ():
        _give_own_material(part, node, is_transparent=name == "material.opacity")
    return found


def called_method(built: GodotNode, handler: str) -> tuple[GodotNode, str] | None:
    if handler == "queueFree":
        return built, "queue_free"
    found = (
        (part, names[handler])
        for part in parts_of(built)
        for types, names in _METHODS.items()
        if part.type in types and handler in names
    )
    return next(found, None)


def _give_own_material(part: GodotNode, node: LevelNode, is_transparent: bool) -> None:
    """Equal materials are stored once, so an animated one needs a name that no other has."""
    shared = part.properties["material_override"]
    own = {"resource_local_to_scene": True, "resource_name": node["path"]}
    part.set(
        "material_override",
        Resource(shared.type, shared.properties | own | ({"transparency": _ALPHA} if is_transparent else {})),
    )
