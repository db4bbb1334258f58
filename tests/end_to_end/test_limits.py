"""A file that is just past a limit of the manual is refused with its cause, by a command with 3 GB of memory.

tests/benchmarks times the refusals of the Tiled maps and LDtk projects that it shares with these tests.
"""

import base64
import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from diorama.runtime.assets.sounds import encode_wav
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME
from tests.benchmarks.ldtk_limits import PROJECTS
from tests.benchmarks.tiled_limits import MAPS, packed_layer
from tests.support import aseprite as ase
from tests.support import ldtk, tiled_maps
from tests.support.gameplay import script, signal_connection
from tests.support.gltf_source import MESHOPT_STREAMS, SQUARE, GltfSource
from tests.support.projects import project
from tests.support.scenes import box, node, scene
from tests.support.shaped_tiles import TILE_SET, VALUES, shaped_map
from tests.support.solids import cut, solid
from tests.support.tiled_maps import tag
from tests.support.tiles import tiles

pytestmark = pytest.mark.long

MEGABYTE = 2**20
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def save(path, content):
    """`content` is bytes, text, JSON, an image, or the size of a file of zeros."""
    match content:
        case int():
            path.touch()
            os.truncate(path, content)
        case Image.Image():
            content.save(path)
        case bytes():
            path.write_bytes(content)
        case _:
            text = (
                content if isinstance(content, str) else json.dumps(content, separators=(",", ":"), ensure_ascii=False)
            )
            path.write_text(text, "utf-8")


def level(*nodes, dimension=3, **header):
    return {"level.scene.json": scene(*nodes, dimension=dimension, **header)}


def thing(node_type, **props):
    return level(node("Thing", node_type, **props), dimension=2 if node_type.endswith("2D") else 3)


def copies(count, node_type, **props):
    return [node(f"N{it}", node_type, **props) for it in range(count)]


def empty_nodes(count):
    return '{"root": {"type": "Node", "children": [' + "{}," * (count - 1) + "{}]}}"


def nested(depth):
    return node("N", "Node", *([nested(depth - 1)] if depth > 1 else []))


def prefabs(depth, instances_each):
    """Each scene is a root with instances of the next."""

    def holder(number):
        return scene(*({"name": f"N{it}", "instance": f"{number + 1}.scene.json"} for it in range(instances_each)))

    return {f"{it}.scene.json": holder(it) for it in range(depth)} | {f"{depth}.scene.json": scene()}


def circle(count):
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return (1000 * np.column_stack([np.cos(angles), np.sin(angles)])).tolist()


def body(**collider):
    return thing("StaticBody3D", collider=collider)


def model(content, name="a.gltf"):
    return thing("ModelInstance3D", model=name) | {name: content}


def gltf(change):
    source = GltfSource()
    change(source)
    return source.header


def with_primitive(**keys):
    """Each value of `keys` is a function of the source."""
    return model(gltf(lambda it: it.mesh.update(primitives=[{key: make(it) for key, make in keys.items()}])))


def positions(count):
    return lambda source: {"POSITION": source.zeros(count), "NORMAL": source.zeros(count)}


def many_joints(source):
    source.node["skin"] = source.add("skins", joints=[0])
    zeros = source.zeros(3000, 4)
    sets = {f"{kind}_{it}": zeros for kind in ("JOINTS", "WEIGHTS") for it in range(167)}
    source.mesh["primitives"] = [{"attributes": {"POSITION": source.zeros(3000), **sets}}]


def large_meshopt(source):
    view = source.meshopt_view(MESHOPT_STREAMS["square"], 16_000_000 // 12 + 1, 12, "ATTRIBUTES")
    source.attributes["POSITION"] = source.zeros(4, bufferView=view)


def repeated_draco(source):
    source.use_draco()
    draco = source.primitive["extensions"]["KHR_draco_mesh_compression"]
    view = source.header["bufferViews"][draco["bufferView"]]
    stream = base64.b64decode(source.header["buffers"][view["buffer"]]["uri"].partition(",")[2])
    view = source.header["bufferViews"][source.view(stream.ljust(500_000, b"\0"))]
    extensions = [
        {"KHR_draco_mesh_compression": draco | {"bufferView": source.add("bufferViews", **view)}} for _ in range(9)
    ]
    source.mesh["primitives"] = [source.primitive | {"extensions": it} for it in extensions]


def large_buffers():
    def change(source):
        buffers = [source.add("buffers", uri=f"{it}.bin", byteLength=60 * MEGABYTE) for it in range(9)]
        views = [source.add("bufferViews", buffer=it, byteLength=36) for it in buffers]
        source.mesh["primitives"] = [{"attributes": {"POSITION": source.zeros(3, bufferView=it)}} for it in views]

    return model(gltf(change)) | {f"{it}.bin": 60 * MEGABYTE for it in range(9)}


def chain_of_nodes(depth):
    return gltf(lambda it: it.header.update(nodes=[*({"children": [at + 1]} for at in range(depth - 1)), it.node]))


def large_collision_mesh(source):
    source.node["name"] = "Floor-convcolonly"
    source.header["extras"] = " " * 2 * MEGABYTE  # a smaller file may not have so many vertices
    source.primitive["indices"] = source.accessor(np.tile(np.uint8([0, 1, 2]), 800_001)[:, None])


def textured(*images):
    def change(source):
        source.material(**dict(zip(("emissiveTexture", "normalTexture"), map(source.texture, images), strict=False)))

    return model(gltf(change))


def obj(text):
    return model(TRIANGLE + text, "a.obj")


def star_faces(corners, count=1):
    points = "".join(f"v {x * (1 + it % 2)} {y * (1 + it % 2)} 0\n" for it, (x, y) in enumerate(circle(corners)))
    return model(points + count * " ".join(["f", *map(str, range(1, corners + 1)), "\n"]), "a.obj")


def largest_sprites(count):
    Image.new("1", (8192, 8192)).save(png := io.BytesIO(), "PNG")
    sprites = (node(f"N{it}", "Sprite2D", texture=f"{it}.png") for it in range(count))
    return level(*sprites, dimension=2) | {f"{it}.png": png.getvalue() for it in range(count)}


def sprite(content, name="a.png"):
    return thing("Sprite2D", texture=name) | {name: content}


def tile_set(**keys):
    return thing("TileMap2D", tileSet="a.tileset.json") | {"a.tileset.json": TILE_SET | keys}


def silence(seconds, rate):
    return thing("AudioPlayer", src="a.wav") | {"a.wav": encode_wav(bytes(2 * rate * seconds), 1, rate)}


def sky(name, content):
    return level(environment={"panorama": name}) | {name: content}


def tiled_map(*inner):
    return {"a.tmx": tag("map", *inner, orientation="orthogonal", width=3, height=2, tilewidth=16, tileheight=16)}


def tile_set_files(count):
    references = (tag("tileset", firstgid=1 + 4 * it, source=f"{it}.tsx") for it in range(count))
    return tiled_map(*references) | {f"{it}.tsx": tiled_maps.tile_set(image="") for it in range(count)}


def template_files(count):
    users = tiled_maps.objects(*(tag("object", template=f"{it}.tx") for it in range(count)))
    return tiled_map(users) | {f"{it}.tx": tag("template", tiled_maps.thing("It")) for it in range(count)}


def ldtk_project(*levels):
    return {"a.ldtk": ldtk.project(*levels)}


def level_files(count, size):
    levels = [ldtk.level(f"L{it}", layerInstances=None, externalRelPath=f"{it}.ldtkl") for it in range(count)]
    return ldtk_project(*levels) | {f"{it}.ldtkl": json.dumps(ldtk.level(f"L{it}")).ljust(size) for it in range(count)}


def tagged_tiles(count):
    data = ldtk.project(ldtk.level("Start", ldtk.art(ldtk.tile(0, 0))))
    ldtk.definition(data, ldtk.SHEET)["enumTags"] = [{"enumValueId": "Key", "tileIds": [0] * count}]
    return {"a.ldtk": data}


def from_benchmark(name):
    if name in PROJECTS:
        return lambda: {"a.ldtk": PROJECTS[name](), "sheet.png": Image.new("RGBA", (64, 32))}
    return lambda: {"a.tmx": text} if (text := MAPS[name]()).startswith("{") else tiled_map(tiled_maps.tile_set(), text)


def definitions(count):
    data = ldtk.project(ldtk.level("Start"))
    data["defs"]["entities"] += [ldtk.definition(data, ldtk.DOOR) | {"uid": 10 + it} for it in range(count - 6)]
    return {"a.ldtk": data}


def with_sheet(*layers):
    return ldtk_project(ldtk.level("Start", *layers)) | {"sheet.png": Image.new("RGBA", (64, 32))}


def sprite_tiles(count):
    """These are cut from between the sheet's tiles, so each becomes a sprite."""
    return with_sheet(ldtk.art(*(ldtk.tile(it % 500 * 16, it // 500 * 16) | {"src": [3, 3]} for it in range(count))))


def terrain_body(name):
    return node(name, "StaticBody3D", node("Land", "Terrain3D", resolution=513), collider={"shape": "heightfield"})


def wanderer_on(*floors):
    return level(*floors, node("Guard", "Node3D", script=script("Wander", findPath=True, pauseSeconds=0)))


def doubling_delayed_calls():
    again = signal_connection("Score", "scoreChanged", "Score", "addScore") | {"args": [1], "delay": 0.01}
    start = signal_connection("Clock", "timeout", "Score", "addScore", args=[1])
    clock = node("Clock", "Timer", waitTime=0.01, autostart=True)
    return level(
        clock, node("Score", "Node", script=script("ScoreKeeper")), connections=[start, again, again | {"args": [2]}]
    )


# By the words that the message must have, a function that returns files by their names. The first is the one to open.
SCENES = {
    "The file is larger than 64 MB": lambda: {"a.scene.json": 64 * MEGABYTE + 1},
    "more than 200,000 nodes": lambda: level(*copies(200_000, "Node")),
    "The scene has more than 200,000 nodes": lambda: {"a.scene.json": empty_nodes(7_999_990)},
    "the scene has more than 200,000 nodes": lambda: prefabs(1, 1) | {"1.scene.json": empty_nodes(7_999_990)},
    "With its prefabs expanded": lambda: prefabs(17, 2),
    "nests over 100 deep": lambda: level(nested(100)),
    "Prefabs nest more than 100 deep": lambda: prefabs(101, 1),
    "8,000,000 lists and objects": lambda: {"a.scene.json": "[" + "{}," * 7_999_999 + "{}]"},
    "values nest more than 240 deep": lambda: {"a.scene.json": "[" * 241 + "]" * 241},
    "more than 5,000,000 terrain points": lambda: level(*copies(19, "Terrain3D", resolution=513)),
    "tiles, plants, voxels": lambda: level(
        *(tiles(np.ones((2048, 1221), int)) | {"name": it} for it in "AB"), dimension=2
    ),
    "at most 100 autoloads": lambda: (
        level() | {PROJECT_FILE_NAME: project(autoloads={f"N{it}": "level.scene.json" for it in range(101)})}
    ),
}
NODES = {
    "'position' is beyond": lambda: thing("Node3D", position=[1e9 + 1, 0, 0]),
    "514 counts as 513": lambda: thing("Terrain3D", resolution=514),
    "more than 513 cells a side": lambda: thing("Terrain3D", sculpt="514x514:"),
    "more than 2,048 cells a side": lambda: level(tiles(np.ones((1, 2049), int)), dimension=2),
    "may have 10,000 points": lambda: thing("Polygon2D", points=circle(10_001)),
    "may have 250,000": lambda: thing("VoxelGrid3D", voxels=[[0, 0, 0, 1]] * 250_001),
    "'transforms' has 100,001 rows": lambda: thing("InstancedMesh3D", transforms=[[0, 0, 0]] * 100_001),
    "'copies' has 100,001 rows": lambda: thing("Scatter3D", copies=[[0, 0, 0]] * 100_001),
    "'cells' has 100,001 rows": lambda: thing("GridMap3D", cells=[[0, 0, 0]] * 100_001),
    "at most 100,000": lambda: thing("Foliage3D", area=[100, 100], density=10.001),
    "at most 20,000": lambda: thing("Flowers3D", area=[100, 100]),
    "10001 counts as 10000": lambda: thing("Particles3D", maxParticles=10_001),
    "5001 counts as 5000": lambda: thing("Tree3D", count=5001),
    "257 counts as 256": lambda: thing("Solid3D", shape="stairs", steps=257),
    "65 counts as 64": lambda: thing("Solid3D", shape="cylinder", sides=65),
    "may have 256 points": lambda: thing("Solid3D", shape="slab", points=circle(257)),
    "'size' is out of range": lambda: thing("Solid3D", size=[10_001, 1, 1]),
    "may have 128 cuts": lambda: level(
        solid("Wall", "box", (300, 3, 1), *(cut(f"C{it}", (2 * it - 129, 0, 0)) for it in range(129)))
    ),
    "limit is 2,000,000": lambda: body(
        shape="trimesh", vertices=SQUARE.ravel().tolist(), indices=[0, 1, 2] * 2_000_001
    ),
    "131,072 points": lambda: body(shape="convex", vertices=[0, 1, 2] * 131_073),
    "256 parts": lambda: body(shape="compound", parts=[box(1, 1, 1)] * 257),
    "may have 16 parts": lambda: body(shape="compound", parts=[box(1, 1, 1)] * 17),
}
ASSETS = {
    "larger than 64 MB": lambda: sprite(64 * MEGABYTE + 1),
    "more than 8192 pixels a side": lambda: sprite(Image.new("1", (8193, 8193))),
    "all assets together may take 3,072 MB": lambda: largest_sprites(40),
    "do not fit": lambda: sprite(ase.aseprite((8193, 8193), []), "a.ase"),
    "may be up to 4096 × 2048": lambda: sky("a.hdr", "#?RADIANCE\n\n-Y 2049 +X 4098\n"),
    "longer than 10 minutes": lambda: silence(601, rate=1000),
    "sample rate is 999 Hz": lambda: silence(1, rate=999),
    "may have 65,536": lambda: tile_set(tileSize=[1, 1], texture="a.png") | {"a.png": Image.new("1", (257, 256))},
    "more than 256 points": lambda: tile_set(tiles={"0": {"shapes": [circle(257)]}}),
    "67,108,864 pixels together": lambda: tile_set(
        tileSize=[4096, 4096], tiles={it: {"color": "red"} for it in "01234"}
    ),
    "more than 250,000": lambda: (
        tile_set(offset=[3, 3]) | level(tiles(np.ones((501, 500), int), tileSet="a.tileset.json"), dimension=2)
    ),
}
MODELS = {
    "1,000,000 vertices": lambda: with_primitive(attributes=positions(1_000_002)),
    "1,000,000 triangles": lambda: with_primitive(
        attributes=positions(3), indices=lambda it: it.zeros(3_000_003, 1, 5123)
    ),
    "10,000 primitives": lambda: model(gltf(lambda it: it.header.update(nodes=[it.node] * 10_001, scenes=[]))),
    "2,000,000 joint weights": lambda: model(gltf(many_joints)),
    "24,000,000 numbers": lambda: model(gltf(lambda it: it.attributes.update(COLOR_0=it.zeros(8_000_001)))),
    "4,000,000 bytes of compressed data": lambda: model(gltf(repeated_draco)),
    "16,000,000 bytes of decompressed meshopt data": lambda: model(gltf(large_meshopt)),
    "67,108,864 pixels of textures": lambda: textured("red", Image.new("1", (8192, 8192))),
    "8192 pixels a side": lambda: textured(Image.new("1", (8193, 1))),
    "4,000,000 values": lambda: model(gltf(lambda it: it.header.update(extras=[0] * 4_000_000))),
    "512 MB in all": large_buffers,
    "100,000 nodes": lambda: model(gltf(lambda it: it.header["nodes"].extend([{}] * 100_000))),
    "256 deep": lambda: model(chain_of_nodes(257)),
    "5,000,000 triangles": lambda: obj(("f" + " 1 2" * 501 + "\n") * 5000),
    "20,000,000 lines": lambda: obj("#\n" * 20_000_000),
    "64 MTL files": lambda: obj("".join(f"mtllib {it}.mtl\n" for it in range(65))),
    "too many to cut": lambda: star_faces(10_002),
    "has 2 concave face(s)": lambda: star_faces(10_000, 22),
    "has 3 concave face(s)": lambda: star_faces(16, 12_503),
}
IMPORTS = {
    "100 deep": lambda: {"a.gltf": chain_of_nodes(101)},
    "2,400,000 triangle corners": lambda: {"a.gltf": gltf(large_collision_mesh)},
    "2,000 layers": lambda: tiled_map(tiled_maps.objects() * 2001),
    "1,000 tile sets": lambda: tile_set_files(1001),
    "2,000 tile set and template files": lambda: template_files(2001),
    "32,000,000 bytes": lambda: tiled_map(" " * 32_000_000),
    "400,000 elements": lambda: tiled_map("<a/>" * 400_000),
    "32 deep": lambda: tiled_map("<group>" * 33, "</group>" * 33),
    "from 0 to 65,535": lambda: tiled_map(tiled_maps.tile_set(tag("tile", id=65_536))),
    "40 MB": lambda: {"a.ldtk": 40_000_001},
    "1,000 levels": lambda: ldtk_project(*(ldtk.level(f"L{it}") for it in range(1001))),
    "bytes in its level files": lambda: level_files(7, 38_400_000),
    "20,000 layers": lambda: ldtk_project(*(ldtk.level(f"L{it}", *[ldtk.things()] * 21) for it in range(953))),
    "10,000 entities": lambda: ldtk_project(
        ldtk.level("A", ldtk.things(*(ldtk.door(0, 0, iid=str(it)) for it in range(10_001))))
    ),
    "500,000 values in fields": lambda: ldtk_project(
        ldtk.level("A", ldtk.things(ldtk.door(0, 0, ldtk.field("a", "Array<Int>", [0] * 500_000))))
    ),
    "250,000 tags": lambda: tagged_tiles(250_001),
    "900 layer, entity and tile set definitions": lambda: definitions(901),
    "200,000 nodes": lambda: sprite_tiles(200_001),
    "5,000,000 cells in all its layers": lambda: with_sheet(
        *[ldtk.art(*(ldtk.tile(it % 32 * 1024, it // 32 * 1024) for it in range(1024)))] * 2
    ),
    "more than 2,000 files": lambda: template_files(2000),
    "33,554,432 cells": lambda: tiled_map(packed_layer(np.zeros(2048**2)) * 9),
}
# The words for each of the benchmarks' sources, by its name.
BENCHMARKED_IMPORTS = {
    "a zlib layer of 5,800 × 5,800": "2,048 a side",
    "too many painted cells, in zlib": "5,000,000 painted cells",
    "too many painted cells, in CSV": "5,000,000 painted cells",
    "too many painted cells, in JSON": "5,000,000 painted cells",
    "too many scattered cells": "5,000,000 cells in the blocks",
    "too many cells in the last layer": "5,000,000 painted cells",
    "too many painted cells, in chunks": "5,000,000 painted cells",
    "too many chunks": "20,000 chunks",
    "too many objects": "30,000 objects",
    "too many points, after many properties": "fewer than 10,000",
    "too many inherited properties": "250,000 custom properties",
    "too many points": "250,000 points",
    "too many tiles with data": "30,000 tiles with data",
    "too much text": "16,000,000 letters",
    "too much text, in JSON": "16,000,000 letters",
    "an IntGrid that is too wide": "2,048 a side",
    "too many values": "6,000,000 values",
    "too wide, after the most numbers": "2,048 a side",
    "too wide, after the most texts": "2,048 a side",
    "too wide, after the most objects": "2,048 a side",
    "too many entities": "50,000 entities",
    "too many choices": "500,000 values in fields",
    "too many tiles in one stack": "64 tiles in one place",
    "too many shifted tiles": "50,000 of its tiles",
    "tiles too far apart": "2,048 cells apart",
}
RUNS = {
    "more than 5,000 spawned nodes": lambda: level(
        node(
            "Nest",
            "Node3D",
            node("Enemy", "Area3D", collider=box(1, 1, 1), visible=False),
            script=script("WaveSpawner", waves=[{"prefab": "Enemy", "count": 10**9, "interval": 0, "delayBefore": 0}]),
        )
    ),
    "10,000 delayed calls": doubling_delayed_calls,
    "a walkable surface can be worked out for at most 2,000,000": lambda: wanderer_on(*map(terrain_body, "ABCD")),
}
# These are by the format, too.
EXPORTS = {
    ("1,000,000 collision shapes", "resolved"): lambda: level(
        shaped_map(np.full((1001, 1000), VALUES["T"])), dimension=2
    ),
    ("500,000 tiles", "gltf"): lambda: level(tiles(np.ones((1001, 500), int)), dimension=2),
}
CHECKED = SCENES | NODES | ASSETS | MODELS


def set_caps():
    """The cap on time only guards against a hang."""
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30, 3 * 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def output_of(command, files, folder, *options):
    return output_of_python(files, folder, "-m", "diorama", command, next(iter(files)), *options)


def output_of_python(files, folder, *options):
    for name, content in files.items():
        save(folder / name, content)
    arguments = [sys.executable, *options]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves address space
    caps = set_caps if sys.platform == "linux" else None
    done = subprocess.run(
        arguments, capture_output=True, encoding="utf-8", cwd=folder, env=environment, preexec_fn=caps
    )
    for name in files:
        (folder / name).unlink()  # pytest would keep them
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("words", CHECKED)
def test_check_names_the_limit(tmp_path, words):
    assert words in output_of("check", CHECKED[words](), tmp_path)


@pytest.mark.parametrize("words", IMPORTS)
def test_import_names_the_limit_and_writes_nothing(tmp_path, words):
    assert words in output_of("import", IMPORTS[words](), tmp_path, "-o", "imported.scene.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", BENCHMARKED_IMPORTS)
def test_import_names_a_limit_that_is_passed_late(tmp_path, name):
    assert BENCHMARKED_IMPORTS[name] in output_of("import", from_benchmark(name)(), tmp_path, "-o", "a.scene.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("words", RUNS)
def test_run_names_the_limit(tmp_path, words):
    assert words in output_of("run", RUNS[words](), tmp_path, "--steps", "60")


@pytest.mark.parametrize(("words", "exporter"), EXPORTS)
def test_export_names_the_limit_and_writes_nothing(tmp_path, words, exporter):
    assert words in output_of("export", EXPORTS[words, exporter](), tmp_path, "--format", exporter, "-o", "a.gltf")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("side", [220, 1e6])
def test_a_floor_with_too_many_cells_is_still_walked(tmp_path, side):
    files = wanderer_on(node("Floor", "StaticBody3D", position=[0, -0.5, 0], collider=box(side, 1, side)))
    report = json.loads(output_of("run", files, tmp_path, "--steps", "60"))
    assert np.linalg.norm(report["nodes"]["/root/Guard"]["position"][::2]) > 0.5


FILLING_A_PALETTE = """
from pathlib import Path
from diorama.editor.assets.model_palettes import add_painted_node
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.runtime.nodes.scatter.grid_map import GridMap3D

edited_scene, models = EditedScene.open(Path("level.scene.json").resolve()), sorted(Path.cwd().glob("*.obj"))
add_painted_node(edited_scene, GridMap3D, models[:500])
try:
    add_painted_node(edited_scene, GridMap3D, models)
except EditError as refusal:
    print(refusal, [len(it.get("models")) for it in edited_scene.tree.root.children])
"""


def test_a_palette_takes_500_files_and_no_more(tmp_path):
    files = level() | {f"{it}.obj": TRIANGLE for it in range(501)}
    assert "can hold 500 files, and that is 501. [500]" in output_of_python(files, tmp_path, "-c", FILLING_A_PALETTE)
