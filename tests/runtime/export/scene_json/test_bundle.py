"""Exporting a scene with its assets."""

import json
import shutil

import pytest

import diorama
from tests.support import models
from tests.support.linked_levels import files_in
from tests.support.scenes import corpus, corpus_folder, node, scene, write
from tests.support.systems import needs_symlinks


def solid(name, url):
    return node(name, "StaticBody3D", node("Art", "ModelInstance3D", model=url), collider={"shape": "auto"})


@pytest.fixture
def level(tmp_path):
    """Its files are inside and outside its folder, and two of those outside have the same names."""
    work = tmp_path / "work"
    models.save_sign(work / "game/signs/sign.gltf")
    models.save_obj(work / "kits/one/art/quad.obj")
    models.save(work / "kits/two/art/arch.glb", models.arch())
    models.save_sign(work / "kits/three/art/sign.gltf")
    models.save_sign(work / "kits/four/art/sign.gltf")
    write(work / "game/parts/gate.scene.json", scene(solid("Gate", "../../kits/two/art/arch.glb")))
    return write(
        work / "game/level.scene.json",
        scene(
            solid("Sign", "$sign"),
            solid("Quad", "..\\kits\\one\\art\\quad.obj"),
            solid("Three", str(work / "kits/three/art/sign.gltf")),
            solid("Four", "../kits/four/art/sign.gltf"),
            {"name": "Gate", "instance": "parts/gate.scene.json"},
            assets={
                "sign": {"type": "model", "url": "signs/sign.gltf"},
                "web": {"type": "model", "url": "https://example.invalid/a.glb"},
            },
        ),
    )


@pytest.mark.parametrize("flatten", [False, True])
def test_a_bundle_stands_alone_once_its_sources_are_gone(level, tmp_path, flatten):
    solids = diorama.colliders(level)
    notes = diorama.export(level, tmp_path / "out/new/level.scene.json", flatten=flatten, bundle=True)
    assert {it.code for it in notes} == {"outside-file"} and any("my skin.png" in it.message for it in notes)
    shutil.rmtree(tmp_path / "work")
    moved = (tmp_path / "out/new").rename(tmp_path / "moved")
    assert diorama.check(moved / "level.scene.json") == [] and files_in(tmp_path / "out") == {}
    assert diorama.colliders(moved / "level.scene.json") == solids and len(solids["colliders"]) == 5
    assert ("parts/gate.scene.json" in files_in(moved)) != flatten and "signs/paint job/sign.png" in files_in(moved)


def test_a_bundle_in_the_scenes_own_folder_changes_none_of_its_files(level):
    before = files_in(level.parent)
    diorama.export(level, level.parent / "out.scene.json", bundle=True)
    once = files_in(level.parent)
    diorama.export(level, level.parent / "out.scene.json", bundle=True)
    assert before.items() <= once.items() and files_in(level.parent) == once
    shutil.rmtree(level.parent.parent / "kits")
    assert diorama.check(level.parent / "out.scene.json") == []


def test_what_is_missing_is_named_and_the_rest_is_bundled(level, tmp_path):
    (level.parent / "signs/paint job/sign.png").unlink()
    (tmp_path / "work/kits/two/art/arch.glb").unlink()
    missing = [
        it.message for it in diorama.export(level, tmp_path / "out/a.json", bundle=True) if it.code == "missing-file"
    ]
    assert len(missing) == 2 and "sign.png" in "".join(missing) and "arch.glb" in "".join(missing)


@needs_symlinks
def test_a_bundle_does_not_write_through_a_link_that_leads_out_of_its_folder(level, tmp_path):
    for name in ("out", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "out/signs").symlink_to(tmp_path / "elsewhere")
    with pytest.raises(diorama.SceneError, match="leads out"):
        diorama.export(level, tmp_path / "out/a.json", bundle=True)
    assert files_in(tmp_path / "elsewhere") == {} and not (tmp_path / "out/a.json").exists()


def test_the_flattened_arena_plays_as_the_arena_does(tmp_path):
    diorama.export(corpus("arena/game"), flat := tmp_path / "flat.json", flatten=True)
    assert '"instance"' not in flat.read_text("utf-8")
    assert json.dumps(diorama.run(flat, 30)) == json.dumps(diorama.run(corpus("arena/game"), 30))
    assert [it.code for it in diorama.check(flat)] == [it.code for it in diorama.check(corpus("arena/game"))]


def test_a_kenney_model_takes_its_external_texture_along(tmp_path):
    path = write(tmp_path / "a/a.scene.json", scene(solid("Brick", str(corpus_folder() / "kenney/models/brick.glb"))))
    diorama.export(path, tmp_path / "b/b.json", bundle=True)
    assert set(files_in(tmp_path / "b")) == {"b.json", "assets/models/brick.glb", "assets/models/Textures/colormap.png"}


@pytest.mark.parametrize("format", ["json", "resolved"])
@needs_symlinks
def test_a_texture_behind_a_link_goes_where_its_model_looks_for_it(tmp_path, format):
    models.save_sign(tmp_path / "game/sign.gltf")
    (tmp_path / "game/paint job").rename(tmp_path / "shared")
    (tmp_path / "game/paint job").symlink_to(tmp_path / "shared")
    level = write(tmp_path / "game/a.scene.json", scene(solid("Sign", "sign.gltf")))
    warnings = diorama.export(level, tmp_path / "out/a.json", format=format, bundle=True)
    assert {"sign.gltf", "paint job/sign.png"} <= set(files_in(tmp_path / "out"))
    assert [it.code for it in warnings] == ["outside-file"]


def test_a_missing_file_is_reported_where_it_is_named(tmp_path):
    prefab = write(tmp_path / "part.scene.json", scene(node("Art", "ModelInstance3D", model="none.glb")))
    level = write(tmp_path / "a.scene.json", scene({"name": "Part", "instance": prefab.name}))
    (warning,) = diorama.export(level, tmp_path / "out/a.json", bundle=True)
    assert warning.file == str(prefab)
