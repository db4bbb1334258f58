"""An LDtk project's file: its definitions, worlds and levels."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from diorama.editor.importers.ldtk import limits
from diorama.editor.importers.ldtk.record import Record
from diorama.editor.importers.names import node_name
from diorama.editor.importers.source import Budget, SceneBudget, read_source_json, require_grid_size
from diorama.editor.operations.names import UniqueNames
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.tile_set_file import MAX_TILE_SIDE
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.progress import raise_if_cancelled

NEWEST_VERSION = (1, 5)
BACKGROUND, BACKGROUND_IMAGE = "Background", "BackgroundImage"  # the names of a level's nodes that are not layers
INT_GRID, ENTITIES = "IntGrid", "Entities"

_SPLIT_IT = " In LDtk's project settings, choose to save levels to separate files."
_OLDEST_VERSION = (0, 5)
_LAYER_KINDS = (INT_GRID, ENTITIES, "Tiles", "AutoLayer")


class World(NamedTuple):
    name: str
    is_map: bool  # whether its levels have places, which those of a linear layout do not


class Layer(NamedTuple):
    name: str  # of its node
    kind: str
    record: Record
    definition: Record
    grid_size: int
    offset: Array

    @property
    def cell_counts(self) -> tuple[int, int]:
        return self.record.whole("__cWid", low=0), self.record.whole("__cHei", low=0)

    def entities(self) -> Iterator[tuple[str, Record]]:
        """Yields each entity with the name of its node."""
        names = UniqueNames()
        for index, raw in enumerate(self.record.items("entityInstances") if self.kind == ENTITIES else ()):
            raise_if_cancelled()
            entity = self.record.item(raw, "entity", index)
            yield names.take(node_name(entity.text("__identifier"), "Entity")), entity


@dataclass(eq=False)
class Level:
    record: Record  # as the project's file has it, which lacks the layers if they are in a file of their own
    world: World

    @property
    def name(self) -> str:
        return self.record.text("identifier")

    @property
    def size(self) -> tuple[int, int]:
        return self.record.whole("pxWid", low=1), self.record.whole("pxHei", low=1)

    @property
    def position(self) -> Array:
        return self.record.pair("worldX", "worldY")

    @property
    def depth(self) -> int:
        return self.record.whole("worldDepth", 0)


class Project:
    """Raises SourceError or SceneError for a file that is not a project."""

    def __init__(self, file: Path) -> None:
        self.folder = file.parent
        self.record = root = Record(read_source_json(file, _SPLIT_IT), file)
        if not root.has("defs") and "layerInstances" in root.data:
            raise root.error("This is one level of an LDtk project. Import the project's .ldtk file instead.")
        self.version = _version_of(root)
        self.definitions = root.child("defs")
        self.definitions.place = ""
        self.budget = Budget(file, "project")
        for key in ("layers", "entities", "tilesets"):
            self.budget.spend(limits.DEFINITIONS, len(self.definitions.items(key)))
        self.layer_definitions = {it.uid(): it for it in self.definitions.children("layers", "layer definition")}
        self.levels = _levels_of(root, self.budget)
        self.level_files = {it: self._file_of(it) for it in self.levels if not it.record.has("layerInstances")}
        self.image_sizes: dict[Path, tuple[int, int] | None] = {}  # of those read so far; None for a bad one
        self._levels_by_iid = {it.record.text("iid", ""): it for it in self.levels}
        self._levels_by_uid = {it.record.uid(): it for it in self.levels}

    def level_named_by(self, link: Record) -> Level | None:
        if link.has("levelIid"):
            return self._levels_by_iid.get(link.text("levelIid"))
        return self._levels_by_uid.get(link.uid("levelUid"))  # before LDtk 1.0

    def content_of(self, level: Level) -> Record:
        """Returns the level with its layers. One in its own file is read anew, so that few are in memory at once."""
        if not (file := self.level_files.get(level)):
            return level.record
        content = Record(read_source_json(file), file, level.record.place)
        if not content.has("layerInstances"):
            raise content.wrong("layerInstances", "a list")
        return content

    def layers_of(self, content: Record) -> list[Layer]:
        """Returns a level's layers from the back to the front. Raises SourceError if it is past the limits."""
        names, budget = UniqueNames([BACKGROUND, BACKGROUND_IMAGE]), SceneBudget(_capitalized(content.place))
        layers = []
        for record in reversed(content.children("layerInstances", "layer")):
            if (kind := record.text("__type")) not in _LAYER_KINDS:
                raise record.wrong("__type", " or ".join(_LAYER_KINDS))
            layer = Layer(
                names.take(node_name(record.text("__identifier"), "Layer")),
                kind,
                record,
                record.defined("layerDefUid", self.layer_definitions, "layer"),
                record.whole("__gridSize", low=1, high=MAX_TILE_SIDE),
                record.pair("__pxTotalOffsetX", "__pxTotalOffsetY"),
            )
            if kind != ENTITIES:
                require_grid_size(*layer.cell_counts, _capitalized(record.place))
            if kind == INT_GRID:
                budget.add_cells(math.prod(layer.cell_counts))
            layers.append(layer)
        if sum(len(it.record.items("entityInstances")) for it in layers) > limits.MAX_ENTITIES_IN_LEVEL:
            cause = f"It has more than {limits.MAX_ENTITIES_IN_LEVEL:,} entities, which is the limit."
            raise content.error(cause, "too-large")
        return layers

    def _file_of(self, level: Level) -> Path:
        if not (file := level.record.path("externalRelPath", self.folder)):
            raise level.record.wrong("layerInstances", "a list")
        if not is_file(file):
            raise level.record.error(f"Its file {level.record.text('externalRelPath')[:200]} is missing.")
        self.budget.spend(limits.LEVEL_FILE_BYTES, file.stat().st_size)
        return file


def _version_of(root: Record) -> tuple[int, int]:
    if not root.has("jsonVersion"):
        raise root.error("This is not an LDtk project: it has no 'jsonVersion'.")
    if not (parts := re.match(r"([0-9]{1,4})\.([0-9]{1,4})", root.text("jsonVersion"))):
        raise root.wrong("jsonVersion", "a version such as 1.5.3")
    if (version := (int(parts[1]), int(parts[2]))) < _OLDEST_VERSION:
        raise root.error(f"LDtk {parts[0]} saved this project, and the oldest that is read is 0.5. Save it again.")
    return version


def _levels_of(root: Record, budget: Budget) -> list[Level]:
    worlds = root.children("worlds", "world") or [root]
    count = sum(len(it.items("levels")) for it in worlds)
    budget.spend(limits.LEVELS, count)
    if not count:
        raise root.error("The project has no levels.")
    levels = []
    for record in worlds:
        world = World(record.text("identifier", "World"), record.text("worldLayout", "") in ("Free", "GridVania"))
        levels += [Level(it, world) for it in record.children("levels", "level")]
    return levels


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
