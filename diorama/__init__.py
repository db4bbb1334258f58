"""Diorama's Python API. Importing it loads neither Qt nor OpenGL."""

from diorama.api import check, colliders, export, run, schema
from runtime.nodes.failure import GameError
from runtime.scene.problems import Problem, SceneError

__all__ = ["GameError", "Problem", "SceneError", "check", "colliders", "export", "run", "schema"]
