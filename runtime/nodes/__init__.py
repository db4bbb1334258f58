"""The built-in node types. Listing a class in `BUILT_IN_TYPES` is all that is needed to register it."""

from runtime.nodes.audio import AudioPlayer
from runtime.nodes.bodies import (
    Area2D,
    Area3D,
    CharacterBody2D,
    CharacterBody3D,
    RigidBody2D,
    RigidBody3D,
    StaticBody2D,
    StaticBody3D,
)
from runtime.nodes.cameras import Camera2D, Camera3D
from runtime.nodes.controller_2d import CharacterController2D
from runtime.nodes.controller_3d import CharacterController3D
from runtime.nodes.effects import EFFECT_TYPES
from runtime.nodes.hud import HUD_TYPES
from runtime.nodes.joints import Joint2D, Joint3D
from runtime.nodes.land import LAND_TYPES
from runtime.nodes.lights import DirectionalLight3D, OmniLight3D
from runtime.nodes.models import ModelInstance3D
from runtime.nodes.node import Node
from runtime.nodes.respawn import Respawn
from runtime.nodes.rigs.bones import BoneAttachment3D, BoneLookAt3D
from runtime.nodes.scatter import SCATTER_TYPES
from runtime.nodes.spatial import Node2D, Node3D
from runtime.nodes.sprites import Label, Sprite2D
from runtime.nodes.tiles import TILE_TYPES
from runtime.nodes.timer import Timer
from runtime.nodes.vehicle import Vehicle3D
from runtime.nodes.visuals import ColorRect2D, MeshInstance3D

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
    Node2D,
    ColorRect2D,
    Sprite2D,
    Label,
    StaticBody2D,
    RigidBody2D,
    CharacterBody2D,
    Area2D,
    Joint2D,
    CharacterController2D,
    Camera2D,
    *LAND_TYPES,
    *SCATTER_TYPES,
    *TILE_TYPES,
    BoneAttachment3D,
    BoneLookAt3D,
    *EFFECT_TYPES,
    Respawn,
    Timer,
    AudioPlayer,
    *HUD_TYPES,
)
