"""A name that is typed into the system's own Save dialog gets its whole suffix."""

import pytest

from diorama.panels.dialogs import common


@pytest.fixture
def save_as(editor, tmp_path, monkeypatch):
    """Qt's dialog stands in for the system's, which a test can't drive, and is given the name that one returns."""
    monkeypatch.setattr(common, "_is_native", lambda dialog: True)

    def choose(suggested, returned, *answers, asks=True):
        with editor.answering_dialogs(tmp_path / returned, *answers):
            path = common.choose_file(editor.window, "Save", tmp_path, name_to_save=suggested, asks_to_replace=asks)
        return path and path.name

    return choose


def test_only_the_last_part_of_the_suffix_is_completed(save_as):
    assert save_as("a.scene.json", "b.json") == "b.scene.json"
    assert save_as("a.tape.json", "b.2.json") == "b.2.tape.json"
    assert save_as("a.scene.json", "b.scene.json") == "b.scene.json"
    assert save_as("a.scene.json", "b.txt") == "b.txt"


def test_the_file_that_is_replaced_is_the_one_that_was_asked_about(save_as, tmp_path):
    (tmp_path / "b.scene.json").touch()
    assert save_as("a.scene.json", "b.json", "Cancel") is None
    assert save_as("a.scene.json", "b.json", "Yes") == "b.scene.json"
    (tmp_path / "b.json").touch()
    assert save_as("a.scene.json", "b.json", asks=False) == "b.json"
