"""Commands for the viewport: its tools' options, its camera and what it shows."""

from dataclasses import dataclass
from functools import partial

from diorama.editor.viewport import camera_preview
from diorama.panels.app.commands.group import CommandGroup
from diorama.panels.app.dock_layout import DockLayout
from diorama.panels.app.viewport_dock import ViewportDock
from diorama.panels.commands.command import Command
from diorama.panels.viewport.camera import ViewportCamera
from diorama.runtime.nodes.visual.cameras import Camera
from diorama.runtime.render.debug_draw_options import DebugLayer
from diorama.runtime.render.quality import Quality

_SIDE_KEYS = {"Top": "7", "Bottom": "Alt+7", "Front": "1", "Back": "Alt+1", "Right": "3", "Left": "Alt+3"}
_LAYER_LABELS = {
    DebugLayer.STATIC: "Static Bodies",
    DebugLayer.DYNAMIC: "Dynamic Bodies",
    DebugLayer.CHARACTER: "Characters",
    DebugLayer.AREA: "Areas",
    DebugLayer.JOINTS: "Joints and Wheels",
    DebugLayer.CONTACTS: "Contact Points and Normals",
    DebugLayer.VELOCITIES: "Velocities",
    DebugLayer.ASLEEP: "Sleeping Bodies",
    DebugLayer.OCCUPIED: "Occupied Areas",
}


@dataclass
class ViewCommands(CommandGroup):
    viewport_dock: ViewportDock
    dock_layout: DockLayout

    def commands(self) -> list[Command]:
        return self._tool_option_commands() + self._view_commands() + self._physics_commands()

    def _tool_option_commands(self) -> list[Command]:
        return [
            self._preference_toggle(
                "local_space", "Local Space", "local_space", menu="Tools", order=400, icon="axis-arrow", keys="T"
            ),
            self._preference_toggle("snap", "Snap", "snaps", menu="Tools", order=410, icon="magnet", keys="Y"),
        ]

    def _view_commands(self) -> list[Command]:
        session = self.session

        def view_camera() -> ViewportCamera:
            return self.viewport_dock.viewport.camera

        def in_3d() -> bool:
            return self._is_editing() and session.scenes.current.tree.dimension == 3

        def camera() -> Camera | None:
            return camera_preview.camera_to_preview(session.scenes.current) if self._is_editing() else None

        def look() -> None:
            view_camera().look_through(None if view_camera().previewed else camera())

        def align() -> None:
            if (node := camera()) and node is not view_camera().previewed:
                camera_preview.align_camera_to_view(session.scenes.current, node, view_camera().free)

        commands = [
            Command(
                "frame",
                "&Frame Selection",
                lambda: view_camera().frame_selection(),
                menu="View",
                order=100,
                icon="image-filter-center-focus",
                keys="F",
                enabled=self._is_editing,
            ),
            Command(
                "orthographic",
                "&Orthographic",
                lambda: view_camera().toggle_projection(),
                menu="View",
                order=260,
                keys="5; Num+5",
                enabled=in_3d,
                checked=lambda: in_3d() and view_camera().view.is_orthographic,
            ),
            Command(
                "look_through",
                "Look Through &Camera",
                look,
                menu="View",
                order=300,
                icon="video-outline",
                keys="0; Num+0",
                enabled=camera,
                checked=lambda: view_camera().previewed,
            ),
            Command(
                "align_camera",
                "&Align Camera to View",
                align,
                menu="View",
                order=310,
                icon="video-marker-outline",
                keys="Ctrl+Alt+M",
                enabled=lambda: camera() and (not view_camera().previewed),
            ),
            self._preference_toggle("grid", "&Grid", "grid", menu="View", order=400, keys="G"),
            self._preference_toggle(
                "grid_follows_tiles",
                "Grid Follows the &Tile Map",
                "grid_follows_tiles",
                menu="View",
                order=405,
                enabled=lambda: self._is_editing() and not in_3d(),
            ),
            self._preference_toggle(
                "metre_grid", "&Metre Lines on Surfaces", "metre_grid", menu="View", order=410, enabled=in_3d
            ),
            self._preference_toggle("last_run", "Path of the Last Run", "last_run", menu="View", order=440),
            self._preference_toggle(
                "connection_arrows", "Connections of the Selection", "connections", menu="View", order=445
            ),
            Command(
                "walkable_surface",
                "&Walkable Surface",
                session.walkable.toggle,
                menu="View",
                order=447,
                icon="shoe-print",
                enabled=self._is_editing,
                checked=lambda: session.walkable.is_shown,
            ),
            self._preference_toggle("hud", "Preview the &HUD", "hud", menu="View", order=450, keys="U"),
            self._preference_toggle("fog", "Fog", "fog", menu="View", order=420, enabled=in_3d),
            self._preference_toggle(
                "rulers",
                "Rulers",
                "rulers",
                menu="View",
                order=430,
                enabled=lambda: self._is_editing() and (not in_3d()),
            ),
            Command(
                "float",
                "Float &Viewport",
                self.viewport_dock.toggle_floating,
                menu="View",
                order=510,
                icon="dock-window",
                checked=self.viewport_dock.isFloating,
            ),
            Command(
                "reset_layout",
                "&Reset Layout",
                self.dock_layout.reset,
                menu="View",
                order=520,
                icon="view-dashboard-outline",
            ),
        ]
        for side, key in _SIDE_KEYS.items():
            keys = f"{key}; {key[:-1]}Num+{key[-1]}"
            commands.append(
                Command(
                    f"view_{side}",
                    f"{side} View",
                    partial(lambda it: view_camera().look_from(it), side),
                    menu="View",
                    order=200,
                    keys=keys,
                    enabled=in_3d,
                )
            )
        for quality in Quality:
            choose = partial(session.view_options.set_preference, "quality", quality)
            is_chosen = partial(lambda it: session.view_options.preferences.quality is it, quality)
            commands.append(
                Command(
                    f"quality_{quality.value}",
                    quality.value.title(),
                    choose,
                    menu="View/Quality",
                    order=100,
                    checked=is_chosen,
                )
            )
        return commands

    def _physics_commands(self) -> list[Command]:
        session, inspection = self.session, self.session.view_options.debug_draw
        commands = [
            Command(
                "colliders",
                "Cycle &Colliders",
                session.view_options.cycle_wireframe_mode,
                menu="Physics",
                order=500,
                icon="cube-scan",
                keys="F3",
                color="go",
            ),
            Command(
                "xray",
                "&X-Ray",
                session.view_options.toggle_xray,
                menu="Physics",
                order=510,
                icon="radiology-box-outline",
                keys="F4",
                checked=lambda: inspection.xray,
            ),
            Command(
                "colliders_only",
                "Colliders &Only",
                session.view_options.toggle_colliders_only,
                menu="Physics",
                order=520,
                icon="cube-off-outline",
                keys="Shift+F3",
                checked=lambda: inspection.hides_meshes,
            ),
            Command(
                "color_by_layer",
                "Colour by &Layer",
                session.view_options.toggle_collision_layer_colors,
                menu="Physics",
                order=525,
                icon="layers-outline",
                checked=lambda: inspection.colors_by_collision_layer,
            ),
            Command(
                "collision_layers",
                "Collision La&yers",
                partial(self.dock_layout.raise_dock, "Layers"),
                menu="Physics",
                order=526,
                icon="grid",
            ),
        ]
        for layer in DebugLayer:
            toggle, is_shown = partial(session.view_options.toggle_layer, layer), partial(inspection.shows, layer)
            commands.append(
                Command(
                    f"show_{layer.value}",
                    _LAYER_LABELS[layer],
                    toggle,
                    menu="Physics/Show",
                    order=100,
                    checked=is_shown,
                )
            )
        return commands
