"""Times `diorama import` on LDtk projects that pass a limit as late as they can, each in a fresh process."""

import json
import tempfile
from pathlib import Path

from diorama.editor.importers.ldtk import limits
from diorama.editor.importers.source import MAX_JSON_VALUES
from tests.support import ldtk
from tests.support.import_cost import print_import_cost
from tests.support.ldtk import art, door, field, ground, level, project, things, tile, two_levels

SIDE = 2048
MOST_TILES = MAX_JSON_VALUES // 17  # each counts as 16 values


def one_level(*layers):
    return project(level("Start", *layers))


def with_junk(entry, values_each=1):
    return one_level(ground("#", __cWid=SIDE + 1)) | {"junk": [entry] * (MAX_JSON_VALUES // values_each - 1000)}


def many_entities():
    layer = things(*(door(0, 0, field("a", "Int", 1), iid=str(it)) for it in range(limits.MAX_ENTITIES_IN_LEVEL)))
    return project(*(level(f"L{it}", layer) for it in range(6)))


def many_choices():
    data = one_level()
    data["defs"]["enums"][0]["values"] = [{"id": f"v{it}"} for it in range(20_000)]
    fields = [{"identifier": f"f{it}", "__type": "LocalEnum.Item"} for it in range(20_000)]
    ldtk.definition(data, ldtk.DOOR)["fieldDefs"] = fields
    return data


PROJECTS = {
    "a small project, which is imported": two_levels,
    "an IntGrid of 2,048 × 2,048, which is imported": lambda: one_level(ground(*["#." * (SIDE // 2)] * SIDE)),
    "an IntGrid that is too wide": lambda: one_level(ground(*["#" * (SIDE + 1)] * SIDE)),
    "too many values": lambda: one_level(*[ground(*["#" * SIDE] * SIDE)] * 2),
    "too wide, after the most numbers": lambda: with_junk(0.5),
    "too wide, after the most texts": lambda: with_junk("abcdefghijklmnopq", 4) | {"wide": "𝄞"},
    "too wide, after the most objects": lambda: with_junk({"a": 0.5}, 4),
    "too many entities": many_entities,
    "too many choices": many_choices,
    "too many tiles in one stack": lambda: one_level(art(*[tile(0, 0)] * MOST_TILES)),
    "too many shifted tiles": lambda: one_level(art(*(tile(it % 997, it % 991) for it in range(MOST_TILES)))),
    "tiles too far apart": lambda: one_level(
        art(*(tile(it % (SIDE + 1) * 16, it // (SIDE + 1) * 16) for it in range(MOST_TILES)))
    ),
}


def main():
    print("Importing an LDtk project, with the start of the program:")
    for name, content in PROJECTS.items():
        with tempfile.TemporaryDirectory() as folder:
            source = ldtk.write_project(Path(folder), {})
            source.write_text(json.dumps(content(), separators=(",", ":"), ensure_ascii=False), "utf-8")
            print_import_cost(name, source)


if __name__ == "__main__":
    main()
