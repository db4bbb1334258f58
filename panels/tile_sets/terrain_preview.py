"""A small autotiled map, which shows at once whether a terrain's tiles are marked right."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from diorama.editor.tile_sets.terrains.sample import sample_cells
from diorama.panels.theme import COLORS
from diorama.panels.tile_sets.painting import fitted, paint_tile
from diorama.runtime.nodes.tiles.tile_set import TileSet


class TerrainPreview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumHeight(130)
        self.cells = np.zeros((0, 0), int)
        self._tile_set = TileSet((16, 16))

    def show_terrain(self, tile_set: TileSet, terrain_set: int, terrain: int) -> None:
        """Terrain 0 shows nothing."""
        self._tile_set = tile_set
        self.cells = sample_cells(tile_set, terrain_set, terrain) if terrain else np.zeros((0, 0), int)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(COLORS["field"]))
            if not self.cells.size:
                return
            counts = np.array(self.cells.shape[::-1])
            area = fitted((counts * self._tile_set.tile_size).tolist(), QRectF(self.rect()).adjusted(8, 8, -8, -8))
            step = np.floor([area.width(), area.height()] / counts)  # whole pixels, so that no seams show
            origin = np.round((area.center().x(), area.center().y()) - step * counts / 2)
            for row, column in np.argwhere(self.cells).tolist():
                cell = QRectF(*(origin + step * (column, row)).tolist(), *step.tolist())
                paint_tile(painter, self._tile_set, int(self.cells[row, column]) - 1, cell)
