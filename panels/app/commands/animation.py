"""The commands that open the Animation panel."""

from dataclasses import dataclass

from diorama.panels.animation.dock import AnimationDock
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.app.dock_layout import DockLayout
from diorama.panels.commands.command import Command
from diorama.runtime.nodes.keyframes.player import AnimationPlayer


@dataclass
class AnimationCommands(CommandGroup):
    dock_layout: DockLayout
    dock: AnimationDock

    def commands(self) -> list[Command]:
        return [
            Command(
                "animate",
                "Animate with Ke&yframes",
                self._animate,
                order=558,
                icon="animation-play-outline",
                keys="Shift+K",
                enabled=self._has_selection,
            ),
            Command(
                "edit_clips",
                "Edit Clips",
                self._animate,
                order=559,
                icon="animation-play-outline",
                enabled=self._enabled_if(lambda nodes: (it for it in nodes[-1:] if isinstance(it, AnimationPlayer))),
            ),
        ]

    def _animate(self) -> None:
        self.dock_layout.raise_dock("Animation")
        self.dock.panel.animate()
