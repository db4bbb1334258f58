"""Reads a map, with its layers and the tile set and template files that it uses."""

from pathlib import Path

from diorama.editor.importers.tiled.reading import limits
from diorama.editor.importers.tiled.reading.entry import Entry, Source
from diorama.editor.importers.tiled.reading.files import open_file
from diorama.editor.importers.tiled.reading.images import ImageReader
from diorama.editor.importers.tiled.reading.model import WHITE, Layer, MapObject, Size, Template, TiledMap, TileSet
from diorama.editor.importers.tiled.reading.objects import read_object
from diorama.editor.importers.tiled.reading.project import read_project
from diorama.editor.importers.tiled.reading.tile_data import TileData
from diorama.editor.importers.tiled.reading.tile_sets import TileSetReader
from diorama.runtime.nodes.tiles.tile_set_file import MAX_TILE_SIDE
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.problems import SceneError, excerpt

_LAYER_KINDS = ("tilelayer", "objectgroup", "imagelayer", "group")
_RENDER_ORDERS = ("right-down", "right-up", "left-down", "left-up")
_OTHER_ORIENTATIONS = {
    "isometric": "an isometric",
    "staggered": "a staggered isometric",
    "hexagonal": "a hexagonal",
    "oblique": "an oblique",
}


class MapReader:
    """Reads one map. Raises SceneError, which names the file at fault."""

    def __init__(self, path: Path, source: Source) -> None:
        self._root = open_file(path, "map", source)
        _check_orientation(self._root)
        self.properties = read_project(path, source)
        self._images = ImageReader()
        self._tile_set_reader = TileSetReader(self.properties, self._images, lambda it: self._object(it, {}))
        self._tile_set_files: dict[Path, TileSet] = {}
        self._templates: dict[Path, Template] = {}
        self._opened: set[Path] = set()
        self._undecoded: list[tuple[Layer, TileData]] = []

    def read(self) -> TiledMap:
        with self._root as entry:
            entry.ignore("infinite", "nextlayerid", "nextobjectid", "compressionlevel")
            entry.ignore("hexsidelength", "staggeraxis", "staggerindex", "skewx", "skewy")  # for other orientations
            width, height = (entry.integer(key, None, 1, MAX_TILE_SIDE) for key in ("tilewidth", "tileheight"))
            found = TiledMap(
                path=entry.file,
                class_name=entry.text("class"),
                properties=self.properties.read(entry),
                size=(entry.integer("width"), entry.integer("height")),
                tile_size=(width, height),
                render_order=entry.choice("renderorder", _RENDER_ORDERS, "right-down"),
                parallax_origin=entry.point("parallaxoriginx", "parallaxoriginy"),
                background=entry.color("backgroundcolor"),
                tile_sets=dict(sorted(self._tile_sets(entry).items())),
                layers=[],
            )
            found.layers = self._layers(entry, found, depth=1)
        for layer, data in self._undecoded:
            layer.gids, layer.corner = data.decode()
        return found

    def _tile_sets(self, owner: Entry) -> dict[int, TileSet]:
        entries = owner.entries("tilesets", "tile set", limits.TILE_SETS)
        return {it.integer("firstgid", None, 1): self._tile_set(it) for it in entries}

    def _tile_set(self, entry: Entry) -> TileSet:
        if not (path := _needed_file(entry, "source")):
            entry.ignore("type", "version", "tiledversion", "editorsettings")
            return self._tile_set_reader.read(entry)
        entry.ignore("name")
        if path not in self._tile_set_files:
            with self._open(path, "tile set", entry) as root:
                root.ignore("firstgid")
                self._tile_set_files[path] = self._tile_set_reader.read(root)
            self._tile_set_files[path].path = path
        return self._tile_set_files[path]

    def _object(self, entry: Entry, tile_sets: dict[int, TileSet]) -> MapObject:
        if (path := _needed_file(entry, "template")) and path not in self._templates:
            with self._open(path, "template", entry) as root:
                if "object" not in root:
                    root.fail("there is no object")
                own_sets = {}
                if "tileset" in root:
                    with root.entry("tileset", "tile set") as tile_set:
                        own_sets[tile_set.integer("firstgid", 1, 1)] = self._tile_set(tile_set)
                with root.entry("object", "object") as inner:
                    self._templates[path] = Template(path, read_object(inner, self.properties, own_sets))
        return read_object(entry, self.properties, tile_sets, self._templates[path] if path else None)

    def _open(self, path: Path, kind: str, user: Entry) -> Entry:
        if path in self._opened:
            user.fail(f"the {kind} {path.name} is used by a file that it uses itself")
        user.source.budget.spend(limits.FILES, 1)
        if len(self._opened) - len(self._templates) - len(self._tile_set_files) > limits.MAX_NESTING:
            user.fail(f"tile sets and templates use each other more than {limits.MAX_NESTING} deep", "too-large")
        self._opened.add(path)
        return open_file(path, kind, user.source)

    def _layers(self, owner: Entry, tiled_map: TiledMap, depth: int) -> list[Layer]:
        if depth > limits.MAX_NESTING:
            message = f"Its groups nest more than {limits.MAX_NESTING} deep."
            raise SceneError.in_file(owner.file, "too-large", message)
        layers = []
        for entry in owner.entries("layers", "layer", limits.LAYERS):
            if (kind := entry.text("type")) in _LAYER_KINDS:
                layers.append(self._layer(entry, kind, tiled_map, depth))
            else:
                entry.leave_out(f"Layers of the type {excerpt(kind)}, which Diorama does not know")
                entry.ignore(*entry.values)
        return layers

    def _layer(self, entry: Entry, kind: str, tiled_map: TiledMap, depth: int) -> Layer:
        entry.ignore("id", "locked", "width", "height", "color")
        if entry.text("mode") not in ("", "normal"):
            entry.leave_out("The blend mode of layers")
        layer = Layer(
            kind=kind,
            name=entry.text("name"),
            class_name=entry.text("class"),
            properties=self.properties.read(entry),
            offset=_layer_offset(entry, (1, 1) if kind == "imagelayer" else tiled_map.tile_size),
            parallax=entry.point("parallaxx", "parallaxy", (1, 1)),
            opacity=entry.number("opacity", 1, 0, 1),
            tint=entry.color("tintcolor") or WHITE,
            is_visible=entry.flag("visible", True),
        )
        self.properties.count_inherited(entry, layer.class_name)
        if kind == "tilelayer":
            self._undecoded.append((layer, TileData(entry, tiled_map.size)))
        elif kind == "objectgroup":
            entries = entry.entries("objects", "object", limits.OBJECTS)
            layer.objects = [self._object(it, tiled_map.tile_sets) for it in entries]
            if entry.choice("draworder", ("topdown", "index"), "topdown") == "topdown":
                layer.objects.sort(key=lambda it: it.position[1])
        elif kind == "imagelayer":
            layer.image = self._images.read(entry)
            layer.repeats = entry.flag("repeatx"), entry.flag("repeaty")
        else:
            layer.layers = self._layers(entry, tiled_map, depth + 1)
        return layer


def _check_orientation(root: Entry) -> None:
    if "orientation" not in root:
        raise SceneError.in_file(root.file, "bad-map", 'This is not a Tiled map: it has no "orientation".')
    orientation = root.choice("orientation", ("orthogonal", *_OTHER_ORIENTATIONS), "orthogonal")
    if orientation != "orthogonal":
        message = f"This is {_OTHER_ORIENTATIONS[orientation]} map. Only orthogonal maps can be imported."
        raise SceneError.in_file(root.file, "unsupported-map", message)


def _layer_offset(entry: Entry, unit: Size) -> tuple[float, float]:
    """Old maps place a layer by x and y, which count pixels for an image layer and cells for the others."""
    (x, y), (old_x, old_y) = entry.point("offsetx", "offsety"), entry.point("x", "y")
    return x + old_x * unit[0], y + old_y * unit[1]


def _needed_file(entry: Entry, key: str) -> Path | None:
    if (path := entry.path(key)) and not is_file(path):
        entry.fail(f"the file {excerpt(entry.text(key), 200)} is missing", "unreadable")
    return path and path.resolve()
