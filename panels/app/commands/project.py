"""Commands for the project that the current scene is in."""

from dataclasses import dataclass

from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.commands.command import Command
from diorama.panels.project.window import ProjectWindows


@dataclass
class ProjectCommands(CommandGroup):
    projects: ProjectWindows

    def commands(self) -> list[Command]:
        return [
            Command(
                "project_settings",
                "Pro&ject Settings…",
                self.projects.open_for_scene,
                menu="File",
                order=445,
                icon="cog-outline",
                enabled=self._is_editing,
            ),
            Command(
                "make_autoload",
                "Move to Pro&ject as Autoload",
                self.projects.make_selection_autoload,
                menu="Arrange",
                order=405,
                icon="earth",
                enabled=lambda: len(self._selected_nodes) == 1 and self._has_movable_selection(),
            ),
        ]
