"""View > Walkable Surface."""

import numpy as np
import pytest

from diorama.editor.walkable.subject import subject_of
from diorama.runtime.navigation import sizing
from tests.support.editor_driver import grab_unsmoothed
from tests.support.gameplay import player, script
from tests.support.scenes import change
from tests.support.spaces import SPACE_3D


def settled(editor, qtbot):
    qtbot.waitUntil(lambda: not editor.session.walkable.is_working, timeout=30_000)
    return editor.window.viewport_dock.walkable_legend


def blue_and_orange(editor, plain):
    """Counts the pixels that have turned toward each of the two colours."""
    shift = grab_unsmoothed(editor.viewport).astype(int) - plain
    toward_blue = shift[..., 2] - shift[..., 0]
    return np.count_nonzero(toward_blue > 60), np.count_nonzero(toward_blue < -60)


def test_it_shows_the_selected_characters_surface_and_follows_edits(editor, qtbot, space):
    chase = script("Chase", target="%Player", findPath=True, ground=True)
    enemy = space.body("Enemy", "CharacterBody", (-3, 0.51), space.ball(0.5), script=chase)
    level = [space.block("Floor", (0, -0.5), (10, 1)), space.block("Wall", (0, 1), (0.5, 2))]
    editor.show(space.scene(*level, player(space, x=3), enemy))
    plain = grab_unsmoothed(editor.viewport).astype(int)
    editor.window.commands["walkable_surface"].trigger()
    legend = settled(editor, qtbot)
    assert (legend.title.text(), legend.status.text()) == ("Walkable surface for Player", "")
    blue, orange = blue_and_orange(editor, plain)
    assert min(blue, orange) > 300

    editor.edited_scene.selection.set([editor.node("Enemy")])
    assert settled(editor, qtbot).title.text() == "Walkable surface for Enemy"
    assert legend.status.text() == "There is no way to its target from here."
    change(editor.edited_scene, "Wall", "enabled", False)
    assert settled(editor, qtbot).status.text() == ""
    assert space.read(editor.session.walkable.picture.way[-1, 1]) == pytest.approx([3, 0], abs=0.2)

    editor.edited_scene.selection.set([])
    change(editor.edited_scene, "Wall", "enabled", True)
    editor.window.commands["walkable_surface"].trigger()
    assert blue_and_orange(editor, plain) == (0, 0)
    assert not legend.isVisible()


@pytest.mark.long
def test_it_says_why_there_is_nothing_to_show(editor, qtbot, monkeypatch):
    editor.show(SPACE_3D.scene(SPACE_3D.block("Floor", (0, -0.5), (4, 1))))
    editor.window.commands["walkable_surface"].trigger()
    assert "Add a player" in settled(editor, qtbot).status.text()
    editor.show(SPACE_3D.scene(player(SPACE_3D)))
    assert "not over any floor" in settled(editor, qtbot).status.text()
    monkeypatch.setattr(sizing, "MAX_TRIANGLES", 5)
    editor.show(SPACE_3D.scene(SPACE_3D.block("Floor", (0, -0.5), (4, 1)), player(SPACE_3D)))
    assert "simpler colliders" in settled(editor, qtbot).status.text()


def test_the_way_of_a_zombie_leads_to_the_player(edit, space):
    zombie = space.body("Enemy", "CharacterBody", (-3, 0.51), space.ball(0.5), script=script("ZombieAI", findPath=True))
    edited_scene = edit(space.scene(space.floor(), player(space, x=3), zombie))
    edited_scene.selection.set([edited_scene.tree.find("Enemy")])
    assert subject_of(edited_scene).target.name == "Player"
