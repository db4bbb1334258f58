"""Setting the sky's panorama by dragging, from the Assets panel and in the inspector."""

import pytest

from tests.panels.assets.test_asset_dock import drop, listed
from tests.support.panoramas import save_compass
from tests.support.scenes import mesh, scene, write

SKY_PIXEL = (150, 60)


@pytest.fixture
def sky(editor, tmp_path):
    editor.window.files.open_path(write(tmp_path / "a.scene.json", scene(mesh("Crate"), environment={})))
    return save_compass(tmp_path / "sky.png")


def test_a_panorama_dropped_on_the_sky_is_the_sky_and_on_a_mesh_is_its_material(editor, sky):
    drop(editor.window.viewport, SKY_PIXEL, sky, lets_go=False)
    assert not editor.data["environment"] and not editor.history.count()
    drop(editor.window.viewport, SKY_PIXEL, sky)
    assert editor.data["environment"] == {"panorama": "sky.png"} and editor.edited_scene.tree.panorama.value
    drop(editor.window.viewport, editor.on_screen("Crate"), sky)
    assert editor.node("Crate").material_file == "sky.material.json" and editor.history.count() == 2


@pytest.mark.long
def test_a_damaged_panorama_is_refused(editor, sky):
    warnings = []
    editor.session.messages.warned.connect(warnings.append)
    sky.with_suffix(".hdr").write_bytes(b"#?RADIANCE\n\n-Y 4 +X 8\n")
    drop(editor.window.viewport, SKY_PIXEL, sky.with_suffix(".hdr"))
    assert not editor.data["environment"] and "sky.hdr can't be the sky" in warnings[0]


@pytest.mark.long
def test_it_is_set_from_the_assets_menu_and_from_the_inspector(editor, sky):
    view = editor.window.assets.view
    view.customContextMenuRequested.emit(view.visualRect(listed(editor, "sky.png")).center())
    editor.pick_from_menu("Use as the Sky")
    assert editor.data["environment"] == {"panorama": "sky.png"}
    drop(editor.row("environment.panorama").editor, (5, 5), save_compass(sky.with_name("other.png")))
    assert editor.data["environment"] == {"panorama": "other.png"}
