"""Commands for the viewport: its tools, its camera and what it shows."""

from functools import partial

from editor import views
from editor.tools.brush import Brush
from panels.commands.family import Command, Commands, Family
from panels.viewport.brush_bar import command_name, is_offered
from runtime.nodes.cameras import Camera
from runtime.render.inspection import Layer
from runtime.render.quality import Quality

_SIDE_KEYS = {"Top": "7", "Front": "1", "Right": "3", "Bottom": "Alt+7", "Back": "Alt+1", "Left": "Alt+3"}
_LAYER_TEXTS = {
    Layer.STATIC: "Static Bodies",
    Layer.DYNAMIC: "Dynamic Bodies",
    Layer.CHARACTER: "Characters",
    Layer.AREA: "Areas",
    Layer.JOINTS: "Joints and Wheels",
    Layer.CONTACTS: "Contact Points and Normals",
    Layer.VELOCITIES: "Velocities",
    Layer.ASLEEP: "Sleeping Bodies",
    Layer.OCCUPIED: "Occupied Areas",
}


class ViewCommands(Family):
    def commands(self) -> Commands:
        return self._tools() | self._views() | self._physics()

    def _tools(self) -> Commands:
        session = self._session
        commands = {
            "local_space": self._switch("Local Space", "axis-arrow", "T", "local_space"),
            "snap": self._switch("Snap", "magnet", "Y", "snaps"),
        }
        for tool in session.tools.values():
            is_current = partial(lambda tool: session.toolbox.tool is tool, tool)
            use = partial(session.use_tool, tool)
            command = Command(tool.name, tool.icon, tool.shortcut, use, self._editing, is_current)
            if isinstance(tool, Brush):
                commands[command_name(tool)] = command._replace(enabled=partial(is_offered, tool, session))
            else:
                commands[tool.name.lower().split()[0]] = command
        return commands

    def _views(self) -> Commands:
        window, session = self._window, self._session
        view_camera = window.viewport.lookout

        def in_3d() -> bool:
            return self._editing() and session.workspace.tree.dimension == 3

        def camera() -> Camera | None:
            return views.chosen_camera(session.workspace) if self._editing() else None

        def look() -> None:
            session.look_through(None if session.looked_through else camera())

        def align() -> None:
            if (node := camera()) and node is not session.looked_through:
                views.align_camera(session.workspace, node)

        commands = {
            "frame": Command(
                "&Frame Selection", "image-filter-center-focus", "F", view_camera.frame_selection, self._editing
            ),
            "orthographic": Command(
                "&Orthographic",
                "",
                "5; Num+5",
                view_camera.toggle_projection,
                in_3d,
                lambda: in_3d() and view_camera.view.is_parallel,
            ),
            "look_through": Command(
                "Look Through &Camera", "video-outline", "0; Num+0", look, camera, lambda: session.looked_through
            ),
            "align_camera": Command(
                "&Align Camera to View",
                "video-marker-outline",
                "Ctrl+Alt+M",
                align,
                lambda: camera() and not session.looked_through,
            ),
            "grid": self._switch("&Grid", "", "G", "grid"),
            "metre_grid": self._switch("&Metre Lines on Surfaces", "", "", "metre_grid")._replace(enabled=in_3d),
            "last_run": self._switch("Path of the Last Run", "", "", "last_run"),
            "hud": self._switch("Preview the &HUD", "", "U", "hud"),
            "fog": self._switch("Fog", "", "", "fog")._replace(enabled=in_3d),
            "rulers": self._switch("Rulers", "", "", "rulers")._replace(
                enabled=lambda: self._editing() and not in_3d()
            ),
            "float": Command(
                "Float &Viewport", "dock-window", "", window.stage.toggle_floating, checked=window.stage.isFloating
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

    def _physics(self) -> Commands:
        session, inspection = self._session, self._session.inspection
        commands = {
            "colliders": Command("Cycle &Colliders", "cube-scan", "F3", session.cycle_wires, color="go"),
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
        for layer in Layer:
            toggle, is_shown = partial(session.toggle_layer, layer), partial(inspection.shows, layer)
            commands[f"show_{layer.value}"] = Command(_LAYER_TEXTS[layer], "", "", toggle, checked=is_shown)
        return commands
