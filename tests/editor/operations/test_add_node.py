"""The presets and node types of the Add menu."""

from diorama.editor.operations.add_node import add_node_of_type, add_preset
from diorama.editor.operations.presets import presets_for
from diorama.runtime.tree.validation import validate


def test_every_preset_is_valid_and_lands_clear_of_the_others(edit, play, space):
    edited_scene = edit(space.scene(space.floor(), input={}))
    for preset in presets_for(space.dimension):
        add_preset(edited_scene, preset)
    game = play(edited_scene.document.file.data)
    assert not list(validate(game.tree))
    assert set(game.tree.settings["input"]) == {"move", "jump", "sprint", *["brake"] * (space.dimension == 3)}
    for collider in game.physics.colliders:
        assert collider.node.auto_collider_source or space.dimension == 2 or collider.node.name in ("Floor", "Trigger")
        others = (it for it in game.physics.contacts_of(collider.node, 0) if it.node is not collider.node.parent)
        assert all(hit.distance > -0.01 * space.metre for hit in others)


def test_widgets_that_are_added_in_turn_share_their_panel(edit, space):
    edited_scene = edit(space.scene())
    for name in ("HudLayer", "UiPanel", "UiText", "UiButton", "UiButton"):
        add_node_of_type(edited_scene, edited_scene.project.types[name])
    panel = edited_scene.tree.find("HudLayer/UiPanel")
    assert [it.type_name for it in panel.children] == ["UiText", "UiButton", "UiButton"]
