"""Facing the camera."""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from runtime.assets.model import Model, Patch, Picture, plain_paint
from runtime.geometry import meshes, outlines, rotations, shapes, solids
from runtime.geometry.instances import Copies, placements
from runtime.geometry.meshes import Mesh
from runtime.geometry.rotations import Array, Vec, in_3d, normalized, transform_points
from runtime.geometry.shapes import ORIGIN, PlacedShape, Shape
from runtime.nodes.declared import handler
from runtime.nodes.node import Node
from runtime.nodes.spatial import TRANSFORM_PROPS, Node2D, Node3D, Spatial
from runtime.nodes.visuals import UNSTRETCHED, Figure, Visual
from runtime.scene.colors import linear_light, parse_color
from runtime.scene.containers import ListOf, MapOf, Record, Values
from runtime.scene.fields import Choice, Color, FileLink, Flag, Footprint, Integer, Link, Number, Text, Vector
from runtime.scene.grids import Grid, PackedGrid, Rows
from runtime.scene.notes import Fault, Incanto, Refers

if TYPE_CHECKING:
    from runtime.game import Game



class Billboard3D(Node3D):
    """Turns its children's +z toward the camera, while the game runs."""

    icon = "mdi6.billboard"
    category = "Effects"
    is_guessed = True

    mode = Choice("full", ["full", "y"], "Whether it tilts too, or turns only about the vertical.", closed=False)

    def ready(self, game: Game) -> None:
        self.update(game)

    def update(self, game: Game) -> None:
        if camera := game.camera:
            here = self.rigid_pose[:3]
            away = (here - camera.rigid_pose[:3]) * (1, self.mode != "y", 1)
            self.tree.poses.place(np.array([self.slot]), np.array([[*here, *rotations.looking_along(away)]]))
