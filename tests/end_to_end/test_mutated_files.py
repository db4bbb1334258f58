"""Every kind of file is damaged at random, and must then be read, or refused with a message.

Each function in `KINDS` writes valid files, and returns them with a function that reads and uses one.
DIORAMA_SEEDS sets how many batches.
"""

import json
import os
import random
import re
import struct
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

import diorama
from diorama.editor.build_game.build_files import BuildFile, ignore_progress
from diorama.editor.build_game.bundled_python import elf, pe
from diorama.editor.build_game.game_build import BuildOptions
from diorama.editor.build_game.output_folder import write_build
from diorama.editor.build_game.remembered_options import remember_options, remembered_options
from diorama.editor.document.scene_access import EditError
from diorama.editor.edited_scene import EditedScene
from diorama.editor.explore.command.tape_folder import TapeFolder
from diorama.editor.file_moves.gltf_uris import with_new_uris
from diorama.editor.importers.history import RECORD_NAME
from diorama.editor.inspector.custom_entries import choices_as_text, choices_from_text
from diorama.editor.inspector.expressions import evaluate
from diorama.editor.operations.clipboard import copy_text, paste
from diorama.editor.persistence.recovery_copy import CopyWriter, RecoveryCopy
from diorama.editor.settings.preferences import Preferences, load_preferences, save_preferences
from diorama.editor.settings.user_settings import open_settings
from diorama.editor.tabs.view_state import load_view_state, save_view_state
from diorama.editor.tools.paint.tiles.stamp import Stamp
from diorama.panels.commands.shortcuts import ChosenShortcuts, default_shortcuts
from diorama.panels.export.choices import ExportChoice, ExportChoices
from diorama.runtime.assets.dependencies import dependency_names, dependency_paths
from diorama.runtime.assets.fonts import read_font
from diorama.runtime.assets.images import read_heightmap, read_image, read_texture
from diorama.runtime.assets.library import AssetLibrary, fetch_asset
from diorama.runtime.assets.material_file import read_material
from diorama.runtime.assets.material_format import MAP_KEYS, MATERIAL_FILE
from diorama.runtime.assets.model import AssetContent, AssetError
from diorama.runtime.assets.model_loader import read_model
from diorama.runtime.assets.radiance import read_radiance
from diorama.runtime.assets.sounds import read_sound
from diorama.runtime.assets.text_image import render_text
from diorama.runtime.export.exporter import ExportOptions
from diorama.runtime.export.gltf.models.plain_glb import plain_glb
from diorama.runtime.export.history import ExportHistory
from diorama.runtime.game import Game
from diorama.runtime.geometry.free_camera import free_camera
from diorama.runtime.host.audio.audio_device import device_samples
from diorama.runtime.host.user_data import UserData
from diorama.runtime.input.tape import Tape
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.nodes.tiles.cells import TileCells
from diorama.runtime.nodes.tiles.cells_field import PackedChunks, TileCellsField, unpacked_cells
from diorama.runtime.nodes.tiles.tile_set_file import read_tile_set
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.grids import EncodedGrid
from diorama.runtime.scene.fields.text import Color
from diorama.runtime.scene.files import read_json
from diorama.runtime.scene.game_file import MANIFEST_NAME, GameFile
from diorama.runtime.scene.json_text import parse, serialize
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME, scene_to_open
from diorama.runtime.scene.scene_file import SceneFile
from tests.support import aseprite as ase
from tests.support import clips, tiled_maps
from tests.support.art import save_quarters
from tests.support.documents import connected_level
from tests.support.elf_files import small_library
from tests.support.fonts import save_font
from tests.support.fuzzing import is_deliberate
from tests.support.gameplay import behavior_node
from tests.support.gltf_source import varied_sources
from tests.support.layered_levels import layered_level
from tests.support.materials import write_material
from tests.support.mutation import capped, mutated
from tests.support.panoramas import radiance_bytes
from tests.support.pe_files import write_pe
from tests.support.projects import ROLL, project
from tests.support.scenes import ACTIONS, as_file, box, build, change, node, scene, write
from tests.support.shaped_tiles import TILE_SET
from tests.support.sounds import sound_file
from tests.support.spaces import SPACE_3D
from tests.support.systems import needs_posix

CASES = 12  # of each kind, in one batch
REFUSALS = (AssetError, EditError, SceneError)
PYTHONS_WORDS = re.compile(r"[a-z]Error\b|NoneType|<class|sys\.|Traceback")
KINDS = []


def kind(function):
    KINDS.append(function)
    return function


def saved(folder, contents):
    for name, content in contents.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [folder / name for name in contents]


def text_of(file):
    return file.read_text("utf-8", "replace")


def as_asset(read):
    return lambda file: (dependency_paths(file), read(fetch_asset(file)))


def assert_usable(model):
    assert all(np.isfinite(it).all() for it in (model.vertices, model.normals, model.vertex_attributes))
    assert 0 <= model.triangles.min() <= model.triangles.max() < len(model.vertices)


def small_game():
    hero = node("Hero", "RigidBody3D", node("Pilot", "CharacterController3D"), collider=box(1, 1, 1), groups=["player"])
    lift = node("Lift", "Node3D", clips.player(clips.track("..", "position", (0, [0, 0, 0]), (1, [0, 2, 0]))))
    flag = node("Flag", "Area3D", collider=box(1, 1, 1), script={"name": "Checkpoint"})
    controls = [node(it, it) for it in ("UiVolumeSlider", "UiMuteToggle", "UiLanguageSelect", "UiFrameCapSelect")]
    rules = [behavior_node("Flow", "GameFlow", saveSlots="game"), behavior_node("Score", "ScoreKeeper")]
    return scene(hero | {"script": {"name": "Health"}}, lift, flag, node("Hud", "HudLayer", *controls), *rules)


def play(data, tape, steps=4):
    with Game(build(data), tape) as game:
        for _ in range(steps):
            game.tick()


@kind
def scene_text(folder):
    def read(file):
        data, style = read_json(file)
        assert parse(serialize(data, style))[0] == data
        SceneFile.read(file)

    files = [write(folder / "a.scene.json", small_game())]
    return files + saved(folder, {"wide.scene.json": json.dumps(connected_level()).encode("utf-16")}), read


@kind
def project_file(folder):
    def read(file):
        diorama.check(level)
        diorama.run(scene_to_open(file), 1)

    level = write(folder / "a.scene.json", scene())
    write(folder / "hud.scene.json", scene())
    write(folder / "a.tileset.json", TILE_SET)
    files = {"icon": save_quarters(folder / "a.png").name, "firstScene": level.name, "tileSets": ["a.tileset.json"]}
    data = project(**files, autoloads={"Hud": "hud.scene.json"}, input=ACTIONS | {"roll": ROLL}, layers=["ghosts"])
    return [write(folder / PROJECT_FILE_NAME, data)], read


@kind
def tape(folder):
    events = [
        {"action": "jump", "value": 0.75},
        {"action": "move", "value": [0.6, -0.8]},
        {"stick": 0, "value": [1, 0], "pad": 1},
        {"look": [5, 2]},
        {"pointer": [320, 180], "view": [1280, 720]},
        {"button": 0, "value": True},
        {"wheel": 2},
        {"drag": "move", "value": [1, 0], "cancels": False},
        {"flush": True},
        {"edit": "/root/Hero", "prop": "position", "value": [0, 3, 0]},
        {"call": "/root/Score", "handler": "addScore", "args": [2]},
    ]
    data = {"format": 1, "type": "tape", "seed": 7, "steps": 4, "leavesSceneAt": 3, "stored": {"muted": True}}
    data["setup"] = [{"edit": "/root/Hero", "prop": "mass", "value": 2}]
    data["events"] = [{"step": index % 3} | event for index, event in enumerate(events)]
    return [write(folder / "a.tape.json", data)], lambda file: play(small_game(), Tape.read(file, ACTIONS))


@kind
def saved_game(folder):
    def read(_):
        with Game(build(small_game()), Tape(stored=UserData(folder).load_stored())) as game:
            assert all(it.value is not None for it in game.tree.find("Hud").children)
            game.tree.find("Flow").behavior.continue_from()
            game.tick()
            game.tick()
            game.tree.find("Score").behavior.add_score(1)
            game.tree.find("Flow").behavior.save()

    with Game(build(small_game())) as game:
        game.tick()
        assert game.tree.find("Flow").behavior.save()
        values = game.stored | {"muted": True, "language": "fr", "volume.master": 0.5}
    return [write(folder / "stored.json", {"format": 1, "type": "stored", "values": values})], read


@kind
def keymap(folder):
    def read(_):
        UserData(folder).load_keymap(actions).reset()

    actions = build(scene()).settings["input"]
    keys = {"jump": ["KeyJ", "Pad0", "Shift+KeyK"], "move.up": ["ArrowUp", "Mouse1"], "other": ["KeyO"]}
    return [write(folder / "keymap.json", {"format": 1, "type": "keymap", "keys": keys})], read


def recover(file):
    if copy := RecoveryCopy.read(file):
        with closing(copy.open(AssetLibrary())) as edited_scene:
            edited_scene.document.on_disk.differs_from(copy.origin)


@kind
def recovery_copy(folder):
    with closing(EditedScene.open(write(folder / "level.scene.json", connected_level()))) as edited_scene:
        change(edited_scene, "Hero", "mass", 2.5)
        paste(edited_scene, copy_text([edited_scene.tree.find("Hero")]), edited_scene.tree.root)
        writer = CopyWriter(folder / "copy", edited_scene.document)
        writer.record(edited_scene.document)
        writer.write()
    changes = folder / "copy.changes.json"
    return [changes, changes, folder / "copy.scene.json"], lambda _: recover(changes)


@kind
def recovery_copy_of_format_1(folder):
    origin = write(
        folder / "copy.origin", {"origin": str(folder / "a/a.scene.json"), "onDisk": True, "stamp": [1, 2, 3]}
    )
    data = scene(node("Door", "ModelInstance3D", model="a/door.glb"), {"name": "Gate", "instance": "gate.scene.json"})
    return [origin, write(folder / "copy.scene.json", data)], lambda _: recover(origin)


@kind
def settings(folder):
    def read(file):
        open_settings().setValue(file.stem, text_of(file))
        assert load_preferences().snap_length(3) > 0
        load_view_state(edited_scene)
        for camera in edited_scene.remembered_cameras.values():
            assert all(np.isfinite(it).all() for it in vars(camera).values())

    edited_scene = EditedScene.open(write(folder / "a.scene.json", scene(node("A", "Node"))))
    edited_scene.locked = {edited_scene.tree.find("A").key}
    edited_scene.remembered_cameras[0] = free_camera(3)
    save_view_state(edited_scene)
    save_preferences(Preferences())
    return saved(folder, {f"{key}.json": open_settings().value(key) for key in open_settings().allKeys()}), read


@kind
def remembered_choices(folder):
    """The user's shortcuts, and how a scene was last exported and built."""

    def read(file):
        open_settings().setValue(file.stem, text_of(file))
        assert all(it.count() <= 4 for it in ChosenShortcuts().get("save") or [])
        assert isinstance(remembered_options(edited_scene.document.file).title, str)
        if choice := ExportChoices().of(edited_scene):
            assert [type(it) for it in (*choice.options, choice.on_save)] == [str, type(folder), bool, bool, bool]

    edited_scene = EditedScene.open(write(folder / "a.scene.json", scene()))
    ChosenShortcuts().set("save", default_shortcuts("Ctrl+S; Ctrl+K, Shift+F2"))
    remember_options(edited_scene.document.file, BuildOptions(folder / "game", "Game"))
    ExportChoices().remember(edited_scene, ExportChoice(ExportOptions("godot", folder / "a.tscn")))
    return saved(folder, {f"{key}.json": open_settings().value(key) for key in open_settings().allKeys()}), read


@kind
def game_file(folder):
    return saved(folder, {"game.json": GameFile("Game", "game", "a.scene.json", False).to_bytes()}), GameFile.read


@kind
def import_record(folder):
    source = tiled_maps.save_map(folder, tiled_maps.tile_set(), tiled_maps.layer())
    diorama.import_file(source, folder / "a.scene.json")
    return [folder / RECORD_NAME], lambda _: diorama.import_file(source, folder / "a.scene.json")


@kind
def export_record(folder):
    def read(_):
        history = ExportHistory()
        assert not history.has_written(edited)
        history.record([untouched])
        assert ExportHistory().has_written(untouched)

    edited, untouched = saved(folder, {"a.tscn": "first", "b.tscn": "second"})
    ExportHistory().record([edited, untouched])
    edited.write_text("edited")
    return list((folder / "data").rglob("*.json")), read


@kind
def godot_project(folder):
    """An export reads the layers' names from the project, and the UID from the scene that it replaces."""

    def read(_):
        diorama.export(level, output, format="godot")
        text = output.read_text("utf-8")
        assert re.fullmatch(r'\[gd_scene [\w= ]+( uid="uid://\w+")?\]', text.partition("\n")[0])
        assert all(int(it) < 2**32 for it in re.findall(r"^collision_\w+ = (.*)", text, re.MULTILINE))

    level, output = write(folder / "a.scene.json", layered_level(SPACE_3D, count=4)[0]), folder / "a.tscn"
    diorama.export(level, output, format="godot")
    names = (
        '[layer_names]\n\n3d_physics/layer_2="foes"\n3d_physics/layer_32="w\\u0061lls"\n3d_physics/layer_7="\\"a\\""\n'
    )
    return saved(folder, {"project.godot": names, "a.tscn": '[gd_scene format=3 uid="uid://b1c2"]\n'}), read


@kind
def build_manifest(folder):
    def read(_):
        write_build(folder / "game", files, ignore_progress)
        assert own.read_text("utf-8") == "mine"

    files = {"game": BuildFile.of(b"one"), "data/a.scene.json": BuildFile.of(b"two")}
    write_build(folder / "game", files, ignore_progress)
    (own,) = saved(folder, {"game/notes.txt": "mine"})
    return [folder / "game" / MANIFEST_NAME], read


@kind
def elf_library(folder):
    def read(file):
        if elf.is_elf(file):
            assert all(len(it) <= 4096 for it in (elf.soname(file), *elf.needed_libraries(file)))
            assert len(elf.read_portable(file)) <= file.stat().st_size

    return saved(folder, {"libsmall.so": small_library()}), read


@kind
def windows_library(folder):
    def read(file):
        assert all(len(it) <= 260 for it in pe.imported_dlls(file))

    return [write_pe(folder / "a.dll", "KERNEL32.dll", "zlib1.dll")], read


@kind
def explored_tape(folder):
    def read(_):
        TapeFolder(folder / "tapes", level, ACTIONS, lambda _: None).replace_tapes([], is_complete=False)

    level = write(folder / "a.scene.json", scene())
    TapeFolder(folder / "tapes", level, ACTIONS, print).replace_tapes([("coin", Tape())], is_complete=True)
    (tape,) = (folder / "tapes").iterdir()
    return [tape.rename(tape.with_name("unchecked-1.tape.json"))], read


@kind
def copied_nodes(folder):
    def read(file):
        with closing(EditedScene(as_file(scene()), is_on_disk=False)) as edited_scene:
            paste(edited_scene, text_of(file), edited_scene.tree.root)

    return saved(folder, {"copied.json": copy_text(build(connected_level()).root.children)}), read


@kind
def tile_cells(folder):
    def read(file):
        Stamp.from_text(text_of(file))
        cells = TileCellsField("").read(read_json(file)[0], ("cells",), Diagnostics())
        assert max(unpacked_cells(cells, (0, 0)).size) <= 2048

    values = np.arange(12).reshape(3, 4)
    chunks = PackedChunks(TileCells.from_array(values, (62, -1)))
    forms = {"grid": json.dumps(EncodedGrid.from_cells(values)), "chunks": json.dumps(dict(chunks))}
    return saved(folder, forms | {"stamp": Stamp(values).to_text()}), read


@kind
def typed_text(folder):
    """Node paths, colours, arithmetic and lists of choices."""

    def read(file):
        text = text_of(file)
        assert tree.find(text, tree.find("Hero")) in (None, *tree.root.walk())
        assert all(0 <= part <= 1 for part in parse_color(Color("#fff", "").read(text, ("color",), Diagnostics())))
        assert np.isfinite(evaluate(text) or 0)
        assert choices_from_text(choices_as_text(choices := choices_from_text(text))) == choices

    tree = build(connected_level())
    texts = [
        "/root/Hero/Body",
        "%Body/../Pilot",
        "rgba(1, 2, 3, 0.5)",
        "hsl(120, 50%, 50%)",
        "#a0b1c2",
        "-(1,5 + 2) / 3",
        'key, "red, or ""blue""", gem',
    ]
    return saved(folder, {str(index): text for index, text in enumerate(texts)}), read


@kind
def material(folder):
    images = dict.fromkeys(MAP_KEYS, save_quarters(folder / "a.png").name)
    keys = MATERIAL_FILE.default | images | {"alphaMode": "blend", "normalFormat": "directx"}
    return [write_material(folder / "a.material.json", **keys)], as_asset(read_material)


@kind
def tile_set(folder):
    first = {"region": [0, 0, 8, 8], "animation": [{"tile": 1, "seconds": 0.2}], "probability": 2, "tags": ["a"]}
    second = {"texture": "a.png", "shapes": [[[0, 8], [8, 0], [8, 8]]], "customProperties": {"lives": 3}}
    terrains = {"name": "Ground", "terrains": [{"name": "Grass", "color": "green"}], "tiles": {"0": [1] * 8}}
    data = TILE_SET | {"tileSize": [8, 8], "texture": save_quarters(folder / "a.png").name, "margin": 0, "spacing": 0}
    data |= {"tiles": {"0": first, "1": second, "9": {"color": "red"}}, "transparentColor": "red", "offset": [0, 1]}
    data["terrainSets"] = [terrains | {"centers": {"0": 1}}]
    return [write(folder / "a.tileset.json", data)], as_asset(read_tile_set)


@kind
def obj_and_mtl(folder):
    points = "v 0 0 0 1 0 0\nv 0 0 1\nv 1 1 1\nv 1 1 0\nv 2 0 1\nv 2 0 0\nvt 0 1\nvn 0 1 0\n"
    faces = "o Roof\ng a\ns 1\nusemtl Paint\nf 1/1/1 2//1 -4 4/1 5 6\ns off\nf 1/1 2/1 \\\n3/1\n"
    values = "newmtl Paint\nKd 0.1 0.2 0.3\nKs 1 1 1\nKe 1 0 0\nNs 250\nd 0.5\nTr 0.5\nPr 0.2\nPm 1\nillum 2\n"
    maps = "map_Kd -s 2 2 -o 1 0 -clamp on a.png\nmap_d -imfchan r a.png\nbump -bm 2 a.png\nmap_Ns a.png\nnorm a.png\n"
    save_quarters(folder / "a.png")
    files = saved(folder, {"a.obj": f"mtllib a.mtl\n{points}{faces}", "a.mtl": values + maps})
    return files, lambda _: assert_usable(as_asset(read_model)(files[0])[1])


@kind
def glb(folder):
    sources = {f"{name}.glb": json.dumps(it.header).encode() for name, it in varied_sources().items()}
    files = {name: plain_glb(AssetContent(it, None)) for name, it in sources.items()}
    return saved(folder, files), lambda file: assert_usable(as_asset(read_model)(file)[1])


@kind
def gltf_buffer(folder):
    """The data of accessors, and Draco's and meshopt's streams. The tests of the glTF reader damage the JSON."""
    files = {}
    for name, source in varied_sources().items():
        for index, buffer in enumerate(it for it in source.header["buffers"] if "uri" in it):
            files[f"{name}.{index}"] = fetch_asset(buffer["uri"]).data
            buffer["uri"] = f"{name}.{index}"
        source.save(folder / f"{name}.gltf")
    return saved(folder, files), lambda file: assert_usable(as_asset(read_model)(file.with_suffix(".gltf"))[1])


@kind
def gltf_paths(folder):
    """Moving a file rewrites the paths in a model that names it."""

    def read(file):
        if names := dependency_names(file):
            content, found = with_new_uris(file.read_bytes(), {it: f"moved/{it}" for it in names})
            (moved,) = saved(folder, {f"moved{file.suffix}": content})
            assert dependency_names(moved) == [f"moved/{it}" if it in found else it for it in names]

    text = json.dumps({"asset": {"version": "2.0"}, "buffers": [{"uri": "a%20b.bin"}], "images": [{"uri": "é.png"}]})
    glb = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text.encode()
    return saved(folder, {"a.gltf": text, "a.glb": glb}), read


@kind
def aseprite(folder):
    tiles = [ase.tileset(0, np.ones((2, 2, 2))), ase.layer(tileset=0, level=1), ase.tilemap_cel(1, [[1]])]
    layers = [ase.palette((255, 0, 0, 255), (0, 0, 255, 255)), ase.layer(group=True), *tiles, ase.layer(blend=12)]
    indexed = ase.aseprite((2, 2), [*layers, ase.cel(2, [[1]])], [ase.linked_cel(2, 0)], depth=8, flags=3)
    return saved(folder, {"indexed.ase": indexed, "hero.ase": ase.hero(("run", 1, 3, 2, 2))}), as_asset(read_image)


@kind
def image(folder):
    def read(file):
        read_image(fetch_asset(file))
        read_texture(file.read_bytes())
        read_heightmap(file.read_bytes())

    picture = Image.open(save_quarters(folder / "a.png")).convert("RGB")
    turned = Image.Exif()
    turned[0x0112] = 6
    files = [folder / f"b.{suffix}" for suffix in ("png", "jpg", "webp", "bmp", "gif", "tga")]
    for file in files:
        picture.save(file, exif=turned)
    return files, read


@kind
def radiance(folder):
    colors = np.random.default_rng(0).integers(1, 3, (4, 8, 3)) / 2
    files = {"packed.hdr": radiance_bytes(colors), "flat.hdr": radiance_bytes(colors, is_packed=False)}
    return saved(folder, files), lambda file: read_radiance(file.read_bytes())


@kind
def sound(folder):
    def read(file):
        sound = read_sound(fetch_asset(file))
        assert 0 < sound.seconds <= 600
        assert len(device_samples(sound)) / 4 == pytest.approx(sound.seconds * 44100, abs=1)

    names = ("adpcm.wav", "six_channels.wav", "streamed_mu_law.wav", "vorbis.ogg", "opus.ogg", "tagged.mp3")
    return saved(folder, {it: sound_file(it) for it in names}), read


@kind
def font(folder):
    def read(file):
        render_text("Sphinx of black quartz, 0123456789", 16, "left", 200, True, True, read_font(fetch_asset(file)))

    return [save_font(folder / "a.ttf")], read


@pytest.mark.filterwarnings("ignore::UserWarning:PIL")  # about damaged EXIF data
@pytest.mark.parametrize("batch", range(int(os.environ.get("DIORAMA_SEEDS", 1))))
@pytest.mark.parametrize("write_files", KINDS, ids=lambda it: it.__name__)
def test_a_damaged_file_is_read_or_refused_with_a_message(private_settings, tmp_path, write_files, batch):
    """After a failure, the damaged file is still in `tmp_path`."""
    files, read = write_files(tmp_path)
    for file in files:
        read(file)
    for seed in range(CASES * batch, CASES * (batch + 1)):
        rng = random.Random(seed)
        file = rng.choice(files)
        whole = file.read_bytes()
        file.write_bytes(mutated(rng, whole))
        with capped():
            try:
                read(file)
            except GameError as error:
                assert is_deliberate(error)
            except REFUSALS as refusal:
                assert str(refusal) and not PYTHONS_WORDS.search(str(refusal))
        file.write_bytes(whole)


def test_a_long_text_that_is_cut_off_is_refused_without_a_hang():
    with capped(), pytest.raises(ValueError, match="cut off"):
        parse(b'{"quoted": "' + b'\\"a' * 300_000)


@pytest.mark.parametrize("origin", ["a\0", pytest.param("\ud800/a", marks=needs_posix)], ids=["nul", "surrogate"])
def test_a_recovery_copy_of_an_impossible_file_is_not_offered(tmp_path, origin):
    changes = recovery_copy(tmp_path)[0][0]
    assert RecoveryCopy.read(changes)
    assert RecoveryCopy.read(write(changes, json.loads(changes.read_text("utf-8")) | {"origin": origin})) is None


@pytest.mark.parametrize(
    "nodes",
    [
        {"1": {"name": float("nan")}},
        pytest.param({it: {"children": [it + 1] * 2} for it in range(1, 40)}, marks=pytest.mark.long),
    ],
    ids=["nan", "doubling"],
)
def test_a_recovery_copy_with_impossible_nodes_is_refused(tmp_path, nodes):
    changes = recovery_copy(tmp_path)[0][0]
    write(changes, json.loads(changes.read_text("utf-8")) | {"nodes": nodes})
    with capped(), pytest.raises(SceneError, match="The recovery copy is damaged"):
        recover(changes)


def test_damaged_settings_get_their_defaults_and_the_others_are_kept(private_settings, edit, tmp_path):
    open_settings().setValue(
        "options", json.dumps({"snap_metres": 0, "snap_pixels": [], "palette_width": 1e400, "fog": True})
    )
    assert load_preferences() == Preferences(fog=True)

    edited_scene = edit(write(tmp_path / "a.scene.json", scene(node("A", "Node"), dimension=2)))
    cameras = {
        "camera": {"target": [1, 2, 0], "magnification": 0},
        "camera2": {"target": [1, 2, 0], "magnification": 3},
    }
    open_settings().setValue(
        "views", json.dumps({str(edited_scene.document.path): cameras | {"locked": [[], "/root/A"]}})
    )
    load_view_state(edited_scene)
    assert edited_scene.locked == {edited_scene.tree.find("A").key}
    assert {pane: it.magnification for pane, it in edited_scene.remembered_cameras.items()} == {1: 3}


def test_a_library_is_stripped_and_one_that_is_cut_off_is_refused_by_name(tmp_path):
    library, cut_off = saved(tmp_path, {"a.so": small_library(), "b.so": small_library()[:-8]})
    (stripped,) = saved(tmp_path, {"c.so": elf.read_portable(library)})
    assert (elf.soname(stripped), elf.needed_libraries(stripped)) == ("libsmall.so.1", ["libc.so.6"])
    assert stripped.stat().st_size < 0.7 * library.stat().st_size
    for read in (elf.soname, elf.needed_libraries, elf.read_portable):
        with pytest.raises(SceneError, match=r"b\.so: error: This program or library is damaged"):
            read(cut_off)


def test_a_path_that_is_not_utf_8_is_not_written_into_a_model():
    content = b'{"images": [{"uri": "a.png"}]}'
    assert with_new_uris(content, {"a.png": "caf\udce9/a.png"}) == (content, set())


def test_a_colour_past_its_range_is_clamped():
    assert parse_color("hsl(120, 900%, 50%)") == (0, 1, 0, 1)
