"""Trees, grass and flowers, which grow from a seed over an area."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Unpack

import numpy as np
from numpy.random import Generator

from diorama.runtime.geometry.instances import MultiMesh, instance_transforms
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.scatter import plant_meshes
from diorama.runtime.nodes.scatter.vegetation import Vegetation, scatter_points
from diorama.runtime.nodes.visual.meshes import UNIT_SIZE, Visual
from diorama.runtime.scene.colors import linear_rgb
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.containers import ListOf
from diorama.runtime.scene.fields.field import FieldOptions, Flag
from diorama.runtime.scene.fields.numbers import Integer, Number, RangeOptions, SizeXZ, Vector
from diorama.runtime.scene.fields.text import Choice, Color, Text

MAX_TREES = 5_000
MAX_TUFTS = 100_000
MAX_FLOWERS = 20_000

_FLOWERS_PER_SQUARE_METRE = {"sparse": 2.0, "medium": 6.0, "lush": 14.0}
_PETAL_COLORS = ("#ffffff", "#f6c445", "#e8608a")
_STEM_COLOR = "#4f8f3a"
_FLOWER_CENTRE_COLOR = "#f7c531"


class _Species(NamedTuple):
    height: float
    canopy: str
    trunk: str


_SPECIES = {
    "conifer": _Species(6.5, "#35794a", "#6f4e37"),
    "broadleaf": _Species(5.5, "#5fa03f", "#7a573b"),
    "dead": _Species(4.5, "", "#85735f"),
    "bush": _Species(1.1, "#54963f", ""),
}


def _area_field(side: float, **options: Unpack[FieldOptions]) -> Vector:
    help = "The width and depth that they cover, centred on the node."
    return SizeXZ((side, side), help, **RangeOptions(unit="m", minimum=0, maximum=10_000, step=0.05) | options)


def _tints(random: Generator, count: int, amount: float) -> Array:
    """Returns random tints, each a little lighter or darker, and yellower or bluer."""
    light, warmth = random.uniform(-amount, amount, (2, count, 1))
    return np.asarray((1 + light) * (1 + warmth * (1.3, 0.2, -0.6)))


def _plant_visual(mesh: Mesh, color: Vec, copies: MultiMesh, casts_shadow: bool = False) -> Visual:
    return Visual(mesh, UNIT_SIZE, color, casts_shadow=casts_shadow, receives_shadow=True, instances=copies)


class Tree3D(Vegetation):
    """A low-poly tree or bush, or a grove of them."""

    icon = "mdi6.pine-tree"

    type_ = Choice("conifer", list(_SPECIES), "What grows.", closed=False)
    height = Number(0.0, "How tall it is. At 0 that depends on its type.", unit="m", minimum=0, maximum=200)
    count = Integer(
        1,
        "More than one are spread over the area, and vary in size.",
        strict=True,
        minimum=0,
        maximum=MAX_TREES,
        step=0.2,
    )
    area = _area_field(20.0, when=lambda tree: tree.count > 1)
    canopy_color = Color("", "Its leaves. With none, those of its type.", when=lambda tree: tree.type_ != "dead")
    trunk_color = Color("", "Its bark. With none, that of its type.", when=lambda tree: tree.type_ != "bush")
    cast_shadow = Flag(True, "Whether it casts a shadow.", incanto=Incanto.UNKNOWN)
    tier = Text("", "How much detail Incanto gives it.", kept=True)
    leaf_fade_start = Number(0.0, "Where Incanto starts to fade its leaves.", unit="m", kept=True)
    leaf_fade_end = Number(0.0, "Where they are gone.", unit="m", kept=True)

    @property
    def generated_element_count(self) -> int:
        return int(self.count)

    def generate_plants(self, random: Generator) -> list[Visual]:
        species = _SPECIES[self.type_]
        count = int(self.count)
        if count > 1:
            positions = scatter_points(random, count, self.area)
            sizes = random.uniform(0.75, 1.2, count)
        else:
            positions = np.zeros((count, 3))
            sizes = np.ones(count)
        matrices = instance_transforms(
            positions, sizes * (self.height or species.height), random.uniform(0, math.tau, count)
        )
        variants = random.integers(plant_meshes.TREE_VARIANTS, size=count)
        tints = _tints(random, count, 0.18)
        colors = self.trunk_color or species.trunk, self.canopy_color or species.canopy
        visuals = []
        for variant in np.unique(variants).tolist():
            copies = MultiMesh(matrices[variants == variant], tints[variants == variant])
            parts = zip(plant_meshes.tree(self.type_, variant), colors, strict=True)
            visuals += [
                _plant_visual(it, linear_rgb(color), copies, self.cast_shadow)
                for it, color in parts
                if len(it.triangles)
            ]
        return visuals


class Foliage3D(Vegetation):
    """A patch of grass."""

    icon = "mdi6.grass"

    area = _area_field(10.0)
    density = Number(
        8.0, "Tufts on each square metre where it grows.", unit="/m²", minimum=0, maximum=1000, step=0.05, strict=True
    )
    coverage = Number(1.0, "The share of the area where it grows. The rest is bare.", minimum=0, maximum=1, step=0.005)
    height = Number(0.3, "How tall a tuft is, on average.", unit="m", minimum=0.01, maximum=20, step=0.005)
    color = Color("#74ad48", "Its colour, which varies from place to place.", incanto=Incanto.UNKNOWN)
    kind = Text("grass", "What Incanto grows.", kept=True)
    style = Text("mesh", "How Incanto draws it.", kept=True)

    @property
    def generated_element_count(self) -> int:
        return min(self._requested_count, MAX_TUFTS)

    def generate_plants(self, random: Generator) -> list[Visual]:
        positions = scatter_points(random, self.generated_element_count, self.area)
        richness = _patchiness(random, positions) + random.normal(0, 0.2, len(positions))
        richest = np.sort(np.argsort(-richness)[: round(self.coverage * len(positions))])
        positions = positions[richest]
        richness = np.clip(richness[richest], -1, 1)
        sizes = self.height * (1 + 0.25 * richness) * random.uniform(0.75, 1.25, len(positions))
        tints = _tints(random, len(positions), 0.12) * (1 - richness[:, None] * (0.3, 0.1, 0))
        copies = MultiMesh(instance_transforms(positions, sizes, random.uniform(0, math.tau, len(positions))), tints)
        return [_plant_visual(plant_meshes.tuft(), linear_rgb(self.color), copies)._replace(is_ground_cover=True)]

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        return _check_count(self._requested_count, MAX_TUFTS, "tufts")

    @property
    def _requested_count(self) -> int:
        return round(math.prod(self.area) * self.density)


class Flowers3D(Vegetation):
    """A bed of flowers."""

    icon = "mdi6.flower"

    area = _area_field(3.0)
    density = Choice("medium", list(_FLOWERS_PER_SQUARE_METRE), "How close together they grow.", closed=False)
    palette = ListOf(Color("#ffffff", ""), "The colours of their petals. With none, they are white, yellow and pink.")
    height = Number(0.34, "How tall they are, on average.", unit="m", minimum=0.01, maximum=20, incanto=Incanto.UNKNOWN)

    @property
    def generated_element_count(self) -> int:
        return min(self._requested_count, MAX_FLOWERS)

    def generate_plants(self, random: Generator) -> list[Visual]:
        count = self.generated_element_count
        sizes = self.height * random.uniform(0.7, 1.3, count)
        yaws = random.uniform(0, math.tau, count)
        matrices = instance_transforms(scatter_points(random, count, self.area), sizes, yaws)
        matrices[:, [0, 2], 1] = random.uniform(-0.25, 0.25, (count, 2)) * sizes[:, None]  # each leans its own way
        palette = np.array([linear_rgb(color) for color in self.palette or _PETAL_COLORS])
        petals = palette[random.integers(len(palette), size=count)]
        return [
            _plant_visual(plant_meshes.flower_stem(), linear_rgb(_STEM_COLOR), MultiMesh(matrices)),
            _plant_visual(plant_meshes.flower_petals(), linear_rgb("#ffffff"), MultiMesh(matrices, petals)),
            _plant_visual(plant_meshes.flower_centre(), linear_rgb(_FLOWER_CENTRE_COLOR), MultiMesh(matrices)),
        ]

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        return _check_count(self._requested_count, MAX_FLOWERS, "flowers")

    @property
    def _requested_count(self) -> int:
        return math.ceil(math.prod(self.area) * _FLOWERS_PER_SQUARE_METRE[self.density])


def _patchiness(random: Generator, positions: Array) -> Array:
    """Returns noise from about −1 to 1 at each position, in patches a few metres across."""
    angles, lengths, phases = random.uniform((0, 3, 0), (math.tau, 11, math.tau), (6, 3)).T
    waves = np.array([np.cos(angles), np.sin(angles)]) * math.tau / lengths
    return np.asarray(np.sin(positions[:, ::2] @ waves + phases).sum(axis=1) / 3)


def _check_count(requested: int, limit: int, noun: str) -> Iterator[Diagnostic]:
    if requested > limit:
        message = f"Its area and density ask for {requested:,} {noun}, and a node grows at most {limit:,}. Split it up."
        yield Diagnostic("warning", "out-of-range", message, ("props", "area"))
