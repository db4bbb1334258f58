"""Commands that save a branch as a prefab, and act on a prefab's instances."""

from dataclasses import dataclass
from pathlib import Path

from diorama.editor.prefabs import operations
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.app.file_controller import FileController
from diorama.panels.commands.command import Command


@dataclass
class PrefabCommands(CommandGroup):
    files: FileController

    def commands(self) -> list[Command]:
        on_selection, enabled_if = self._on_selection, self._enabled_if
        files = self.files

        def source() -> Path | None:
            return (
                operations.prefab_path_of(self._selected_nodes[-1])
                if self._is_editing() and self._selected_nodes
                else None
            )

        def is_one_branch() -> bool:
            return len(self._selected_nodes) == 1 and self._has_movable_selection()

        return [
            Command(
                "save_prefab",
                "Save as Pre&fab…",
                files.save_prefab,
                menu="Arrange",
                order=400,
                icon="movie-open-plus-outline",
                enabled=is_one_branch,
            ),
            Command(
                "open_prefab",
                "&Open Prefab",
                lambda: files.open_path(source() or Path()),
                menu="Arrange",
                order=410,
                icon="movie-open-outline",
                enabled=source,
            ),
            Command(
                "make_local",
                "Make &Local",
                on_selection(operations.make_local),
                menu="Arrange",
                order=420,
                icon="package-variant",
                enabled=enabled_if(operations.instances_among),
            ),
            Command(
                "revert",
                "&Revert Overrides",
                on_selection(operations.revert_overrides),
                menu="Arrange",
                order=430,
                icon="restore",
                enabled=enabled_if(operations.overridden_instances),
            ),
        ]
