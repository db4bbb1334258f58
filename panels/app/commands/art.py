"""Commands for parallax layers, sprite animations and camera limits in 2D."""

from dataclasses import dataclass

from diorama.editor.operations.camera_limits import cameras_to_limit, fit_camera_limits
from diorama.editor.operations.parallax import make_parallax_layer, nodes_outside_layers
from diorama.editor.operations.skins import sprites_to_animate
from diorama.editor.operations.sprite_animations import make_animated, still_sprites
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.commands.command import Command
from diorama.panels.viewport.panes import ViewportPanes


@dataclass
class ArtCommands(CommandGroup):
    panes: ViewportPanes

    def commands(self) -> list[Command]:
        scenes = self.session.scenes

        def edit_animations() -> None:
            from diorama.panels.sprite_frames.dialog import AnimationsDialog

            AnimationsDialog(self.window, self.session, sprites_to_animate(self._selected_nodes)[0]).open()

        def animate() -> None:
            make_animated(scenes.current, self._selected_nodes[0])
            edit_animations()

        return [
            Command(
                "animate_sprite",
                "Animate Sprite…",
                animate,
                order=561,
                icon="filmstrip",
                enabled=self._enabled_if(still_sprites),
            ),
            Command(
                "edit_animations",
                "Edit &Animations…",
                edit_animations,
                order=560,
                icon="filmstrip",
                enabled=self._enabled_if(sprites_to_animate),
            ),
            Command(
                "make_parallax",
                "Make &Parallax Layer",
                lambda: make_parallax_layer(scenes.current, self._selected_nodes, self.panes.active.view),
                menu="Arrange",
                order=220,
                icon="image-filter-hdr",
                enabled=self._enabled_if(nodes_outside_layers),
            ),
            Command(
                "fit_camera_limits",
                "Fit Camera &Limits to the Level",
                self._on_selection(fit_camera_limits),
                menu="View",
                order=320,
                icon="fit-to-screen-outline",
                enabled=self._enabled_if(lambda nodes: cameras_to_limit(scenes.current, nodes)),
            ),
            self._preference_toggle(
                "parallax",
                "Preview &Parallax",
                "parallax",
                menu="View",
                order=445,
                enabled=lambda: self._is_editing() and scenes.current.tree.dimension == 2,
            ),
        ]
