"""Maps that are damaged, unsupported or past a limit."""

import json
import os
import random
import re
import tracemalloc
import zlib

import pytest

import diorama
from diorama.editor.importers.built_in import TILED
from diorama.editor.importers.writing import write_import
from diorama.runtime.scene.problems import SceneError
from tests.support.scenes import write
from tests.support.tiled_maps import (
    layer,
    objects,
    packed_data,
    properties,
    run_tiled,
    save_map,
    tag,
    thing,
    tile_set,
    writable_corpus,
)

SEEDS = range(int(os.environ.get("DIORAMA_SEEDS", 1)))
ODD_VALUES = ["", "-1", "0", "0.5", "1e99", "nan", "4294967295", "99999", "x", "#", "..", "1,2", "true", "²"]
ODD_JSON = [None, True, [], {}, [[]], [None], {"a": 1}, -1, 0, 0.5, 10**30, float("nan"), "\ud800", "\0", *ODD_VALUES]


def refusal(source):
    with pytest.raises(SceneError) as caught:
        TILED.plan(source, source.parent / "a.scene.json")
    return str(caught.value)


def chunk(x, y=0):
    return tag("chunk", "1", x=x, y=y, width=1, height=1)


@pytest.mark.parametrize("orientation", ["isometric", "staggered", "hexagonal"])
def test_other_orientations_are_refused_by_name(tmp_path, orientation):
    message = refusal(save_map(tmp_path, tag("tileset", source="gone.tsx"), orientation=orientation))
    assert re.search(f"cave.tmx.* an? {orientation} .*Only orthogonal", message)


@pytest.mark.parametrize(
    ("inner", "cause"),
    [
        ("<layer", "cave.tmx.*Line 2: the XML is damaged"),
        (tag("tileset", firstgid=1, source="art/gone.tsx"), 'cave.tmx.*"art/gone.tsx" is missing'),
        (tag("tileset", firstgid=1, source="cave.tmx"), "a Tiled map, and not a tile set"),
        (tag("tileset", firstgid=1, source="ground.png"), "ground.png.*neither XML nor JSON"),
        (tile_set(tilewidth=0), 'tile set "ground", "tilewidth" must be from 1 to 4,096'),
        (layer(gids=[1, 2]), 'layer "Ground", 3 × 2 cells need 6 tiles, and the data has 2'),
        (layer(gids=[1, 2, "-3", 4, 5, 6]), 'the tile data has "-3"'),
        (layer(gids=[1, 2, "", 4, 5, 6]), 'the tile data has ",,"'),
        (layer(gids=[1, 2, "3 3", 4, 5, 6]), "lacks a comma"),
        (layer(gids=[1, 2, 2**32, 4, 5, 6]), "a number above"),
        (layer(data=tag("data", "@@", encoding="base64")), "not valid Base64"),
        (layer(data=packed_data(b"nonsense", "zstd")), "not valid zstd"),
        (layer(data=packed_data(zlib.compress(bytes(24))[:-5], "zlib")), "zlib tile data is cut short"),
        (objects(thing("Door", x="left")), 'object "Door" of layer "Things", "x" must be a number, and it is "left"'),
        (objects(thing("Ramp", tag("polygon", points="0,0 1;2"))), 'the polygon has "1;2"'),
        (layer(width=100_000, height=100_000), "span 100,000 × 100,000 cells, and the limit is 2,048"),
        (layer(data=tag("data", chunk(-500_000), chunk(500_000), encoding="csv")), "span 1,000,001 × 1 cells"),
        (layer(width=2048, height=2048) * 9, "more than 33,554,432 cells"),
        ("<group>" * 5000 + "</group>" * 5000, "nest more than 32 deep"),
        (objects("<object/>" * 30_001), "more than 30,000 objects"),
        (tile_set(tag("wangsets", tag("wangset", "<wangcolor/>" * 255))), "more than 254 terrains"),
        ("<a/>" * 400_001, "more than 400,000 elements"),
        (objects(thing("Wire", tag("polyline", points="1,2 " * 10_000))), "10,000 points, and must have fewer"),
        (tile_set(tag("tile", properties(note="a" * 10**6), id=0)) + objects(thing("It", gid=1) * 17), "letters"),
    ],
    ids=lambda it: it[:30],
)
def test_the_message_names_the_file_the_place_and_the_cause(tmp_path, inner, cause):
    assert re.search(cause, refusal(save_map(tmp_path, inner)))


def test_scattered_tiles_count_by_the_blocks_that_hold_them(tmp_path):
    def scattered(step):
        chunks = (chunk(x, y) for x in range(-1024, 1024, step) for y in range(-1024, 1024, step))
        return save_map(tmp_path, tile_set(), layer(data=tag("data", *chunks, encoding="csv")) * 2)

    assert "5,000,000 cells in the blocks" in refusal(scattered(64))
    assert TILED.plan(scattered(128), tmp_path / "a.scene.json").warnings == []


def test_small_files_that_expand_are_refused_before_they_do(tmp_path):
    packed = save_map(tmp_path, layer(data=packed_data(zlib.compress(bytes(2**25), 1), "zlib")))
    entities = "".join(f'<!ENTITY e{it + 1} "{f"&e{it};" * 10}">' for it in range(9))
    (tmp_path / "entities.tmx").write_text(f'<!DOCTYPE map [<!ENTITY e0 "ha">{entities}]><map class="&e9;"/>')
    refusal(packed)  # so that what it imports is not counted
    tracemalloc.start()
    messages = refusal(packed), refusal(tmp_path / "entities.tmx")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "the data has more" in messages[0] and "XML entities" in messages[1] and peak < 2**22


def test_classes_that_multiply_and_templates_that_use_themselves_are_refused(tmp_path):
    def members(level):
        return [
            {"name": str(it), "type": "class" if level else "int", "propertyType": f"C{level - 1}"} for it in range(9)
        ]

    types = [{"type": "class", "name": f"C{level}", "members": members(level)} for level in range(12)]
    write(tmp_path / "a.tiled-project", {"propertyTypes": types})
    assert "custom properties" in refusal(save_map(tmp_path, class_="C11"))
    user = objects(tag("object", template="a.tx"))
    (tmp_path / "a.tx").write_text(tag("template", tile_set(tag("tile", user, id=0)), thing("It")))
    assert "a.tx is used by a file that it uses itself" in refusal(save_map(tmp_path, user))


def mutated_xml(text, chance):
    values, attributes, tags, texts = r'(?<==")[^"]*', r' \w+="[^"]*"', r"(?<=<)\w+", r"(?<=>)[^<]*"
    spots = list(re.finditer(chance.choice([values, values, values, attributes, tags, texts]), text))
    spot = chance.choice(spots)
    return text[: spot.start()] + chance.choice(["", *ODD_VALUES, chance.choice(spots)[0]]) + text[spot.end() :]


def mutated_json(text, chance):
    data, spots = json.loads(text), []
    pending = [data]
    while pending:
        holder = pending.pop()
        keys = list(holder) if isinstance(holder, dict) else range(min(len(holder), 8))
        spots += [(holder, key) for key in keys]
        pending += [holder[key] for key in keys if isinstance(holder[key], dict | list)]
    holder, key = chance.choice(spots)
    holder[key] = chance.choice(ODD_JSON)
    return json.dumps(data)


def import_mutations(source, files, seed, count):
    """Each must be refused with a file's name, or else give a scene without errors."""
    chance = random.Random(seed)
    for _ in range(count):
        file = chance.choice(files)
        text = file.read_text("utf-8")
        file.write_text((mutated_xml if text.startswith("<") else mutated_json)(text, chance))
        try:
            plan = TILED.plan(source, source.parent / "out/a.scene.json")
        except SceneError as error:
            assert error.problems[0].file and not re.search(r"Error|Traceback|NoneType|<class", error.cause)
        else:
            write_import(plan, replace=True)
            problems = diorama.check(plan.destination)
            assert [it for it in problems if it.severity == "error" or "tile set can't" in it.message] == []
        file.write_text(text)


def map_with_everything(folder):
    kinds = [tag("property", name=it, type=it, value=value) for it, value in (("color", "#ff102030"), ("object", 1))]
    nested = tag("property", properties(hits=1), name="stats", type="class")
    own = properties(*kinds, nested, tag("property", name="next", type="file", value="a.tmx"), solid=True, speed=1.5)
    wang_set = tag("wangset", tag("wangcolor", color="#ff0000"), tag("wangtile", tileid=0, wangid="0,1,0,1,0,1,0,1"))
    shapes = objects(thing("", "<ellipse/>"), thing("", tag("polyline", points="0,0 9,9")))
    tile = tag("tile", own, shapes, tag("animation", tag("frame", tileid=1, duration=99)), id=0, probability=2)
    part = tag("tile", tag("image", source="ground.png"), id=0, x=1, y=1, width=8, height=8)
    things = objects(
        thing("Ramp", own, tag("polygon", points="0,0 9,0 0,9"), id=1, rotation=9),
        thing("Sign", tag("text", "Hi", pixelsize=9, wrap=1, color="#ff0000"), id=2),
        thing("Part", gid=9, id=3),
        tag("object", template="a.tx", id=4, width=9, height=9),
    )
    sky = tag("imagelayer", tag("image", source="ground.png", trans="ff00ff"), repeatx=1, parallaxx=0.5, offsetx=1)
    used = tag("tileset", firstgid=1, source="a.tsx")
    group = tag("group", layer(own), things, sky, opacity=0.5, parallaxx=2, tintcolor="#ff0000")
    source = save_map(folder, used, tile_set(part, image="", firstgid=9), group, parallaxoriginx=9)
    (folder / "a.tsx").write_text(
        tile_set(tag("tileoffset", x=1), tile, tag("wangsets", wang_set), margin=0, spacing=0)
    )
    (folder / "a.tx").write_text(tag("template", used, thing("Crate", own, gid=1)))
    return source


@pytest.mark.parametrize("seed", SEEDS)
def test_a_mutated_map_is_imported_or_refused(tmp_path, seed):
    source = map_with_everything(tmp_path)
    import_mutations(source, [source, source, tmp_path / "a.tsx", tmp_path / "a.tx"], seed, 60)


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
def test_a_mutated_json_map_is_imported_or_refused(tmp_path, seed):
    source = tmp_path / "cave.tmj"
    run_tiled("tiled", "--export-map", "json", "--embed-tilesets", map_with_everything(tmp_path), source, home=tmp_path)
    import_mutations(source, [source], seed, 200)


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", ["desert.tmx", "forest/forest.tmx", "sewers.tmx", "sticker-knight/ui/title.json"])
def test_a_mutated_sample_map_is_imported_or_refused(tmp_path, name, seed):
    source = writable_corpus(tmp_path) / name
    import_mutations(source, [source, *source.parent.glob(f"{source.stem}.tsx")], seed, 30)
