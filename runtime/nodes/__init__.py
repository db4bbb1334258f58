"""The built-in node types. Listing a class in `BUILT_IN_TYPES` is all that is needed to register it."""

from diorama.runtime.nodes.animation.bones import BoneAttachment3D, BoneLookAt3D
from diorama.runtime.nodes.audio import AudioPlayer
from diorama.runtime.nodes.controllers.character_2d import CharacterController2D
from diorama.runtime.nodes.controllers.character_3d import CharacterController3D
from diorama.runtime.nodes.controllers.respawn import Respawn
from diorama.runtime.nodes.controllers.vehicle import Vehicle3D
from diorama.runtime.nodes.core.extra_behavior import ExtraBehavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Node2D, Node3D
from diorama.runtime.nodes.effects import EFFECT_TYPES
from diorama.runtime.nodes.hud import HUD_TYPES
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.nodes.landscape import LANDSCAPE_TYPES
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
from diorama.runtime.nodes.scatter import SCATTER_TYPES
from diorama.runtime.nodes.solids import SOLID_TYPES
from diorama.runtime.nodes.tiles import TILE_TYPES
from diorama.runtime.nodes.timer import Timer
from diorama.runtime.nodes.visual.cameras import Camera2D, Camera3D
from diorama.runtime.nodes.visual.lights import DirectionalLight3D, OmniLight3D, SpotLight3D
from diorama.runtime.nodes.visual.meshes import ColorRect2D, MeshInstance3D
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.nodes.visual.parallax import Parallax2D
from diorama.runtime.nodes.visual.polygon import Polygon2D
from diorama.runtime.nodes.visual.sprites import Label, Sprite2D

BUILT_IN_TYPES: tuple[type[Node], ...] = (
    Node,
    Node3D,
    MeshInstance3D,
    ModelInstance3D,
    StaticBody3D,
    RigidBody3D,
    CharacterBody3D,
    Area3D,
    Joint3D,
    Vehicle3D,
    CharacterController3D,
    Camera3D,
    DirectionalLight3D,
    OmniLight3D,
    SpotLight3D,
    Node2D,
    ColorRect2D,
    Sprite2D,
    Polygon2D,
    Parallax2D,
    Label,
    StaticBody2D,
    RigidBody2D,
    CharacterBody2D,
    Area2D,
    Joint2D,
    CharacterController2D,
    Camera2D,
    *SOLID_TYPES,
    *LANDSCAPE_TYPES,
    *SCATTER_TYPES,
    *TILE_TYPES,
    BoneAttachment3D,
    BoneLookAt3D,
    *EFFECT_TYPES,
    Respawn,
    Timer,
    AnimationPlayer,
    ExtraBehavior,
    AudioPlayer,
    *HUD_TYPES,
)
