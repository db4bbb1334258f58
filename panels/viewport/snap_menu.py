"""The pop-up that sets what the tools snap to."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QMenu, QWidget, QWidgetAction

from diorama.editor.viewport.view_options import ViewOptions
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.scene.fields.numbers import Integer, Number

_STEPS = {
    "snap_metres": ("Move in 3D", Number(0.5, "", unit="m", minimum=0.001, maximum=1000, step=0.005)),
    "snap_pixels": ("Move in 2D", Number(10.0, "", unit="px", minimum=0.1, maximum=10000, step=1)),
    "snap_steps_per_cell": ("Steps in a tile map's cell", Integer(1, "", minimum=1, maximum=64, step=0.05)),
    "snap_degrees": ("Rotate", Number(15.0, "", unit="°", minimum=0.1, maximum=180, step=1)),
    "snap_percent": ("Scale", Number(10.0, "", unit="%", minimum=1, maximum=100, step=1)),
}


class SnapMenu(QMenu):
    def __init__(self, view_options: ViewOptions, parent: QWidget) -> None:
        super().__init__(parent)
        self.fields: dict[str, NumberField] = {}
        page = QWidget()
        form = QFormLayout(page)
        action = QWidgetAction(self)
        for name, (label, declared) in _STEPS.items():
            field = self.fields[name] = NumberField(declared, getattr(view_options.preferences, name))
            field.changed.connect(
                partial(lambda name: view_options.set_preference(name, float(self.fields[name].value)), name)
            )
            self.aboutToHide.connect(field.commit)
            form.addRow(label, field)
        action.setDefaultWidget(page)
        self.addAction(action)
