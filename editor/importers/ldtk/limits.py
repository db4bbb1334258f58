"""The limits on a project. They are checked before anything is converted, so that refusing one is quick."""

from diorama.editor.importers.source import Limit

LEVELS = Limit(1000, "levels")
LEVEL_FILE_BYTES = Limit(256 * 2**20, "bytes in its level files")
DEFINITIONS = Limit(900, "layer, entity and tile set definitions")  # each is a file, as each level is
LAYERS = Limit(20_000, "layers in all its levels")
ENTITIES = Limit(50_000, "entities")
FIELD_VALUES = Limit(500_000, "values in fields, counting the choices of each enum field that it defines")
TAGGED_TILES = Limit(250_000, "tags and custom data on tiles")
MAX_STACK = 64  # tiles of a layer at exactly one place
MAX_SHIFTED_TILES = 50_000  # of a layer, which lie off its grid and so may become sprites
MAX_ENTITIES_IN_LEVEL = 10_000  # an entity has up to 15 nodes, so these fit in a scene
