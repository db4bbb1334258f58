"""Scenes that a release saved open with the same problems and values, and are saved unchanged."""

import json

import pytest

import diorama
from tests.release import outcomes
from tests.release.surface import differences
from tests.support.scenes import change


def test_scenes_have_the_same_problems(release):
    expected = release.expected("problems")
    assert {name: outcomes.problems(release.scene(name)) for name in expected} == expected


def test_scenes_have_the_same_colliders(release):
    expected = release.expected("colliders")
    assert {name: outcomes.colliders(release.scene(name)) for name in expected} == expected


@pytest.mark.parametrize("name", ["every_type_3d", "every_type_2d"])
def test_every_prop_and_override_reads_back_the_same(release, name):
    today = outcomes.values(release.scene(name))
    assert list(differences(release.expected(f"{name}.values"), today, tolerance=1e-4)) == []


@pytest.mark.parametrize(("name", "two_centimetres"), [("painted_3d", 0.02), ("painted_2d", 2)])
def test_painted_ground_is_where_it_was(release, name, two_centimetres):
    expected, today = release.expected(f"{name}.values"), outcomes.values(release.scene(name))
    for path, node in expected.items():
        is_measured = "heights" in node["script"]  # by a row of rays
        assert list(differences(node, today[path], two_centimetres if is_measured else 1e-4, path)) == []


def test_a_scene_is_written_byte_for_byte_after_an_edit_is_undone(release, edit):
    for name in release.expected("problems"):
        edited_scene = edit(release.scene(name))
        change(edited_scene, "/root", "visible", False)
        edited_scene.document.history.undo()
        edited_scene.save(release.scene("copy"))  # under its own name, an unchanged scene is not written at all
        assert release.scene("copy").read_bytes() == release.scene(name).read_bytes(), name


def test_flattening_gives_the_same_nodes_and_uids(release):
    """A saved game finds its nodes by their uids."""
    diorama.export(release.scene("gate_2d"), release.scene("flat"), flatten=True)
    assert json.loads(release.scene("flat").read_bytes()) == release.expected("gate_2d.flattened")
