"""What an export to Godot writes, and where. None of this needs Godot."""

import re
import wave

import pytest

from diorama import SceneError
from diorama.runtime.assets.gltf.model import read_gltf_model
from diorama.runtime.assets.model import AssetContent
from tests.support import godot_scenes
from tests.support.gltf_source import varied_sources
from tests.support.godot import export_to_godot
from tests.support.godot_scenes import instance
from tests.support.models import arch, save, save_image, save_sign
from tests.support.scenes import box, mesh, node, scene, write
from tests.support.sounds import sound_file
from tests.support.systems import IS_WINDOWS


def contents(folder):
    return {it.relative_to(folder).as_posix(): it.read_bytes() for it in folder.rglob("*") if it.is_file()}


def export(folder, *children, **header):
    """Returns the scene's text, and the warnings."""
    plan = export_to_godot(write(folder / "a.scene.json", scene(*children, **header)), folder / "out/a.tscn")
    return (folder / "out/a.tscn").read_text(encoding="utf-8"), [it.message for it in plan.warnings]


def test_a_level_writes_the_same_bytes_twice(tmp_path):
    for file in (godot_scenes.prefab_level(tmp_path), godot_scenes.sprite_level(tmp_path)):
        for name in ("first", "second"):
            export_to_godot(file, tmp_path / name / file.stem / "level.tscn")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")
    assert not any(str(tmp_path).encode() in it for it in contents(tmp_path / "first").values())


@pytest.mark.parametrize(
    ("name", "suffix"), [("vorbis.ogg", ".ogg"), ("tagged.mp3", ".mp3"), ("opus.ogg", ".wav"), ("adpcm.wav", ".wav")]
)
def test_a_sound_is_copied_or_else_written_as_a_plain_wav_file(tmp_path, name, suffix):
    (tmp_path / "tone.wav").write_bytes(sound_file(name))
    export(tmp_path, node("Tone", "AudioPlayer", src="tone.wav"))
    (written,) = (tmp_path / "out").rglob(f"tone*{suffix}")
    if suffix == ".wav":
        with wave.open(str(written)) as sound:
            assert sound.getsampwidth() == 2
            assert sound.getnframes() / sound.getframerate() == pytest.approx(0.25, abs=0.005)
    else:
        assert written.read_bytes() == sound_file(name)


def test_a_project_is_made_only_where_there_is_none(tmp_path):
    file = write(tmp_path / "a.scene.json", scene(name='My "game"'))
    export_to_godot(file, tmp_path / "game/first.tscn")
    before = contents(tmp_path / "game")
    assert b'config/name="My \\"game\\""\nrun/main_scene="res://first.tscn"' in before["project.godot"]

    plan = export_to_godot(file, tmp_path / "game/levels/second.tscn")
    assert before.items() <= contents(tmp_path / "game").items()
    assert all(it.is_relative_to(tmp_path / "game/levels") and it.name != "project.godot" for it in plan.files)
    assert "res://levels/second_assets/scripts/" in (tmp_path / "game/levels/second.tscn").read_text("utf-8")


def test_files_of_one_name_are_kept_apart_and_models_keep_their_textures(tmp_path):
    name = "A; sign.gltf" if IS_WINDOWS else "A: sign.gltf"
    for folder, color in (("red", (255, 0, 0, 255)), ("blue", (0, 0, 255, 255))):
        (tmp_path / folder / "models").mkdir(parents=True)
        save_sign(tmp_path / folder / "models" / name, "../paint.png")
        save_image(tmp_path / folder / "paint.png", color)
    text, _ = export(tmp_path, *(node(it, "ModelInstance3D", model=f"{it}/models/{name}") for it in ("red", "blue")))
    copies = [tmp_path / "out" / it for it in re.findall(r'path="res://(.*gltf)"', text)]
    assert [it.name for it in copies] == ["a_sign.gltf"] * 2
    assert [(it.parents[1] / "paint.png").read_bytes() for it in copies] == [
        (tmp_path / it / "paint.png").read_bytes() for it in ("red", "blue")
    ]


@pytest.mark.parametrize("kind", ["draco", "meshopt", "instanced"])
def test_a_model_that_godot_cannot_read_is_rewritten_as_plain_gltf(tmp_path, kind):
    source = varied_sources()[kind]
    source.save(tmp_path / "packed.gltf")
    text, _ = export(tmp_path, *(node(it, "ModelInstance3D", model="packed.gltf") for it in "AB"))
    [copy] = [(tmp_path / "out" / it).read_bytes() for it in re.findall(r'path="res://(.*\.gl\w+)"', text)]
    assert b"extensions" not in copy
    assert read_gltf_model(AssetContent(copy, None)).bounds == pytest.approx(source.read().bounds)


def test_equal_meshes_materials_and_shapes_are_stored_once(tmp_path):
    text, warnings = export(
        tmp_path, *(node(f"B{it}", "StaticBody3D", mesh(), collider=box(1, 2, 3)) for it in range(5))
    )
    assert [text.count(f'sub_resource type="{it}"') for it in ("BoxMesh", "StandardMaterial3D", "BoxShape3D")] == [
        1
    ] * 3
    assert text.count('type="CollisionShape3D"') == 5
    assert warnings == []


def test_an_instance_holds_only_what_differs_from_its_prefab(tmp_path):
    write(
        tmp_path / "ball.scene.json",
        scene() | {"root": node("Ball", "RigidBody3D", mesh(), collider=box(1, 1, 1), mass=3)},
    )
    changed = instance("Light", "ball.scene.json", overrides={"mass": 1}, innerOverrides={"Mesh": {"visible": False}})
    text, _ = export(tmp_path, instance("Same", "ball.scene.json"), changed)
    assert '[node name="Same" instance=ExtResource("PackedScene_1") parent="."]\n\n' in text
    assert '[node name="Light" instance=ExtResource("PackedScene_1") parent="."]\nmass = 1.0\n\n' in text
    assert '[node name="Mesh" parent="Light"]\nvisible = false\n\n' in text
    assert re.findall(r"\[editable.*", text) == ['[editable path="Light"]']


def test_an_instance_that_overrides_cannot_describe_is_written_in_full(tmp_path):
    part = {"shape": "box", "size": [1, 1, 1]}
    pair = node("Pair", "StaticBody3D", collider={"shape": "compound", "parts": [part, part]})
    write(tmp_path / "pair.scene.json", scene() | {"root": pair})
    text, _ = export(tmp_path, instance("One", "pair.scene.json", overrides={"collider": part}))
    assert '[node name="One" type="StaticBody3D" parent="."]' in text
    assert text.count('type="CollisionShape3D"') == 1


def test_what_godot_lacks_is_named_and_kept_as_metadata(tmp_path):
    trail = node("Streak", "Trail3D", width=2, script={"name": "Lifetime", "props": {"seconds": 3}})
    text, warnings = export(tmp_path, trail, node("Sea", "Water3D"), node("Tune", "AudioPlayer", src="none.ogg"))
    assert 'metadata/diorama_type = "Trail3D"\nmetadata/diorama_props = {"width": 2.0}' in text
    assert 'metadata/behavior = "Lifetime"\nmetadata/behavior_props = {"seconds": 3.0' in text
    assert all(any(word in it for it in warnings) for word in ("Trail3D", "Lifetime", "no waves", "'src'"))


def test_the_screens_of_a_game_flow_do_not_cover_the_level(tmp_path):
    hud = node("Hud", "HudLayer", *(node(name, "UiPanel") for name in ("Title", "PauseMenu", "Score")))
    flow = node("Flow", "Node", script={"name": "GameFlow", "props": {"titlePanelPath": "%Title"}})
    text, _ = export(tmp_path, hud, flow)
    hidden = [section.split('"')[1] for section in text.split("\n\n") if "visible = false" in section]
    assert hidden == ["Title", "PauseMenu"]


def test_exporting_again_keeps_the_uids_that_godot_gave(tmp_path):
    file, out = godot_scenes.prefab_level(tmp_path), tmp_path / "out"
    export_to_godot(file, out / "a.tscn")
    expected = contents(out)
    for number, name in enumerate(it for it in contents(out) if it.endswith((".tscn", ".tres"))):
        expected[name] = expected[name].replace(b"]", b' uid="uid://c%d"]' % number, 1)
        (out / name).write_bytes(expected[name] + b"; saved by Godot")
    export_to_godot(file, out / "a.tscn")
    assert contents(out) == expected


@pytest.mark.parametrize(
    "name", [".a.tscn", ".hidden/a.tscn", "\udcff.tscn", *([] if IS_WINDOWS else ["a::b.tscn", "a\\b.tscn"])]
)
def test_a_name_that_godot_could_not_open_is_refused(tmp_path, name):
    file = write(tmp_path / "a.scene.json", scene())
    export_to_godot(file, tmp_path / ".projects/game/first.tscn")
    with pytest.raises(SceneError, match="Godot can't use"):
        export_to_godot(file, tmp_path / ".projects/game" / name)


def test_a_model_gets_the_suffix_of_its_content(tmp_path):
    save(tmp_path / "arch.glb", arch())
    (tmp_path / "arch.glb").rename(tmp_path / "arch.bin")
    assert "models/arch.glb" in export(tmp_path, node("Arch", "ModelInstance3D", model="arch.bin"))[0]
