"""The editor's icons, which it draws from qtawesome's font without importing that package."""

import pytest
import qtawesome
from PySide6.QtGui import QColor, QIcon

from diorama.panels.font_icons import font_icon


@pytest.mark.parametrize("name", ["mdi6.cube", "mdi6.eye-outline", "fa5s.ghost"])
@pytest.mark.parametrize("mode", [QIcon.Mode.Normal, QIcon.Mode.Disabled, QIcon.Mode.Selected])
def test_an_icon_has_the_pixels_that_qtawesome_gives_it(qapp, name, mode):
    ours = font_icon(name, QColor("red"), QColor("blue"), scale=1.3)
    theirs = qtawesome.icon(name, color="red", color_disabled="blue", scale_factor=1.3)
    for side in (15, 22, 64):
        assert ours.pixmap(side, side, mode).toImage() == theirs.pixmap(side, side, mode).toImage()


def test_an_unknown_name_is_refused(qapp):
    with pytest.raises(ValueError, match="no Material Design icon named 'cubbe'"):
        font_icon("mdi6.cubbe", QColor("red"))


def test_an_icon_of_no_size_is_not_painted(qapp, qtlog):
    assert font_icon("mdi6.cube", QColor("red"), QColor("blue"), scale=1).pixmap(0, 16).isNull()
    assert not qtlog.records
