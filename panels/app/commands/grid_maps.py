"""The commands for painting a grid map. Their keys are those of the like commands for tile maps."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from diorama.editor.tools.paint.models.grid_brushes import GridBrush
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.commands.command import Command

_COMMANDS = {  # the text, the icon, the keys, and the brush's method with its step
    "rotate_model_left": ("Rotate Left", "rotate-left", "Shift+Z", GridBrush.turn, 1),
    "rotate_model_right": ("Rotate Right", "rotate-right", "Z", GridBrush.turn, -1),
    "floor_up": ("Floor Up", "arrow-up-bold-box-outline", "Ctrl+PgUp", GridBrush.change_floor, 1),
    "floor_down": ("Floor Down", "arrow-down-bold-box-outline", "Ctrl+PgDown", GridBrush.change_floor, -1),
}


@dataclass
class GridMapCommands(CommandGroup):
    def commands(self) -> list[Command]:
        return [
            Command(
                id,
                text,
                partial(self._run, method, step),
                menu=GridBrush.menu,
                order=600,
                icon=icon,
                keys=keys,
                enabled=lambda: self._is_editing() and isinstance(self.session.toolbox.current, GridBrush),
            )
            for id, (text, icon, keys, method, step) in _COMMANDS.items()
        ]

    def _run(self, method: Callable[[GridBrush, int], None], step: int) -> None:
        brush = self.session.toolbox.current
        assert isinstance(brush, GridBrush)
        method(brush, step)
        self.session.toolbox.options_changed.emit()
