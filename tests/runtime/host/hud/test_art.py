"""The HUD's images and fonts, and the fonts of labels."""

import string

import pytest
from PySide6.QtGui import QFontInfo, QImage

import diorama
from diorama.runtime.host import standalone
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.editor_driver import pixels
from tests.support.fonts import save_font, with_damaged_letter
from tests.support.models import save_image
from tests.support.scenes import node, scene, write

RED, BLUE, BLACK = [255, 0, 0], [0, 0, 255], [0, 0, 0]


@pytest.fixture
def hud_scene(tmp_path):
    save_image(tmp_path / "flag.png", size=(40, 20), right=(0, 0, 255, 255))
    save_font(tmp_path / "plain.ttf")

    def make(*widgets, **props):
        data = scene(node("Hud", "HudLayer", *widgets, **props), dimension=2, environment={"background": "black"})
        return write(tmp_path / "a.scene.json", data)

    return make


@pytest.fixture
def render_hud(hud_scene, qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(standalone, "start_application", lambda: qapp)

    def draw(*widgets):
        standalone.render(hud_scene(*widgets), tmp_path / "out.png", (200, 150), colliders=False, hud=True)
        return pixels(QImage(str(tmp_path / "out.png")))

    return draw


def test_an_image_keeps_its_proportions_and_takes_its_tint(render_hud):
    picture = render_hud(node("Flag", "UiImage", image="flag.png", width=80, tint="#80ffff", pixelArt=True))
    assert (picture[16:56, 16:56] == [128, 0, 0]).all() and (picture[16:56, 56:96] == BLUE).all()
    assert not picture[56:].any() and not picture[:, 96:].any()


def test_an_icon_stands_to_the_left_of_its_text(render_hud):
    picture = render_hud(node("Score", "UiText", text="88", color="#00ff00", image="flag.png", imageHeight=30))
    assert [picture[33, x].tolist() for x in (20, 75)] == [RED, BLUE]
    assert not picture[:, :80, 1].any() and picture[:, 80:, 1].max() > 200


@pytest.mark.parametrize("kind", ["UiPanel", "UiButton"])
def test_a_background_image_fills_its_widget(render_hud, kind):
    picture = render_hud(node("It", kind, image="flag.png", imageBorder=4))
    assert picture[16, 16].tolist() == RED and picture[20, picture[20].any(axis=1)][-1].tolist() == BLUE


@pytest.mark.long
def test_a_layers_font_reaches_its_widgets_in_the_editor_and_in_play(editor, hud_scene):
    widgets = [node("Words", "UiText", text="Hi"), node("Go", "UiButton", text="Go"), node("Mute", "UiMuteToggle")]
    editor.window.files.open_path(hud_scene(node("Panel", "UiPanel", *widgets)))

    def families(overlay):
        _, words, button, mute = overlay.widgets.values()
        return {QFontInfo(it).family() for it in (words.sized_font(16), button.button.font(), mute.label.font())}

    editor.select("Hud")
    before = families(editor.window.viewport.hud)
    editor.enter("font", "plain.ttf")
    editor.wait_for_assets()
    editor.window.viewport.redraw()
    assert families(editor.window.viewport.hud) == {"Aileron"} != before
    editor.play_paused()
    editor.step()
    assert families(editor.window.game_view.hud) == {"Aileron"}


def test_a_label_is_drawn_in_its_font_with_no_letter_cut_off(hud_scene, tmp_path):
    labels = [node(name, "Label", text="Ag\ngy", font=font) for name, font in (("Own", "plain.ttf"), ("System", ""))]
    tree = open_tree(write(tmp_path / "b.scene.json", scene(*labels, dimension=2)))
    own, system = (it.visual().mesh.image.pixels[..., 3] for it in tree.root.children)
    assert own.shape != system.shape and own.any() and not own[-1].any()


def test_a_label_with_a_damaged_letter_is_drawn_in_the_default_font_with_a_warning(hud_scene, tmp_path):
    (tmp_path / "broken.ttf").write_bytes(with_damaged_letter((tmp_path / "plain.ttf").read_bytes()))
    fonts = {"Broken": "broken.ttf", "System": ""}
    labels = [node(name, "Label", text=string.ascii_letters, font=font) for name, font in fonts.items()]
    path = write(
        tmp_path / "b.scene.json", scene(*labels, node("Whole", "Label", text="A\ng", font="broken.ttf"), dimension=2)
    )
    broken, system, _ = (it.visual().mesh.image.pixels for it in open_tree(path).root.children)
    assert (broken == system).all()
    assert [it.path for it in diorama.check(path) if it.code == "missing-font"] == ["/root/Broken"]


def test_files_that_cannot_be_read_are_warnings_and_are_not_drawn(render_hud, hud_scene, tmp_path):
    (tmp_path / "cut.ttf").write_bytes((tmp_path / "plain.ttf").read_bytes()[:300])
    widgets = [node("A", "UiImage", image="plain.ttf", font="cut.ttf"), node("B", "UiText", font="flag.png")]
    assert [it.code for it in diorama.check(hud_scene(*widgets))] == [
        "missing-font",
        "placeholder-image",
        "missing-font",
    ]
    assert not render_hud(*widgets).any()
