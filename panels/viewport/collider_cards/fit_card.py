"""The card that lists the best fit of each kind of shape, with how far off each is."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from diorama.editor.colliders.best_fit import BestFits, Fit
from diorama.editor.operations.collider_preview import ColliderPreview
from diorama.editor.session import Session
from diorama.panels.theme import COLORS, icon
from diorama.panels.viewport.collider_cards.card import ColliderCard
from diorama.panels.viewport.panes import ViewportPanes
from diorama.panels.widgets.common import configured

_NAMES_AND_ICONS = {
    "box": ("Box", "cube-outline"),
    "sphere": ("Sphere", "sphere"),
    "capsule": ("Capsule", "pill"),
    "cylinder": ("Cylinder", "cylinder"),
    "convex": ("Hull", "hexagon-outline"),
    "rect": ("Rect", "rectangle-outline"),
    "circle": ("Circle", "circle-outline"),
    "polygon": ("Polygon", "vector-polygon"),
}
_COLUMNS = {
    "Shape": "",
    "Too big by": "How far the collider reaches beyond what is drawn, at most.",
    "Too small by": "How far what is drawn sticks out of the collider, at most.",
}
_GOOD_AND_FAIR = (0.03, 0.12)  # errors, as fractions of the drawing's size
_ROW_HEIGHT = 26


class FitCard(ColliderCard):
    def __init__(self, panes: ViewportPanes, session: Session, preview: ColliderPreview, best: BestFits) -> None:
        super().__init__(panes, session, preview, f"Best fit for {preview.name}", "shape-outline")
        self._best = best
        shapes = self.shapes = configured(QTreeWidget(), objectName="list", rootIsDecorated=False)
        shapes.setHeaderLabels(list(_COLUMNS))
        shapes.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        shapes.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        shapes.header().setStretchLastSection(False)
        shapes.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for column, tip in enumerate(_COLUMNS.values()):
            shapes.headerItem().setToolTip(column, tip)
        shapes.addTopLevelItems([self._item(fit) for fit in best.fits])
        shapes.ensurePolished()
        shapes.setFixedHeight(shapes.header().sizeHint().height() + _ROW_HEIGHT * len(best.fits) + 4)
        shapes.currentItemChanged.connect(self._show_fit)
        shapes.itemDoubleClicked.connect(self.apply)
        self.content.addWidget(shapes)
        self.setFocusProxy(shapes)
        shapes.setCurrentIndex(shapes.model().index(best.fits.index(best.suggested), 0))

    def _item(self, fit: Fit) -> QTreeWidgetItem:
        name, mark = _NAMES_AND_ICONS[fit.shape]
        item = QTreeWidgetItem([f"{name} ★" if fit is self._best.suggested else name])
        item.setIcon(0, icon(f"mdi6.{mark}"))
        item.setSizeHint(0, QSize(0, _ROW_HEIGHT))
        for column, error in enumerate((fit.gap, fit.overhang), 1):
            grade = sum(error > limit * self._best.size for limit in _GOOD_AND_FAIR)
            item.setText(column, f"{error * 100:,.1f} cm " if self.preview.body.dimension == 3 else f"{error:,.1f} px ")
            item.setForeground(column, QColor(COLORS[("go", "warning", "error")[grade]]))
            item.setTextAlignment(column, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        return item

    def _show_fit(self, item: QTreeWidgetItem) -> None:
        fit = self._best.fits[self.shapes.indexOfTopLevelItem(item)]
        self.preview.show(fit.collider)
        turned = "Turned to suit, it" if "rotation" in fit.collider else "It"
        self.set_note(
            f"{turned} is off by {fit.error / self._best.size:.0%} of the size.\n★ marks the suggested shape."
        )
