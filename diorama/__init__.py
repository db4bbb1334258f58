"""Diorama's Python API: the commands, and what scripts are written with. Importing it loads neither Qt nor OpenGL."""

from diorama.api import check, colliders, export, run, schema
from diorama.runtime.behaviors.behavior import Behavior
from diorama.runtime.behaviors.behavior_fields import Length
from diorama.runtime.behaviors.combat.ballistics import ballistic_aim, ballistic_path, max_range_aim
from diorama.runtime.behaviors.script_fields import ActionName, Argument, NodePath, TemplatePath
from diorama.runtime.game import Game
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node2D, Node3D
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
from diorama.runtime.scene.fields.basic import Choice, Color, Flag, Integer, Number, Text, Vector
from diorama.runtime.scene.problems import Problem, SceneError

__all__ = ["GameError", "Problem", "SceneError", "check", "colliders", "export", "run", "schema"]
__all__ += ["Behavior", "Game", "handler"]
__all__ += ["Choice", "Color", "Flag", "Integer", "Length", "Number", "Text", "Vector"]
__all__ += ["ActionName", "Argument", "NodePath", "TemplatePath"]
__all__ += ["Area2D", "CharacterBody2D", "Node", "Node2D", "RigidBody2D", "StaticBody2D"]
__all__ += ["Area3D", "CharacterBody3D", "Node3D", "RigidBody3D", "StaticBody3D"]
__all__ += ["ballistic_aim", "ballistic_path", "max_range_aim"]
