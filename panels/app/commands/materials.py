"""Commands that make, apply and edit shared materials."""

from dataclasses import dataclass
from functools import partial

from diorama.editor.materials.applying import apply_material, each_surface_of
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.assets.dock import AssetDock
from diorama.panels.commands.command import Command
from diorama.panels.materials.windows import MaterialWindows
from diorama.runtime.assets.prototype_grids import GRID_MATERIALS, grid_title

_MENU = "Tools/Material"


@dataclass
class MaterialCommands(CommandGroup):
    materials: MaterialWindows
    assets: AssetDock

    def commands(self) -> list[Command]:
        materials = self.materials

        def apply(url: str) -> None:
            apply_material(self.session.scenes.current, self._selected_nodes, url)

        def has_working_file() -> bool:
            return bool(materials.selected_path and next(each_surface_of(self._selected_nodes)).shared_material)

        grids = [
            Command(
                url.partition(":")[2].replace("-", "_"),
                grid_title(url),
                partial(apply, url),
                menu=_MENU,
                order=700 + index,
                icon="grid",
                enabled=self._enabled_if(each_surface_of),
            )
            for index, url in enumerate(GRID_MATERIALS)
        ]
        return [
            Command(
                "new_material",
                "&New Material…",
                lambda: materials.new_for_selection(self.assets.folder),
                menu=_MENU,
                order=575,
                icon="plus",
                enabled=self._is_editing,
            ),
            Command(
                "open_material",
                "&Open Material…",
                lambda: materials.choose_and_open(self.assets.folder),
                menu=_MENU,
                order=576,
            ),
            Command(
                "edit_material",
                "&Edit Material",
                materials.open_for_selection,
                menu=_MENU,
                order=600,
                icon="palette-outline",
                enabled=lambda: materials.selected_path,
            ),
            Command(
                "make_material_unique",
                "Make Material &Unique",
                materials.make_unique,
                menu=_MENU,
                order=601,
                icon="content-duplicate",
                enabled=lambda: self._is_editing() and has_working_file(),
            ),
            Command(
                "remove_material",
                "&Remove Material",
                partial(apply, ""),
                menu=_MENU,
                order=602,
                enabled=self._enabled_if(lambda nodes: (it for it in each_surface_of(nodes[-1:]) if it.material_file)),
            ),
            *grids,
        ]
