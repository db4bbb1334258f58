"""Declares what a glTF export writes in glTF's own terms, and makes the `extras` that hold the rest."""

import re
from dataclasses import replace

from diorama.runtime.export.gltf.bodies import UNREAD_BY_GODOT, collides
from diorama.runtime.export.left_out import (
    CUT_PROPS,
    LEFT_OUT,
    SOLID_PROPS,
    TRANSFORM_PROPS,
    Coverage,
    changed_declared_props,
    warn_of_nodes,
)
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.level.data import Level, LevelNode
from diorama.runtime.scene.json_text import Json

_3D = TRANSFORM_PROPS
_2D = (*TRANSFORM_PROPS, "renderOrder")
_PLACED = ("position", "visible", "snapToGround")  # for lights and cameras, which are written unscaled
_FILTER = ("enabled", "collisionLayer", "collisionMask")
_BODY = (*_FILTER, "collider")
_SURFACE = (*_FILTER, "friction", "restitution")
_STATIC = (*_BODY, *_SURFACE)
_RIGID = (*_STATIC, "mass", "gravityScale", "fixedRotation", "linearVelocity", "angularVelocity")
_PRIMITIVE = ("mesh", "size", "material", "materialFile")
_PLANTS = ("seed", "area", "height")
_SPRITE = ("texture", "region", "transparentColor", "tint", "flipX", "flipY", "anchor", "pixelArt")
_POLYGON = ("points", "color", "texture", "textureScale", "textureOffset", "textureRotation", "pixelArt")
_TILES = ("texture", "tileSize", "margin", "spacing", "tint", "pixelArt", "solid", "openTiles", "oneWayTiles", "cells")
_SUN_SETTINGS = tuple(f"environment.sky.{name}" for name in ("elevationDeg", "azimuthDeg", "sunPosition"))
# The names that Godot's importer takes as orders, such as to make a wheel or to drop the node.
_IMPORT_HINT = re.compile(r"(?i)[-_$](noimp|(conv)?col(only)?|occ(only)?|navmesh|rigid|vehicle|wheel)[\d_ ]*$")

_COVERAGE = Coverage(
    target="glTF",
    data_place="extras",
    props={
        "Node": (),
        "ExtraBehavior": (),
        "AnimationPlayer": ("clips",),
        "Node3D": _3D,
        "MeshInstance3D": (*_3D, *_PRIMITIVE),
        "Solid3D": (*_3D, *SOLID_PROPS, "material", "materialFile"),
        "Cut3D": CUT_PROPS,
        "ModelInstance3D": (*_3D, "model", "targetHeight", "tint", "onlyPart", "parts"),
        "BoneAttachment3D": (*_PLACED, "rotation", "scale", "target", "bone"),
        "StaticBody3D": (*_3D, *_STATIC),
        "RigidBody3D": (*_3D, *_RIGID),
        "CharacterBody3D": (*_3D, *_BODY),
        "Area3D": (*_3D, *_BODY),
        "Camera3D": (*_PLACED, "rotation", "fov", "near", "far"),
        "DirectionalLight3D": (*_PLACED, "color", "intensity"),
        "OmniLight3D": (*_PLACED, "color", "intensity", "range"),
        "SpotLight3D": (*_PLACED, "rotation", "color", "intensity", "range", "angleDeg", "softness"),
        "Terrain3D": (*_3D, "size", "maxHeight", "theme", "seed", "roughness", "resolution", "sculpt", "materialFile"),
        "Water3D": (*_3D, "size", "opacity", "colors.surface"),
        "InstancedMesh3D": (*_3D, *_PRIMITIVE, *_SURFACE, "transforms", "solid"),
        "Scatter3D": (*_3D, *_SURFACE, "models", "copies", "solid"),
        "GridMap3D": (*_3D, *_SURFACE, "models", "cellSize", "modelOffset", "cells", "solid"),
        "VoxelGrid3D": (*_3D, *_SURFACE, "voxels", "solid"),
        "Tree3D": (*_3D, *_PLANTS, "type", "count", "canopyColor", "trunkColor"),
        "Foliage3D": (*_3D, *_PLANTS, "density", "coverage", "color"),
        "Flowers3D": (*_3D, *_PLANTS, "density", "palette"),
        "Node2D": _2D,
        "ColorRect2D": (*_2D, "size", "color", "cornerRadius"),
        "Sprite2D": (*_2D, *_SPRITE),
        "Polygon2D": (*_2D, *_POLYGON),
        "Parallax2D": _2D,
        "AnimatedSprite2D": (*_2D, *_SPRITE, "frameWidth", "frameHeight", "frame"),
        "Label": (*_2D, "text", "fontSize", "color", "align", "anchor", "wrapWidth", "bold", "italic", "font"),
        "TileMap2D": (*_2D, *_SURFACE, *_TILES, "origin", "tileSet", "drawOrder"),
        "StaticBody2D": (*_2D, *_STATIC),
        "RigidBody2D": (*_2D, *_RIGID),
        "CharacterBody2D": (*_2D, *_BODY),
        "Area2D": (*_2D, *_BODY),
        "Camera2D": (*_PLACED, "zoom", "fitHeight"),
    },
    settings=(),
    keeps_settings=True,
)


def is_drawn(node: LevelNode) -> bool:
    return node["isVisible"] and not node["isTemplate"]


def report_left_out(level: Level, plan: ExportPlan) -> None:
    has_sun = any(is_drawn(node) and node.get("light", {}).get("type") == "directional" for node in level["nodes"])
    replace(_COVERAGE, settings=_SUN_SETTINGS if has_sun else ()).report(level, plan)
    if (lighting := level["lighting"]) and any(lighting["ambientAbove"] + lighting["ambientBelow"]):
        plan.warn(LEFT_OUT, "glTF has no sky or ambient light, so shaded sides are black until the reader adds some.")
    if hinted := [node["path"] for node in level["nodes"] if _IMPORT_HINT.search(node["name"])]:
        message = "Godot would change this node because of how its name ends. Rename it, or turn off Use Name Suffixes."
        warn_of_nodes(plan, message, hinted)


def node_extras(node: LevelNode, level: Level) -> Json:
    """Returns what a program needs to bring a node to life, and glTF has no place for."""
    is_whole = is_drawn(node) and ("body" not in node or collides(node))
    names = (name.partition(".")[0] for name in changed_declared_props(node) if not is_whole or name in UNREAD_BY_GODOT)
    script = node["script"]
    extras = {
        "type": node["type"],
        "groups": node["groups"],
        "script": script and {"name": script["name"], "props": script["props"]},
        "props": _COVERAGE.data_of(node) | {name: node["props"][name] for name in names},
        "prefab": None if node["prefab"] is None else level["prefabs"][node["prefab"]]["file"],
        **{key: node.get(key) for key in ("customProperties", "isTemplate", "targets", "files", "joint")},
    }
    return {key: value for key, value in extras.items() if value}


def level_extras(level: Level) -> Json:
    keys = ("dimension", "gravity", "background", "lighting", "environment", "input", "strings", "connections")
    return {key: level[key] for key in keys if level[key]}
