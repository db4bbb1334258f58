"""Diorama's Python API: the commands, and what scripts are written with. Importing it loads neither Qt nor OpenGL."""

from diorama.api import (
    add_to_pybullet,
    add_to_pymunk,
    build,
    check,
    colliders,
    explore,
    export,
    import_file,
    load,
    run,
    schema,
    start,
)
from diorama.runtime.behaviors.behavior_fields import Length
from diorama.runtime.behaviors.combat.ballistics import ballistic_aim, ballistic_path, max_range_aim
from diorama.runtime.behaviors.script_fields import ActionName, Argument, FilePath, NodePath, ScenePath, TemplatePath
from diorama.runtime.game import Game
from diorama.runtime.geometry.camera_view import CameraView
from diorama.runtime.loaders.left_out import LeftOutWarning
from diorama.runtime.nodes.animation.bones import BoneAttachment3D, BoneLookAt3D
from diorama.runtime.nodes.audio import AudioPlayer
from diorama.runtime.nodes.controllers.character_2d import CharacterController2D
from diorama.runtime.nodes.controllers.character_3d import CharacterController3D
from diorama.runtime.nodes.controllers.respawn import Respawn
from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.nodes.core.extra_behavior import ExtraBehavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node2D, Node3D
from diorama.runtime.nodes.effects.billboard import Billboard3D
from diorama.runtime.nodes.effects.particles import Particles2D, Particles3D
from diorama.runtime.nodes.effects.trail import Trail3D
from diorama.runtime.nodes.hud.base import UiPanel
from diorama.runtime.nodes.hud.controls import UiButton
from diorama.runtime.nodes.hud.dialogue import UiDialogue
from diorama.runtime.nodes.hud.displays import UiBanner, UiBar, UiImage, UiText
from diorama.runtime.nodes.hud.layer import HudLayer
from diorama.runtime.nodes.hud.settings import (
    UiFrameCapSelect,
    UiLanguageSelect,
    UiMuteToggle,
    UiQualitySelect,
    UiRenderScaleSelect,
    UiVolumeSlider,
)
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.nodes.landscape.terrain import Terrain3D
from diorama.runtime.nodes.landscape.water import Water3D
from diorama.runtime.nodes.physics.bodies import (
    Area2D,
    Area3D,
    CharacterBody2D,
    CharacterBody3D,
    RigidBody2D,
    RigidBody3D,
    StaticBody2D,
    StaticBody3D,
)
from diorama.runtime.nodes.physics.joints import Joint2D, Joint3D
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.nodes.scatter.grid_map import GridMap3D
from diorama.runtime.nodes.scatter.instanced_mesh import InstancedMesh3D
from diorama.runtime.nodes.scatter.plants import Flowers3D, Foliage3D, Tree3D
from diorama.runtime.nodes.scatter.scatter_3d import Scatter3D
from diorama.runtime.nodes.scatter.voxels import VoxelGrid3D
from diorama.runtime.nodes.solids.solid import Cut3D, Solid3D
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.tiles.tile_set import Tile
from diorama.runtime.nodes.timer import Timer
from diorama.runtime.nodes.visual.cameras import Camera2D, Camera3D
from diorama.runtime.nodes.visual.lights import DirectionalLight3D, OmniLight3D, SpotLight3D
from diorama.runtime.nodes.visual.meshes import ColorRect2D, MeshInstance3D
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.nodes.visual.parallax import Parallax2D
from diorama.runtime.nodes.visual.polygon import Polygon2D
from diorama.runtime.nodes.visual.sprites import Label, Sprite2D
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Integer, Number, Vector
from diorama.runtime.scene.fields.text import Choice, Color, Text
from diorama.runtime.scene.problems import Problem, SceneError

__all__ = [
    "ActionName",
    "AnimatedSprite2D",
    "AnimationPlayer",
    "Area2D",
    "Area3D",
    "Argument",
    "AudioPlayer",
    "Behavior",
    "Billboard3D",
    "BoneAttachment3D",
    "BoneLookAt3D",
    "Camera2D",
    "Camera3D",
    "CameraView",
    "CharacterBody2D",
    "CharacterBody3D",
    "CharacterController2D",
    "CharacterController3D",
    "Choice",
    "Color",
    "ColorRect2D",
    "Cut3D",
    "DirectionalLight3D",
    "ExtraBehavior",
    "FilePath",
    "Flag",
    "Flowers3D",
    "Foliage3D",
    "Game",
    "GameError",
    "GridMap3D",
    "HudLayer",
    "InstancedMesh3D",
    "Integer",
    "Joint2D",
    "Joint3D",
    "Label",
    "LeftOutWarning",
    "Length",
    "MeshInstance3D",
    "ModelInstance3D",
    "Node",
    "Node2D",
    "Node3D",
    "NodePath",
    "Number",
    "OmniLight3D",
    "Parallax2D",
    "Particles2D",
    "Particles3D",
    "Polygon2D",
    "Problem",
    "RayHit",
    "Respawn",
    "RigidBody2D",
    "RigidBody3D",
    "Scatter3D",
    "SceneError",
    "ScenePath",
    "Solid3D",
    "SpotLight3D",
    "Sprite2D",
    "StaticBody2D",
    "StaticBody3D",
    "TemplatePath",
    "Terrain3D",
    "Text",
    "Tile",
    "TileMap2D",
    "Timer",
    "Trail3D",
    "Tree3D",
    "UiBanner",
    "UiBar",
    "UiButton",
    "UiDialogue",
    "UiFrameCapSelect",
    "UiImage",
    "UiLanguageSelect",
    "UiMuteToggle",
    "UiPanel",
    "UiQualitySelect",
    "UiRenderScaleSelect",
    "UiText",
    "UiVolumeSlider",
    "Vector",
    "Vehicle3D",
    "VoxelGrid3D",
    "Water3D",
    "add_to_pybullet",
    "add_to_pymunk",
    "ballistic_aim",
    "ballistic_path",
    "build",
    "check",
    "colliders",
    "explore",
    "export",
    "handler",
    "import_file",
    "load",
    "max_range_aim",
    "run",
    "schema",
    "start",
]
