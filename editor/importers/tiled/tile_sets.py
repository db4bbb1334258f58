"""Writes Tiled's tile sets as `.tileset.json` files."""

from typing import NamedTuple

from diorama.editor.importers.plan import ImportPlan
from diorama.editor.importers.tiled.collision_rules import RULE_NAMES, Role, rule_name, stated_role, true_flags
from diorama.editor.importers.tiled.custom_properties import PropertyWriter, color_text
from diorama.editor.importers.tiled.reading.model import Property, TerrainSet, Tile, TileSet
from diorama.editor.importers.tiled.shapes import polygons_of
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.tile_set_file import MAX_SHAPE_POINTS, MAX_TILE_SIDE
from diorama.runtime.scene.json_address import MISSING, as_json
from diorama.runtime.scene.json_text import Json

_TERRAIN_MODES = {"corner": "corners", "edge": "edges", "mixed": "cornersAndEdges"}
_FOR_EVER = 1_000_000  # seconds; Tiled stops an animation at a frame whose duration is 0


class TileCollision(NamedTuple):
    role: Role | None = None  # None if the tile has neither shapes nor a property that says
    polygons: tuple[Array, ...] = ()


class TileSetWriter:
    def __init__(self, plan: ImportPlan, properties: PropertyWriter) -> None:
        self._plan = plan
        self._properties = properties
        self._urls: dict[tuple[TileSet, bool], str] = {}
        self._collisions: dict[TileSet, dict[int, TileCollision]] = {}

    def url_of(self, tile_set: TileSet, *, all_solid: bool = False) -> str:
        """Adds the tile set to the plan once.

        Where only some of its tiles collide, `all_solid` gives a second file in which the others are solid too.
        """
        all_solid = all_solid and self.has_collision(tile_set)
        if (tile_set, all_solid) not in self._urls:
            name = (tile_set.path.stem if tile_set.path else tile_set.name or "tiles") + "-solid" * all_solid
            data = as_json(self._tile_set(tile_set, all_solid))
            self._urls[tile_set, all_solid] = self._plan.add_tile_set(name, data, origin=tile_set.path)
        return self._urls[tile_set, all_solid]

    def has_collision(self, tile_set: TileSet) -> bool:
        return any(it.role in ("solid", "oneWay") for it in self.collisions(tile_set).values())

    def collisions(self, tile_set: TileSet) -> dict[int, TileCollision]:
        if tile_set not in self._collisions:
            self._collisions[tile_set] = {
                number: self._collision(tile, _label(tile_set, number)) for number, tile in tile_set.tiles.items()
            }
        return self._collisions[tile_set]

    def _collision(self, tile: Tile, label: str) -> TileCollision:
        tile_role = stated_role(tile.class_name, self._properties.with_defaults(tile.class_name, tile.properties))
        by_role: dict[Role, list[Array]] = {}
        for shape in tile.shapes:
            properties = self._properties.with_defaults(shape.class_name, shape.properties)
            names = [it for it in (shape.name, shape.class_name, *properties) if it and rule_name(it) not in RULE_NAMES]
            self._plan.leave_out("The names, classes and properties of a tile's collision shapes", label, names)
            if polygons := polygons_of(shape):
                role = stated_role(shape.class_name, properties) or tile_role or "solid"
                by_role.setdefault(role, []).extend(polygons)
            else:
                self._plan.leave_out("A tile's collision shapes that have no area, or cross themselves", label)
        if not by_role:
            return TileCollision(tile_role)
        self._plan.leave_out("The mix of solid, one-way and trigger shapes in one tile", label, len(by_role) > 1)
        role = "solid" if "solid" in by_role else "oneWay" if "oneWay" in by_role else "area"
        polygons = by_role["area"] if role == "area" else by_role.get("solid", []) + by_role.get("oneWay", [])
        if sum(map(len, polygons)) > MAX_SHAPE_POINTS:
            self._plan.leave_out(f"A tile's shapes past {MAX_SHAPE_POINTS} points, so the whole tile collides", label)
            return TileCollision(role)
        return TileCollision(role, tuple(polygons))

    def _tile_set(self, tile_set: TileSet, all_solid: bool) -> Json:
        plan, sheet = self._plan, tile_set.sheet
        images = [it for it in (sheet, *(tile.image for tile in tile_set.tiles.values())) if it]
        colors = list(dict.fromkeys(it.transparent_color for it in images))
        plan.leave_out("Transparent colours that differ between a tile set's images", tile_set.name, len(colors) > 1)
        plan.leave_out(
            "The fill mode Preserve Aspect Ratio of painted tiles",
            tile_set.name,
            tile_set.fits_to_cell and tile_set.keeps_aspect,
        )
        properties = self._properties.with_defaults(tile_set.class_name, tile_set.properties)
        if tile_set.class_name:  # a tile set has no groups to hold it
            properties = {"class": Property("text", tile_set.class_name)} | properties
        tiles = {str(number): self._tile(tile_set, number) for number in sorted(tile_set.tiles)}
        return _present(
            tileSize=[min(side, MAX_TILE_SIDE) for side in tile_set.tile_size],
            texture=plan.url_of(sheet.path) if sheet else MISSING,
            margin=tile_set.margin or MISSING,
            spacing=tile_set.spacing or MISSING,
            transparentColor=color_text((*colors[0][:3], 255)) if colors and colors[0] else MISSING,
            offset=tile_set.offset if any(tile_set.offset) else MISSING,
            fitToCell=tile_set.fits_to_cell or MISSING,
            collision="none" if self.has_collision(tile_set) and not all_solid else MISSING,
            customProperties=self._properties.to_json(properties, tile_set.name, can_link=False),
            tiles={number: tile for number, tile in tiles.items() if tile} or MISSING,
            terrainSets=[_terrain_set(it) for it in tile_set.terrain_sets] or MISSING,
        )

    def _tile(self, tile_set: TileSet, number: int) -> Json:
        tile, label = tile_set.tiles[number], _label(tile_set, number)
        properties = self._properties.with_defaults(tile.class_name, tile.properties)
        role, polygons = self.collisions(tile_set)[number]
        frames = [
            {"tile": shown, "seconds": milliseconds / 1000 or _FOR_EVER}
            for shown, milliseconds in tile.animation
            if tile_set.picture_of(shown)
        ]
        self._plan.leave_out("Frames that show a tile which does not exist", label, len(frames) < len(tile.animation))
        return _present(
            texture=self._plan.url_of(tile.image.path) if tile.image else MISSING,
            region=tile.region or MISSING,
            collision={"area": "none", None: MISSING}.get(role, role),
            shapes=[it.tolist() for it in polygons] or MISSING,
            tags=list(dict.fromkeys(filter(None, (tile.class_name, *true_flags(properties))))) or MISSING,
            customProperties=self._properties.to_json(properties, label, can_link=False),
            animation=frames or MISSING,
            probability=MISSING if tile.probability == 1 else tile.probability,
        )


def _terrain_set(terrain_set: TerrainSet) -> Json:
    terrains = [
        {"name": name or f"Terrain {number}", "color": color_text(color)}
        for number, (name, color) in enumerate(terrain_set.terrains, 1)
    ]
    tiles = {str(number): parts for number, parts in sorted(terrain_set.tiles.items()) if any(parts)}
    return {"name": terrain_set.name, "mode": _TERRAIN_MODES[terrain_set.mode], "terrains": terrains, "tiles": tiles}


def _label(tile_set: TileSet, number: int) -> str:
    return f"tile {number} of {tile_set.name}"


def _present(**values: Json) -> Json:
    return {key: value for key, value in values.items() if value is not MISSING}
