"""Editing a tile set file, with undo, and beside other programs."""

import numpy as np
import pytest

from diorama.editor.document.scene_access import EditError
from diorama.editor.tile_sets import edits
from diorama.editor.tile_sets.document import TileSetDocument
from diorama.editor.tile_sets.terrains.edits import without_terrain
from tests.support.terrain_sheets import BLOB, sheet_pixels, terrain_json, write_tile_set

TEXT = """{
\t"format": 1,
\t"type": "tileSet",
\t"tileSize": [16.0, 16],
\t"texture": "ground.png",
\t"studio": { "rating": 1.50 },
\t"tiles": {
\t\t"2": { "mine": true, "tags": ["ice"] },
\t\t"10": { "probability": 0.50 }
\t}
}
"""


@pytest.fixture
def document(tmp_path):
    path = write_tile_set(tmp_path, sheet_pixels(BLOB))
    path.write_text(TEXT)
    return TileSetDocument(path)


def tag(document, number=3, name="mud", is_set=True):
    document.edit("Tag", lambda data: edits.with_tag(data, [number], name, is_set))


def test_an_edit_changes_only_its_own_lines_and_undo_restores_the_file(document):
    tag(document)
    edited = TEXT.replace('\t\t"10"', '\t\t"3": { "tags": ["mud"] },\n\t\t"10"')
    assert document.path.read_text("utf-8") == edited
    document.undo()
    assert (document.path.read_text("utf-8"), document.tile_set[3].tags) == (TEXT, ())
    document.redo()
    assert (document.path.read_text("utf-8"), document.tile_set[3].tags) == (edited, ("mud",))
    tag(document, is_set=False)
    assert document.path.read_text("utf-8") == TEXT


def test_an_outside_change_is_read_and_never_overwritten(document):
    tag(document)
    for attempt, name in ((document.undo, "oil"), (lambda: tag(document), "tar")):
        document.path.write_text(outside := TEXT.replace("ice", name))
        with pytest.raises(EditError, match="Another program changed"):
            attempt()
        assert (document.path.read_text("utf-8"), document.tile_set[2].tags) == (outside, (name,))
    tag(document)
    assert document.tile_set.tags == ("mud", "tar")


@pytest.mark.parametrize("meanwhile", ["", "{oops", None], ids=["emptied", "damaged", "removed"])
def test_a_reload_is_one_undo_step_whatever_the_file_held_meanwhile(document, meanwhile):
    tag(document)
    mine, theirs = document.path.read_text("utf-8"), TEXT.replace("ice", "pitch")
    document.path.unlink() if meanwhile is None else document.path.write_text(meanwhile)
    document.check_files()
    with pytest.raises(EditError, match="can't be edited"):
        document.undo()
    document.path.write_text(theirs)
    document.check_files()
    assert (document.undo_label, document.tile_set.tags) == ("Reload", ("pitch",))
    texts = []
    for step in (document.undo, document.undo, document.redo, document.redo):
        step()
        texts.append(document.path.read_text("utf-8"))
    assert texts == [mine, TEXT, mine, theirs]


def test_a_change_of_layout_is_no_step_and_leaves_redo(document):
    tag(document)
    document.undo()
    document.path.write_text(TEXT.replace("\t", "  "))
    document.check_files()
    assert (document.undo_label, document.redo_label) == ("", "Tag")


@pytest.mark.parametrize("content", [TEXT[:60].encode(), b"\xff\xfe\xfd", b"[]", TEXT.replace("16.0", "{}").encode()])
def test_a_damaged_file_is_left_alone_until_it_is_mended(document, content):
    document.path.write_bytes(content)
    with pytest.raises(EditError, match="can't be edited"):
        tag(document)
    assert document.path.read_bytes() == content
    document.path.write_text(TEXT)
    document.check_files()
    tag(document)
    assert document.tile_set[3].tags == ("mud",)


def test_a_removed_file_is_not_written_again(document):
    document.path.unlink()
    with pytest.raises(EditError, match="can't be edited"):
        tag(document)
    assert not document.path.exists()


def test_an_edit_that_would_damage_the_file_is_refused(document):
    with pytest.raises(EditError, match=r"was not changed.*fewer than 3 points"):
        document.edit("Shape", lambda data: edits.with_tile_values(data, [1], "shapes", [[[0, 0], [1, 1]]]))
    assert (document.path.read_text("utf-8"), document.undo_label) == (TEXT, "")


def test_a_changed_image_is_read_again_and_the_history_stays(document, tmp_path):
    tag(document)
    content = document.path.read_bytes()
    write_tile_set(tmp_path, sheet_pixels(BLOB)[:16]).write_bytes(content)
    document.check_files()
    assert (document.tile_set.sheet_count, document.undo_label) == (12, "Tag")


def test_shapes_switch_collision_on_and_off_but_not_for_tagged_tiles():
    slope, whole = np.array([[0, 16], [16, 0], [16, 16]]), np.array([[0, 0], [16, 0], [16, 16], [0, 16]])
    data = edits.with_tag({"tiles": {"0": {"collision": "none"}}}, [3], "spikes", True)
    data = edits.with_shapes(data, {0: [slope], 1: [whole], 2: [], 3: [slope]}, lambda _: (16, 16))
    assert data["tiles"] == {
        "0": {"shapes": [slope.tolist()]},
        "2": {"collision": "none"},
        "3": {"collision": "none", "tags": ["spikes"], "shapes": [slope.tolist()]},
    }


def test_removing_a_terrain_renumbers_the_others():
    data = {"terrainSets": terrain_json(BLOB)}
    data["terrainSets"][0]["tiles"] |= {"60": [2] * 8, "61": [2, 2, 2, 0, 1, 1, 1, 0]}
    (left,) = without_terrain(data, 0, 1)["terrainSets"]
    assert left["terrains"] == [{"name": "Sand"}]
    assert (left["tiles"], left.get("centers")) == ({"60": [1] * 8, "61": [1, 1, 1, 0, 0, 0, 0, 0]}, None)


def test_a_removed_tile_leaves_animations_and_terrain_sets():
    data = edits.with_image_tiles({"terrainSets": [{"tiles": {"8": [1] * 8}}]}, 7, ["a.png", "b.png"])
    data = edits.without_tiles(edits.with_animation(data, 7, [(7, 0.5), (8, 0.25)]), [8])
    assert data == {
        "terrainSets": [{}],
        "tiles": {"7": {"texture": "a.png", "animation": [{"tile": 7, "seconds": 0.5}]}},
    }


@pytest.mark.parametrize("faulty", [None, ["damage"], "damage"])
def test_a_tile_whose_properties_are_not_an_object_has_none_and_can_get_some(faulty):
    data, added = {"tiles": {"0": {"customProperties": faulty}}}, {"damage": {"type": "number", "value": 1}}
    assert edits.shared_properties(data, [0]) == {}
    assert edits.shared_properties(edits.with_shared_properties(data, [0], added), [0]) == added
