"""Commands for the viewport: its tools, its camera and what it shows."""

from functools import partial

from diorama.editor.tools.paint.brush import Brush
from diorama.editor.viewport import camera_preview
from diorama.panels.commands.command import Command, CommandGroup, Commands
from diorama.panels.viewport.brush_bar import brush_command_name, is_brush_available
from diorama.runtime.nodes.visual.cameras import Camera
from diorama.runtime.render.debug_draw_options import DebugLayer
from diorama.runtime.render.quality import Quality

_SIDE_KEYS = {"Top": "7", "Front": "1", "Right": "3", "Bottom": "Alt+7", "Back": "Alt+1", "Left": "Alt+3"}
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


class ViewCommands(CommandGroup):
    def commands(self) -> Commands:
        return self._tool_commands() | self._view_commands() | self._physics_commands()

    def _tool_commands(self) -> Commands:
        session = self._session
        commands = {
            "local_space": self._option_toggle("Local Space", "axis-arrow", "T", "local_space"),
            "snap": self._option_toggle("Snap", "magnet", "Y", "snaps"),
        }
        for tool in session.tools.values():
            is_current = partial(lambda tool: session.toolbox.tool is tool, tool)
            use = partial(session.set_tool, tool)
            command = Command(tool.name, tool.icon, tool.shortcut, use, self._is_editing, is_current)
            if isinstance(tool, Brush):
                commands[brush_command_name(tool)] = command._replace(
                    enabled=partial(is_brush_available, tool, session)
                )
            else:
                commands[tool.name.lower().split()[0]] = command
        return commands

    def _view_commands(self) -> Commands:
        window, session = self._window, self._session
        view_camera = window.viewport.camera

        def in_3d() -> bool:
            return self._is_editing() and session.edited_scene.tree.dimension == 3

        def camera() -> Camera | None:
            return camera_preview.camera_to_preview(session.edited_scene) if self._is_editing() else None

        def look() -> None:
            session.set_preview_camera(None if session.preview_camera else camera())

        def align() -> None:
            if (node := camera()) and node is not session.preview_camera:
                camera_preview.align_camera_to_view(session.edited_scene, node)

        commands = {
            "frame": Command(
                "&Frame Selection", "image-filter-center-focus", "F", view_camera.frame_selection, self._is_editing
            ),
            "orthographic": Command(
                "&Orthographic",
                "",
                "5; Num+5",
                view_camera.toggle_projection,
                in_3d,
                lambda: in_3d() and view_camera.view.is_orthographic,
            ),
            "look_through": Command(
                "Look Through &Camera", "video-outline", "0; Num+0", look, camera, lambda: session.preview_camera
            ),
            "align_camera": Command(
                "&Align Camera to View",
                "video-marker-outline",
                "Ctrl+Alt+M",
                align,
                lambda: camera() and not session.preview_camera,
            ),
            "grid": self._option_toggle("&Grid", "", "G", "grid"),
            "metre_grid": self._option_toggle("&Metre Lines on Surfaces", "", "", "metre_grid")._replace(enabled=in_3d),
            "last_run": self._option_toggle("Path of the Last Run", "", "", "last_run"),
            "hud": self._option_toggle("Preview the &HUD", "", "U", "hud"),
            "fog": self._option_toggle("Fog", "", "", "fog")._replace(enabled=in_3d),
            "rulers": self._option_toggle("Rulers", "", "", "rulers")._replace(
                enabled=lambda: self._is_editing() and not in_3d()
            ),
            "float": Command(
                "Float &Viewport",
                "dock-window",
                "",
                window.viewport_dock.toggle_floating,
                checked=window.viewport_dock.isFloating,
            ),
            "reset_layout": Command("&Reset Layout", "view-dashboard-outline", "", window.reset_layout),
        }
        for side, key in _SIDE_KEYS.items():
            keys = f"{key}; {key[:-1]}Num+{key[-1]}"
            commands[f"view_{side}"] = Command(f"{side} View", "", keys, partial(view_camera.look_from, side), in_3d)
        for quality in Quality:
            choose = partial(session.set_option, "quality", quality)
            is_chosen = partial(lambda it: session.options.quality is it, quality)
            commands[f"quality_{quality.value}"] = Command(quality.value.title(), "", "", choose, checked=is_chosen)
        return commands

    def _physics_commands(self) -> Commands:
        session, inspection = self._session, self._session.debug_draw
        commands = {
            "colliders": Command("Cycle &Colliders", "cube-scan", "F3", session.cycle_wireframe_mode, color="go"),
            "xray": Command(
                "&X-Ray", "radiology-box-outline", "F4", session.toggle_xray, checked=lambda: inspection.xray
            ),
            "colliders_only": Command(
                "Colliders &Only",
                "cube-off-outline",
                "Shift+F3",
                session.toggle_colliders_only,
                checked=lambda: inspection.hides_meshes,
            ),
        }
        for layer in DebugLayer:
            toggle, is_shown = partial(session.toggle_layer, layer), partial(inspection.shows, layer)
            commands[f"show_{layer.value}"] = Command(_LAYER_LABELS[layer], "", "", toggle, checked=is_shown)
        return commands
