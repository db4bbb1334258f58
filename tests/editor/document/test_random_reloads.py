"""After random edits, a recovery copy and a reload each give exactly the edited scene."""

import json
import os
import random

import pytest

from diorama.editor.edited_scene import EditedScene
from diorama.editor.persistence.recovery_store import RecoveryStore
from diorama.editor.persistence.reloading import edit_to_match
from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.scene.json_text import serialize
from diorama.runtime.scene.scene_file import SceneFile
from tests.editor.document.test_random_edits import loaded_nodes, random_edit
from tests.support import models
from tests.support.recovery import copies_in
from tests.support.scenes import change, write

SEEDS = range(int(os.environ.get("DIORAMA_SEEDS", 1)))


@pytest.fixture
def path(tmp_path, space, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    fresh = EditedScene.new(space.dimension)
    fresh.close()
    data = fresh.document.file.data
    write(tmp_path / "part.scene.json", data | {"root": data["root"]["children"][0]})
    models.save(tmp_path / "art.glb", models.arch())
    models.save_image(tmp_path / "art.png")
    data["root"]["children"].append({"name": "Part", "instance": "part.scene.json", "children": []})
    return write(tmp_path / "a.scene.json", data)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_recovery_copy_follows_every_edit_undo_and_save(themed, edit, path, seed):
    rng, edited_scene, store = random.Random(seed), edit(path), RecoveryStore()
    document, compared = edited_scene.document, 0
    for count in range(1, 61):
        random_edit(rng, edited_scene)
        if rng.random() < 0.05:
            edited_scene.save(path)
        store.update([edited_scene])
        if count % 6 == 0:
            store.save([edited_scene])
            copies = copies_in(path.parent / "data")
            assert len(copies) == document.is_modified
            for copy in copies:
                assert json.dumps(copy.scene().data) == json.dumps(document.file.data)
                compared += 1
    store.close()
    assert compared > 3


@pytest.mark.parametrize("seed", SEEDS)
def test_a_reload_matches_the_file_and_can_be_undone(themed, edit, path, seed):
    rng, ours, theirs = random.Random(seed), edit(path), edit(path)
    document = ours.document
    first = json.dumps(document.file.data, sort_keys=True)
    for _ in range(4):
        for edited_scene in (ours, theirs, theirs, theirs) * 3:
            random_edit(rng, edited_scene)
        theirs.save(path)
        edit_to_match(document, SceneFile.read(path))
        assert json.dumps(document.file.data) == json.dumps(theirs.document.file.data)
        assert [it[:3] for it in loaded_nodes(ours)] == [it[:3] for it in loaded_nodes(edit(path))]
        assert not document.is_modified and not document.differs_from_disk
    document.history.setIndex(0)
    assert json.dumps(document.file.data, sort_keys=True) == first


def test_a_recovered_or_reloaded_scene_keeps_the_layout_of_its_file(themed, edit, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    path = tmp_path / "a.scene.json"
    path.write_text('{"root": {"name": "Level", "type": "Node3D", "children": [{"name": "A", "type": "Node3D"}]}}')
    edited_scene, store = edit(path), RecoveryStore()
    text = """{
\t"root": {
\t\t"type": "Node3D",
\t\t"name": "Level",
\t\t"children": [
\t\t\t{
\t\t\t\t"name": "A",
\t\t\t\t"type": "Node3D",
\t\t\t\t"props": { "position": [1.50, 2, 3] }
\t\t\t}
\t\t]
\t}
}
"""
    path.write_text(text, newline="")
    edit_to_match(edited_scene.document, SceneFile.read(path))
    change(edited_scene, "A", "position", [1.5, 2, 4])
    store.save([edited_scene])
    recovered = copies_in(tmp_path / "data")[0].open(AssetLibrary())
    recovered.close()
    store.close()
    for file in (edited_scene.document.file, recovered.document.file):
        assert serialize(file.data, file.style).decode() == text.replace("3]", "4]")
